#include "level/traits.h"

#include "text/text.h"

#include <string.h>

/* The first row with a pattern that fits decides. A pattern with a slash is for the whole name, and
 * any other for the part after the last slash. */
static const struct {
    uint32_t traits;
    const char *patterns[12];
} conventions[] = {
    {KERF_TRAIT_ORIGIN, {"origin"}},
    {KERF_TRAIT_MARKER,
     {"hint", "hintskip", "%common/%hint%", "areaportal", "clusterportal", "antiportal",
      "visportal", "lightgrid", "donotenter", "nodrop", "textures/editor/%"}},
    {KERF_TRAIT_TRIGGER, {"trigger", "aaatrigger", "%common/trig%"}},
    {KERF_TRAIT_CLIP,
     {"clip", "%common/%clip%", "playerclip%", "monsterclip%", "botclip%", "weapclip%", "clip_mon",
      "invisible", "%common/collision", "%common/ladder", "%common/cushion"}},
    {KERF_TRAIT_NODRAW, {"nodraw%", "%common/skip"}},
    {KERF_TRAIT_CAULK | KERF_TRAIT_LIQUID, {"*%skip", "watercaulk"}},
    {KERF_TRAIT_CAULK, {"skip", "null", "bevel", "caulk", "%common/caulk%"}},
    {KERF_TRAIT_DRAWN | KERF_TRAIT_LIQUID,
     {"*%", "!%", "%liquids%/%", "%/water%", "%/slime%", "%/lava%"}},
    {KERF_TRAIT_DRAWN | KERF_TRAIT_CUT_OUT, {"{%", "%fence%", "%grate%"}},
    {KERF_TRAIT_DRAWN | KERF_TRAIT_BLENDED, {"%glass%", "%glass%/%"}},
};

uint32_t kerf_traits_of_name(const char *name)
{
    const char *slash = strrchr(name, '/'), *leaf = slash ? slash + 1 : name;
    for (size_t row = 0; row < KERF_COUNT_OF(conventions); row++) {
        for (const char *const *pattern = conventions[row].patterns; *pattern; pattern++) {
            if (kerf_text_matches(strchr(*pattern, '/') ? name : leaf, *pattern)) {
                return conventions[row].traits;
            }
        }
    }
    return KERF_TRAIT_DRAWN;
}

enum {
    CONTENTS_SOLID = 0x1,
    CONTENTS_CLEAR = 0x2 | 0x4 | 0x40, /* window, aux, mist */
    CONTENTS_LIQUID = 0x8 | 0x10 | 0x20,
    CONTENTS_VISIBLE = CONTENTS_SOLID | CONTENTS_CLEAR | CONTENTS_LIQUID,
    CONTENTS_CLIP = 0x10000 | 0x20000,
    CONTENTS_ORIGIN = 0x1000000,
    FLAG_TRANSLUCENT = 0x10 | 0x20,
    FLAG_NODRAW = 0x80,
    FLAG_HINT = 0x100,
    FLAG_SKIP = 0x200
};

uint32_t kerf_traits_with_bits(uint32_t traits, uint32_t contents, uint32_t flags)
{
    if (contents & CONTENTS_ORIGIN) {
        return KERF_TRAIT_ORIGIN;
    }
    if (flags & FLAG_HINT) {
        return KERF_TRAIT_MARKER;
    }
    if (contents & CONTENTS_CLIP && !(contents & CONTENTS_VISIBLE)) {
        return KERF_TRAIT_CLIP;
    }
    if (contents & CONTENTS_VISIBLE) {
        traits &= ~(uint32_t)(KERF_TRAIT_LIQUID | KERF_TRAIT_BLENDED | KERF_TRAIT_CUT_OUT);
        traits |= contents & CONTENTS_LIQUID ? KERF_TRAIT_LIQUID : 0;
        traits |= contents & CONTENTS_CLEAR ? KERF_TRAIT_BLENDED : 0;
    }
    if (flags & (FLAG_NODRAW | FLAG_SKIP)) {
        bool stays = !(flags & FLAG_SKIP) || contents & CONTENTS_VISIBLE;
        return (traits & ~(uint32_t)KERF_TRAIT_DRAWN) |
               (stays ? KERF_TRAIT_CAULK : KERF_TRAIT_NODRAW);
    }
    return traits & KERF_TRAIT_DRAWN && flags & FLAG_TRANSLUCENT ? traits | KERF_TRAIT_BLENDED
                                                                 : traits;
}

kerf_contents kerf_traits_contents(uint32_t brush_traits)
{
    if (brush_traits & (KERF_TRAIT_ORIGIN | KERF_TRAIT_MARKER)) {
        return KERF_MARKER;
    }
    if (brush_traits & KERF_TRAIT_LIQUID) {
        return KERF_LIQUID;
    }
    if (!(brush_traits & ~(uint32_t)(KERF_TRAIT_DRAWN | KERF_TRAIT_CAULK))) {
        return KERF_SOLID;
    }
    if (brush_traits & KERF_TRAIT_DRAWN) {
        return KERF_SEE_THROUGH;
    }
    if (brush_traits & KERF_TRAIT_TRIGGER) {
        return KERF_TRIGGER;
    }
    return brush_traits & KERF_TRAIT_NODRAW && !(brush_traits & KERF_TRAIT_CLIP) ? KERF_MARKER
                                                                                 : KERF_CLIP;
}
