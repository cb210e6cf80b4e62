#include "level/worlds/build.h"

#include "base/assert.h"
#include "base/system.h"
#include "csg/shapes/shapes.h"
#include "level/worlds/sheets.h"

#include <math.h>
#include <stdio.h>

enum { BRUSHES_AT_ONCE = 256, BRUSHES_PER_REPORT = 256, NANOSECONDS_PER_REPORT = 100000000 };

bool kerf_item_lives_in(const kerf_item *item, kerf_contents contents)
{
    KERF_ASSERT(item->parent);
    while (item->parent->parent) {
        item = item->parent;
    }
    return item->desc.op != KERF_ADD || item->contents == contents;
}

/* ---- Messages ---- */

const char *kerf_item_name(const kerf_document *document, const kerf_item *item,
                           char name[KERF_ITEM_NAME_SIZE])
{
    const char *kind = item->desc.shape == KERF_GROUP ? "group" : "brush";
    if (item->id) {
        snprintf(name, KERF_ITEM_NAME_SIZE, "%s \"%.64s\"", kind, item->id);
    } else if (item->serial > 0 && document->reading.is_for_journal) {
        snprintf(name, KERF_ITEM_NAME_SIZE, "%s %u", kind, item->serial);
    } else if (!item->parent || (document->is_map && item->line > 0)) {
        snprintf(name, KERF_ITEM_NAME_SIZE, "the %s", kind);
    } else {
        char outer[KERF_ITEM_NAME_SIZE];
        bool nested = item->parent->parent;
        snprintf(name, KERF_ITEM_NAME_SIZE, "%s %u%s%.128s", kind, kerf_link_index(&item->link),
                 nested ? " of " : "", nested ? kerf_item_name(document, item->parent, outer) : "");
    }
    return name;
}

static const char *fault_of(kerf_status status)
{
    switch (status) {
    case KERF_EMPTY_BRUSH: return "is empty: it has no volume";
    case KERF_OPEN_BRUSH: return "is open: its sides do not close it";
    case KERF_NOT_FINITE: return "has a number that is not finite";
    default: return "has a plane with no direction, or more entries in \"sides\" than sides";
    }
}

bool kerf_build_accepts(const kerf_build *build, const kerf_item *item, kerf_status status)
{
    kerf_context *context = build->context;
    if (status == KERF_OK || status == KERF_NO_MEMORY) {
        return kerf_succeeded(context, status);
    }
    char name[KERF_ITEM_NAME_SIZE];
    kerf_item_name(build->document, item, name);
    switch (status) {
    case KERF_OUT_OF_RANGE:
        return KERF_FAIL(context, status, item->line,
                         "%s is out of range: the limit is %.0f units from the origin", name,
                         floor(kerf_document_range(build->document)));
    case KERF_TOO_LARGE:
        return KERF_FAIL(context, status, item->line,
                         "%s is past the limit of %d sides, or of %d brushes in all", name,
                         KERF_MAX_SIDES, KERF_MAX_BRUSHES);
    case KERF_TOO_DEEP:
        return KERF_FAIL(context, status, item->line, "nesting is past the limit of %d groups deep",
                         KERF_MAX_DEPTH);
    default: return KERF_FAIL(context, status, item->line, "%s %s", name, fault_of(status));
    }
}

static bool is_known(const kerf_materials *materials, uint32_t material)
{
    const uint32_t known_bits = KERF_MATERIAL_NAME | KERF_MATERIAL_TEXELS | KERF_MATERIAL_MEANING;
    return !(material & ~known_bits) && kerf_material_index(material) <= materials->names.count;
}

bool kerf_check_brush_desc(kerf_context *context, const kerf_models *models,
                           const kerf_materials *materials, const kerf_level_brush_desc *desc)
{
    if (!kerf_is_given(context, desc)) {
        return false;
    }
    if (desc->brush.shape == KERF_MODEL && !kerf_models_record(models, desc->brush.model)) {
        return KERF_FAIL(context, KERF_BAD_ARGUMENT, 0,
                         "the brush's model is not this level's, which could not save it: take "
                         "one from kerf_level_add_model");
    }
    kerf_status status = kerf_desc_check(&desc->brush);
    if (status != KERF_OK) {
        return KERF_FAIL(context, status, 0, "the brush's description is refused: %s",
                         kerf_status_text(status));
    }
    if ((unsigned)desc->contents >= KERF_CONTENTS_COUNT) {
        return KERF_FAIL(context, KERF_BAD_ARGUMENT, 0,
                         "the brush's contents are no kerf_contents");
    }
    bool are_known = is_known(materials, desc->brush.material);
    for (uint32_t i = 0; i < desc->brush.side_count; i++) {
        are_known &= is_known(materials, desc->brush.sides[i].material);
    }
    return are_known ||
           KERF_FAIL(context, KERF_BAD_ARGUMENT, 0,
                     "a material number is not this level's: take one from a triangle, a hit or "
                     "kerf_level_add_material");
}

void kerf_build_drop_refused(const kerf_build *build, kerf_item *group)
{
    for (kerf_item *item = kerf_item_at(group, 0), *next; item; item = next) {
        next = kerf_item_next(item);
        if (item->refusal == KERF_OK) {
            kerf_build_drop_refused(build, item);
        } else {
            kerf_context_warn(build->context, item->line, "skipped a brush that %s",
                              fault_of(item->refusal));
            kerf_item_destroy(build->context->allocator, item);
        }
    }
}

static void report_progress(kerf_build *build, const char *activity, uint32_t done, uint32_t total)
{
    uint64_t start = kerf_now_ns();
    kerf_context_progress(build->context, activity, done, total);
    build->progress_ns += kerf_now_ns() - start;
}

/* ---- Brushes ---- */

static bool are_equal(const double *a, const double *b, size_t count)
{
    bool equal = true;
    for (size_t i = 0; i < count; i++) {
        equal &= a[i] == b[i];
    }
    return equal;
}

bool kerf_is_same_desc(const kerf_brush_desc *a, const kerf_brush_desc *b)
{
    const kerf_transform *s = &a->transform, *t = &b->transform;
    bool is_same =
        a->op == b->op && a->shape == b->shape && a->count == b->count &&
        a->material == b->material && a->side_count == b->side_count && a->radius == b->radius &&
        a->height == b->height && a->smooth == b->smooth &&
        (a->shape != KERF_MODEL || a->model == b->model) && are_equal(a->size, b->size, 3) &&
        are_equal(a->values, b->values, kerf_value_count(a)) &&
        are_equal(s->position, t->position, 3) && are_equal(s->rotation, t->rotation, 3) &&
        are_equal(s->quaternion, t->quaternion, 4) && are_equal(s->scale, t->scale, 3);
    for (uint32_t i = 0; is_same && i < a->side_count; i++) {
        is_same = a->sides[i].material == b->sides[i].material &&
                  are_equal(a->sides[i].u, b->sides[i].u, 4) &&
                  are_equal(a->sides[i].v, b->sides[i].v, 4);
    }
    return is_same;
}

static void forget_brushes(kerf_item *item, kerf_contents contents)
{
    item->brushes[contents] = (kerf_brush){0};
    KERF_EACH_CHILD(child, item)
    {
        forget_brushes(child, contents);
    }
}

/* Notes what came of inserting an item. */
static bool accept_item(kerf_build *build, kerf_item *item, kerf_contents contents,
                        kerf_status status, const kerf_brush *brush)
{
    if (build->is_loading && ++build->done % BRUSHES_PER_REPORT == 0) {
        report_progress(build, "placing brushes", KERF_MIN(build->done, build->total),
                        build->total);
    }
    if (build->document->is_map && build->is_loading &&
        (status == KERF_EMPTY_BRUSH || status == KERF_OPEN_BRUSH)) {
        item->refusal = status;
        return true;
    }
    if (status == KERF_OK) {
        item->brushes[contents] = *brush;
    }
    return kerf_build_accepts(build, item, status);
}

/* Inserts some brushes at once, from `*next` on and up to a group, so that threads can share them.
 */
KERF_NOT_INLINED static bool insert_brushes(kerf_build *build, kerf_item **next,
                                            kerf_contents contents)
{
    kerf_item *items[BRUSHES_AT_ONCE], *const group = (*next)->parent;
    kerf_brush_desc descs[BRUSHES_AT_ONCE];
    kerf_brush brushes[BRUSHES_AT_ONCE];
    kerf_status statuses[BRUSHES_AT_ONCE];
    kerf_world *world = kerf_entity_of(*next)->worlds[contents];
    uint32_t count = 0;
    for (; *next && (*next)->desc.shape != KERF_GROUP && count < BRUSHES_AT_ONCE;
         *next = kerf_item_next(*next)) {
        if (kerf_item_lives_in(*next, contents)) {
            items[count] = *next;
            descs[count++] = (*next)->desc;
        }
    }
    kerf_brush_insert_many(world, descs, count, &(kerf_place){.parent = group->brushes[contents]},
                           brushes, statuses);
    bool ok = true;
    for (uint32_t i = 0; i < count && ok; i++) {
        ok = accept_item(build, items[i], contents, statuses[i], &brushes[i]);
    }
    return ok;
}

static bool insert_children(kerf_build *build, kerf_item *group, kerf_contents contents)
{
    bool ok = true;
    for (kerf_item *child = kerf_item_at(group, 0); child && ok;) {
        if (child->desc.shape != KERF_GROUP) {
            ok = insert_brushes(build, &child, contents);
            continue;
        }
        ok = !kerf_item_lives_in(child, contents) ||
             kerf_build_insert(build, child, contents, (kerf_brush){0});
        child = kerf_item_next(child);
    }
    return ok;
}

bool kerf_build_insert(kerf_build *build, kerf_item *item, kerf_contents contents,
                       kerf_brush before)
{
    KERF_ASSERT(kerf_entity_of(item)->worlds[contents]);
    KERF_ASSERT(!kerf_item_is_built(item, contents));
    KERF_ASSERT(!item->parent->parent || kerf_item_is_built(item->parent, contents));
    const kerf_place place = {item->parent->brushes[contents], before};
    kerf_brush brush;
    const kerf_status status =
        kerf_brush_insert(kerf_entity_of(item)->worlds[contents], &item->desc, &place, &brush);
    return accept_item(build, item, contents, status, &brush) &&
           insert_children(build, item, contents);
}

void kerf_item_unbuild(kerf_item *item, kerf_contents contents)
{
    if (kerf_item_is_built(item, contents)) {
        kerf_brush_remove(kerf_entity_of(item)->worlds[contents], item->brushes[contents]);
        forget_brushes(item, contents);
    }
}

/* ---- Worlds ---- */

bool kerf_build_open_world(kerf_build *build, kerf_entity *entity, kerf_contents contents)
{
    KERF_ASSERT(!entity->worlds[contents]);
    kerf_context *context = build->context;
    const kerf_world_options options = {.grid = build->document->grid,
                                        .allocator = *context->allocator,
                                        .threads = context->options->threads,
                                        .cap_bits = KERF_MATERIAL_HIDDEN,
                                        .is_all_solid = context->options->is_all_solid};
    kerf_world *world;
    if (!kerf_succeeded(context, kerf_world_create(&options, &world))) {
        return false;
    }
    entity->worlds[contents] = world;
    if ((contents != KERF_CURVE_WORLD || kerf_insert_sheets(context, entity, world)) &&
        insert_children(build, &entity->root, contents)) {
        return true;
    }
    kerf_entity_close_world(entity, contents);
    return false;
}

void kerf_entity_close_world(kerf_entity *entity, kerf_contents contents)
{
    kerf_world_destroy(entity->worlds[contents]);
    entity->worlds[contents] = NULL;
    entity->known_generations[contents] = 0;
    forget_brushes(&entity->root, contents);
}

static bool update_world(kerf_build *build, kerf_world *world)
{
    const kerf_update_budget budget = {.max_ns = NANOSECONDS_PER_REPORT};
    bool reports = build->is_loading && build->context->options->progress;
    for (;;) {
        kerf_update_report report;
        kerf_status status = kerf_world_update(world, reports ? &budget : NULL, &report);
        if (status != KERF_OK || !report.is_unfinished) {
            return kerf_succeeded(build->context, status);
        }
        report_progress(build, "building", 0, 0);
    }
}

bool kerf_build_update_entity(kerf_build *build, kerf_entity *entity)
{
    for (int contents = 0; contents < KERF_MESHED_CONTENTS; contents++) {
        if (entity->worlds[contents] && !update_world(build, entity->worlds[contents])) {
            return false;
        }
    }
    kerf_world *const *curves = &entity->worlds[KERF_CURVE_WORLD];
    bool needs_sheets = !*curves && entity->curves.count > 0 && entity->has_had_cutter;
    return (!needs_sheets || kerf_build_open_world(build, entity, KERF_CURVE_WORLD)) &&
           (!*curves || update_world(build, *curves));
}

bool kerf_build_update(kerf_build *build)
{
    KERF_EACH_ENTITY(entity, build->document)
    {
        if (!kerf_build_update_entity(build, entity)) {
            return false;
        }
    }
    return true;
}

kerf_status kerf_world_of_one_brush(const kerf_allocator *allocator, uint32_t grid,
                                    const kerf_brush_desc *brush, kerf_world **world)
{
    const kerf_world_options options = {.allocator = *allocator, .grid = grid};
    *world = NULL;
    kerf_status status = kerf_world_create(&options, world);
    status = status == KERF_OK ? kerf_brush_insert(*world, brush, NULL, NULL) : status;
    status = status == KERF_OK ? kerf_world_update(*world, NULL, NULL) : status;
    if (status != KERF_OK) {
        kerf_world_destroy(*world);
    }
    return status;
}
