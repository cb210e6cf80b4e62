#include "editor/material_list.h"

#include <kerf/meter.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool add(material_list *list, const kerf_allocator *allocator, const char *name,
                listed_material made)
{
    made.name = kerf_text_copy(allocator, name);
    bool is_added = made.name && KERF_PUSH(allocator, &list->all, made);
    if (!is_added) {
        kerf_text_free(allocator, made.name);
    }
    return is_added;
}

static int compare_names(const void *a, const void *b)
{
    return strcasecmp(((const listed_material *)a)->name, ((const listed_material *)b)->name);
}

static bool add_offered(material_list *list, editor *ed)
{
    const char *const *names = NULL;
    uint32_t count = 0;
    bool ok = editor_list_materials(ed, &names, &count);
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = kerf_allocated(&ed->context, add(list, ed->context.allocator, names[i],
                                              (listed_material){.is_offered = true}));
    }
    list->offered = list->all.count;
    if (list->offered > 0) {
        qsort(list->all.items, list->offered, sizeof *list->all.items, compare_names);
    }
    return ok;
}

/* Images are found whatever the case of a name, so two spellings are one entry. */
static bool add_own(material_list *list, const kerf_allocator *allocator, const char *name)
{
    const listed_material wanted = {.name = (char *)name};
    listed_material *found = list->offered > 0 ? bsearch(&wanted, list->all.items, list->offered,
                                                         sizeof wanted, compare_names)
                                               : NULL;
    if (found) {
        found->is_known = true;
    } else if (!add(list, allocator, name,
                    (listed_material){.number = list->known, .is_known = true})) {
        return false;
    }
    list->known++;
    return true;
}

static bool apply_filter(material_list *list, const kerf_allocator *allocator)
{
    bool ok = true;
    list->shown.count = 0;
    for (uint32_t i = 0; ok && i < list->all.count; i++) {
        uint32_t index = (i + list->offered) % list->all.count;
        const listed_material *each = &list->all.items[index];
        bool passes = (each->is_known || !list->is_for_own) &&
                      (!*list->filter || holds_text(each->name, list->filter));
        ok = !passes || KERF_PUSH(allocator, &list->shown, index);
    }
    return ok;
}

void material_list_refresh(material_list *list, editor *ed, const char *filter, bool is_for_own)
{
    const kerf_allocator *allocator = ed->context.allocator;
    if (list->is_valid && list->is_for_own == is_for_own && strcmp(filter, list->filter) == 0 &&
        !kerf_level_material_name(ed->level, list->known)) {
        return;
    }
    KERF_ZONE_AS(KERF_UI, "ui.browser.index");
    if (!list->has_searched) {
        list->has_searched = true;
        if (!add_offered(list, ed)) {
            editor_report_file(ed);
        }
    }
    bool ok = true;
    while (ok && kerf_level_material_name(ed->level, list->known)) {
        ok = add_own(list, allocator, kerf_level_material_name(ed->level, list->known));
    }
    list->is_for_own = is_for_own;
    snprintf(list->filter, sizeof list->filter, "%s", filter);
    list->is_valid = ok && apply_filter(list, allocator);
}

void material_list_release(material_list *list, const kerf_allocator *allocator)
{
    for (uint32_t i = 0; i < list->all.count; i++) {
        kerf_text_free(allocator, list->all.items[i].name);
    }
    KERF_RELEASE(allocator, &list->all);
    KERF_RELEASE(allocator, &list->shown);
}
