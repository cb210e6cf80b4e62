/* Sparks, flames and smoke, in a fixed pool. They touch nothing. */
#ifndef KERF_VIEWER_PARTICLES_H
#define KERF_VIEWER_PARTICLES_H

#include <kerf/base.h>

enum { MAX_PARTICLES = 1400 };

typedef enum particle_kind {
    PARTICLE_SPARK,
    PARTICLE_FLAME,
    PARTICLE_FIREBALL,
    PARTICLE_SMOKE
} particle_kind;

typedef struct particle {
    float position[3], velocity[3];
    particle_kind kind;
    int age, life; /* in steps */
} particle;

typedef struct particles {
    particle list[MAX_PARTICLES];
    uint32_t count, limit, peak;
    uint64_t rejected;
} particles;

/* A soft dot. Its colour is multiplied by its alpha already, so that with none it glows. */
typedef struct sprite {
    float position[3], radius, colour[4];
} sprite;

/* `chance` is from -1 to 1. A full pool rejects it. */
void particles_add(particles *pool, particle_kind kind, const float position[3],
                   const float velocity[3], float chance);
void particles_step(particles *pool, float metre);

/* `lag` is the part of a step to look back by. */
sprite particle_sprite(const particle *self, float metre, float lag);

#endif
