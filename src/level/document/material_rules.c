#include "level/document/material_rules.h"

#include "level/document/materials.h"
#include "text/text.h"

#include <string.h>

void kerf_normalise_material_name(const char *name, char *normal)
{
    static const char prefix[] = "textures/";
    size_t length = 0;
    for (; name[length] && length < KERF_MAX_NAME_BYTES; length++) {
        normal[length] = (char)(name[length] == '\\' ? '/' : name[length]);
    }
    normal[length] = '\0';
    if (kerf_text_same(normal, prefix, strlen(prefix))) {
        memmove(normal, normal + strlen(prefix), length - strlen(prefix) + 1);
    }
}

void kerf_material_rules_release(const kerf_allocator *allocator, kerf_material_rules *rules)
{
    for (uint32_t i = 0; i < rules->count; i++) {
        kerf_text_free(allocator, rules->items[i].pattern);
    }
    KERF_RELEASE(allocator, rules);
}

uint32_t kerf_material_rules_find(const kerf_material_rules *rules, const char *name)
{
    const kerf_material_rule *best = NULL;
    char normal[KERF_MAX_NAME_BYTES + 1];
    kerf_normalise_material_name(name, normal);
    for (uint32_t i = 0; i < rules->count; i++) {
        const kerf_material_rule *rule = &rules->items[i];
        if ((!best || rule->is_exact || rule->literals > best->literals) &&
            kerf_text_matches(normal, rule->pattern)) {
            best = rule;
        }
    }
    return best ? best->traits : 0;
}
