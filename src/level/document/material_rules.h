/* A materials file, in which the user says what materials mean. docs/materials.md has its form. */
#ifndef KERF_LEVEL_DOCUMENT_MATERIAL_RULES_H
#define KERF_LEVEL_DOCUMENT_MATERIAL_RULES_H

#include "text/context.h"

#define KERF_MAX_MATERIAL_RULES 10000

typedef struct kerf_material_rule {
    char *pattern;     /* for kerf_text_matches */
    uint32_t literals; /* how many of its characters are not wildcards */
    bool is_exact;     /* it has no wildcard */
    uint32_t traits;
} kerf_material_rule;

typedef KERF_ARRAY(kerf_material_rule) kerf_material_rules;

/* Names and patterns are compared with forward slashes, and without the "textures/" that Doom 3
 * writes and Quake 3 does not. `normal` has room for KERF_MAX_NAME_BYTES and a NUL. */
void kerf_normalise_material_name(const char *name, char *normal);

/* Fills empty rules. Release them whatever the result. */
bool kerf_material_rules_read(kerf_context *context, const char *path, kerf_material_rules *rules);
void kerf_material_rules_release(const kerf_allocator *allocator, kerf_material_rules *rules);

/* The traits of the rule that spells out most of this name. 0: no rule fits it. */
uint32_t kerf_material_rules_find(const kerf_material_rules *rules, const char *name);

#endif
