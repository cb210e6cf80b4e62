/* Damage: how a world differs from an earlier state of itself, as a few bytes for a saved game or
 * the network. Applied to a world in that earlier state, on any platform, it gives the same brushes
 * in the same order, and so the same mesh. docs/damage.md is the guide.
 *
 * Each call that takes a world reads all of its brushes once, and uses its allocator. base.h has
 * the rules that every header follows. */
#ifndef KERF_DAMAGE_H
#define KERF_DAMAGE_H

#include <kerf/csg.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Baselines ---- */

/* A record of a world's brushes at one moment. It never changes, and may outlive the world. Where
 * a call reads one, NULL stands for an empty world. */
typedef struct kerf_baseline kerf_baseline;

KERF_API kerf_status kerf_baseline_create(const kerf_world *world, kerf_baseline **baseline);
KERF_API void kerf_baseline_destroy(kerf_baseline *baseline);

/* A hash of the descriptions and their places, which is the same on every platform. It leaves out
 * ids, and `user_data`, since that may hold a pointer. */
KERF_API uint64_t kerf_baseline_fingerprint(const kerf_baseline *baseline);

/* ---- Writing ---- */

typedef struct kerf_damage {
    const uint8_t *bytes;
    size_t size;
    /* Brushes and groups, at any depth. One that has been changed or moved counts in both. */
    uint32_t removed_count, inserted_count;
} kerf_damage;

/* Writes what takes the baseline to the world as it is now, whatever the mesh shows. */
KERF_API kerf_status kerf_damage_create(const kerf_world *world, const kerf_baseline *baseline,
                                        kerf_damage **damage);
KERF_API void kerf_damage_destroy(kerf_damage *damage);

/* ---- Applying ---- */

typedef struct kerf_damage_options {
    /* The bytes name a model by a hash of its arrays. It is looked for among these, and among those
     * that the world's brushes place. */
    const kerf_model *const *models;
    uint32_t model_count;
    /* Once all has succeeded, this is called for each new brush and group, in the world's order. */
    void (*inserted)(void *user, kerf_brush brush);
    void *user;
} kerf_damage_options;

/* Removes and inserts brushes; the rest keep their ids. `options` may be NULL. It refuses with:
 * - KERF_CUT_SHORT, KERF_BAD_FILE or KERF_LATER_VERSION, for the bytes themselves;
 * - KERF_WRONG_GRID, KERF_WRONG_BASELINE or KERF_UNKNOWN_MODEL, if they do not suit this world;
 * - the status of an insert that fails, such as KERF_NO_MEMORY. Those before it are then removed
 *   again, so the brushes are as they were, but the world's generation has advanced. */
KERF_API kerf_status kerf_damage_apply(kerf_world *world, const void *bytes, size_t size,
                                       const kerf_damage_options *options);

#ifdef __cplusplus
}
#endif

#endif
