#include "level/document/look.h"

#include "level/state.h"
#include "level/document/traits.h"

uint32_t kerf_look_hints(kerf_contents contents)
{
    switch (contents) {
    case KERF_SEE_THROUGH: return KERF_LOOK_SEE_THROUGH;
    case KERF_LIQUID: return KERF_LOOK_LIQUID;
    case KERF_ILLUSIONARY: return KERF_LOOK_SEE_THROUGH | KERF_LOOK_BY_IMAGE;
    default: return 0;
    }
}

uint32_t kerf_look_hints_of_name(const kerf_materials *materials, const char *name)
{
    uint32_t traits = kerf_face_traits(materials, KERF_UNKNOWN_GAME, name, NULL);
    bool is_clear = traits & (KERF_TRAIT_SEE_THROUGH | KERF_TRAIT_LIQUID);
    return (traits & (KERF_MATERIAL_SKY | KERF_MATERIAL_MASKED)) |
           (is_clear ? KERF_LOOK_SEE_THROUGH | KERF_LOOK_BY_IMAGE : 0);
}

uint32_t kerf_level_hints_of_name(const kerf_level *level, const char *name)
{
    return kerf_look_hints_of_name(&level->materials, name);
}

uint32_t kerf_look_with_name(uint32_t material, uint32_t name_hints)
{
    bool is_solid = !(material & (KERF_LOOK_SEE_THROUGH | KERF_LOOK_LIQUID));
    return material | (is_solid ? name_hints : name_hints & KERF_MATERIAL_MEANING);
}

bool kerf_look_needs_alpha(uint32_t material)
{
    return material & (KERF_MATERIAL_TRANSPARENCY | KERF_LOOK_BY_IMAGE | KERF_LOOK_SEE_THROUGH |
                       KERF_LOOK_LIQUID);
}

static kerf_look look_of_face(uint32_t material, kerf_image_alpha alpha)
{
    switch (material & (KERF_MATERIAL_TRANS33 | KERF_MATERIAL_TRANS66)) {
    case 0: break;
    case KERF_MATERIAL_TRANS33: return (kerf_look){KERF_BLEND, 0.33f};
    case KERF_MATERIAL_TRANS66: return (kerf_look){KERF_BLEND, 0.66f};
    default: return (kerf_look){KERF_BLEND, 0.5f};
    }
    if (material & KERF_MATERIAL_MASKED) {
        return (kerf_look){KERF_MASK, 1};
    }
    bool has_alpha = alpha == KERF_HOLES || alpha == KERF_SMOOTH_ALPHA;
    if (material & KERF_LOOK_LIQUID && has_alpha) {
        return (kerf_look){KERF_BLEND, 1};
    }
    bool is_clear = material & (KERF_MATERIAL_BLENDED | KERF_LOOK_SEE_THROUGH);
    if (alpha == KERF_HOLES && (is_clear || material & KERF_LOOK_BY_IMAGE)) {
        return (kerf_look){KERF_MASK, 1};
    }
    if (has_alpha) {
        return (kerf_look){is_clear ? KERF_BLEND : KERF_OPAQUE, 1};
    }
    return material & KERF_MATERIAL_BLENDED ? (kerf_look){KERF_BLEND, 0.5f}
                                            : (kerf_look){KERF_OPAQUE, 1};
}

kerf_look kerf_look_of(uint32_t material, kerf_image_alpha alpha, double opacity)
{
    kerf_look look = look_of_face(material, alpha);
    return opacity < 1 ? (kerf_look){KERF_BLEND, look.opacity * (float)opacity} : look;
}
