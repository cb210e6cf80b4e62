/* Reads the user's materials file into rules. */
#include "level/document/material_rules.h"

#include "level/document/traits.h"
#include "text/json.h"

#include <string.h>

static const char *const kind_names[] = {"solid",   "see-through", "liquid",  "illusionary", "sky",
                                         "undrawn", "clip",        "trigger", "marker",      NULL};
static const uint32_t kind_traits[] = {KERF_TRAIT_DRAWN,
                                       KERF_TRAIT_DRAWN | KERF_TRAIT_SEE_THROUGH |
                                           KERF_TRAIT_BLENDED,
                                       KERF_TRAIT_DRAWN | KERF_TRAIT_LIQUID,
                                       KERF_TRAIT_DRAWN | KERF_TRAIT_ILLUSIONARY,
                                       KERF_TRAIT_DRAWN | KERF_TRAIT_SKY,
                                       KERF_TRAIT_CAULK,
                                       KERF_TRAIT_CLIP,
                                       KERF_TRAIT_TRIGGER,
                                       KERF_TRAIT_MARKER};

enum { KIND_COUNT = KERF_COUNT_OF(kind_traits) };

static kerf_material_rule *find_pattern(const kerf_material_rules *rules, const char *pattern)
{
    for (uint32_t i = 0; i < rules->count; i++) {
        if (kerf_text_same(rules->items[i].pattern, pattern, KERF_MAX_NAME_BYTES)) {
            return &rules->items[i];
        }
    }
    return NULL;
}

/* A name may be listed twice only to make it an undrawn liquid, as the sides of a pool are. */
static bool join_kinds(kerf_context *context, const kerf_json *entry, uint32_t traits,
                       kerf_material_rule *rule)
{
    const uint32_t undrawn_liquid = KERF_TRAIT_CAULK | KERF_TRAIT_LIQUID;
    if (((rule->traits | traits) & ~(uint32_t)KERF_TRAIT_DRAWN) == undrawn_liquid &&
        rule->traits != KERF_TRAIT_DRAWN && traits != KERF_TRAIT_DRAWN) {
        rule->traits = undrawn_liquid;
        return true;
    }
    return rule->traits == traits ||
           KERF_BAD(context, entry->line, "\"%.64s\" is listed under two kinds", entry->string);
}

static bool add_rule(kerf_context *context, const kerf_json *entry, uint32_t traits,
                     kerf_material_rules *rules)
{
    if (!kerf_json_expect(context, entry, KERF_JSON_STRING)) {
        return false;
    }
    if (!*entry->string || strlen(entry->string) > KERF_MAX_NAME_BYTES) {
        return KERF_BAD(context, entry->line, "a material's name has from 1 to %d bytes",
                        KERF_MAX_NAME_BYTES);
    }
    char pattern[KERF_MAX_NAME_BYTES + 1];
    kerf_material_rule rule = {.is_exact = !strchr(entry->string, '*'), .traits = traits};
    kerf_normalise_material_name(entry->string, pattern);
    for (char *at = pattern; *at; at++) {
        rule.literals += *at != '*';
        *at = (char)(*at == '*' ? '%' : *at);
    }
    kerf_material_rule *earlier = find_pattern(rules, pattern);
    if (earlier) {
        return join_kinds(context, entry, traits, earlier);
    }
    if (rules->count == KERF_MAX_MATERIAL_RULES) {
        return KERF_FAIL(context, KERF_TOO_LARGE, entry->line,
                         "the file is past the limit of %d names", KERF_MAX_MATERIAL_RULES);
    }
    rule.pattern = kerf_text_copy(context->allocator, pattern);
    if (rule.pattern && KERF_PUSH(context->allocator, rules, rule)) {
        return true;
    }
    kerf_text_free(context->allocator, rule.pattern);
    return kerf_allocated(context, false);
}

static bool read_kinds(kerf_context *context, const kerf_json *root, kerf_material_rules *rules)
{
    const kerf_json *lists[KIND_COUNT];
    bool ok = kerf_json_members(context, root, "a materials file", kind_names, lists);
    for (size_t kind = 0; ok && kind < KIND_COUNT; kind++) {
        const kerf_json *list = lists[kind];
        ok = !list || kerf_json_expect(context, list, KERF_JSON_ARRAY);
        for (const kerf_json *entry = ok && list ? list->first : NULL; ok && entry;
             entry = entry->next) {
            ok = add_rule(context, entry, kind_traits[kind], rules);
        }
    }
    return ok;
}

bool kerf_material_rules_read(kerf_context *context, const char *path, kerf_material_rules *rules)
{
    kerf_context inner = *context;
    kerf_bytes text = {0};
    kerf_json_tree tree = {0};
    inner.file = path;
    bool ok = kerf_read_text(&inner, path, &text) &&
              kerf_json_parse_bytes(&inner, text.items, text.count, 1, &tree) &&
              read_kinds(&inner, tree.root, rules);
    kerf_json_release(context->allocator, &tree);
    KERF_RELEASE(context->allocator, &text);
    context->status = inner.status;
    return ok;
}
