#include "level/document/look.h"

#include "level/document/traits.h"

kerf_name_hints kerf_hints_of_name(const kerf_materials *materials, const char *name)
{
    uint32_t traits = kerf_face_traits(materials, KERF_UNKNOWN_GAME, name, NULL);
    return (kerf_name_hints){traits & KERF_TRAIT_SKY, traits & KERF_TRAIT_MASKED,
                             traits & (KERF_TRAIT_SEE_THROUGH | KERF_TRAIT_LIQUID)};
}

static bool is_liquid(const kerf_look_query *face)
{
    return !face->is_curve && face->contents == KERF_LIQUID;
}

static bool is_see_through(const kerf_look_query *face)
{
    bool by_contents = face->contents == KERF_SEE_THROUGH || face->contents == KERF_ILLUSIONARY;
    return (!face->is_curve && by_contents) || (!is_liquid(face) && face->name.is_see_through);
}

bool kerf_face_needs_alpha(const kerf_look_query *face)
{
    return face->material & KERF_MATERIAL_TRANSPARENCY || face->name.is_masked || face->is_curve ||
           is_see_through(face) || is_liquid(face);
}

static kerf_look own_look(const kerf_look_query *face)
{
    switch (face->material & (KERF_MATERIAL_TRANS33 | KERF_MATERIAL_TRANS66)) {
    case 0: break;
    case KERF_MATERIAL_TRANS33: return (kerf_look){KERF_BLEND, 0.33f};
    case KERF_MATERIAL_TRANS66: return (kerf_look){KERF_BLEND, 0.66f};
    default: return (kerf_look){KERF_BLEND, 0.5f};
    }
    if (face->material & KERF_MATERIAL_MASKED || face->name.is_masked) {
        return (kerf_look){KERF_MASK, 1};
    }
    bool has_alpha = face->alpha == KERF_HOLES || face->alpha == KERF_SMOOTH_ALPHA;
    if (is_liquid(face) && has_alpha) {
        return (kerf_look){KERF_BLEND, 1};
    }
    /* A curve is often a leaf or a grate, so the holes in its image always count. */
    bool is_blended = face->material & KERF_MATERIAL_BLENDED;
    bool is_clear = is_blended || is_see_through(face);
    if (face->alpha == KERF_HOLES && (is_clear || face->is_curve)) {
        return (kerf_look){KERF_MASK, 1};
    }
    if (has_alpha) {
        return (kerf_look){is_clear ? KERF_BLEND : KERF_OPAQUE, 1};
    }
    return is_blended ? (kerf_look){KERF_BLEND, 0.5f} : (kerf_look){KERF_OPAQUE, 1};
}

kerf_look kerf_face_look(const kerf_look_query *face, double opacity)
{
    kerf_look look = own_look(face);
    return opacity < 1 ? (kerf_look){KERF_BLEND, look.opacity * (float)opacity} : look;
}
