/* An asset, as glTF has the word: a level made ready for any mesh file. It has named nodes, whose
 * triangles are in one primitive for each material. Its order
 * follows from the triangles alone, so that equal levels give equal files whatever their edits.
 * It borrows the triangles from the level's meshes, and holds only their order. */
#ifndef KERF_LEVEL_EXPORT_ASSET_H
#define KERF_LEVEL_EXPORT_ASSET_H

#include "level/document/document.h"
#include "level/document/look.h"
#include "level/export/meshopt.h"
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

/* Which of an entity's nodes a triangle goes in: its own, that of a cube of space, or its sky's. */
typedef enum kerf_chunk_kind { KERF_NO_CHUNK, KERF_CUBE_CHUNK, KERF_SKY_CHUNK } kerf_chunk_kind;

typedef struct kerf_chunk_key {
    kerf_chunk_kind kind;
    int32_t cube[3];
} kerf_chunk_key;

/* Triangles of one material, or with positions alone. primitive.h reads them. */
typedef struct kerf_primitive {
    bool has_material;
    uint32_t asset_material;
    kerf_chunk_key chunk;
    kerf_range triangles; /* within the asset's order */
    /* For glTF alone: its distinct vertices, and their bounds. */
    uint32_t vertex_count;
    float low[3], high[3];
} kerf_primitive;

typedef struct kerf_asset_node {
    char *name;
    const kerf_entity
        *entity; /* NULL: it is a child of the last that has one, with more of its faces */
    double origin[3], rotation[4]; /* scaled, and in the file's axes */
    bool is_turned;
    kerf_range primitives;
    kerf_range colliders;
    /* Its colliders are convex, but for these triangle meshes, which come last and in this order.
     */
    bool has_model_collider, has_curve_collider;
    kerf_primitive volume; /* of its triggers, with positions alone */
} kerf_asset_node;

typedef struct kerf_asset_light {
    char *name;
    uint32_t node; /* its entity's */
    kerf_entity_light light;
} kerf_asset_light;

/* Position p, as the file has it, is at (axes[0] . p + axes[0][3], axes[1] . p + axes[1][3]). */
typedef struct kerf_lightmap_map {
    double axes[2][4];
} kerf_lightmap_map;

typedef struct kerf_lightmap {
    KERF_ARRAY(kerf_lightmap_map) maps; /* one for each chart */
    KERF_ARRAY(uint32_t) chart_of;      /* by a triangle's place in the order */
    uint32_t size;                      /* in texels. 0: there is no lightmap */
    double used;                        /* the share of it that triangles cover */
} kerf_lightmap;

typedef struct kerf_asset_options {
    double scale;
    kerf_textures *textures; /* or NULL */
    /* Y is up, positions count from their nodes' origins, and names and meshes are fit for Godot.
     */
    bool is_gltf;
    bool collision, has_lights, has_lightmap, draws_sky;
    uint32_t lightmap_size;
    double chunk_size, units_per_metre;
    struct kerf_air
        *air; /* If it is not NULL, static faces that do not face its inside are left out */
} kerf_asset_options;

typedef struct kerf_asset {
    KERF_ARRAY(kerf_asset_node) nodes;
    KERF_ARRAY(kerf_primitive) primitives;
    KERF_ARRAY(kerf_primitive) colliders;     /* with positions alone */
    KERF_ARRAY(kerf_material_source) sources; /* by the index of the material's name */
    KERF_ARRAY(kerf_asset_material) materials;
    KERF_ARRAY(const kerf_image *) images; /* of its materials, with no two alike */
    KERF_ARRAY(kerf_asset_light) lights;   /* in the order of their nodes */
    kerf_lightmap lightmap;
    kerf_meshopt meshopt;
    kerf_soup soup;
    kerf_triangle_order order;
    bool is_y_up;
    uint32_t flawed_triangles; /* that could not be mended */
    uint32_t triangles;        /* in all primitives */
    double outside_area;       /* of the faces that were left out, before the scale */
    uint32_t convex_colliders, model_colliders;
} kerf_asset;

#endif
