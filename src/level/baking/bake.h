/* Bakes a level's cuts: works out the changes that replace its cutters, its models and the brushes
 * that those cut by plain convex brushes, with the same solid and the same textures.
 *
 * tree.c lists an entity's brushes, and source.c bakes each that adds. remainder.c finds what is
 * left of it, and pieces.c divides that into brushes, with the points of planes.c and
 * model_planes.c. slivers.c and hairlines.c make those fit for a compiler. shown.c, seams.c and
 * materials.c give those their textures, and frames.c puts them back in their group. */
#ifndef KERF_LEVEL_BAKING_BAKE_H
#define KERF_LEVEL_BAKING_BAKE_H

#include "level/document/document.h"

#include <kerf/editing.h>

typedef struct kerf_bake_job {
    const kerf_document *document; /* built, and with its meshes up to date */
    const kerf_materials *materials;
    double units_per_metre;
    bool keeps_map_cutters; /* those that a .map can hold stay as they are */
} kerf_bake_job;

/* All zero is empty. It owns the changes' descriptions. */
typedef struct kerf_bake_result {
    KERF_ARRAY(kerf_change) changes;
    kerf_bake_report report;
} kerf_bake_result;

/* It changes no brush. Release the result whatever comes of it. */
bool kerf_bake_document(kerf_context *context, const kerf_bake_job *job, kerf_bake_result *result);
void kerf_bake_result_release(const kerf_allocator *allocator, kerf_bake_result *result);

/* Warns of what brushes cannot stand for: cuts in curves, and models' sheets. */
void kerf_warn_of_bake(const kerf_context *context, const kerf_bake_report *report);

#endif
