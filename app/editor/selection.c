/* What is selected, and what a click in the world would select. */
#include "editor/editor.h"

#include "base/sort.h"

#include <string.h>

enum { MOST_SKIPPED_SURFACES = 64 };

static bool is_selected(const editor *of, const kerf_item *item)
{
    return of->nodes.items[item->serial].is_selected;
}

static const kerf_item *selected_ancestor(const editor *of, const kerf_item *item)
{
    do {
        item = item->parent;
    } while (item && !is_selected(of, item));
    return item;
}

static void drop_unselected(editor *of)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < of->selection.count; i++) {
        uint32_t serial = of->selection.items[i];
        const kerf_item *item = editor_item(of, serial);
        node *each = &of->nodes.items[serial];
        each->is_selected = each->is_selected && item && !selected_ancestor(of, item);
        of->selection.items[kept] = serial;
        kept += each->is_selected;
    }
    of->selections += kept != of->selection.count;
    of->selection.count = kept;
}

void editor_select(editor *of, uint32_t serial, bool is_wanted)
{
    const kerf_item *item = editor_item(of, serial);
    if (!item || !item->parent || is_selected(of, item) == is_wanted ||
        (is_wanted && !KERF_PUSH(of->context.allocator, &of->selection, serial))) {
        return;
    }
    const kerf_item *outer = selected_ancestor(of, item);
    of->nodes.items[serial].is_selected = is_wanted;
    of->selections++;
    if (outer) {
        of->nodes.items[outer->serial].is_selected = false;
    }
    bool holds_selected = false;
    for (uint32_t i = 0; item->children.top && !holds_selected && i < of->selection.count; i++) {
        holds_selected = selected_ancestor(of, editor_item(of, of->selection.items[i])) != NULL;
    }
    if (outer || holds_selected || !is_wanted) {
        drop_unselected(of);
    }
}

void editor_select_none(editor *of)
{
    for (uint32_t i = 0; i < of->selection.count; i++) {
        of->nodes.items[of->selection.items[i]].is_selected = false;
    }
    of->selection.count = 0;
    of->selections++;
}

void editor_select_children(editor *of, const kerf_item *group)
{
    editor_select_none(of);
    KERF_EACH_CHILD(child, group)
    {
        of->nodes.items[child->serial].is_selected =
            KERF_PUSH(of->context.allocator, &of->selection, child->serial);
    }
}

bool editor_covers(const editor *of, uint32_t serial)
{
    const kerf_item *item = editor_item(of, serial);
    return item && (is_selected(of, item) || selected_ancestor(of, item));
}

kerf_item *editor_chosen(const editor *of)
{
    return of->selection.count == 1 ? editor_item(of, of->selection.items[0]) : NULL;
}

bool editor_settle_selection(editor *of)
{
    const kerf_allocator *allocator = of->context.allocator;
    kerf_keyed_array sorted = {0};
    drop_unselected(of);
    bool ok = true;
    for (uint32_t i = 0; ok && i < of->selection.count; i++) {
        const kerf_item *item = editor_item(of, of->selection.items[i]);
        uint64_t place = (uint64_t)item->parent->serial << 32 | kerf_link_index(&item->link);
        ok = KERF_PUSH(allocator, &sorted, (kerf_keyed){place, .index = item->serial});
    }
    ok = ok && kerf_sort(allocator, &sorted);
    for (uint32_t i = 0; ok && i < sorted.count; i++) {
        of->selection.items[i] = sorted.items[i].index;
    }
    KERF_RELEASE(allocator, &sorted);
    return kerf_allocated(&of->context, ok);
}

/* ---- Clicks ---- */

static bool holds_selection(const editor *of, const kerf_item *group)
{
    const kerf_item *item = of->selection.count ? editor_item(of, of->selection.items[0]) : NULL;
    while (item && item != group) {
        item = item->parent;
    }
    return item != NULL;
}

uint32_t editor_resolve_click(const editor *of, uint32_t serial)
{
    const kerf_item *item = editor_item(of, serial);
    while (item && item->parent->parent && !holds_selection(of, item->parent)) {
        item = item->parent;
    }
    return item ? item->serial : 0;
}

static uint32_t serial_of(const kerf_item *group, kerf_contents contents, kerf_brush brush)
{
    uint32_t serial = 0;
    for (const kerf_item *child = kerf_item_at(group, 0); child && !serial;
         child = kerf_item_next(child)) {
        serial = memcmp(&child->brushes[contents], &brush, sizeof brush) == 0
                     ? child->serial
                     : serial_of(child, contents, brush);
    }
    return serial;
}

typedef struct ray {
    const double *from, *direction;
    double nudge; /* that takes it past a surface */
    bool (*skips)(void *user, uint32_t material);
    void *user;
} ray;

/* Shortens `best` if this world has a nearer surface, and then returns its brush. */
static kerf_brush cast(kerf_world *world, const ray *along, pick *best)
{
    double start = 0;
    for (int tries = 0; tries < MOST_SKIPPED_SURFACES && start < best->distance; tries++) {
        double from[3], to[3];
        kerf_hit hit;
        for (int k = 0; k < 3; k++) {
            from[k] = along->from[k] + along->direction[k] * start;
            to[k] = along->from[k] + along->direction[k] * best->distance;
        }
        if (kerf_world_cast_ray(world, from, to, &hit) != KERF_OK ||
            kerf_brush_is_none(hit.brush)) {
            break;
        }
        start += hit.fraction * (best->distance - start);
        if (!(hit.material & KERF_MATERIAL_HIDDEN) &&
            !(along->skips && along->skips(along->user, hit.material))) {
            best->distance = start;
            memcpy(best->point, hit.point, sizeof hit.point);
            memcpy(best->normal, hit.normal, sizeof hit.normal);
            return hit.brush;
        }
        start += along->nudge;
    }
    return (kerf_brush){0};
}

pick editor_pick(const editor *of, const double from[3], const double direction[3], double reach,
                 bool (*skips)(void *user, uint32_t material), void *user)
{
    const kerf_document *document = &of->draft.level->document;
    const ray along = {from, direction, 4.0 / document->grid, skips, user};
    pick best = {.distance = reach};
    const kerf_item *root = NULL;
    kerf_contents kind = KERF_SOLID;
    kerf_brush brush = {0};
    KERF_EACH_ENTITY(entity, document)
    {
        for (kerf_contents contents = 0; contents < KERF_DRAWN_CONTENTS; contents++) {
            kerf_world *world = entity->worlds[contents];
            kerf_brush nearer = world ? cast(world, &along, &best) : (kerf_brush){0};
            if (!kerf_brush_is_none(nearer)) {
                root = &entity->root;
                kind = contents;
                brush = nearer;
            }
        }
    }
    best.serial = root ? serial_of(root, kind, brush) : 0;
    return best;
}
