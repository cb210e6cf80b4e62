/* The words and their effects follow the tables named infoParms, in Quake 3's q3map/shaders.c and
 * in Doom 3's renderer/Material.cpp. */
#include "level/shaders/surface.h"

#include "level/document/traits.h"

enum {
    ANY_STAGE = KERF_SURFACE_OPAQUE_STAGE | KERF_SURFACE_MASKED_STAGE | KERF_SURFACE_BLENDED_STAGE,
    PASSABLE_CLIP = KERF_SURFACE_NONSOLID | KERF_SURFACE_PLAYER_CLIP
};

static const struct {
    const char *word;
    uint32_t in_quake_3, in_doom_3;
} words[] = {{"nodraw", KERF_SURFACE_NODRAW, 0},
             {"skip", KERF_SURFACE_NODRAW | KERF_SURFACE_NONSOLID, 0},
             {"nonsolid", KERF_SURFACE_NONSOLID, KERF_SURFACE_NONSOLID},
             {"playerclip", PASSABLE_CLIP, KERF_SURFACE_PLAYER_CLIP},
             {"monsterclip", KERF_SURFACE_NONSOLID, 0},
             {"botclip", KERF_SURFACE_NONSOLID, 0},
             {"nodrop", KERF_SURFACE_NONSOLID, 0},
             {"water", KERF_SURFACE_LIQUID, KERF_SURFACE_LIQUID},
             {"slime", KERF_SURFACE_LIQUID, 0},
             {"lava", KERF_SURFACE_LIQUID, 0},
             {"trans", KERF_SURFACE_TRANSLUCENT, 0},
             {"sky", KERF_SURFACE_SKY, 0},
             {"origin", KERF_SURFACE_ORIGIN, 0},
             {"trigger", KERF_SURFACE_TRIGGER, KERF_SURFACE_TRIGGER},
             {"areaportal", KERF_SURFACE_MARKER, KERF_SURFACE_MARKER},
             {"antiportal", KERF_SURFACE_MARKER, 0},
             {"clusterportal", KERF_SURFACE_MARKER, 0},
             {"donotenter", KERF_SURFACE_MARKER, 0},
             {"lightgrid", KERF_SURFACE_MARKER, 0},
             {"hint", KERF_SURFACE_MARKER, 0},
             {"fog", KERF_SURFACE_MARKER, 0},
             {"solid", 0, KERF_SURFACE_SOLID},
             {"qer_nocarve", 0, KERF_SURFACE_NONSOLID},
             {"discrete", 0, KERF_SURFACE_NONSOLID},
             {"decal_macro", 0, KERF_SURFACE_NONSOLID},
             {"translucent", 0, KERF_SURFACE_TRANSLUCENT},
             {"forceopaque", 0, KERF_SURFACE_FORCE_OPAQUE},
             {"noshadows", 0, KERF_SURFACE_NO_SHADOWS},
             {"portalsky", 0, KERF_SURFACE_SKY}};

uint32_t kerf_surface_of_word(const char *word, bool is_doom_3)
{
    for (size_t i = 0; i < KERF_COUNT_OF(words); i++) {
        if (kerf_text_matches(word, words[i].word)) {
            return is_doom_3 ? words[i].in_doom_3 : words[i].in_quake_3;
        }
    }
    return 0;
}

static bool is_passable(uint32_t surface)
{
    return surface & KERF_SURFACE_NONSOLID &&
           !(surface & (KERF_SURFACE_PLAYER_CLIP | KERF_SURFACE_SOLID));
}

static uint32_t undrawn_traits(uint32_t surface, bool is_doom_3)
{
    if (surface & KERF_SURFACE_LIQUID) {
        return KERF_TRAIT_CAULK | KERF_TRAIT_LIQUID;
    }
    if (surface & KERF_SURFACE_TRIGGER) {
        return KERF_TRAIT_TRIGGER;
    }
    if (is_passable(surface)) {
        return KERF_TRAIT_NODRAW;
    }
    bool hides_others = is_doom_3 ? surface & KERF_SURFACE_FORCE_OPAQUE
                                  : !(surface & (KERF_SURFACE_TRANSLUCENT | PASSABLE_CLIP));
    return hides_others ? KERF_TRAIT_CAULK : KERF_TRAIT_CLIP;
}

static uint32_t transparency_of(uint32_t surface, bool is_doom_3)
{
    /* One opaque stage covers all that is behind it. Doom 3 adds the light of a translucent one. */
    bool is_lit_glass = is_doom_3 && surface & KERF_SURFACE_TRANSLUCENT;
    if (surface & KERF_SURFACE_FORCE_OPAQUE || !(surface & ANY_STAGE) ||
        (surface & KERF_SURFACE_OPAQUE_STAGE && !is_lit_glass)) {
        return 0;
    }
    return surface & KERF_SURFACE_MASKED_STAGE ? KERF_TRAIT_MASKED : KERF_TRAIT_BLENDED;
}

static uint32_t drawn_traits(uint32_t surface, bool is_doom_3)
{
    const uint32_t traits = KERF_TRAIT_DRAWN | transparency_of(surface, is_doom_3);
    if (surface & KERF_SURFACE_LIQUID) {
        return traits | KERF_TRAIT_LIQUID;
    }
    if (is_passable(surface)) {
        return traits | KERF_TRAIT_ILLUSIONARY | (is_doom_3 ? KERF_TRAIT_DECAL : 0);
    }
    bool is_see_through =
        traits != KERF_TRAIT_DRAWN || surface & (KERF_SURFACE_TRANSLUCENT | KERF_SURFACE_NONSOLID);
    return traits | (is_see_through ? KERF_TRAIT_SEE_THROUGH : 0);
}

uint32_t kerf_surface_traits(uint32_t surface, bool is_doom_3)
{
    if (surface == 0) {
        return 0;
    }
    if (surface & KERF_SURFACE_ORIGIN) {
        return KERF_TRAIT_ORIGIN;
    }
    if (surface & KERF_SURFACE_SKY) {
        return KERF_TRAIT_DRAWN | KERF_TRAIT_SKY;
    }
    if (surface & KERF_SURFACE_MARKER && !(surface & KERF_SURFACE_LIQUID)) {
        return KERF_TRAIT_MARKER;
    }
    /* Doom 3 has no word for it, and draws no material that has no stage. */
    bool is_undrawn = surface & KERF_SURFACE_NODRAW ||
                      (!(surface & ANY_STAGE) &&
                       (is_doom_3 || surface & (KERF_SURFACE_PLAYER_CLIP | KERF_SURFACE_TRIGGER)));
    return is_undrawn ? undrawn_traits(surface, is_doom_3) : drawn_traits(surface, is_doom_3);
}
