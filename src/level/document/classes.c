#include "level/document/classes.h"

#include "text/text.h"

#include <math.h>

/* Half-Life's "rendermode". From COLOUR to ADDITIVE, "renderamt" is the opacity out of 255, but
 * SOLID is for images with holes. */
enum { RENDER_COLOUR = 1, RENDER_SOLID = 4, RENDER_ADDITIVE = 5 };

static const struct {
    kerf_contents contents;
    const char *patterns[24];
} classes[] = {
    /* Unseen volumes that the game asks about. */
    {KERF_TRIGGER,
     {"trigger%", "func_ladder", "func_friction", "func_killbox", "func_mortar_field",
      "func_tankcontrols", "func_traincontrols", "func_vehiclecontrols", "func_buyzone",
      "func_bomb_target", "func_hostage_rescue", "func_vip_safetyzone", "func_escapezone",
      "game_zone_player", "env_bubbles", "misc_dust", "misc_weather"}},
    {KERF_MARKER,
     {"func_areaportal", "func_monsterclip", "func_aas_obstacle", "func_aas_portal",
      "info_hullshape", "_decal"}},
    {KERF_CLIP, {"func_clip", "func_clipmodel"}},
    {KERF_LIQUID, {"func_water"}},
    {KERF_ILLUSIONARY,
     {"func_illusionary", "func_detail_illusionary", "func_illusionary_visblocker", "illusionary"}},
    {KERF_SEE_THROUGH, {"func_detail_fence"}},
};

/* The spawnflag with which each of Half-Life's classes is walked through. Other games give the same
 * bits other meanings. */
static const struct {
    const char *name;
    uint32_t flag;
} passable_flags[] = {{"func_door", 8},     {"func_door_rotating", 8}, {"func_pendulum", 8},
                      {"func_train", 8},    {"func_tracktrain", 8},    {"func_rotating", 64},
                      {"func_conveyor", 2}, {"func_rot_button", 1}};

static double number_of(const kerf_entity *entity, const char *key, double otherwise)
{
    double number;
    return kerf_parse_numbers(kerf_entity_get(entity, key), &number, 1) ? number : otherwise;
}

bool kerf_entity_has_set(const kerf_entity *entity, const char *key)
{
    return number_of(entity, key, 0) != 0;
}

static kerf_contents contents_of_name(const kerf_entity *entity)
{
    for (size_t row = 0; row < KERF_COUNT_OF(classes); row++) {
        for (const char *const *pattern = classes[row].patterns; *pattern; pattern++) {
            if (kerf_entity_is(entity, *pattern)) {
                return classes[row].contents;
            }
        }
    }
    return KERF_SOLID;
}

static bool is_passable_in_half_life(const kerf_entity *entity)
{
    uint32_t flags = (uint32_t)fmin(fmax(number_of(entity, "spawnflags", 0), 0), UINT32_MAX);
    for (size_t i = 0; i < KERF_COUNT_OF(passable_flags); i++) {
        if (flags & passable_flags[i].flag && kerf_entity_is(entity, passable_flags[i].name)) {
            return true;
        }
    }
    return false;
}

static bool is_passable(const kerf_entity *entity)
{
    /* Half-Life's compilers have the "zhlt" keys, and Doom 3 has the others. */
    bool reads_solid_key = entity->game == KERF_DOOM_3 || kerf_entity_is(entity, "func_static");
    return kerf_entity_has_set(entity, "zhlt_noclip") ||
           kerf_entity_has_set(entity, "noclipmodel") ||
           (reads_solid_key && number_of(entity, "solid", 1) == 0) ||
           (entity->game == KERF_HALF_LIFE && is_passable_in_half_life(entity));
}

kerf_contents kerf_class_contents(const kerf_entity *entity)
{
    kerf_contents contents = contents_of_name(entity);
    if (contents > KERF_SEE_THROUGH || kerf_entity_is(entity, "worldspawn")) {
        return contents;
    }
    bool is_walked_through = is_passable(entity);
    if (kerf_entity_has_set(entity, "zhlt_invisible")) {
        return is_walked_through ? KERF_MARKER : KERF_CLIP;
    }
    return is_walked_through ? KERF_ILLUSIONARY : contents;
}

kerf_contents kerf_contents_under(kerf_contents of_class, kerf_contents own)
{
    if (of_class == KERF_SOLID || own == KERF_MARKER) {
        return own;
    }
    return of_class >= KERF_DRAWN_CONTENTS || own <= KERF_SEE_THROUGH ? of_class : own;
}

uint32_t kerf_class_flags(const kerf_entity *entity)
{
    bool is_masked = kerf_entity_is(entity, "func_detail_fence") ||
                     number_of(entity, "rendermode", 0) == RENDER_SOLID;
    return is_masked ? KERF_MATERIAL_MASKED : 0;
}

bool kerf_class_is_static(const kerf_entity *entity)
{
    return kerf_entity_is(entity, "worldspawn") || kerf_entity_is(entity, "func_group") ||
           kerf_entity_is(entity, "func_detail%") ||
           kerf_entity_is(entity, "func_illusionary_visblocker");
}

double kerf_entity_opacity(const kerf_entity *entity)
{
    if (kerf_entity_is(entity, "worldspawn")) {
        return 1;
    }
    double mode = number_of(entity, "rendermode", 0);
    if (mode >= RENDER_COLOUR && mode <= RENDER_ADDITIVE && mode != RENDER_SOLID) {
        return fmin(fmax(number_of(entity, "renderamt", 0) / 255, 0), 1);
    }
    /* To Quake's engines an "alpha" of 0 means that none is set. */
    double alpha = number_of(entity, "alpha", 0);
    return alpha > 0 && alpha < 1 ? alpha : 1;
}
