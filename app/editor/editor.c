/* The editor's life, and what it keeps up to date as items change. */
#include "editor/editor.h"

#include "editor/upgrade.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* ---- Notices ---- */

void editor_tell(editor *of, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it was started just above */
    vsnprintf(of->notice, sizeof of->notice, format, arguments);
    va_end(arguments);
    of->has_refused = false;
}

bool editor_report(editor *of, bool ok)
{
    if (!ok) {
        editor_tell(of, "Refused: %s", of->error.cause);
        of->has_refused = true;
    }
    return ok;
}

/* ---- Forms ---- */

const form *editor_form(editor *of, const kerf_item *brush)
{
    node *kept = &of->nodes.items[brush->serial];
    if (!kept->form) {
        kept->form = form_create(&of->context, brush, of->draft.level->document.grid);
    }
    return kept->form;
}

void editor_visit_forms(editor *of, const kerf_item *item, form_visitor *visit, void *user)
{
    const form *shape = is_group(item) ? NULL : editor_form(of, item);
    if (shape) {
        visit(user, item->serial, shape);
    }
    KERF_EACH_CHILD(child, item)
    {
        editor_visit_forms(of, child, visit, user);
    }
}

static bool is_in_view(const kerf_frustum *view, const kerf_bounds *bounds)
{
    return kerf_bounds_meet(&view->bounds, bounds) && kerf_frustum_meets(view, bounds);
}

void editor_visit_cutters(const editor *of, const kerf_frustum *view, form_visitor *visit,
                          void *user)
{
    for (uint32_t block = 0; block < of->cutter_blocks.count; block++) {
        uint32_t first = block * CUTTERS_IN_A_BLOCK;
        uint32_t end = is_in_view(view, &of->cutter_blocks.items[block])
                           ? KERF_MIN(first + CUTTERS_IN_A_BLOCK, of->nodes.count)
                           : first;
        for (uint32_t serial = first; serial < end; serial++) {
            const node *each = &of->nodes.items[serial];
            if (each->cuts != KERF_ADD && is_in_view(view, &each->form->bounds)) {
                visit(user, serial, each->form);
            }
        }
    }
}

static void enter_cutter(void *user, uint32_t serial, const form *shape)
{
    editor *of = user;
    const kerf_item *cutter = editor_item(of, serial);
    while (cutter->parent && cutter->desc.op == KERF_ADD) {
        cutter = cutter->parent;
    }
    of->nodes.items[serial].cuts = cutter->desc.op;
    if (cutter->desc.op != KERF_ADD) {
        kerf_bounds_join(&of->cutter_blocks.items[serial / CUTTERS_IN_A_BLOCK], &shape->bounds);
    }
}

static void enter_cutters(editor *of, const kerf_item *group)
{
    KERF_EACH_CHILD(child, group)
    {
        if (child->desc.op != KERF_ADD) {
            editor_visit_forms(of, child, enter_cutter, of);
        } else {
            enter_cutters(of, child);
        }
    }
}

/* ---- Changes ---- */

static void touch_form(void *user, uint32_t serial, const form *shape)
{
    editor *of = user;
    enter_cutter(of, serial, shape);
    kerf_bounds_join(&of->touched, &shape->bounds);
}

static void touch_everywhere(editor *of)
{
    of->touched = (kerf_bounds){{-1e9f, -1e9f, -1e9f}, {1e9f, 1e9f, 1e9f}};
}

/* Needs room for one more in `stale`. */
static void touch(editor *of, kerf_item *item)
{
    kerf_entity *entity = kerf_entity_of(item);
    uint32_t i = 0;
    while (i < of->stale.count && of->stale.items[i] != entity) {
        i++;
    }
    of->stale.items[i] = entity;
    of->stale.count += i == of->stale.count;
    editor_visit_forms(of, item, touch_form, of);
    if (item->desc.op == KERF_INTERSECT) {
        touch_everywhere(of);
    }
}

static void drop_forms(editor *of, uint32_t serial)
{
    node *kept = &of->nodes.items[serial];
    const kerf_item *item = editor_item(of, serial);
    form_destroy(of->context.allocator, kept->form);
    kept->form = NULL;
    kept->cuts = KERF_ADD;
    for (const kerf_item *child = item ? kerf_item_at(item, 0) : NULL; child;
         child = kerf_item_next(child)) {
        drop_forms(of, child->serial);
    }
}

static bool make_room(editor *of, uint32_t serials)
{
    const kerf_allocator *allocator = of->context.allocator;
    bool ok = KERF_RESERVE(allocator, &of->stale, of->stale.count + 2);
    while (ok && of->cutter_blocks.count * CUTTERS_IN_A_BLOCK < serials) {
        ok = KERF_PUSH(allocator, &of->cutter_blocks, kerf_bounds_empty());
    }
    while (ok && of->nodes.count < serials) {
        ok = KERF_PUSH(allocator, &of->nodes, (node){0});
    }
    return kerf_allocated(&of->context, ok);
}

/* In all that the hierarchy's filter looks at. */
static bool reads_alike(const kerf_item *a, const kerf_item *b)
{
    bool alike = a->desc.op == b->desc.op && a->desc.shape == b->desc.shape &&
                 a->desc.material == b->desc.material && a->desc.side_count == b->desc.side_count &&
                 strcmp(a->id ? a->id : "", b->id ? b->id : "") == 0;
    for (uint32_t i = 0; alike && i < a->desc.side_count; i++) {
        alike = a->desc.sides[i].material == b->desc.sides[i].material;
    }
    return alike;
}

bool editor_set(editor *of, uint32_t serial, const standing *to)
{
    kerf_item *old = editor_item(of, serial);
    bool keeps_row = old && to->look && reads_alike(old, to->look);
    if (!make_room(of, serial + 1)) {
        return false;
    }
    if (old) {
        touch(of, old);
    }
    if (!draft_set(&of->draft, &of->context, serial, to)) {
        return false;
    }
    drop_forms(of, serial);
    if (editor_item(of, serial)) {
        touch(of, editor_item(of, serial));
    }
    of->revision++;
    of->structure += !keeps_row;
    return true;
}

/* ---- Life ---- */

static bool replay_journal(editor *of)
{
    const kerf_bytes *steps = &of->journal->steps.bytes;
    if (steps->count == 0) {
        return true;
    }
    of->context.file = of->journal->file.path;
    bool ok = of->journal->needs_upgrade ? upgrade_journal(of->journal, &of->context, &of->draft)
                                         : draft_replay(&of->draft, &of->context, steps->items,
                                                        steps->count, of->journal->first_line);
    of->context.file = NULL;
    KERF_EACH_ENTITY(entity, &of->draft.level->document)
    {
        ok = ok &&
             kerf_allocated(&of->context, KERF_PUSH(of->context.allocator, &of->stale, entity));
    }
    touch_everywhere(of);
    of->saved_stamp = 0;
    return ok;
}

editor *editor_create(const editor_options *asked, kerf_level *level, journal *kept,
                      kerf_context *context)
{
    editor *made = kerf_alloc_zeroed(&asked->allocator, sizeof *made);
    if (!kerf_allocated(context, made)) {
        return NULL;
    }
    made->asked = *asked;
    made->asked.undo_bytes = asked->undo_bytes ? asked->undo_bytes : EDITOR_UNDO_BYTES;
    made->options.allocator = asked->allocator;
    made->context = kerf_context_begin(&made->options, NULL, context->error);
    made->touched = kerf_bounds_empty();
    made->journal = kept;
    made->writer = (background_writer){
        made->options,      kept,        {asked->textures, asked->more_textures}, level->path,
        editor_take_result, .user = made};
    made->writer.options.materials = level->options.materials;
    made->history.first_stamp = made->history.last_stamp = made->saved_stamp = 1;
    made->file_stamp = kept->level_stamp;
    snprintf(made->path, sizeof made->path, "%s", asked->path);
    if (!draft_begin(&made->draft, &made->context, level) || !replay_journal(made) ||
        !make_room(made, made->draft.items.count) ||
        !background_writer_begin(&made->writer, &made->context, asked->wake)) {
        context->status = made->context.status;
        editor_destroy(made);
        return NULL;
    }
    made->context.error = &made->error;
    made->nodes.items[editor_world(made)->serial].is_unfolded = true;
    KERF_EACH_ITEM(root, &level->document.entities)
    {
        enter_cutters(made, root);
    }
    return made;
}

bool editor_destroy(editor *of)
{
    const kerf_allocator allocator = of->asked.allocator;
    background_writer_end(&of->writer);
    bool is_saved = editor_is_saved(of);
    editor_forget_history(of);
    for (uint32_t i = 0; i < of->nodes.count; i++) {
        form_destroy(&allocator, of->nodes.items[i].form);
    }
    KERF_RELEASE(&allocator, &of->nodes);
    KERF_RELEASE(&allocator, &of->cutter_blocks);
    KERF_RELEASE(&allocator, &of->selection);
    KERF_RELEASE(&allocator, &of->stale);
    KERF_RELEASE(&allocator, &of->sheets);
    draft_release(&of->draft, &allocator);
    kerf_free(&allocator, of, sizeof *of);
    return is_saved;
}
