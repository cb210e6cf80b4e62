/* A level as something to look at: its meshes in a scene, with its materials, lights and
 * viewpoints. `kerf build` cooks one into pages, and the viewer shows either. */
#ifndef KERF_STAGE_H
#define KERF_STAGE_H

#include "level/document/look.h"
#include "text/text.h"

#include <kerf/scene.h>

/* The scene's materials are the level's numbers with the hints of look.h, and with this on a face
 * that the game has cut. The hint for liquids is the highest bit, so they are drawn last. */
#define STAGE_CUT (UINT32_C(1) << 29)

/* Whether it is on a liquid or an illusionary brush, which stop nothing. */
static inline bool stage_is_passable(uint32_t material)
{
    const uint32_t illusionary = kerf_look_hints(KERF_ILLUSIONARY);
    return material & KERF_LOOK_LIQUID || (material & illusionary) == illusionary;
}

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
    kerf_bounds bounds;
    bool is_cut;      /* since its mesh was last brought up to date */
    bool has_cutters; /* of the game's */
} stage_solid;

typedef KERF_ARRAY(stage_solid) stage_solids;

/* All zero but the allocator is empty. */
typedef struct stage {
    const kerf_allocator *allocator;
    kerf_level *level; /* that it shows; NULL if it was read from pages */
    float metre;       /* in the level's units */
    kerf_materials materials;
    KERF_ARRAY(uint32_t) name_hints; /* of each of those names, from name 1 */
    KERF_ARRAY(stage_light) lights;
    KERF_ARRAY(stage_spot) spots;
    stage_solids solids, passables; /* none if it was read from pages */
    uint32_t source_count;
} stage;

/* Makes the scene too, from `options` and what suits the level. Release both whatever the result.
 */
bool stage_from_level(stage *made, kerf_context *context, kerf_level *level,
                      kerf_scene_options options, kerf_scene **scene);
void stage_release(stage *made);

bool stage_add_material(stage *made, kerf_context *context, const char *name, uint32_t hints);

/* After edits: learns the level's new materials; updates and shows the meshes of an entity that has
 * changed only within `reached`. */
bool stage_add_materials(stage *made, kerf_context *context, const kerf_level *level);
bool stage_refresh(stage *made, kerf_context *context, const kerf_entity *edited,
                   const kerf_bounds *reached, kerf_scene *scene);

const char *stage_material_name(const stage *made, uint32_t material);
/* The material with all that its name brings, as kerf_look_of takes it. */
uint32_t stage_hinted(const stage *made, uint32_t material);
bool stage_is_sky(const stage *made, uint32_t material);

/* ---- Pages ---- */

bool stage_cook(kerf_context *context, kerf_level *level, kerf_buffer *out);
bool stage_read_notes(stage *made, kerf_context *context, const void *notes, uint32_t size);

#endif
