/* Takes a patch's outline or a cluster, and writes its vertices and triangles into the mesh's
 * arrays. Threads may do this at once, each with its own writer. */
#ifndef KERF_CSG_OUTPUT_WRITER_H
#define KERF_CSG_OUTPUT_WRITER_H

#include "csg/output/buffers.h"
#include "csg/output/round.h"
#include "csg/output/shading.h"

/* What it knows of one brush holds only while the tree does not change. */
typedef struct kerf_writer {
    const kerf_brushes *brushes;
    const kerf_buffers *buffers;
    kerf_shader shader;
    kerf_round_surface round;
} kerf_writer;

static inline void kerf_writer_start(kerf_writer *writer, const kerf_brushes *brushes,
                                     const kerf_buffers *buffers)
{
    writer->brushes = brushes;
    writer->buffers = buffers;
    writer->shader.brush = NULL;
}

/* Makes it ready for a brush, unless it is so already. */
void kerf_writer_use(kerf_writer *writer, const kerf_tree_node *brush);

/* The room that each needs. The patch may be split, and then needs none. */
kerf_size kerf_patch_size(kerf_writer *writer, kerf_patch_ref ref);
kerf_size kerf_cluster_size(kerf_writer *writer, const kerf_surface *surface,
                            const kerf_cluster *cluster);

/* The outline's slot has that room. Any spare triangles are left as they are. */
void kerf_write_patch(kerf_writer *writer, kerf_patch_ref ref);

/* The same. Its slot counts all its triangles as drawn. Any whose corners round together are left
 * vacant, and are taken off the count. */
void kerf_write_cluster(kerf_writer *writer, const kerf_surface *surface, kerf_cluster *cluster);

/* Whether a cluster that is in the mesh has only lost triangles since. */
static inline bool kerf_can_thin(const kerf_cluster *cluster)
{
    return cluster->written && cluster->shown && cluster->slot.vertices.count > 0;
}

/* Vacates those where they are, and returns a range that holds them. */
kerf_range kerf_thin_cluster(const kerf_buffers *buffers, kerf_cluster *cluster);

#endif
