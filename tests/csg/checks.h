/* Judges meshes with none of the kernel's code, and shortens what many tests do. */
#ifndef KERF_TEST_CHECKS_H
#define KERF_TEST_CHECKS_H

#include "support/support.h"

#include <kerf/csg.h>

kerf_world *new_world(void);
kerf_brush put(kerf_world *world, kerf_brush_desc desc);
kerf_brush put_in(kerf_world *world, kerf_brush group, kerf_brush_desc desc);

/* From one corner to the other. */
kerf_brush_desc span(kerf_op op, double x0, double y0, double z0, double x1, double y1, double z1);

kerf_update_report update(kerf_world *world);

/* Updates, checks that the mesh is closed, and measures it. */
kerf_mesh_measures solid_of(kerf_world *world);

/* Each directed edge, by its floats, has as many going the other way, and none has no length. */
void assert_closed(const kerf_mesh *mesh);

/* Whether the mesh winds around the point. */
bool mesh_holds(const kerf_mesh *mesh, const double point[3]);

void triangle_corners(const kerf_mesh *mesh, uint32_t triangle, double corners[3][3]);

/* Twice its area, along its normal. */
void normal_of(double corners[3][3], double normal[3]);

double volume_of(const kerf_fragment *const *fragments, uint32_t count);

/* Of every bit that a physics engine gets, but for the ids and the order of the list. */
uint64_t hash_of_fragments(kerf_fragments fragments);

/* A copy of a mesh that sees only the ranges that updates report, as a GPU's would. */
typedef struct mirror {
    kerf_vertex *vertices;
    uint32_t *indices;
    kerf_triangle *triangles;
} mirror;

/* Also asserts that the copy then draws the same as the mesh. */
void mirror_follow(mirror *copy, const kerf_mesh *mesh, const kerf_update_report *report);
void mirror_release(mirror *copy);

/* The same for an engine that reads only the chunks that updates report. It keeps a hash of each.
 */
typedef struct chunk_mirror {
    uint64_t *hashes;
    uint32_t count;
} chunk_mirror;

void chunk_mirror_follow(chunk_mirror *copy, kerf_world *world, const kerf_update_report *report);
void chunk_mirror_release(chunk_mirror *copy);

#endif
