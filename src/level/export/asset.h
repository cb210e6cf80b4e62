/* An asset, as glTF has the word: a level made ready for any mesh file. It has named nodes, whose
 * triangles are in one primitive for each material. Its order
 * follows from the triangles alone, so that equal levels give equal files whatever their edits.
 * It borrows the triangles from the level's meshes, and holds only their order. */
#ifndef KERF_LEVEL_EXPORT_ASSET_H
#define KERF_LEVEL_EXPORT_ASSET_H

#include "level/document/document.h"
#include "level/document/look.h"
#include "level/export/order.h"
#include "level/images/find.h"
#include "text/text.h"

/* Godot drops a mesh's surfaces past this many. */
#define KERF_MAX_NODE_PRIMITIVES 256

/* One of the level's materials. All zero: no triangle has it. */
typedef struct kerf_material_source {
    const char *name;
    kerf_name_hints hints;
    const kerf_appearance *appearance; /* NULL unless it is a model's */
    kerf_image image;
    kerf_image maps[KERF_MAP_KIND_COUNT]; /* for glTF alone. Those that it lacks have no path */
    uint32_t image_number, map_numbers[KERF_MAP_KIND_COUNT]; /* among the file's images */
    uint32_t last_material;                                  /* from 1 */
} kerf_material_source;

/* A material of the file. */
typedef struct kerf_asset_material {
    char *name; /* never empty, and no other has it */
    const kerf_material_source *source;
    kerf_look look;
    bool has_normal_map;
    float colour[3];   /* it multiplies the image, if there is one */
    uint32_t previous; /* the one before it with the same source, from 1 */
} kerf_asset_material;

/* Triangles of one material, or with positions alone. primitive.h reads them. */
typedef struct kerf_primitive {
    bool has_material;
    uint32_t asset_material;
    kerf_range triangles; /* within the asset's order */
    /* For glTF alone: its distinct vertices, and their bounds. */
    uint32_t vertex_count;
    float low[3], high[3];
} kerf_primitive;

typedef struct kerf_asset_node {
    char *name;
    const kerf_entity
        *entity; /* NULL: a child of the last that has one, with curves or more primitives */
    const kerf_entity *target; /* that its "target" key names, or NULL */
    double origin[3];          /* scaled, in the file's axes */
    kerf_range primitives;
    kerf_range colliders;
    /* Its colliders are convex, but for these triangle meshes, which come last and in this order.
     */
    bool has_model_collider, has_curve_collider;
    kerf_primitive volume; /* of its triggers, with positions alone */
} kerf_asset_node;

typedef struct kerf_asset_options {
    double scale;
    kerf_textures *textures; /* or NULL */
    /* Y is up, positions count from their nodes' origins, and names and meshes are fit for Godot.
     */
    bool is_gltf;
    bool collision;
} kerf_asset_options;

typedef struct kerf_asset {
    KERF_ARRAY(kerf_asset_node) nodes;
    KERF_ARRAY(kerf_primitive) primitives;
    KERF_ARRAY(kerf_primitive) colliders;     /* with positions alone */
    KERF_ARRAY(kerf_material_source) sources; /* by the index of the material's name */
    KERF_ARRAY(kerf_asset_material) materials;
    KERF_ARRAY(const kerf_image *) images; /* of its materials, with no two alike */
    kerf_soup soup;
    kerf_triangle_order order;
    bool is_y_up;
    uint32_t flawed_triangles; /* that could not be mended */
    uint32_t triangles;        /* in all primitives */
    uint32_t convex_colliders, model_colliders;
} kerf_asset;

#endif
