/* What is selected, and what a click in the world would select. */
#include "editor/editor.h"

#include "base/sort.h"

#include <string.h>

enum { MAX_SKIPPED_SURFACES = 64 };

static bool is_selected(const editor *ed, uint32_t serial)
{
    return ed->states.items[serial].is_selected;
}

/* 0: there is none. */
static uint32_t selected_ancestor(const editor *ed, uint32_t serial)
{
    do {
        serial = parent_of(ed->level, serial);
    } while (serial && !is_selected(ed, serial));
    return serial;
}

static void drop_unselected(editor *ed)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < ed->selection.count; i++) {
        uint32_t serial = ed->selection.items[i];
        item_state *state = &ed->states.items[serial];
        state->is_selected =
            state->is_selected && item_exists(ed->level, serial) && !selected_ancestor(ed, serial);
        ed->selection.items[kept] = serial;
        kept += state->is_selected;
    }
    ed->selections += kept != ed->selection.count;
    ed->selection.count = kept;
}

void editor_select(editor *ed, uint32_t serial, bool is_wanted)
{
    if (serial == WORLD_ROOT || !item_exists(ed->level, serial) ||
        is_selected(ed, serial) == is_wanted ||
        (is_wanted && !KERF_PUSH(ed->context.allocator, &ed->selection, serial))) {
        return;
    }
    uint32_t outer = selected_ancestor(ed, serial);
    ed->states.items[serial].is_selected = is_wanted;
    ed->selections++;
    if (outer) {
        ed->states.items[outer].is_selected = false;
    }
    bool has_children = child_of(ed->level, serial, 0), holds_selected = false;
    for (uint32_t i = 0; has_children && !holds_selected && i < ed->selection.count; i++) {
        holds_selected = selected_ancestor(ed, ed->selection.items[i]);
    }
    if (outer || holds_selected || !is_wanted) {
        drop_unselected(ed);
    }
}

void editor_select_none(editor *ed)
{
    for (uint32_t i = 0; i < ed->selection.count; i++) {
        ed->states.items[ed->selection.items[i]].is_selected = false;
    }
    ed->selection.count = 0;
    ed->selections++;
}

void editor_select_children(editor *ed, uint32_t group)
{
    editor_select_none(ed);
    EACH_CHILD(child, ed->level, group)
    {
        ed->states.items[child].is_selected =
            KERF_PUSH(ed->context.allocator, &ed->selection, child);
    }
}

bool editor_covers(const editor *ed, uint32_t serial)
{
    return item_exists(ed->level, serial) &&
           (is_selected(ed, serial) || selected_ancestor(ed, serial));
}

level_item editor_only_selected(const editor *ed)
{
    return editor_item(ed, ed->selection.count == 1 ? ed->selection.items[0] : 0);
}

bool editor_settle_selection(editor *ed)
{
    const kerf_allocator *allocator = ed->context.allocator;
    kerf_keyed_array sorted = {0};
    drop_unselected(ed);
    bool ok = true;
    for (uint32_t i = 0; ok && i < ed->selection.count; i++) {
        const level_item each = editor_item(ed, ed->selection.items[i]);
        uint64_t place = (uint64_t)each.parent << 32 | each.index;
        ok = KERF_PUSH(allocator, &sorted, (kerf_keyed){place, .index = each.serial});
    }
    ok = ok && kerf_sort(allocator, &sorted);
    for (uint32_t i = 0; ok && i < sorted.count; i++) {
        ed->selection.items[i] = sorted.items[i].index;
    }
    KERF_RELEASE(allocator, &sorted);
    return kerf_allocated(&ed->context, ok);
}

/* ---- Clicks ---- */

static bool holds_selection(const editor *ed, uint32_t group)
{
    uint32_t serial = ed->selection.count ? ed->selection.items[0] : 0;
    while (serial && serial != group) {
        serial = parent_of(ed->level, serial);
    }
    return serial != 0;
}

uint32_t editor_resolve_click(const editor *ed, uint32_t serial)
{
    for (uint32_t outer = parent_of(ed->level, serial);
         outer > WORLD_ROOT && !holds_selection(ed, outer); outer = parent_of(ed->level, outer)) {
        serial = outer;
    }
    return item_exists(ed->level, serial) ? serial : 0;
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
    for (int tries = 0; tries < MAX_SKIPPED_SURFACES && start < best->distance; tries++) {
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
            best->side = hit.side & ~KERF_SHEET_SIDE;
            memcpy(best->point, hit.point, sizeof hit.point);
            memcpy(best->normal, hit.normal, sizeof hit.normal);
            return hit.brush;
        }
        start += along->nudge;
    }
    return (kerf_brush){0};
}

pick editor_pick(const editor *ed, const double from[3], const double direction[3], double reach,
                 bool (*skips)(void *user, uint32_t material), void *user)
{
    const ray along = {from, direction, 4 / editor_grid(ed), skips, user};
    pick best = {.distance = reach};
    kerf_entity_id owner = {0};
    kerf_contents kind = KERF_SOLID;
    kerf_brush brush = {0};
    for (uint32_t i = 0; i < kerf_level_entity_count(ed->level); i++) {
        const kerf_entity_id id = kerf_level_entity(ed->level, i);
        kerf_entity_info entity;
        kerf_level_describe_entity(ed->level, id, &entity);
        for (kerf_contents contents = 0; contents < KERF_DRAWN_CONTENTS; contents++) {
            kerf_world *world = entity.worlds[contents];
            kerf_brush nearer = world ? cast(world, &along, &best) : (kerf_brush){0};
            if (!kerf_brush_is_none(nearer)) {
                owner = id;
                kind = contents;
                brush = nearer;
            }
        }
    }
    best.serial = kerf_level_brush_of(ed->level, owner, kind, brush).serial;
    return best;
}
