#include "editor/rows.h"

#include "editor/shapes.h"

#include <kerf/meter.h>

#include <stdio.h>
#include <string.h>

/* Empty if there is no such key. */
static const char *key_of(const editor *ed, const level_item *root, const char *name)
{
    const char *value = kerf_level_key(ed->level, root->entity, name);
    return value ? value : "";
}

const char *item_label(const editor *ed, const level_item *shown, char label[LABEL_SIZE])
{
    kerf_shape shape = shown->desc.brush.shape;
    if (!shown->parent) {
        const char *kind = key_of(ed, shown, "classname"), *name = key_of(ed, shown, "targetname");
        kind = *kind ? kind : shown->serial == WORLD_ROOT ? "world" : "entity";
        name = *name ? name : key_of(ed, shown, "name");
        snprintf(label, LABEL_SIZE, "%s%s%s", kind, *name ? " " : "", name);
    } else if (shown->desc.id) {
        snprintf(label, LABEL_SIZE, "%s", shown->desc.id);
    } else if (shape == KERF_MODEL) {
        snprintf(label, LABEL_SIZE, "%s %u", editor_model_name(ed, shown->desc.brush.model),
                 shown->serial);
    } else {
        snprintf(label, LABEL_SIZE, "%s %u",
                 shape == KERF_FACES || shape == KERF_PLANES ? "brush"
                                                             : kerf_shape_describe(shape).name,
                 shown->serial);
    }
    return label;
}

bool holds_text(const char *text, const char *part)
{
    size_t length = strlen(part);
    while (*text && !kerf_text_same(text, part, length)) {
        text++;
    }
    return *text != '\0';
}

static bool passes(const editor *ed, uint32_t serial, const char *filter)
{
    const level_item each = editor_item(ed, serial);
    const kerf_brush_desc *brush = &each.desc.brush;
    char label[LABEL_SIZE];
    bool is_found = holds_text(item_label(ed, &each, label), filter) ||
                    (brush->op != KERF_ADD && holds_text(op_names[brush->op], filter));
    for (uint32_t side = 0; !is_found && !is_group(&each) && side <= brush->side_count; side++) {
        is_found = holds_text(editor_material(ed, &each, side), filter);
    }
    return is_found;
}

static void add_rows(rows *index, editor *ed, uint32_t serial, uint32_t depth)
{
    item_state *state = &ed->states.items[serial];
    uint32_t own = state->row = index->list.count;
    if (!KERF_PUSH(ed->context.allocator, &index->list, (row){serial, depth})) {
        index->is_valid = false;
        return;
    }
    if (state->is_unfolded || *index->filter) {
        EACH_CHILD(child, ed->level, serial)
        {
            add_rows(index, ed, child, depth + 1);
        }
    }
    if (*index->filter && index->list.count == own + 1 && !passes(ed, serial, index->filter)) {
        index->list.count = own;
    }
}

void rows_refresh(rows *index, editor *ed, const char *filter)
{
    if (index->is_valid && index->structure == ed->structure &&
        strcmp(filter, index->filter) == 0) {
        return;
    }
    KERF_ZONE_AS(KERF_UI, "ui.hierarchy.index");
    if (filter != index->filter) {
        snprintf(index->filter, sizeof index->filter, "%s", filter);
    }
    index->structure = ed->structure;
    index->is_valid = true;
    index->rebuilds++;
    index->list.count = 0;
    EACH_ROOT(root, ed->level)
    {
        add_rows(index, ed, root, 0);
    }
}

void rows_release(rows *index, const kerf_allocator *allocator)
{
    KERF_RELEASE(allocator, &index->list);
}

void rows_unfold(rows *index, editor *ed, uint32_t serial, bool is_unfolded)
{
    index->is_valid &= ed->states.items[serial].is_unfolded == is_unfolded;
    ed->states.items[serial].is_unfolded = is_unfolded;
}

uint32_t rows_reveal(rows *index, editor *ed, uint32_t serial)
{
    for (uint32_t outer = parent_of(ed->level, serial); outer;
         outer = parent_of(ed->level, outer)) {
        rows_unfold(index, ed, outer, true);
    }
    rows_refresh(index, ed, index->filter);
    uint32_t at = ed->states.items[serial].row;
    return at < index->list.count && index->list.items[at].serial == serial ? at : UINT32_MAX;
}
