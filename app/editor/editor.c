/* The editor's life, and what it keeps up to date as items change. */
#include "editor/editor.h"

#include "base/assert.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *const op_names[] = {"add", "subtract", "intersect"};

/* ---- Notices ---- */

void editor_tell(editor *ed, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it was started just above */
    vsnprintf(ed->notice, sizeof ed->notice, format, arguments);
    va_end(arguments);
    ed->has_refused = false;
}

bool editor_report(editor *ed, bool ok)
{
    if (!ok) {
        editor_tell(ed, "Refused: %s", ed->error.cause);
        ed->has_refused = true;
    }
    return ok;
}

/* ---- Wireframes ---- */

const wireframe *editor_wireframe(editor *ed, uint32_t brush)
{
    wireframe *shape = &ed->states.items[brush].wireframe;
    return shape->solid || wireframe_create(&ed->context, ed->level, brush, shape) ? shape : NULL;
}

void editor_visit_wireframes(editor *ed, uint32_t serial, wireframe_visitor *visit, void *user)
{
    bool is_brush = ed->states.items[serial].wireframe.solid ||
                    editor_item(ed, serial).desc.brush.shape != KERF_GROUP;
    const wireframe *shape = is_brush ? editor_wireframe(ed, serial) : NULL;
    if (shape) {
        visit(user, serial, shape);
    }
    EACH_CHILD(child, ed->level, serial)
    {
        editor_visit_wireframes(ed, child, visit, user);
    }
}

static bool is_in_view(const kerf_frustum *view, const kerf_bounds *bounds)
{
    return kerf_bounds_meet(&view->bounds, bounds) && kerf_frustum_meets(view, bounds);
}

void editor_visit_cutters(const editor *ed, const kerf_frustum *view, wireframe_visitor *visit,
                          void *user)
{
    for (uint32_t block = 0; block < ed->cutter_blocks.count; block++) {
        uint32_t first = block * CUTTERS_IN_A_BLOCK;
        uint32_t end = is_in_view(view, &ed->cutter_blocks.items[block])
                           ? KERF_MIN(first + CUTTERS_IN_A_BLOCK, ed->states.count)
                           : first;
        for (uint32_t serial = first; serial < end; serial++) {
            const item_state *each = &ed->states.items[serial];
            if (each->cuts != KERF_ADD && is_in_view(view, &each->wireframe.bounds)) {
                visit(user, serial, &each->wireframe);
            }
        }
    }
}

static void enter_cutter(void *user, uint32_t serial, const wireframe *shape)
{
    editor *ed = user;
    level_item cutter = editor_item(ed, serial);
    while (cutter.parent && cutter.desc.brush.op == KERF_ADD) {
        cutter = editor_item(ed, cutter.parent);
    }
    ed->states.items[serial].cuts = cutter.desc.brush.op;
    if (cutter.desc.brush.op != KERF_ADD) {
        kerf_bounds_join(&ed->cutter_blocks.items[serial / CUTTERS_IN_A_BLOCK], &shape->bounds);
    }
}

static void enter_cutters(editor *ed, uint32_t group)
{
    EACH_CHILD(child, ed->level, group)
    {
        if (editor_item(ed, child).desc.brush.op != KERF_ADD) {
            editor_visit_wireframes(ed, child, enter_cutter, ed);
        } else {
            enter_cutters(ed, child);
        }
    }
}

/* ---- Changes ---- */

static void touch_brush(void *user, uint32_t serial, const wireframe *shape)
{
    editor *ed = user;
    enter_cutter(ed, serial, shape);
    kerf_bounds_join(&ed->touched, &shape->bounds);
}

/* Notes where the mesh may change, if the item is there. It needs room for one more in `stale`. */
static void touch(editor *ed, uint32_t serial)
{
    const level_item touched = editor_item(ed, serial);
    if (!touched.serial) {
        return;
    }
    uint32_t i = 0;
    while (i < ed->stale.count && ed->stale.items[i].index != touched.entity.index) {
        i++;
    }
    KERF_ASSERT(i < ed->stale.capacity);
    ed->stale.items[i] = touched.entity;
    ed->stale.count += i == ed->stale.count;
    editor_visit_wireframes(ed, serial, touch_brush, ed);
    if (touched.desc.brush.op == KERF_INTERSECT) {
        ed->touched = (kerf_bounds){{-1e9f, -1e9f, -1e9f}, {1e9f, 1e9f, 1e9f}};
    }
}

static void drop_wireframes(editor *ed, uint32_t serial)
{
    item_state *state = &ed->states.items[serial];
    kerf_polyhedron_destroy(state->wireframe.solid);
    state->wireframe.solid = NULL;
    state->cuts = KERF_ADD;
    EACH_CHILD(child, ed->level, serial)
    {
        drop_wireframes(ed, child);
    }
}

static bool make_room(editor *ed, uint32_t serials)
{
    const kerf_allocator *allocator = ed->context.allocator;
    bool ok = KERF_RESERVE(allocator, &ed->stale, ed->stale.count + 2);
    while (ok && ed->cutter_blocks.count * CUTTERS_IN_A_BLOCK < serials) {
        ok = KERF_PUSH(allocator, &ed->cutter_blocks, kerf_bounds_empty());
    }
    while (ok && ed->states.count < serials) {
        ok = KERF_PUSH(allocator, &ed->states, (item_state){0});
    }
    return kerf_allocated(&ed->context, ok);
}

/* In all that the hierarchy's filter looks at. */
static bool reads_alike(const kerf_level_brush_desc *a, const kerf_level_brush_desc *b)
{
    return a->brush.op == b->brush.op && a->brush.shape == b->brush.shape &&
           a->brush.model == b->brush.model && have_same_materials(&a->brush, &b->brush) &&
           strcmp(a->id ? a->id : "", b->id ? b->id : "") == 0;
}

bool editor_apply(editor *ed, const kerf_change *change)
{
    const level_item old = editor_item(ed, change->serial);
    bool keeps_row = old.serial && change->desc && reads_alike(&old.desc, change->desc);
    if (!make_room(ed, change->serial + 1)) {
        return false;
    }
    touch(ed, change->serial);
    if (!kerf_call_succeeded(&ed->context, kerf_level_apply(ed->level, change, &ed->error))) {
        return false;
    }
    drop_wireframes(ed, change->serial);
    touch(ed, change->serial);
    ed->revision++;
    ed->structure += !keeps_row;
    return true;
}

/* ---- Life ---- */

editor *editor_create(const editor_options *settings, kerf_level *level, journal *log,
                      kerf_context *context)
{
    editor *ed = kerf_alloc_zeroed(&settings->allocator, sizeof *ed);
    if (!kerf_allocated(context, ed)) {
        return NULL;
    }
    ed->settings = *settings;
    ed->settings.undo_bytes = settings->undo_bytes ? settings->undo_bytes : EDITOR_UNDO_BYTES;
    ed->options = (kerf_level_options){settings->allocator, .materials = settings->materials,
                                       .textures = kerf_level_texture_paths(level)};
    ed->context = kerf_context_begin(&ed->options, NULL, context->error);
    ed->level = level;
    ed->touched = kerf_bounds_empty();
    ed->journal = log;
    ed->writer = (background_writer){
        ed->options,
        log,
        {.textures = settings->textures, .more_textures = settings->more_textures},
        kerf_level_input(level, 0),
        editor_take_result,
        .user = ed};
    ed->history.first_stamp = ed->history.last_stamp = 1;
    ed->saved_stamp = log->is_recovered ? 0 : ed->history.first_stamp;
    ed->file_stamp = log->level_stamp;
    snprintf(ed->path, sizeof ed->path, "%s", settings->path);
    if (!make_room(ed, kerf_level_next_serial(level)) ||
        !background_writer_begin(&ed->writer, &ed->context, settings->wake)) {
        context->status = ed->context.status;
        editor_destroy(ed);
        return NULL;
    }
    ed->context.error = &ed->error;
    ed->states.items[WORLD_ROOT].is_unfolded = true;
    EACH_ROOT(root, level)
    {
        enter_cutters(ed, root);
    }
    return ed;
}

bool editor_destroy(editor *ed)
{
    const kerf_allocator allocator = ed->settings.allocator;
    background_writer_end(&ed->writer);
    bool is_saved = editor_is_saved(ed);
    editor_forget_history(ed);
    for (uint32_t i = 0; i < ed->states.count; i++) {
        kerf_polyhedron_destroy(ed->states.items[i].wireframe.solid);
    }
    KERF_RELEASE(&allocator, &ed->states);
    KERF_RELEASE(&allocator, &ed->cutter_blocks);
    KERF_RELEASE(&allocator, &ed->selection);
    KERF_RELEASE(&allocator, &ed->stale);
    KERF_RELEASE(&allocator, &ed->warnings);
    kerf_free(&allocator, ed, sizeof *ed);
    return is_saved;
}
