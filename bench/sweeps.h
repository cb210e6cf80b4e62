/* Times the queries that a character makes, all over one world. */
#ifndef KERF_BENCH_SWEEPS_H
#define KERF_BENCH_SWEEPS_H

#include <kerf/csg.h>

typedef enum bench_query {
    BENCH_RAY,
    BENCH_SPHERE,
    BENCH_CAPSULE,
    BENCH_BOX,
    BENCH_MOVE, /* of the capsule, as a character */
    BENCH_QUERIES
} bench_query;

enum { BENCH_PATHS = 2000 };

typedef struct bench_sweeps {
    const kerf_world *world;
    double metre;
    double from[BENCH_PATHS][3], to[BENCH_PATHS][3];
    double least_us[BENCH_QUERIES]; /* the mean of a query, in the quickest pass so far */
} bench_sweeps;

/* Each path is 2 m long, nearly level, and starts where every shape is free, 1 m above a triangle
 * that faces upwards. The world is up to date. KERF_BAD_ARGUMENT: it has too few such places. */
kerf_status bench_sweeps_plan(bench_sweeps *sweeps, const kerf_world *world, double metre);

/* One pass along all the paths for each kind of query. The sphere and the capsule have a radius of
 * 0.3 m, and the capsule and the box are 1.8 m high. */
kerf_status bench_sweeps_time(bench_sweeps *sweeps);

#endif
