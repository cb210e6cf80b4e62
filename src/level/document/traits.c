#include "level/document/traits.h"

#include "text/text.h"

#include <string.h>

/* ---- Names ----
 * These are the names that ericw-tools and Half-Life's compilers know, and those in the
 * common.shader files of Quake 3's descendants, in Jedi Academy's system.shader and in Doom 3's
 * invisible.mtr. */

enum {
    EVERY_GAME = 0,
    HALF_LIFE_ONLY,
    /* The game keeps this in files that a .map does not name: shaders, or Quake 2's images. Kerf
     * goes by the custom of naming such a material for what it is, and nothing else. */
    BY_CUSTOM
};

enum {
    DRAWN_LIQUID = KERF_TRAIT_DRAWN | KERF_TRAIT_LIQUID,
    DRAWN_SEE_THROUGH = KERF_TRAIT_DRAWN | KERF_TRAIT_SEE_THROUGH
};

/* The first row with a pattern that fits the name's spelling decides. A pattern with a slash is for
 * the whole name, and any other for the part after the last slash. */
static const struct {
    uint32_t traits;
    int scope;
    const char *patterns[24];
} conventions[] = {
    {KERF_TRAIT_ORIGIN, EVERY_GAME, {"origin", "%/common/#_origin", "toolsorigin"}},
    {KERF_TRAIT_MARKER,
     EVERY_GAME,
     {"hint", "hintskip", "hintlocal", "subtlehint", "%/common/#_hint", "toolshint", "/splitface",
      "/boundingbox", "areaportal", "toolsareaportal", "clusterportal", "cluster_portal",
      "antiportal", "visportal", "lightgrid", "donotenter", "do_not_enter", "nodrop",
      "/textures/editor/%"}},
    /* Volumes that only change the weather or the light. */
    {KERF_TRAIT_MARKER,
     EVERY_GAME,
     {"/system/inside", "/system/outside", "/system/weatherzone", "%/common/nolight"}},
    {KERF_TRAIT_TRIGGER,
     EVERY_GAME,
     {"trigger", "aaatrigger", "toolstrigger", "%/common/trig%", "%/common/#_trigger"}},
    /* Clips that a player walks through. */
    {KERF_TRAIT_NODRAW,
     EVERY_GAME,
     {"botclip", "botclip#", "bot_clip", "monsterclip", "monsterclip#", "monster_clip",
      "clipmonster", "clipmonster#", "clip_mon", "npcclip", "toolsnpcclip", "%/common/ai_no%",
      "%/common/ik_clip", "%/common/moveable_clip", "%/common/clipshot", "/system/blocknpc",
      "/system/shotonlyclip"}},
    {KERF_TRAIT_CLIP,
     EVERY_GAME,
     {"clip", "/cliphull#", "/clipbevel", "/clipbevelbrush", "playerclip", "playerclip#",
      "player_clip", "weapclip", "weapclip#", "fullclip", "full_clip", "toolsclip",
      "toolsplayerclip", "invisible", "toolsinvisible", "nodrawsolid", "%/common/%clip%"}},
    {KERF_TRAIT_CLIP,
     EVERY_GAME,
     {"/system/%clip", "/system/clipmodel_nodraw", "/system/blockplayer", "%/common/weap_%"}},
    /* Unseen, but solid. */
    {KERF_TRAIT_CLIP,
     EVERY_GAME,
     {"%/common/collision", "%/common/ladder", "%/common/cushion", "%/common/slick",
      "%/common/noimpact", "%/common/outside", "%/common/leak%", "%/common/%nodrawsolid%",
      "nodraw_solid", "/system/nodraw_slime", "/system/cushion", "/system/slick",
      "/system/noimpact", "/{invisible"}},
    {KERF_TRAIT_CAULK | KERF_TRAIT_LIQUID,
     EVERY_GAME,
     {"*waterskip",  "*slimeskip",   "*lavaskip",     "watercaulk", "slimecaulk",
      "lavacaulk",   "waternodraw",  "slimenodraw",   "lavanodraw", "nodrawwater",
      "nodrawslime", "nodrawlava",   "/contentwater", "!waterskip", "!slimeskip",
      "!lavaskip",   "nodrawliquid", "caulk_water",   "caulk_lava", "caulk_acid"}},
    {KERF_TRAIT_NODRAW | KERF_TRAIT_ILLUSIONARY, EVERY_GAME, {"/contentempty"}},
    {KERF_TRAIT_NODRAW | KERF_TRAIT_ILLUSIONARY, HALF_LIFE_ONLY, {"/skip"}},
    {KERF_TRAIT_CAULK | KERF_TRAIT_ILLUSIONARY, HALF_LIFE_ONLY, {"/noclip", "/nullnoclip"}},
    {KERF_TRAIT_NODRAW,
     EVERY_GAME,
     {"nodraw", "nodrawnonsolid", "%/common/nodraw%", "%/common/skip", "%/common/#_skip",
      "/e#u#/skip", "toolsskip", "%/common/shadow", "%/common/shadow#", "%/common/alpha_#",
      "%/common/no%build", "/system/skip", "/system/ladder", "caulk_nonsolid"}},
    {KERF_TRAIT_CAULK,
     EVERY_GAME,
     {"skip", "null", "/bevel", "/bevelbrush", "/bevelhint", "/solidhint", "/contentsolid", "caulk",
      "toolsnodraw", "%/common/%caulk%", "/textures/common/speaker", "/textures/common/particle"}},
    {DRAWN_LIQUID, EVERY_GAME, {"*%", "!%", "%/liquids/%", "%/liquids#/%", "%/liquids_%/%"}},
    {KERF_TRAIT_DRAWN | KERF_TRAIT_ILLUSIONARY, EVERY_GAME, {"%/common/%_nonsolid"}},
    {KERF_TRAIT_DRAWN | KERF_TRAIT_ILLUSIONARY | KERF_TRAIT_DECAL,
     EVERY_GAME,
     {"/textures/decals/%"}},
    {DRAWN_SEE_THROUGH | KERF_TRAIT_MASKED, EVERY_GAME, {"{%"}},
    {KERF_TRAIT_DRAWN | KERF_TRAIT_ILLUSIONARY, HALF_LIFE_ONLY, {"/@%", "/translucent%"}},
    {KERF_TRAIT_DRAWN | KERF_TRAIT_SKY,
     EVERY_GAME,
     {"sky", "sky#%", "sky_%", "/env_sky", "%/skies/%", "%/skies#/%", "%_sky/%", "toolsskybox"}},
    {DRAWN_LIQUID,
     BY_CUSTOM,
     {"/%/water", "/%/water#%", "/%/slime", "/%/slime#", "/%/lava", "/%/lava#"}},
    /* Quake 2's other stock liquids. An editor writes no bits where the image's own are wanted. */
    {DRAWN_LIQUID,
     BY_CUSTOM,
     {"/e#u#/bluwter", "/e#u#/brwater", "/e#u#/sewer#", "/e#u#/brlava", "/e#u#/tlava#%"}},
    /* Fog is a volume with no surface. These are the stock folders that hold it. */
    {KERF_TRAIT_MARKER,
     BY_CUSTOM,
     {"/sfx/%fog%", "/sfx#/%fog%", "/fog/%", "/fogs/%", "/system/fog%"}},
    {DRAWN_SEE_THROUGH, BY_CUSTOM, {"glass", "glass#", "%/glass/%", "/glassx/%"}},
    {DRAWN_SEE_THROUGH | KERF_TRAIT_MASKED, BY_CUSTOM, {"fence", "fence#", "grate", "grate#"}},
    /* Quake's and Half-Life's compilers ask only how a name starts. */
    {KERF_TRAIT_DRAWN | KERF_TRAIT_SKY, EVERY_GAME, {"/sky%"}},
};

void kerf_spell_name(const char *name, size_t length, char spelling[KERF_SPELLING_SIZE])
{
    char *to = spelling;
    *to++ = '/';
    for (size_t i = 0; i < KERF_MIN(length, KERF_MAX_NAME_BYTES); i++) {
        if (name[i] < '0' || name[i] > '9') {
            *to++ = (char)(name[i] == '\\' ? '/' : name[i]);
        } else if (to[-1] != '#') {
            *to++ = '#';
        }
    }
    *to = '\0';
}

/* A pattern such as "/sky%" has no folder, and so fits only a name that has none. */
static bool fits(const char *spelling, const char *pattern)
{
    const char *leaf = strrchr(spelling, '/') + 1, *last_slash = strrchr(pattern, '/');
    if (last_slash == pattern && leaf != spelling + 1) {
        return false;
    }
    return kerf_text_matches(last_slash ? spelling : leaf, pattern);
}

static uint32_t traits_of_name(const char *name, kerf_game game, bool allows_custom)
{
    char spelling[KERF_SPELLING_SIZE];
    kerf_spell_name(name, strlen(name), spelling);
    for (size_t row = 0; row < KERF_COUNT_OF(conventions); row++) {
        int scope = conventions[row].scope;
        bool applies =
            scope == HALF_LIFE_ONLY ? game == KERF_HALF_LIFE : scope == EVERY_GAME || allows_custom;
        for (const char *const *pattern = conventions[row].patterns; applies && *pattern;
             pattern++) {
            if (fits(spelling, *pattern)) {
                return conventions[row].traits;
            }
        }
    }
    return KERF_TRAIT_DRAWN;
}

/* ---- Quake 2's bits ---- */

enum {
    CONTENTS_SOLID = 0x1,
    CONTENTS_WINDOW = 0x2,
    CONTENTS_AUX = 0x4,
    CONTENTS_LAVA = 0x8,
    CONTENTS_SLIME = 0x10,
    CONTENTS_WATER = 0x20,
    CONTENTS_MIST = 0x40,
    CONTENTS_VISIBLE = 0x7f, /* all of the above */
    CONTENTS_PLAYER_CLIP = 0x10000,
    CONTENTS_MONSTER_CLIP = 0x20000,
    CONTENTS_ORIGIN = 0x1000000,
    CONTENTS_KNOWN =
        CONTENTS_VISIBLE | CONTENTS_PLAYER_CLIP | CONTENTS_MONSTER_CLIP | CONTENTS_ORIGIN,

    FLAG_SKY = 0x4,
    FLAG_TRANS33 = 0x10,
    FLAG_TRANS66 = 0x20,
    FLAG_NODRAW = 0x80,
    FLAG_HINT = 0x100,
    FLAG_SKIP = 0x200,
    FLAG_ALPHA_TEST = 0x2000000,
    FLAG_TRANSPARENT = FLAG_TRANS33 | FLAG_TRANS66 | FLAG_ALPHA_TEST,
    FLAG_KNOWN = FLAG_SKY | FLAG_TRANSPARENT | FLAG_NODRAW | FLAG_HINT | FLAG_SKIP
};

static const struct {
    uint32_t flag, trait;
} surface_flags[] = {{FLAG_SKY, KERF_TRAIT_SKY},
                     {FLAG_TRANS33, KERF_TRAIT_TRANS33},
                     {FLAG_TRANS66, KERF_TRAIT_TRANS66},
                     {FLAG_ALPHA_TEST, KERF_TRAIT_MASKED}};

static uint32_t traits_of_bits(kerf_face_bits bits)
{
    uint32_t contents = bits.contents, flags = bits.flags;
    if (contents & CONTENTS_ORIGIN) {
        return KERF_TRAIT_ORIGIN;
    }
    if (flags & FLAG_HINT) {
        return KERF_TRAIT_MARKER;
    }
    if (!(contents & CONTENTS_VISIBLE) && contents & CONTENTS_PLAYER_CLIP) {
        return KERF_TRAIT_CLIP;
    }
    if (!(contents & CONTENTS_VISIBLE) && (contents & CONTENTS_MONSTER_CLIP || flags & FLAG_SKIP)) {
        return KERF_TRAIT_NODRAW;
    }
    /* Old maps mark the sky as nodraw too, and the game still shows it. */
    bool is_drawn = !(flags & (FLAG_NODRAW | FLAG_SKIP)) || flags & FLAG_SKY;
    uint32_t traits = is_drawn ? KERF_TRAIT_DRAWN : KERF_TRAIT_CAULK;
    for (size_t i = 0; i < KERF_COUNT_OF(surface_flags); i++) {
        traits |= flags & surface_flags[i].flag ? surface_flags[i].trait : 0;
    }
    if (contents & (CONTENTS_LAVA | CONTENTS_SLIME | CONTENTS_WATER)) {
        return traits | KERF_TRAIT_LIQUID;
    }
    if (contents & (CONTENTS_MIST | CONTENTS_AUX) &&
        !(contents & (CONTENTS_SOLID | CONTENTS_WINDOW))) {
        return traits |
               (contents & CONTENTS_PLAYER_CLIP ? KERF_TRAIT_CLIP : KERF_TRAIT_ILLUSIONARY);
    }
    bool is_window = contents & CONTENTS_WINDOW || flags & FLAG_TRANSPARENT;
    return traits | (is_window ? KERF_TRAIT_SEE_THROUGH : 0);
}

kerf_face_bits kerf_bits_for(kerf_game game, kerf_contents contents, uint32_t material)
{
    static const kerf_face_bits of_contents[KERF_CONTENTS_COUNT] = {
        [KERF_SOLID] = {CONTENTS_SOLID, 0},
        [KERF_SEE_THROUGH] = {CONTENTS_WINDOW, 0},
        [KERF_LIQUID] = {CONTENTS_WATER, 0},
        [KERF_ILLUSIONARY] = {CONTENTS_MIST, 0},
        [KERF_CLIP] = {CONTENTS_PLAYER_CLIP | CONTENTS_MONSTER_CLIP, FLAG_NODRAW},
        [KERF_MARKER] = {0, FLAG_SKIP}};
    if (game != KERF_QUAKE_2) {
        return (kerf_face_bits){0, 0};
    }
    kerf_face_bits bits = of_contents[contents];
    for (size_t i = 0; contents < KERF_DRAWN_CONTENTS && i < KERF_COUNT_OF(surface_flags); i++) {
        bits.flags |= material & surface_flags[i].trait ? surface_flags[i].flag : 0;
    }
    bits.flags |=
        contents < KERF_DRAWN_CONTENTS && material & KERF_MATERIAL_HIDDEN ? FLAG_NODRAW : 0;
    return bits;
}

/* ---- Faces and brushes ---- */

/* A shader tells less than these names do. That of a trigger says only that it is not drawn, and
 * some tool textures are drawn with an image that is wholly clear. */
static uint32_t traits_by_shader(const kerf_shader *shader, kerf_game game, const char *name)
{
    const uint32_t by_name = traits_of_name(name, game, false);
    bool is_tool = shader->traits & KERF_TRAIT_DRAWN
                       ? !(by_name & KERF_TRAIT_DRAWN)
                       : by_name & (KERF_TRAIT_TRIGGER | KERF_TRAIT_MARKER | KERF_TRAIT_ORIGIN);
    return is_tool ? by_name : shader->traits;
}

uint32_t kerf_face_traits(const kerf_materials *materials, kerf_game game, const char *name,
                          const kerf_face_bits *bits)
{
    /* Quake's and Half-Life's compilers drop the bits, and Quake 3's and Doom 3's keep at most the
     * one for detail. Editors carry the others along from older games. */
    bool has_bits = bits && (game == KERF_QUAKE_2 || game == KERF_UNKNOWN_GAME);
    bool allows_custom = !has_bits && game != KERF_QUAKE && game != KERF_HALF_LIFE;
    const kerf_shader *shader = kerf_shader_table_find(&materials->shaders, name);
    uint32_t traits = shader && shader->traits ? traits_by_shader(shader, game, name)
                                               : traits_of_name(name, game, allows_custom);
    if (has_bits && (bits->contents & CONTENTS_KNOWN || bits->flags & FLAG_KNOWN)) {
        traits = traits_of_bits(*bits) | (traits & KERF_TRAIT_MASKED);
    }
    uint32_t said = kerf_material_rules_find(&materials->rules, name);
    /* To call a material see-through or liquid does not undo what is known of how it is drawn. */
    uint32_t transparency = traits & KERF_MATERIAL_TRANSPARENCY;
    if (transparency &&
        said & (KERF_TRAIT_SEE_THROUGH | KERF_TRAIT_LIQUID | KERF_TRAIT_ILLUSIONARY)) {
        return (said & ~(uint32_t)KERF_TRAIT_BLENDED) | transparency;
    }
    return said ? said : traits;
}

uint32_t kerf_traits_flags(uint32_t face_traits)
{
    return face_traits & KERF_TRAIT_DRAWN
               ? face_traits & (KERF_MATERIAL_SKY | KERF_MATERIAL_TRANSPARENCY)
               : KERF_MATERIAL_HIDDEN;
}

static bool has_solid_face(uint32_t traits)
{
    return traits & (KERF_TRAIT_DRAWN | KERF_TRAIT_CAULK) && !(traits & KERF_TRAIT_ILLUSIONARY);
}

uint32_t kerf_traits_join(kerf_game game, uint32_t brush_traits, uint32_t face_traits)
{
    /* Where solid faces are mixed with liquid or mist, these games' compilers go by the first. */
    bool began_solid = brush_traits != 0 && kerf_traits_contents(brush_traits) == KERF_SOLID;
    if (began_solid && (game == KERF_QUAKE || game == KERF_QUAKE_2) &&
        face_traits & (KERF_TRAIT_LIQUID | KERF_TRAIT_ILLUSIONARY)) {
        return brush_traits | (face_traits & (KERF_TRAIT_DRAWN | KERF_TRAIT_CAULK));
    }
    /* Doom 3's compiler makes a brush solid if any of its faces is. */
    uint32_t joined = brush_traits | face_traits;
    bool is_decal_on_solid =
        joined & KERF_TRAIT_DECAL && (has_solid_face(brush_traits) || has_solid_face(face_traits));
    return is_decal_on_solid ? joined | KERF_TRAIT_CLIP : joined;
}

kerf_contents kerf_traits_contents(uint32_t brush_traits)
{
    if (brush_traits & (KERF_TRAIT_ORIGIN | KERF_TRAIT_MARKER)) {
        return KERF_MARKER;
    }
    if (brush_traits & KERF_TRAIT_LIQUID) {
        return KERF_LIQUID;
    }
    if (!(brush_traits & ~(uint32_t)(KERF_TRAIT_DRAWN | KERF_TRAIT_CAULK | KERF_TRAIT_SKY))) {
        return KERF_SOLID;
    }
    bool is_walked_through =
        brush_traits & KERF_TRAIT_ILLUSIONARY && !(brush_traits & KERF_TRAIT_CLIP);
    if (brush_traits & KERF_TRAIT_DRAWN) {
        return is_walked_through ? KERF_ILLUSIONARY : KERF_SEE_THROUGH;
    }
    if (brush_traits & KERF_TRAIT_TRIGGER) {
        return KERF_TRIGGER;
    }
    bool stops_players = brush_traits & (KERF_TRAIT_CLIP | KERF_TRAIT_CAULK);
    return stops_players && !is_walked_through ? KERF_CLIP : KERF_MARKER;
}

/* ---- The user's materials file ---- */

uint32_t kerf_material_apply_rules(const kerf_materials *materials, uint32_t *material)
{
    const char *name = kerf_materials_get(materials, *material).name;
    if (materials->rules.count == 0 || !kerf_material_rules_find(&materials->rules, name)) {
        return 0;
    }
    uint32_t traits = kerf_face_traits(materials, KERF_UNKNOWN_GAME, name, NULL);
    /* What the scene says of a side itself is as much the user's word, and more exact. */
    *material |= *material & KERF_MATERIAL_MEANING ? 0 : kerf_traits_flags(traits);
    return traits;
}

/* Returns the union of its sides' traits. Cutters are left as they are, as in a .map. */
static uint32_t apply_rules(const kerf_materials *materials, kerf_item *item)
{
    kerf_brush_desc *desc = &item->desc;
    uint32_t traits = 0;
    if (desc->op != KERF_ADD) {
        return 0;
    }
    KERF_EACH_CHILD(child, item)
    {
        traits |= apply_rules(materials, child);
    }
    for (uint32_t i = 0; i < desc->side_count; i++) {
        uint32_t said = kerf_material_apply_rules(materials, &kerf_item_side(item, i)->material);
        traits |= said ? said : KERF_TRAIT_DRAWN;
    }
    if (desc->shape != KERF_GROUP && (desc->material || desc->side_count == 0)) {
        uint32_t said = kerf_material_apply_rules(materials, &desc->material);
        traits |= said ? said : KERF_TRAIT_DRAWN;
    }
    return traits;
}

void kerf_item_apply_rules(const kerf_materials *materials, kerf_item *item, bool keeps_contents)
{
    uint32_t traits = materials->rules.count > 0 ? apply_rules(materials, item) : 0;
    if (traits && !keeps_contents) {
        item->contents = kerf_traits_contents(traits);
    }
}
