/* A level as a .map: the file that it came from with its edits spliced in, or else a new one. */
#include "base/sort.h"
#include "csg/frame.h"
#include "level/map.h"
#include "level/map_brush.h"
#include "level/worlds.h"

#include <math.h>
#include <string.h>

/* Less overlap than this is only touching. */
#define TOUCHING 1e-3

typedef struct box {
    double low[3], high[3];
} box;

typedef struct saving {
    kerf_map_writer writer;
    const kerf_map_source *source;
    KERF_ARRAY(const kerf_item *) holders; /* of each of the source's brushes; NULL if it is gone */
    kerf_keyed_array queue; /* brushes in their order, by the end of their entity in the source */
    uint32_t written;       /* of those */
    uint32_t copied;        /* bytes of the source */
    KERF_ARRAY(box) holes;  /* of the subtracting brushes so far */
    const kerf_item *last_intersect;
} saving;

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
#define EACH_BRUSH(brush, item)                                                                    \
    for (const kerf_item *brush = next_brush(item, NULL); brush; brush = next_brush(item, brush))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Within `top`, which may be one itself. A NULL `after` gives the first. */
static const kerf_item *next_brush(const kerf_item *top, const kerf_item *after)
{
    const kerf_item *at = after ? after : top;
    for (bool moves = after != NULL; moves || at->desc.shape == KERF_GROUP; moves = false) {
        if (at->children.top) {
            at = kerf_item_at(at, 0);
            continue;
        }
        while (at != top && !kerf_item_next(at)) {
            at = at->parent;
        }
        if (at == top) {
            return NULL;
        }
        at = kerf_item_next(at);
    }
    return at;
}

void kerf_map_hold_sources(kerf_document *document)
{
    KERF_EACH_ENTITY(entity, document)
    {
        KERF_EACH_CHILD(item, &entity->root)
        {
            EACH_BRUSH(brush, item)
            {
                if (brush->source > 0) {
                    kerf_source_brush *was = &document->source.brushes.items[brush->source - 1];
                    was->is_held = true;
                    was->is_in_world = entity == kerf_document_world(document);
                    was->op = item->desc.op;
                    was->contents = (uint8_t)item->contents;
                }
            }
        }
    }
}

/* ---- What a .map can hold: adding brushes, and then cutters of the static world ---- */

static bool check_only_adds(const saving *job, const kerf_item *group)
{
    KERF_EACH_CHILD(child, group)
    {
        if (child->desc.op != KERF_ADD) {
            return kerf_map_refuse(&job->writer, child, "it cuts within a group or an entity");
        }
        if (!check_only_adds(job, child)) {
            return false;
        }
    }
    return true;
}

static bool overlap(const box *a, const box *b)
{
    bool overlaps = true;
    for (int k = 0; k < 3; k++) {
        overlaps &= fmin(a->high[k], b->high[k]) - fmax(a->low[k], b->low[k]) > TOUCHING;
    }
    return overlaps;
}

static bool check_order(saving *job, const kerf_item *brush, kerf_op op)
{
    kerf_context *context = job->writer.context;
    box own = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    if (op == KERF_INTERSECT || (op == KERF_ADD && job->holes.count == 0 && !job->last_intersect)) {
        job->last_intersect = op == KERF_INTERSECT ? brush : NULL;
        return true;
    }
    if (!kerf_map_brush_bounds(&job->writer, brush, own.low, own.high)) {
        return false;
    }
    if (op == KERF_SUBTRACT) {
        return kerf_allocated(context, KERF_PUSH(context->allocator, &job->holes, own));
    }
    bool is_reached = job->last_intersect != NULL;
    for (uint32_t i = 0; !is_reached && i < job->holes.count; i++) {
        is_reached = overlap(&own, &job->holes.items[i]);
    }
    return !is_reached ||
           kerf_map_refuse(&job->writer, brush,
                           "it follows a cutter that may reach it, and there cutters come last");
}

static bool check(saving *job)
{
    const kerf_entity *world = kerf_document_world(job->writer.document);
    bool ok = true;
    for (const kerf_entity *entity = kerf_entity_next(world); ok && entity;
         entity = kerf_entity_next(entity)) {
        ok = check_only_adds(job, &entity->root);
    }
    KERF_EACH_CHILD(item, &world->root)
    {
        ok = ok && check_only_adds(job, item);
        EACH_BRUSH(brush, item)
        {
            ok = ok && check_order(job, brush, item->desc.op);
        }
    }
    return ok;
}

/* ---- New text ---- */

/* Like the brush that it was made from, or else like the file's first. */
static kerf_source_brush like_the_file(const saving *job, const kerf_item *brush)
{
    kerf_source_brush like = {.dialect = KERF_VALVE};
    if (job->source->brushes.count > 0) {
        const kerf_source_brush *model =
            &job->source->brushes.items[KERF_MAX(brush->source, 1) - 1];
        like.dialect = model->dialect;
        like.tails = model->tails;
    }
    return like;
}

static bool write_new_brush(const saving *job, const kerf_item *brush)
{
    kerf_source_brush like = like_the_file(job, brush);
    const kerf_entity *entity = kerf_entity_of((kerf_item *)brush);
    if (like.dialect == KERF_BRUSH_DEF_3 && entity != kerf_document_world(job->writer.document)) {
        kerf_entity_origin(entity, like.origin);
    }
    bool ok = kerf_map_write_brush(&job->writer, brush, &like);
    kerf_buffer_add_text(job->writer.out, "\n");
    return ok;
}

/* Of the place that this brush had in the source. NULL: it had none, or that is free. */
static const kerf_item *holder_for(const saving *job, const kerf_item *brush)
{
    bool had_place = brush->source > 0 && job->holders.items;
    return had_place ? job->holders.items[brush->source - 1] : NULL;
}

static bool write_cutters(const saving *job)
{
    kerf_buffer *out = job->writer.out;
    bool ok = true;
    KERF_EACH_CHILD(item, &kerf_document_world(job->writer.document)->root)
    {
        bool is_open = false;
        for (const kerf_item *brush = item->desc.op == KERF_ADD ? NULL : next_brush(item, NULL);
             ok && brush; brush = next_brush(item, brush)) {
            if (holder_for(job, brush) != brush) {
                kerf_buffer_add_text(
                    out, is_open ? "" : "{\n\"classname\" \"func_kerf\"\n\"_kerf_op\" ");
                kerf_buffer_add_text(out, is_open                          ? ""
                                          : item->desc.op == KERF_SUBTRACT ? "\"subtract\"\n"
                                                                           : "\"intersect\"\n");
                is_open = true;
                ok = write_new_brush(job, brush);
            }
        }
        kerf_buffer_add_text(out, is_open ? "}\n" : "");
    }
    return ok;
}

/* ---- A level that no .map was behind ---- */

static bool write_key(const saving *job, const char *name, const char *value)
{
    const char *const parts[] = {"\"", name, "\" \"", value, "\"\n"};
    for (size_t i = 0; i < KERF_COUNT_OF(parts); i++) {
        kerf_buffer_add_text(job->writer.out, parts[i]);
    }
    return (kerf_map_can_quote(name, false) && kerf_map_can_quote(value, true)) ||
           KERF_FAIL(job->writer.context, KERF_BAD_ARGUMENT, 0,
                     "a .map cannot hold the key \"%.64s\": it " KERF_UNQUOTABLE, name);
}

static bool write_entity(const saving *job, const kerf_entity *entity, bool is_world)
{
    if (entity->curves.count > 0) {
        return KERF_FAIL(job->writer.context, KERF_BAD_ARGUMENT, entity->curves.items[0].line,
                         "a new .map is in Valve's dialect, which cannot hold a curve");
    }
    if (kerf_map_entity_cuts(entity)) {
        return KERF_FAIL(
            job->writer.context, KERF_BAD_ARGUMENT, entity->root.line,
            "a .map cannot hold this entity: there func_kerf or \"_kerf_op\" would make "
            "it a cutter");
    }
    kerf_buffer_add_text(job->writer.out, "{\n");
    bool ok = !is_world ||
              (write_key(job, "classname", "worldspawn") && write_key(job, "mapversion", "220"));
    for (const kerf_key *key = entity->keys.items;
         ok && key && key < entity->keys.items + entity->keys.count; key++) {
        bool is_written = is_world && (strcmp(key->name, "classname") == 0 ||
                                       strcmp(key->name, "mapversion") == 0);
        ok = is_written || write_key(job, key->name, key->value);
    }
    KERF_EACH_CHILD(item, &entity->root)
    {
        EACH_BRUSH(brush, item)
        {
            ok = ok && (item->desc.op != KERF_ADD || write_new_brush(job, brush));
        }
    }
    kerf_buffer_add_text(job->writer.out, "}\n");
    return ok;
}

static bool write_afresh(const saving *job)
{
    bool ok = true;
    kerf_buffer_add_text(job->writer.out, "// Game: Generic\n// Format: Valve\n");
    KERF_EACH_ENTITY(entity, job->writer.document)
    {
        ok = ok && write_entity(job, entity, entity == kerf_document_world(job->writer.document));
    }
    return ok;
}

/* ---- Splicing ---- */

/* What it was made from, if that did the same in the same entity. Otherwise NULL. The brushes of an
 * intersecting entity act as one, so they are always written together and anew. */
static const kerf_source_brush *kin_of(const saving *job, const kerf_item *item,
                                       const kerf_item *brush)
{
    const kerf_source_brush *was = kerf_map_source_at_home(job->writer.document, brush);
    return was && was->op == item->desc.op && was->op != KERF_INTERSECT ? was : NULL;
}

static bool find_places(saving *job, const kerf_entity *entity, uint32_t entity_end)
{
    kerf_context *context = job->writer.context;
    KERF_EACH_CHILD(item, &entity->root)
    {
        EACH_BRUSH(brush, item)
        {
            const kerf_source_brush *kin = kin_of(job, item, brush);
            /* A copy joins its original, whose entity may be what makes it see-through. */
            kerf_keyed place = {kin ? kin->entity_end : entity_end, .pointer = (void *)brush};
            bool holds = job->holders.items && kin && !holder_for(job, brush);
            if (holds) {
                job->holders.items[brush->source - 1] = brush;
            } else if (item->desc.op != KERF_ADD) {
                continue;
            }
            if (place.key == 0) {
                return kerf_map_refuse(&job->writer, brush,
                                       "the file has no worldspawn to put it in");
            }
            if (!kerf_allocated(context, KERF_PUSH(context->allocator, &job->queue, place))) {
                return false;
            }
        }
    }
    return true;
}

/* By an edit, or by the transform of a group that it has been put in. */
static bool is_untouched(const kerf_item *brush)
{
    const kerf_item *outer = brush->parent;
    while (outer->parent && kerf_transform_is_identity(&outer->desc.transform)) {
        outer = outer->parent;
    }
    return brush->line > 0 && !outer->parent;
}

static void copy_text(saving *job, uint32_t end)
{
    kerf_buffer_add(job->writer.out, job->source->text.items + job->copied, end - job->copied);
    job->copied = end;
}

/* With the new brushes that are left over at the end of each entity on the way. */
static bool copy_until(saving *job, uint32_t end)
{
    bool ok = true;
    for (; ok && job->written < job->queue.count && job->queue.items[job->written].key <= end;
         job->written++) {
        copy_text(job, (uint32_t)job->queue.items[job->written].key);
        ok = write_new_brush(job, job->queue.items[job->written].pointer);
    }
    copy_text(job, end);
    return ok;
}

/* An entity's places are filled in the order that its brushes now have, so each takes the next
 * brush that holds any of them, and the new ones before that. */
static bool fill_place(saving *job)
{
    const kerf_item *brush;
    while (brush = job->queue.items[job->written++].pointer, holder_for(job, brush) != brush) {
        if (!write_new_brush(job, brush)) {
            return false;
        }
    }
    const kerf_source_brush *was = &job->source->brushes.items[brush->source - 1];
    if (!is_untouched(brush) || kerf_item_outermost(brush)->contents != was->contents) {
        return kerf_map_write_brush(&job->writer, brush, was);
    }
    kerf_buffer_add(job->writer.out, job->source->text.items + was->bytes.first, was->bytes.count);
    return true;
}

static bool splice(saving *job)
{
    const kerf_map_source *source = job->source;
    kerf_context *context = job->writer.context;
    bool ok = true;
    while (ok && job->holders.count < source->brushes.count) {
        ok = kerf_allocated(context, KERF_PUSH(context->allocator, &job->holders, NULL));
    }
    KERF_EACH_ENTITY(entity, job->writer.document)
    {
        bool is_world = entity == kerf_document_world(job->writer.document);
        ok = ok && find_places(job, entity, is_world ? source->world_end : entity->source_end);
    }
    ok = ok && kerf_allocated(context, kerf_sort(context->allocator, &job->queue));
    for (uint32_t i = 0; ok && i < source->brushes.count; i++) {
        const kerf_source_brush *was = &source->brushes.items[i];
        if (was->is_held) {
            ok = copy_until(job, was->bytes.first) && (!job->holders.items[i] || fill_place(job));
            job->copied += was->bytes.count;
        }
    }
    ok = ok && copy_until(job, source->text.count);
    kerf_buffer_add_text(job->writer.out,
                         source->text.items[source->text.count - 1] == '\n' ? "" : "\n");
    return ok;
}

bool kerf_map_write(kerf_context *context, const kerf_document *document,
                    const kerf_materials *materials, kerf_buffer *out)
{
    saving job = {{context, document, materials, out}, .source = &document->source};
    bool ok = check(&job) &&
              (document->source.text.count > 0 ? splice(&job) : write_afresh(&job)) &&
              write_cutters(&job);
    KERF_RELEASE(context->allocator, &job.holders);
    KERF_RELEASE(context->allocator, &job.queue);
    KERF_RELEASE(context->allocator, &job.holes);
    return ok;
}
