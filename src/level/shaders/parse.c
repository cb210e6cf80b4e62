/* A file is a list of shaders. Each is a name and then, in braces, keywords and stages. A stage has
 * braces of its own, and draws one image over those before it.
 *
 * Every engine adds keywords, so any that Kerf does not know is passed over. Only braces that do
 * not pair make a file damaged, since nothing after them can be trusted. */
#include "level/shaders/parse.h"

#include "level/shaders/surface.h"
#include "level/shaders/words.h"

#include <string.h>

/* What an image is for. The first few are the kinds of map. */
enum { DIFFUSE = KERF_MAP_KIND_COUNT, OTHER_USE, PLAIN };

typedef struct stage {
    char image[KERF_MAX_NAME_BYTES + 1]; /* empty: it has none that is a file */
    int use;
    kerf_blend blend;
    bool is_masked, is_moving, is_reflection;
    bool covers_only_earlier; /* it is drawn just where an earlier stage was */
} stage;

typedef struct parser {
    kerf_context *context;
    kerf_shader_words words;
    /* Of the shader that is being read. */
    kerf_shader shader;
    uint32_t surface;
    stage best, glow;
    int best_rank;
} parser;

static bool is(const parser *p, const char *pattern)
{
    return kerf_shader_word_is(&p->words, pattern);
}

/* The first that is given stays. */
static bool keep(parser *p, char **kept, const char *text)
{
    if (*kept || !*text) {
        return true;
    }
    *kept = kerf_text_copy(p->context->allocator, text);
    return kerf_allocated(p->context, *kept);
}

/* Doom 3 may compute an image, as in addnormals(a, heightmap(b, 4)). Kerf takes its first file. */
static void take_image(parser *p, char image[KERF_MAX_NAME_BYTES + 1])
{
    kerf_shader_words *words = &p->words;
    bool is_usable = true;
    while (kerf_shader_take_argument(words) && words->is_doom_3 &&
           words->at[strspn(words->at, " \t")] == '(') {
        is_usable &= !is(p, "heightmap");
    }
    /* The engines' own images, such as $lightmap, *white and _flat, are no files. */
    is_usable &=
        !strchr("$*_", words->word[0]) || (words->word[0] == '_' && strchr(words->word, '/'));
    memcpy(image, words->word, sizeof words->word);
    if (!is_usable) {
        image[0] = '\0';
    }
}

/* Of a word that names an image's use. PLAIN: it is no such word. */
static int use_of_word(const parser *p)
{
    static const struct {
        const char *word;
        int use;
    } uses[] = {{"diffusemap", DIFFUSE},
                {"basecolormap", DIFFUSE},
                {"bumpmap", KERF_NORMAL_MAP},
                {"normalmap", KERF_NORMAL_MAP},
                {"normalheightmap", KERF_NORMAL_MAP},
                {"glowmap", KERF_EMISSION_MAP},
                {"specularmap", OTHER_USE},
                {"heathazemap", OTHER_USE}};
    for (size_t i = 0; i < KERF_COUNT_OF(uses); i++) {
        if (is(p, uses[i].word)) {
            return uses[i].use;
        }
    }
    return PLAIN;
}

/* ---- Stages ---- */

/* A blend is a word, or the factors for the source and for the destination. */
static void take_blend(parser *p, stage *s)
{
    kerf_shader_take_argument(&p->words);
    if (use_of_word(p) != PLAIN) {
        s->use = use_of_word(p);
    } else if (!is(p, "gl_%")) {
        s->use = is(p, "none") ? OTHER_USE : s->use;
        s->blend = is(p, "add")                           ? KERF_BLEND_ADD
                   : is(p, "filter") || is(p, "modulate") ? KERF_BLEND_MULTIPLY
                                                          : KERF_BLEND_ALPHA;
    } else {
        const bool multiplies = is(p, "gl_dst_color"), drops_source = is(p, "gl_zero");
        kerf_shader_take_argument(&p->words);
        s->blend = multiplies || (drops_source && is(p, "gl_src_color")) ? KERF_BLEND_MULTIPLY
                   : is(p, "gl_zero")                                    ? KERF_BLEND_NONE
                   : is(p, "gl_one") || is(p, "gl_one_minus_src_color")  ? KERF_BLEND_ADD
                                                                         : KERF_BLEND_ALPHA;
    }
}

static bool is_motion(const parser *p)
{
    return is(p, "scroll") || is(p, "translate") || is(p, "rotate") || is(p, "turb") ||
           is(p, "stretch");
}

static bool read_stage_keyword(parser *p, stage *s)
{
    kerf_shader_words *words = &p->words;
    const int use = use_of_word(p);
    if (use < KERF_MAP_KIND_COUNT) {
        char image[sizeof s->image];
        take_image(p, image);
        return keep(p, &p->shader.maps[use], image);
    }
    if (use == DIFFUSE || is(p, "map") || is(p, "clampmap")) {
        s->use = use == DIFFUSE ? DIFFUSE : s->use;
        take_image(p, s->image);
    } else if (is(p, "%animmap")) {
        kerf_shader_take_argument(words); /* its frequency */
        take_image(p, s->image);
        s->is_moving = true;
    } else if (is(p, "blend") || is(p, "blendfunc")) {
        take_blend(p, s);
    } else if (is(p, "stage") && kerf_shader_take_argument(words)) {
        s->use = use_of_word(p);
    } else if (is(p, "alphafunc") || is(p, "alphatest")) {
        s->is_masked = true;
    } else if ((is(p, "tcgen") || is(p, "texgen")) && kerf_shader_take_argument(words)) {
        p->surface |= is(p, "skybox") || is(p, "wobblesky") ? KERF_SURFACE_SKY : 0;
        s->is_reflection = is(p, "environment") || is(p, "reflect");
    } else if (is(p, "depthfunc") && kerf_shader_take_argument(words)) {
        s->covers_only_earlier = is(p, "equal");
    } else if (is(p, "normalformat") && kerf_shader_take_argument(words)) {
        p->shader.has_green_upward = kerf_shader_take_argument(words) && is(p, "y");
    } else if (is(p, "maskcolor") || is(p, "%program")) {
        s->use = OTHER_USE;
    } else {
        s->is_moving |= is_motion(p);
    }
    return true;
}

static bool is_same_image(const char *a, const char *b)
{
    char keys[2][KERF_MAX_NAME_BYTES + 1];
    kerf_shader_key(a, keys[0]);
    kerf_shader_key(b ? b : "", keys[1]);
    return strcmp(keys[0], keys[1]) == 0;
}

/* How well its image would stand for the whole shader. Among equals the first is taken. */
static int rank_of(const parser *p, const stage *s)
{
    if (s->use == DIFFUSE) {
        return 6;
    }
    if (is_same_image(s->image, p->shader.name) ||
        is_same_image(s->image, p->shader.editor_image)) {
        return 5;
    }
    return s->is_reflection ? 1 : 2 + (s->blend != KERF_BLEND_ADD) + !s->is_moving;
}

static bool add_stage(parser *p, const stage *s)
{
    if (s->use < KERF_MAP_KIND_COUNT) {
        return keep(p, &p->shader.maps[s->use], s->image);
    }
    if (s->use == OTHER_USE) {
        return true;
    }
    if (!s->covers_only_earlier) {
        p->surface |= s->is_masked                  ? KERF_SURFACE_MASKED_STAGE
                      : s->blend == KERF_BLEND_NONE ? KERF_SURFACE_OPAQUE_STAGE
                                                    : KERF_SURFACE_BLENDED_STAGE;
    }
    if (s->image[0] && rank_of(p, s) > p->best_rank) {
        p->best = *s;
        p->best_rank = rank_of(p, s);
    }
    /* An image that is added to an opaque surface, and stays in place, is how it glows. But if a
     * later stage multiplies it, as a lightmap does, it is lit like the rest. */
    if (s->blend == KERF_BLEND_MULTIPLY) {
        p->glow.image[0] = '\0';
    }
    if (p->surface & KERF_SURFACE_OPAQUE_STAGE && s->blend == KERF_BLEND_ADD && !s->is_moving &&
        !s->is_reflection && !p->glow.image[0]) {
        p->glow = *s;
    }
    return true;
}

static bool refuse_unclosed(parser *p, uint32_t line)
{
    return KERF_BAD(p->context, line, "the shader \"%.200s\" lacks a closing brace",
                    p->shader.name);
}

static bool read_stage(parser *p, uint32_t shader_line)
{
    stage s = {.use = PLAIN};
    while (kerf_shader_take_word(&p->words) && !is(p, "{")) {
        if (is(p, "}")) {
            /* Even a stage that shows nothing of its own makes a surface of Doom 3's drawn. */
            p->surface |= s.use == OTHER_USE ? KERF_SURFACE_BLENDED_STAGE : 0;
            return add_stage(p, &s);
        }
        if (!read_stage_keyword(p, &s)) {
            return false;
        }
    }
    return refuse_unclosed(p, shader_line);
}

/* ---- Shaders ---- */

/* Doom 3's "diffusemap IMAGE" and Enemy Territory's "implicitMap IMAGE" each stand for a stage. */
static bool read_short_stage(parser *p)
{
    stage s = {.use = is(p, "implicit%") ? DIFFUSE : use_of_word(p),
               .blend = is(p, "implicitblend") ? KERF_BLEND_ALPHA : KERF_BLEND_NONE,
               .is_masked = is(p, "implicitmask")};
    take_image(p, s.image);
    if (strcmp(s.image, "-") == 0) {
        s.image[0] = '\0';
    }
    return add_stage(p, &s);
}

static bool read_keyword(parser *p)
{
    kerf_shader_words *words = &p->words;
    if (use_of_word(p) != PLAIN || is(p, "implicit%")) {
        return read_short_stage(p);
    }
    if (is(p, "qer_editorimage")) {
        char image[sizeof words->word];
        take_image(p, image);
        return keep(p, &p->shader.editor_image, image);
    }
    if (is(p, "q3map_baseshader") && kerf_shader_take_argument(words)) {
        p->shader.line = words->line;
        return keep(p, &p->shader.base, words->word) && keep(p, &p->shader.file, p->context->file);
    }
    if (is(p, "skyparms")) {
        p->surface |= KERF_SURFACE_SKY;
    } else if (is(p, "surfaceparm") && kerf_shader_take_argument(words)) {
        p->surface |= kerf_surface_of_word(words->word, false);
    } else if (words->is_doom_3 && !words->is_quoted) {
        p->surface |= kerf_surface_of_word(words->word, true);
    }
    return true;
}

static bool finish_shader(parser *p)
{
    kerf_shader *shader = &p->shader;
    const bool is_opaque = p->surface & (KERF_SURFACE_OPAQUE_STAGE | KERF_SURFACE_MASKED_STAGE |
                                         KERF_SURFACE_FORCE_OPAQUE | KERF_SURFACE_SKY);
    /* A reflection on an opaque surface, or one layer of clouds, says less than the editor's image
     * does. That of glass is often only a label. */
    const bool prefers_editor = shader->editor_image && is_opaque &&
                                (p->best.is_reflection || p->surface & KERF_SURFACE_SKY);
    shader->traits = kerf_surface_traits(p->surface, p->words.is_doom_3);
    shader->blend = is_opaque ? KERF_BLEND_NONE : p->best.blend;
    return (prefers_editor || keep(p, &shader->image, p->best.image)) &&
           keep(p, &shader->maps[KERF_EMISSION_MAP], p->glow.image);
}

/* The opening brace has been taken. */
static bool read_shader(parser *p, uint32_t line)
{
    while (kerf_shader_take_word(&p->words)) {
        if (is(p, "}")) {
            return finish_shader(p);
        }
        if (!(is(p, "{") ? read_stage(p, line) : read_keyword(p))) {
            return false;
        }
    }
    return refuse_unclosed(p, line);
}

static bool add_shader(parser *p, const char *name, uint32_t line, kerf_shader_table *table)
{
    if (!*name) {
        return KERF_BAD(p->context, p->words.line,
                        "an opening brace has no shader's name before it");
    }
    if (table->shaders.count == KERF_MAX_SHADERS) {
        return KERF_FAIL(p->context, KERF_TOO_LARGE, line,
                         "there are more shaders than the limit of %d", KERF_MAX_SHADERS);
    }
    *p = (parser){p->context, .words = p->words};
    if (keep(p, &p->shader.name, name) && read_shader(p, line)) {
        return kerf_shader_table_add(p->context, table, &p->shader);
    }
    kerf_shader_release(p->context->allocator, &p->shader);
    return false;
}

/* Doom 3's files also declare tables, skins and particles, whose braces may nest. */
static bool skip_declaration(parser *p, uint32_t line)
{
    for (uint32_t depth = 1; kerf_shader_take_word(&p->words);) {
        depth += is(p, "{");
        if (is(p, "}") && --depth == 0) {
            return true;
        }
    }
    return KERF_BAD(p->context, line, "the declaration lacks a closing brace");
}

bool kerf_shaders_parse(kerf_context *context, const char *text, kerf_shader_table *table)
{
    parser p = {context,
                .words = {text, 1, .is_doom_3 = kerf_text_matches(context->file, "%.mtr")}};
    char name[KERF_MAX_NAME_BYTES + 1] = "";
    uint32_t line = 0;
    bool ok = true, is_shader = true;
    while (ok && kerf_shader_take_word(&p.words)) {
        if (is(&p, "{")) {
            ok = is_shader ? add_shader(&p, name, line, table) : skip_declaration(&p, line);
            name[0] = '\0';
            is_shader = true;
        } else if (is(&p, "}")) {
            ok = KERF_BAD(context, p.words.line, "a closing brace has no opening one");
        } else if (is(&p, "#include")) {
            ok = KERF_BAD(context, p.words.line, "a shader file cannot include another");
        } else if (is(&p, "guide")) {
            while (kerf_shader_take_argument(&p.words)) {
                /* Quake 4 makes a material from a template, which Kerf does not read. */
            }
        } else {
            is_shader &= !is(&p, "table") && !is(&p, "skin") && !is(&p, "particle");
            kerf_shader_key(p.words.word, name);
            line = p.words.line;
        }
    }
    if (ok && p.words.has_open_comment) {
        return KERF_BAD(context, p.words.line, "a comment that starts with /* never ends");
    }
    return ok &&
           (!name[0] || KERF_BAD(context, line, "\"%.200s\" has no opening brace after it", name));
}
