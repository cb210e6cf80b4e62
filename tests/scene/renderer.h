/* A renderer that keeps its buffers in memory, and sums up the triangles that it is asked to draw.
 */
#ifndef KERF_TEST_RENDERER_H
#define KERF_TEST_RENDERER_H

#include "support/support.h"

#include <kerf/scene.h>

enum { MOST_BATCHES = 4096, HIDDEN = 8 };

typedef struct renderer {
    counting_heap heap;
    kerf_scene *scene;
    kerf_vertex *vertices[MOST_BATCHES];
    uint16_t *indices[MOST_BATCHES];
} renderer;

/* Of triangles, in any order. */
typedef struct picture {
    uint64_t hash, count;
} picture;

/* `retained_bytes` 1 retains nothing. */
renderer *renderer_begin(uint64_t retained_bytes);
void renderer_end(renderer *made);

/* Both count only triangles with a corner or the centre in view, and with a NULL camera all. */
picture picture_of_scene(renderer *made, const kerf_camera *camera);
picture picture_of_mesh(const kerf_mesh *mesh, const kerf_camera *camera);

#define assert_same_picture(a, b) assert_true((a).count == (b).count && (a).hash == (b).hash)

/* Within 40 of the origin. */
kerf_brush_desc random_brush(uint64_t *seed);
kerf_camera random_camera(uint64_t *seed);
kerf_world *random_world(uint64_t *seed, uint32_t brushes);

#endif
