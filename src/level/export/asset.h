/* A level made ready for any mesh file: named nodes, and their triangles by material. Its order
 * follows from the triangles alone, so that equal levels give equal files whatever their edits. */
#ifndef KERF_LEVEL_EXPORT_ASSET_H
#define KERF_LEVEL_EXPORT_ASSET_H

#include "level/document/document.h"
#include "level/document/look.h"
#include "level/images/find.h"
#include "text/text.h"

/* Godot drops a mesh's surfaces past this many. */
#define KERF_MAX_NODE_PARTS 256

/* One of the level's materials. All zero: no triangle has it. */
typedef struct kerf_finish_source {
    const char *name;
    uint32_t hints; /* that its name brings */
    kerf_image image;
    uint32_t image_number; /* among the file's */
    uint32_t last_finish;  /* from 1 */
} kerf_finish_source;

/* A material of the file. */
typedef struct kerf_finish {
    char *name; /* never empty, and no other has it */
    const kerf_finish_source *source;
    kerf_look look;
    float colour[3];   /* for want of an image */
    uint32_t previous; /* the one before it with the same source, from 1 */
} kerf_finish;

/* Its image, unless it has none or an earlier finish has the same. */
static inline const kerf_image *kerf_finish_new_image(const kerf_finish *finish)
{
    return finish->source->image.path && finish->previous == 0 ? &finish->source->image : NULL;
}

/* Triangles of one finish. Its indices count from its own first vertex. */
typedef struct kerf_model_part {
    uint32_t finish;
    kerf_range vertices, indices;
} kerf_model_part;

typedef struct kerf_node {
    char *name;
    const kerf_entity
        *entity; /* NULL: a child of the last that has one, with curves or more parts */
    const kerf_entity *target; /* that its "target" key names, or NULL */
    double origin[3];          /* scaled, in the file's axes */
    kerf_range parts;
    kerf_range colliders;
    bool has_curve_collider; /* its last, which is a triangle mesh where the others are convex */
    kerf_model_part volume;  /* of its triggers, with positions alone */
} kerf_node;

typedef struct kerf_model_options {
    double scale;
    kerf_texture_folders textures;
    /* Y is up, positions count from their nodes' origins, and names and meshes are fit for Godot.
     */
    bool is_gltf;
    bool collision;
} kerf_model_options;

typedef struct kerf_model {
    KERF_ARRAY(kerf_node) nodes;
    KERF_ARRAY(kerf_model_part) parts;
    KERF_ARRAY(kerf_model_part) colliders;  /* with positions alone */
    KERF_ARRAY(kerf_finish_source) sources; /* by the index of the material's name */
    KERF_ARRAY(kerf_finish) finishes;
    uint32_t image_count;
    KERF_ARRAY(kerf_vertex) vertices;
    KERF_ARRAY(uint32_t) indices;
    uint32_t triangles; /* in all parts */
    uint32_t convex_colliders;
} kerf_model;

/* Release the model whatever the result. */
bool kerf_model_make(kerf_context *context, const kerf_document *document,
                     const kerf_materials *materials, const kerf_model_options *options,
                     kerf_model *model);
void kerf_model_release(const kerf_allocator *allocator, kerf_model *model);

static inline const kerf_vertex *kerf_part_corner(const kerf_model *model,
                                                  const kerf_model_part *part, uint32_t corner)
{
    uint32_t index = model->indices.items[part->indices.first + corner];
    return &model->vertices.items[part->vertices.first + index];
}

/* ---- Writers: a lack of memory sticks to the buffer ---- */

void kerf_write_glb(const kerf_model *model, kerf_buffer *out);
void kerf_write_stl(const kerf_model *model, kerf_buffer *out);
void kerf_write_obj(const kerf_model *model, const char *mtl_name, kerf_buffer *out);
/* `folder` is the file's own, from the root. */
void kerf_write_mtl(const kerf_model *model, const char *folder, kerf_buffer *out);

#endif
