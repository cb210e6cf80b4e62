#include "sweeps.h"

#include "base/bits.h"
#include "base/system.h"
#include "base/vector.h"

#include <kerf/query.h>

static kerf_query_shape shape_at(kerf_query_kind kind, const double at[3], double metre)
{
    return (kerf_query_shape){kind,
                              {at[0], at[1], at[2]},
                              0.3 * metre,
                              .ends = {{0, 0, -0.6 * metre}, {0, 0, 0.6 * metre}},
                              .size = {0.6 * metre, 0.6 * metre, 1.8 * metre}};
}

/* From -1 to 1. */
static double draw(uint64_t *draws)
{
    return (double)(kerf_mix(++*draws) >> 11) * 0x1p-52 - 1;
}

/* False if the triangle does not face upwards. */
static bool find_middle_of_floor(const kerf_mesh *mesh, uint32_t triangle, double middle[3])
{
    const uint32_t *indices = &mesh->indices[3 * (size_t)triangle];
    const float *a = mesh->vertices[indices[0]].position, *b = mesh->vertices[indices[1]].position,
                *c = mesh->vertices[indices[2]].position;
    double normal[3];
    triangle_normal(normal, a, b, c);
    for (int k = 0; k < 3; k++) {
        middle[k] = ((double)a[k] + b[k] + c[k]) / 3;
    }
    return normal[2] > 0.9 * length3(normal);
}

kerf_status bench_sweeps_plan(bench_sweeps *sweeps, const kerf_world *world, double metre)
{
    const kerf_mesh *mesh = kerf_world_mesh(world);
    uint64_t draws = 0;
    uint32_t count = 0;
    sweeps->world = world;
    sweeps->metre = metre;
    for (int query = 0; query < BENCH_QUERIES; query++) {
        sweeps->least_us[query] = INFINITY;
    }
    for (int tries = 0;
         count < BENCH_PATHS && tries < 1000 * BENCH_PATHS && mesh->triangle_count > 0; tries++) {
        double *from = sweeps->from[count], heading[3];
        if (!find_middle_of_floor(mesh, (uint32_t)(kerf_mix(++draws) % mesh->triangle_count),
                                  from)) {
            continue;
        }
        from[2] += metre;
        const kerf_query_shape box = shape_at(KERF_QUERY_BOX, from, metre);
        kerf_overlap overlap;
        const kerf_status status = kerf_world_overlap(world, &box, &overlap);
        if (status != KERF_OK) {
            return status;
        }
        for (int k = 0; k < 3; k++) {
            heading[k] = draw(&draws) * (k == 2 ? 0.1 : 1);
        }
        for (int k = 0; k < 3; k++) {
            sweeps->to[count][k] = from[k] + heading[k] * 2 * metre / length3(heading);
        }
        count += !overlap.is_overlapping;
    }
    return count == BENCH_PATHS ? KERF_OK : KERF_BAD_ARGUMENT;
}

static kerf_status ask(const bench_sweeps *s, bench_query query, uint32_t path)
{
    const double *from = s->from[path], *to = s->to[path];
    kerf_hit hit;
    if (query == BENCH_RAY || query == BENCH_SPHERE) {
        return kerf_world_sweep_sphere(s->world, from, to, query == BENCH_RAY ? 0 : 0.3 * s->metre,
                                       &hit);
    }
    const kerf_query_shape shape =
        shape_at(query == BENCH_BOX ? KERF_QUERY_BOX : KERF_QUERY_CAPSULE, from, s->metre);
    if (query != BENCH_MOVE) {
        return kerf_world_sweep(s->world, &shape, to, &hit);
    }
    /* A frame of running, which lands. */
    const double motion[3] = {(to[0] - from[0]) / 20, (to[1] - from[1]) / 20, -0.2 * s->metre};
    const kerf_character_options options = {.step_height = 0.5 * s->metre,
                                            .snap_distance = 0.5 * s->metre};
    kerf_character_move move;
    return kerf_move_character(&s->world, 1, &shape, motion, &options, &move);
}

kerf_status bench_sweeps_time(bench_sweeps *sweeps)
{
    kerf_status status = KERF_OK;
    for (int query = 0; query < BENCH_QUERIES; query++) {
        const uint64_t start = kerf_now_ns();
        for (uint32_t path = 0; path < BENCH_PATHS && status == KERF_OK; path++) {
            status = ask(sweeps, (bench_query)query, path);
        }
        const double us = (double)(kerf_now_ns() - start) / 1e3 / BENCH_PATHS;
        sweeps->least_us[query] = fmin(sweeps->least_us[query], us);
    }
    return status;
}
