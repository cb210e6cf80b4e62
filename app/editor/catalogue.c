#include "editor/catalogue.h"

#include "base/memory.h"

#include <string.h>

static int compare(const catalogue_entry *a, const catalogue_entry *b)
{
    int order = strncmp(a->name, b->name, KERF_MIN(a->length, b->length));
    return order ? order : a->length != b->length ? a->length - b->length : a->figure - b->figure;
}

static uint16_t find_or_add(catalogue *tree, uint16_t parent, const char *name, size_t length,
                            uint16_t figure)
{
    catalogue_entry wanted = {name, (uint16_t)length, .figure = figure};
    uint16_t *link = &tree->entries[parent].first_child;
    while (*link && compare(&tree->entries[*link], &wanted) < 0) {
        link = &tree->entries[*link].next;
    }
    if (!*link || compare(&tree->entries[*link], &wanted) > 0) {
        wanted.next = *link;
        *link = ++tree->last_entry;
        tree->entries[*link] = wanted;
    }
    return *link;
}

static void add_figure(catalogue *tree, const kerf_figure *figure, uint16_t number)
{
    static const char *const headings[] = {"Zones",    "Owners", "Counters",  "Counters",
                                           "Counters", "Spans",  "GPU passes"};
    const char *heading = headings[figure->kind], *name = figure->name, *dot = strchr(name, '.');
    uint16_t branch = find_or_add(tree, 0, heading, strlen(heading), NO_FIGURE);
    if (figure->kind == KERF_FIGURE_ZONE) {
        branch = find_or_add(tree, branch, figure->tag, strlen(figure->tag), NO_FIGURE);
    } else if (dot) {
        branch = find_or_add(tree, branch, name, (size_t)(dot - name), NO_FIGURE);
        name = dot + 1;
    }
    find_or_add(tree, branch, name, strlen(name), number);
}

bool catalogue_patch(catalogue *tree, const kerf_figure *figures, uint32_t count)
{
    count = KERF_MIN(count, MAX_FIGURES);
    tree->patches += tree->known < count;
    for (int i = 0; i < FIGURES_IN_A_PATCH && tree->known < count; i++, tree->known++) {
        add_figure(tree, &figures[tree->known], (uint16_t)tree->known);
    }
    return tree->known < count;
}
