/* Levels: a .map or a scene, as entities that a game can draw, collide with, edit and save, and
 * export as GLB, OBJ or STL. Link libkerf-io. docs/level.md is the guide, and editing.h has what a
 * level editor needs besides.
 *
 * Every `error` may be NULL. A level serves one thread at a time. base.h has the rules that every
 * header follows. */
#ifndef KERF_LEVEL_H
#define KERF_LEVEL_H

#include <kerf/model.h>

#ifdef __cplusplus
extern "C" {
#endif

#define KERF_MAX_FILE_BYTES (1u << 30) /* of a level, an edit stream, a model or an image */
#define KERF_MAX_NAME_BYTES 255        /* of a material's name, in UTF-8 */

/* An error or a warning. Text that does not fit is cut short. */
typedef struct kerf_message {
    char file[1024]; /* empty: no file is at fault */
    uint32_t line;   /* from 1; 0: no one line is at fault */
    char cause[512];
} kerf_message;

/* A file's name and contents. */
typedef struct kerf_file {
    const char *path;  /* its ending gives the format, and messages name it */
    const void *bytes; /* NULL: read them from `path` */
    size_t size;
} kerf_file;

/* ---- Levels ---- */

typedef struct kerf_level kerf_level;

typedef struct kerf_level_options {
    kerf_allocator allocator;
    kerf_threads threads;
    bool is_all_solid; /* unite every brush of every entity, draw every side, leave curves out */
    void (*warn)(void *user, const kerf_message *warning);
    /* Called often during long work, and off the clock. `total` is 0 when it is not known. */
    void (*progress)(void *user, const char *activity, uint32_t done, uint32_t total);
    void *user;
    /* A file that says which materials are undrawn, liquid, clip, see-through or sky, or NULL. Each
     * load reads it again. */
    const char *materials;
    /* Stands in for the disk whenever the level reads a file: a level, an external map, the
     * materials file, an edit stream, a model or an image. It sets `bytes` and `size` for
     * `file->path`, or returns false if there is no such file. The bytes must last until it is next
     * called, or until the call to Kerf returns. It may be asked for one file more than once. */
    bool (*read_file)(void *user, kerf_file *file);
    /* Folders and archives of textures, in a list that ends with NULL and that the level copies. It
     * may be NULL. Each load reads the shaders in them, and every search for an image ends there.
     */
    const char *const *textures;
} kerf_level_options;

/* Makes an empty level. */
kerf_status kerf_level_create(const kerf_level_options *options, kerf_level **level);
void kerf_level_destroy(kerf_level *level);

typedef struct kerf_load_report {
    uint64_t build_ns; /* from brush descriptions in memory to the finished meshes */
    uint32_t brushes_added, brushes_removed; /* a changed or reordered brush counts in both */
    uint64_t prepare_ns; /* to prepare the models that it did not have, without reading them */
} kerf_load_report;

/* Makes the level what a .map or a .json scene says, and builds it. Brushes that it already holds
 * are not built again. A model's file makes a level of one brush. A refused file changes nothing;
 * if memory runs out after the file was accepted, the meshes lag until the next update or load. */
kerf_status kerf_level_load(kerf_level *level, const char *path, kerf_load_report *report,
                            kerf_message *error);

/* The same, for a file that may be in memory. Its external maps count from its path's folder. */
kerf_status kerf_level_load_from(kerf_level *level, const kerf_file *file, kerf_load_report *report,
                                 kerf_message *error);

/* The same, for a .map alone, whatever its name. A program that loads only through this call links
 * no JSON reader. So it refuses a level that has a materials file, which is JSON, or that has
 * `textures`, which may be zip files. */
kerf_status kerf_level_load_map(kerf_level *level, const kerf_file *file, kerf_load_report *report,
                                kerf_message *error);

typedef struct kerf_replay_report {
    /* From each edit call to the updated mesh. It lasts until the next replay. */
    const uint64_t *edit_ns;
    uint32_t edit_count;
    uint64_t prepare_ns;  /* of the models that the edits brought in. No edit's time includes it */
    uint64_t call_max_ns; /* the longest single call: an edit, or an update of one world */
    uint64_t unfinished_updates; /* those calls that ran out of budget */
} kerf_replay_report;

/* Applies an edit stream, with an update after each edit. A NULL `path` is standard input.
 * A refused edit changes nothing and ends the replay; those before it stay. If memory runs out
 * after an edit was accepted, the meshes lag as they do for a load. */
kerf_status kerf_level_replay(kerf_level *level, const char *path, kerf_replay_report *report,
                              kerf_message *error);
kerf_status kerf_level_replay_from(kerf_level *level, const kerf_file *file,
                                   kerf_replay_report *report, kerf_message *error);

typedef struct kerf_replay_options {
    /* Of each update. After an edit there are as many as it takes to make the meshes whole. */
    kerf_update_budget budget;
} kerf_replay_options;

/* The same, with options, which may be NULL. A NULL `file` is standard input. */
kerf_status kerf_level_replay_with(kerf_level *level, const kerf_file *file,
                                   const kerf_replay_options *options, kerf_replay_report *report,
                                   kerf_message *error);

/* Passes the kernel's warnings to `warn`, each naming its brushes. */
kerf_status kerf_level_check(kerf_level *level, kerf_message *error);

/* ---- Looking inside ---- */

/* The files that the level was last loaded from: its own, then its materials file, the archives
 * and shader files among its `textures`, its external maps and its models' files, with those of
 * models that were added since. NULL past the last. A path lasts until the next load. */
const char *kerf_level_input(const kerf_level *level, uint32_t index);

typedef struct kerf_level_measures {
    uint32_t brushes;   /* groups left out */
    uint32_t triangles; /* that are drawn */
    double area;        /* of those triangles */
    double volume;      /* of every entity's brushes, but for triggers, clips and markers */
} kerf_level_measures;

kerf_level_measures kerf_level_measure(const kerf_level *level);

#define KERF_MAP_UNITS_PER_METRE 32

/* That for a .map, and usually 1 for a scene. */
double kerf_level_units_per_metre(const kerf_level *level);

/* The solid brushes of the static world: with `is_all_solid`, the whole level.
 *
 * This world, like those of the entities, belongs to the level and lasts until the next load. Use
 * it for meshes, updates, fragments and queries, but edit through the level. Edits made to the
 * world itself show in a mesh that is written, but the level cannot record them: a save, an edit or
 * a check is refused until they are taken back, or the level is loaded again. */
kerf_world *kerf_level_world(kerf_level *level);

/* ---- Entities ---- */

/* Names an entity until the next load, or until a change of editing.h inserts or removes one before
 * it. All zero always names the static world. */
typedef struct kerf_entity_id {
    uint32_t index, generation;
} kerf_entity_id;

/* Names a brush or a group of a level until it is removed or the level is loaded again, and never
 * another. All zero names none. It differs from the kernel's kerf_brush because one cutter can be
 * in several of an entity's worlds. */
typedef struct kerf_level_brush {
    uint32_t serial, generation;
} kerf_level_brush;

/* Entity 0 is the static world, and the others are in the order of the file. An index past the last
 * gives a stale id. */
uint32_t kerf_level_entity_count(const kerf_level *level);
kerf_entity_id kerf_level_entity(const kerf_level *level, uint32_t index);

/* What fills a brush. An entity keeps each kind in a world of its own, so that a wall does not
 * swallow the water beside it. A top-level brush that subtracts or intersects acts on them all. */
typedef enum kerf_contents {
    KERF_SOLID,
    KERF_SEE_THROUGH, /* glass and fences, which stop players and hide nothing */
    KERF_LIQUID,
    KERF_ILLUSIONARY, /* drawn, and walked through */
    KERF_TRIGGER,     /* not drawn, nor are those after it */
    KERF_CLIP,        /* stops players */
    KERF_MARKER       /* speaks to a map compiler alone */
} kerf_contents;

#define KERF_CONTENTS_COUNT 7
#define KERF_DRAWN_CONTENTS KERF_TRIGGER /* how many kinds are drawn */

static inline bool kerf_contents_stop_players(kerf_contents contents)
{
    return contents == KERF_SOLID || contents == KERF_SEE_THROUGH || contents == KERF_CLIP;
}

typedef struct kerf_key {
    const char *name, *value;
} kerf_key;

/* Its pointers last until the next load, or until a change of editing.h to that entity. */
typedef struct kerf_entity_info {
    const char *class_name; /* empty if it has none */
    const kerf_key *keys;
    uint32_t key_count;
    uint32_t line; /* in the level's file, or 0 */

    /* Its brushes and curves are already in place, in the level's frame. So for an entity that has
     * any, these two say only what it turns about and which way it moves. */
    double origin[3];
    double facing[4]; /* the quaternion (x, y, z, w) that turns +x to where it faces */
    bool has_origin;  /* otherwise `origin` is all zero */
    double opacity;   /* from 0 to 1, as its keys ask */

    /* NULL for contents that it has no brush of. An edit can bring another world into being. */
    kerf_world *worlds[KERF_CONTENTS_COUNT];
    kerf_level_brush root; /* the group that holds its brushes. No edit can change or move it */
    uint32_t curve_count;
    bool is_static; /* it is the world, or of a class that a map compiler makes part of the world */
} kerf_entity_info;

kerf_status kerf_level_describe_entity(kerf_level *level, kerf_entity_id entity,
                                       kerf_entity_info *info);

/* The value of a key. NULL if the entity has no such key, or the id is stale. */
const char *kerf_level_key(const kerf_level *level, kerf_entity_id entity, const char *name);

typedef enum kerf_light_kind {
    KERF_NO_LIGHT,
    KERF_POINT_LIGHT,
    KERF_SPOT_LIGHT,
    KERF_SUN
} kerf_light_kind;

/* A light as glTF and engines have it, in the level's frame and units. A surface that faces it at a
 * distance d gets intensity / d^2, or the intensity itself from a sun. At 1, it shows its own
 * colour. */
typedef struct kerf_entity_light {
    kerf_light_kind kind;
    double position[3];
    double direction[3]; /* in which a spot or a sun shines */
    double colour[3];    /* linear, and its largest part is 1 */
    double intensity;
    double range;                        /* at which it ends. 0 for a sun */
    double inner_degrees, outer_degrees; /* from a spot's axis, where it starts and stops fading */
} kerf_entity_light;

/* The light that an entity's keys describe to its game's light compiler. The static world can have
 * a sun. KERF_NO_LIGHT: it gives none, or the id is stale. */
kerf_entity_light kerf_level_light(const kerf_level *level, kerf_entity_id entity);

/* A Bezier patch, as triangles, before any brush has cut it. */
typedef struct kerf_curve_info {
    const kerf_vertex *vertices; /* both arrays last until the next load */
    const uint32_t *indices;     /* three for each triangle */
    uint32_t vertex_count, triangle_count;
    uint32_t material;
    bool is_passable; /* it stops no player */
} kerf_curve_info;

kerf_status kerf_level_describe_curve(const kerf_level *level, kerf_entity_id entity,
                                      uint32_t index, kerf_curve_info *info);

/* The entity's curves as sheets, which its top-level cutters cut. `world` gets NULL if it has none.
 * The world is made when it is first needed, and its mesh waits for the next update. It is lent as
 * the entity's others are. The `user_data` of each sheet's brush is its curve's index. */
kerf_status kerf_level_curve_world(kerf_level *level, kerf_entity_id entity, kerf_world **world);

/* ---- Materials ---- */

/* Bits of a material number, which say how a face is drawn. An edit may set or clear them. */
enum {
    KERF_MATERIAL_HIDDEN = 1 << 0, /* also the `hidden_materials` for a kerf_scene */
    KERF_MATERIAL_TEXELS = 1 << 1,
    KERF_MATERIAL_SKY = 1 << 24,
    KERF_MATERIAL_MASKED = 1 << 25,  /* its image has holes */
    KERF_MATERIAL_BLENDED = 1 << 26, /* by its image's alpha, or by half if that has none */
    KERF_MATERIAL_TRANS33 = 1 << 27, /* a third opaque, as Quake 2 has it */
    KERF_MATERIAL_TRANS66 = 1 << 28  /* two thirds opaque */
};

/* The index of its name. It stands in the bits between those. */
static inline uint32_t kerf_material_index(uint32_t material)
{
    return material >> 2 & 0x1FFFFF;
}

/* What the material number of a triangle, a hit or a curve stands for. One name can have several
 * numbers, which differ in those bits. Another level may give the name another number. */
typedef struct kerf_material {
    const char *name;  /* lasts as long as the level; empty for the default material */
    bool is_hidden;    /* its triangles are not drawn */
    bool is_in_texels; /* its texture coordinates are still to be divided by the image's size */
    bool is_sky;       /* a .map or the materials file says so */
    uint32_t index;    /* of its name, to index a table of your own textures */
} kerf_material;

kerf_material kerf_level_material(const kerf_level *level, uint32_t material);

/* Name 0 is the default material's. NULL past the last. Loads and edits only ever add names. */
const char *kerf_level_material_name(const kerf_level *level, uint32_t index);

/* A number for that name, to give to a new brush. */
kerf_status kerf_level_add_material(kerf_level *level, const char *name, uint32_t *material);

typedef enum kerf_image_alpha {
    KERF_NO_IMAGE,
    KERF_NO_ALPHA, /* every pixel is opaque */
    KERF_HOLES,    /* pixels are opaque or clear, and few are between */
    KERF_SMOOTH_ALPHA
} kerf_image_alpha;

typedef struct kerf_image_info {
    const char *path;       /* of its file. NULL: there is no image */
    const uint8_t *pixels;  /* RGBA, from the top row. NULL: there is no image */
    uint32_t width, height; /* with no image, 64 each */
    kerf_image_alpha alpha;
    bool has_colour; /* the material is a model's */
    float colour[3]; /* then it multiplies the image, or stands in for one. It is linear */
    /* What to divide coordinates in texels by. It differs from the size of the pixels where those
     * stand in for a WAD's texture, a WAL, or a shader's editor image. */
    uint32_t mapped_width, mapped_height;
} kerf_image_info;

/* Finds and decodes the image for a material's name. It looks in `folders`, a list of folders and
 * archives that ends with NULL and may be NULL, then in the options' `textures`, and then in the
 * WADs that the level names. A model's material has its own image. A missing image is only a
 * warning. The pointers last until the next such call. */
kerf_status kerf_level_read_image(kerf_level *level, const char *name, const char *const *folders,
                                  kerf_image_info *info, kerf_message *error);

/* Looks in the same places for the images of many materials, and warns once of all that have none.
 * kerf_level_read_image then gives no second warning of those. */
kerf_status kerf_level_check_images(kerf_level *level, const char *const *names, uint32_t count,
                                    const char *const *folders, kerf_message *error);

/* The materials that the same places offer, sorted, and spelled as a .map would name them. The list
 * lasts until the next such call. */
kerf_status kerf_level_list_materials(kerf_level *level, const char *const *folders,
                                      const char *const **names, uint32_t *count,
                                      kerf_message *error);

/* The level's copy of its options' `textures`, which lasts as long as it does. It may be NULL. */
const char *const *kerf_level_texture_paths(const kerf_level *level);

/* As glTF has them. */
typedef enum kerf_alpha_mode { KERF_OPAQUE, KERF_MASK, KERF_BLEND } kerf_alpha_mode;

/* How transparent to draw a face. */
typedef struct kerf_look {
    kerf_alpha_mode mode;
    float opacity; /* multiplies the image's alpha */
} kerf_look;

/* What a material's name says of its look, since a scene need not give its sides any bits. */
typedef struct kerf_name_hints {
    bool is_sky, is_masked, is_see_through;
} kerf_name_hints;

/* By the level's materials file, and otherwise by the names that games use. `level` may be NULL. */
kerf_name_hints kerf_level_name_hints(const kerf_level *level, const char *name);

/* All that decides a face's look. */
typedef struct kerf_look_query {
    uint32_t material;
    kerf_name_hints name;           /* of that material */
    kerf_image_alpha alpha;         /* of its image */
    kerf_contents contents;         /* of the world that the face is in */
    bool is_curve;                  /* then it is in none */
    const kerf_entity_info *entity; /* for its opacity. NULL: it is opaque */
} kerf_look_query;

/* The look that the face would have in an exported mesh, if the sky is drawn. */
kerf_look kerf_look_of(const kerf_look_query *face);

/* ---- Models ---- */

/* What a model is made from. Give just one. */
typedef struct kerf_model_source {
    const char *path; /* of an .obj, .stl, .glb or .gltf */
    const kerf_extrusion *extrusion;
    const kerf_lathe *lathe;
    const kerf_torus *torus;
    const kerf_heightfield *heightfield;
} kerf_model_source;

/* Makes `desc` place that model: it sets the shape, the model, and sides with the file's materials.
 * The level reads and prepares each source once, and remembers it for saving. It owns the model and
 * the sides, which last until a load that does not place the model. A level refuses any other
 * model, since it could not save it. */
kerf_status kerf_level_add_model(kerf_level *level, const kerf_model_source *source,
                                 kerf_brush_desc *desc, kerf_message *error);

/* All zero for a model that is not the level's. Its pointers last as long as the model. */
kerf_model_source kerf_level_model_source(const kerf_level *level, const kerf_model *model);

/* ---- Brushes and edits ---- */

/* A place in the order. All zero: the end of the static world. */
typedef struct kerf_level_place {
    kerf_entity_id entity;   /* it may be left zero if either of the others is given */
    kerf_level_brush parent; /* a group, or none for the entity's root */
    kerf_level_brush before; /* a child of `parent`, or none for the end */
} kerf_level_place;

/* The level copies all that this points to, but for a model from kerf_level_add_model. */
typedef struct kerf_level_brush_desc {
    /* Its material numbers are this level's. In a level of a .map's units, a side with no mapping
     * gets the texel density of the faces around it. */
    kerf_brush_desc brush;
    /* Of a top-level brush or group that adds. With KERF_SOLID, its materials' names decide, as
     * they would in the level's file. */
    kerf_contents contents;
    const char *id; /* a name that is saved with it and that streams can use, or NULL */
    /* Its place among the brushes of the level's .map, from 1, and its line in the level's file.
     * The line is 0 once an edit has changed it. Only kerf_level_apply reads these two. */
    uint32_t source, line;
} kerf_level_brush_desc;

/* These four are the kernel's edits, and the level records them. Like the kernel's, they leave the
 * meshes to the next update. `place` and `brush` may be NULL. A replaced brush keeps its place and,
 * unless it is given another, its `id`. A group keeps its children, unless it becomes a brush. */
kerf_status kerf_level_insert(kerf_level *level, const kerf_level_brush_desc *desc,
                              const kerf_level_place *place, kerf_level_brush *brush,
                              kerf_message *error);
kerf_status kerf_level_replace(kerf_level *level, kerf_level_brush brush,
                               const kerf_level_brush_desc *desc, kerf_message *error);
kerf_status kerf_level_move(kerf_level *level, kerf_level_brush brush,
                            const kerf_level_place *place, kerf_message *error);
kerf_status kerf_level_remove(kerf_level *level, kerf_level_brush brush, kerf_message *error);

/* Brings the mesh of every world up to date, but for clips and markers. A check, a save and a write
 * do so too. For a budget or a report, call kerf_world_update on the entity's worlds instead. */
kerf_status kerf_level_update(kerf_level *level);

/* These walk the tree from an entity's root, and return none at its ends, or for a stale id. After
 * one entity's root comes the next one's. */
kerf_level_brush kerf_level_child(const kerf_level *level, kerf_level_brush group, uint32_t index);
kerf_level_brush kerf_level_next(const kerf_level *level, kerf_level_brush brush);
kerf_level_brush kerf_level_parent(const kerf_level *level, kerf_level_brush brush);

/* The brush with that `id`, in any entity, or none. */
kerf_level_brush kerf_level_find_brush(const kerf_level *level, const char *id);

/* The brush that a hit or a triangle in one of the entity's worlds is of, or none. It searches all
 * of that entity's brushes. */
kerf_level_brush kerf_level_brush_of(const kerf_level *level, kerf_entity_id entity,
                                     kerf_contents contents, kerf_brush in_world);

/* Its pointers last until that brush, or a group around it, is next edited, or until a load. */
typedef struct kerf_level_brush_info {
    kerf_level_brush_desc desc;
    kerf_entity_id entity;
    kerf_level_brush parent; /* none, of an entity's root */
    uint32_t index;          /* among its parent's children */
    uint32_t child_count;
    /* What it is in each of the entity's worlds, or none: to ask the kernel for its debris. */
    kerf_brush in_worlds[KERF_CONTENTS_COUNT];
} kerf_level_brush_info;

kerf_status kerf_level_describe_brush(const kerf_level *level, kerf_level_brush brush,
                                      kerf_level_brush_info *info);

/* ---- Output ---- */

/* Saves the level to memory, as kerf_level_write would to `path`, which names a .json or a .map.
 * A scene holds every edit, and loads as the same triangles. In a .map, the cutters and the models
 * that it cannot hold are baked into plain brushes, with a warning. `saved` gets `path` itself, and
 * bytes that last until the next save. It is ready for kerf_level_load_from. */
kerf_status kerf_level_save(kerf_level *level, const char *path, kerf_file *saved,
                            kerf_message *error);

typedef struct kerf_output {
    const char *mesh;     /* a .glb, .obj or .stl to write, or NULL. An .obj brings its .mtl */
    const char *level;    /* a .json or a .map to write, or NULL */
    const char *textures; /* a folder or an archive of images, or NULL */
    double scale;         /* of the mesh, from 1e-6 to 1e6. 0: 1 */
    bool has_colliders;   /* add colliders to the mesh, which must be a .glb */
    /* More of those, to search in order after `textures` and before the level's own. A NULL ends
     * the list, which may itself be NULL. */
    const char *const *more_textures;
    kerf_file extra; /* a file of your own, to write only if the others are. No path: none */
    const char *const *inputs; /* more files that no output may replace, in a list like the above */
    /* Nothing but kerf_level_destroy will follow, whatever the result. The level may then free its
     * worlds and brushes as it unites them for an STL, which halves the memory that this takes. */
    bool is_last_use;
    /* Save the level with plain convex brushes in place of its cutters, its models and what they
     * cut. The level itself, and so the mesh, stays as it is. */
    bool bakes_cuts;

    /* docs/lighting.md describes the rest. */
    bool has_lights;        /* add the entities' lights to the mesh, which must be a .glb */
    bool has_lightmap;      /* add lightmap coordinates to it likewise */
    uint32_t lightmap_size; /* the same, for an atlas so many texels wide. 0: Kerf chooses */
    bool draws_sky;         /* as any other face. Otherwise it is masked out, and casts no shadow */
    /* Leave out the static faces that no entity can see. A leak is a warning, and its path is
     * written beside the mesh, with the ending .pts. */
    bool is_inside_only;
    double chunk_size; /* split the static world by cubes this large, after the scale. 0: do not */
} kerf_output;

/* Checks the names, the scale and the folders, so that a mistake shows before a long build. */
kerf_status kerf_output_check(const kerf_output *output, kerf_message *error);

/* What baking a level's cuts does to it. Groups are not counted. */
typedef struct kerf_bake_report {
    uint32_t cutters;      /* that go */
    uint32_t replaced;     /* brushes that add, and that go because they were cut or were models */
    uint32_t pieces;       /* convex brushes that take their places */
    uint32_t uncut_curves; /* that were cut and are whole again, since no brush can cut a curve */
    uint32_t lost_triangles; /* of models' sheets, which enclose no volume */
} kerf_bake_report;

typedef struct kerf_write_report {
    uint32_t triangles;  /* in the mesh, once its slivers have been mended */
    uint32_t colliders;  /* that are convex */
    double area, volume; /* of the mesh, before the scale. Those of an STL are its one solid's */
    uint32_t curves_left_out;    /* of an STL, since a curve encloses no volume */
    uint32_t triangle_colliders; /* of worlds whose models would make too many convex ones */
    uint32_t flawed_triangles; /* that rounding left flat or flipped, and that nothing could mend */
    uint32_t lights;
    uint32_t lightmap_size; /* the width and height, in texels, that its padding is meant for */
    double lightmap_used;   /* the share of the atlas that triangles cover */
    double outside_area;    /* of the faces that were left out. `area` does not count them */
    bool has_leak;          /* so the outside was kept */
    kerf_bake_report baked; /* in the saved level. All zero if nothing was */
} kerf_write_report;

/* Replaces no file until all have been written in full. A level that would not load again as it is
 * now is refused, with the reason. So is an output that is another output, or a file that the level
 * or its images were read from; but a level may be saved over its own file. */
kerf_status kerf_level_write(kerf_level *level, const kerf_output *output,
                             kerf_write_report *report, kerf_message *error);

#ifdef __cplusplus
}
#endif

#endif
