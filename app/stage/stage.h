/* A level as something to look at: its meshes in a scene, with its materials, lights and
 * viewpoints. `kerf build` cooks one into pages, and the viewer shows either. */
#ifndef KERF_STAGE_H
#define KERF_STAGE_H

#include "text/text.h"

#include <kerf/scene.h>

/* The scene's materials are the level's numbers, with these in the bits that those leave free.
 * Pages store them. The one for liquids is the highest, so that they are drawn last. */
#define STAGE_CURVE (UINT32_C(1) << 23)
#define STAGE_CUT (UINT32_C(1) << 29) /* the game has cut this face */
#define STAGE_SEE_THROUGH (UINT32_C(1) << 30)
#define STAGE_LIQUID (UINT32_C(1) << 31)
#define STAGE_ILLUSIONARY (STAGE_SEE_THROUGH | STAGE_CURVE)

/* Whether it is on a liquid or an illusionary brush, which stop nothing. */
static inline bool stage_is_passable(uint32_t material)
{
    return material & STAGE_LIQUID || (material & STAGE_ILLUSIONARY) == STAGE_ILLUSIONARY;
}

typedef struct stage_material {
    char *name;
    kerf_name_hints hints;
} stage_material;

typedef struct stage_light {
    float position[3], range, colour[3];
} stage_light;

typedef struct stage_spot {
    float eye[3], yaw, pitch; /* in degrees, from +x towards +y, and upwards */
} stage_spot;

/* A world that is shown. */
typedef struct stage_solid {
    kerf_world *world;
    uint32_t source, material; /* as the scene has it */
    uint32_t root;             /* the serial of its entity's root */
    kerf_bounds bounds;
    bool is_cut;      /* since its mesh was last brought up to date */
    bool has_cutters; /* of the game's */
    bool is_curves;   /* its sheets can be shot, but they stop no player */
    bool sheds_parts; /* what those cutters sever falls */
} stage_solid;

typedef KERF_ARRAY(stage_solid) stage_solids;

/* All zero but the allocator is empty. */
typedef struct stage {
    const kerf_allocator *allocator;
    kerf_level *level;                    /* that it shows; NULL if it was read from pages */
    float metre;                          /* in the level's units */
    KERF_ARRAY(stage_material) materials; /* by the index of the name, from name 1 */
    KERF_ARRAY(stage_light) lights;
    KERF_ARRAY(stage_spot) spots;
    stage_solids solids, passables; /* none if it was read from pages */
    uint32_t source_count;
} stage;

/* Makes the scene too, from `options` and what suits the level. Release both whatever the result.
 */
bool stage_from_level(stage *self, kerf_context *context, kerf_level *level,
                      kerf_scene_options options, kerf_scene **scene);
void stage_release(stage *self);

bool stage_add_material(stage *self, kerf_context *context, const char *name,
                        kerf_name_hints hints);

/* After edits: learns the level's new materials; updates and shows the meshes of an entity that has
 * changed only within `reached`. */
bool stage_add_materials(stage *self, kerf_context *context, const kerf_level *level);
bool stage_refresh(stage *self, kerf_context *context, kerf_entity_id edited,
                   const kerf_bounds *reached, kerf_scene *scene);
/* Stops showing the entity that had that root. It does not look at the entity's worlds. */
bool stage_forget(stage *self, kerf_context *context, uint32_t root, kerf_scene *scene);
/* Lists the lights and the viewpoints again. */
bool stage_list_entities(stage *self, kerf_context *context);

/* By the index of its name. The default material stands in for one that is not known. */
stage_material stage_material_at(const stage *self, uint32_t index);
bool stage_is_sky(const stage *self, uint32_t material);
/* Of a material of the scene, whose image has that alpha. */
kerf_look stage_look(const stage *self, uint32_t material, kerf_image_alpha alpha);

/* ---- Pages ---- */

bool stage_cook(kerf_context *context, kerf_level *level, kerf_buffer *out);
bool stage_read_notes(stage *self, kerf_context *context, const void *notes, uint32_t size);

#endif
