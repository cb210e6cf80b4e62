/* A body's life: it is drafted from the brushes of another world, refreshed, and destroyed. */
#include "csg/bodies.h"

#include "csg/body/mass.h"
#include "csg/body/stencil.h"
#include "csg/state.h"

typedef struct body_record {
    kerf_body body;      /* first, so that either's address is the other's */
    uint64_t generation; /* of its world, when it was last refreshed */
} body_record;

static const kerf_brush top_level = {0, 0};

/* ---- Mass ---- */

static kerf_status weigh(const kerf_world *world, const kerf_fragment *const *fragments,
                         uint32_t count, kerf_mass *mass)
{
    if (!mass || (!fragments && count > 0)) {
        return KERF_BAD_ARGUMENT;
    }
    return kerf_weigh(&world->allocator, world->brushes.grid, fragments, count, mass)
               ? KERF_OK
               : KERF_NO_MEMORY;
}

kerf_status kerf_fragments_mass(const kerf_world *world, const kerf_fragment *const *fragments,
                                uint32_t count, kerf_mass *mass)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, weigh(world, fragments, count, mass));
}

/* ---- Refreshing ---- */

static void bound_point(kerf_body *body, const float point[3], bool *is_first)
{
    for (int k = 0; k < 3; k++) {
        body->low[k] = *is_first ? point[k] : KERF_MIN(body->low[k], point[k]);
        body->high[k] = *is_first ? point[k] : KERF_MAX(body->high[k], point[k]);
    }
    *is_first = false;
}

/* The mesh has the sheets, and the colliders have slivers that are too thin for a triangle. */
static void find_bounds(kerf_body *body)
{
    const kerf_mesh *mesh = body->mesh;
    bool is_first = true;
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        if (!kerf_brush_is_none(mesh->triangles[i / 3].brush)) {
            bound_point(body, mesh->vertices[mesh->indices[i]].position, &is_first);
        }
    }
    for (uint32_t i = 0; i < body->collider_count; i++) {
        for (size_t j = 0; j < body->colliders[i]->point_count; j++) {
            bound_point(body, &body->colliders[i]->points[3 * j], &is_first);
        }
    }
}

/* The mesh comes last, so that a failure never swallows its report. */
static kerf_status refresh(kerf_body *body, kerf_update_report *report)
{
    if (!body) {
        return KERF_BAD_ARGUMENT;
    }
    body_record *record = (body_record *)body;
    kerf_world *world = body->world;
    if (record->generation == kerf_world_generation(world)) {
        return kerf_world_update(world, NULL, report);
    }
    kerf_fragments colliders;
    kerf_mass mass;
    kerf_status status = kerf_world_fragments(world, &colliders);
    *body = (kerf_body){world, .mesh = body->mesh};
    status = status == KERF_OK ? weigh(world, colliders.list, colliders.count, &mass) : status;
    status = status == KERF_OK ? kerf_world_update(world, NULL, report) : status;
    if (status == KERF_OK) {
        *body = (kerf_body){world, body->mesh, colliders.list, colliders.count, .mass = mass};
        find_bounds(body);
        record->generation = kerf_world_generation(world);
    }
    return status;
}

kerf_status kerf_body_refresh(kerf_body *body, kerf_update_report *report)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, refresh(body, report));
}

void kerf_body_destroy(kerf_body *body)
{
    if (body) {
        const kerf_allocator allocator = body->world->allocator;
        kerf_world_destroy(body->world);
        kerf_free(&allocator, body, sizeof(body_record));
    }
}

/* ---- Drafting ---- */

kerf_body_draft kerf_body_start(kerf_world *source)
{
    return (kerf_body_draft){source, kerf_selector_for(&source->allocator, source->brushes.grid),
                             .near.allocator = &source->allocator};
}

/* A body borrows lent threads, but starts none of its own: there may be hundreds of bodies. */
static kerf_world_options options_of(const kerf_world *world)
{
    const kerf_brushes *brushes = &world->brushes;
    const kerf_threads threads = world->scheduler.threads;
    return (kerf_world_options){.allocator = world->allocator,
                                .threads = threads.run ? threads : (kerf_threads){0},
                                .grid = brushes->grid.steps,
                                .is_portable = brushes->index.simd == kerf_choose_simd(true),
                                .cap_bits = brushes->cap_bits,
                                .is_all_solid = brushes->is_all_solid,
                                .chunk_size = world->store.chunks.size};
}

kerf_status kerf_body_gather(kerf_body_draft *draft)
{
    kerf_world *source = draft->source, *world = NULL;
    if (draft->selector.bounds.count == 0) {
        return KERF_OK;
    }
    if (!kerf_provide_index(&source->brushes) ||
        !kerf_gather_near(&draft->near, &source->brushes, &draft->selector)) {
        return KERF_NO_MEMORY;
    }
    const kerf_world_options options = options_of(source);
    const kerf_status status = kerf_world_create(&options, &world);
    body_record *record = status == KERF_OK ? kerf_alloc(&source->allocator, sizeof *record) : NULL;
    if (!record) {
        kerf_world_destroy(world);
        return KERF_NO_MEMORY;
    }
    world->brushes.is_body = true;
    *record = (body_record){.body = {world, .mesh = kerf_world_mesh(world)}};
    draft->body = &record->body;
    return KERF_OK;
}

kerf_copy kerf_body_copy(const kerf_body_draft *draft)
{
    return (kerf_copy){&draft->near, &draft->selector, .to = &draft->body->world->editor};
}

/* Several bounds are united in a group. */
kerf_status kerf_body_confine(kerf_body_draft *draft, kerf_brush_desc like, const double density[2])
{
    kerf_world *world = draft->body->world;
    const uint32_t count = draft->selector.bounds.count;
    const kerf_brush_desc group = {KERF_INTERSECT, KERF_GROUP, .material = like.material,
                                   .user_data = like.user_data};
    kerf_place place = {top_level, top_level};
    kerf_stencil stencil = {0};
    like.op = count > 1 ? KERF_ADD : KERF_INTERSECT;
    kerf_status status =
        kerf_stencil_of(&draft->selector, &like, density, &stencil) ? KERF_OK : KERF_NO_MEMORY;
    if (status == KERF_OK && count > 1) {
        status = kerf_brush_insert(world, &group, NULL, &place.parent);
    }
    if (status == KERF_OK) {
        status = kerf_brush_insert_many(world, stencil.descs.items, count, &place, NULL, NULL);
    }
    kerf_stencil_release(&world->allocator, &stencil);
    status = status == KERF_OK ? kerf_world_update(world, NULL, NULL) : status;
    if (status == KERF_OK) {
        kerf_drop_idle_intersects(&world->editor, kerf_world_mesh(world), &draft->selector);
    }
    return status;
}

kerf_status kerf_body_select(kerf_body_draft *draft, kerf_brush_desc like, const double density[2])
{
    kerf_status status = kerf_body_gather(draft);
    if (status != KERF_OK || !draft->body) {
        return status;
    }
    const kerf_copy copy = kerf_body_copy(draft);
    status = kerf_copy_near(&copy, &draft->source->brushes.tree, top_level);
    return status == KERF_OK ? kerf_body_confine(draft, like, density) : status;
}

kerf_status kerf_body_finish(kerf_body_draft *draft, kerf_status status, kerf_body **body)
{
    kerf_classifier_release(&draft->near);
    kerf_selector_release(&draft->selector);
    *body = draft->body;
    status = status == KERF_OK && *body ? refresh(*body, NULL) : status;
    if (status == KERF_OK && *body && (*body)->collider_count > 0) {
        kerf_world_release_scratch((*body)->world); /* most bodies are never edited */
    } else {
        kerf_body_destroy(*body);
        *body = NULL;
    }
    return status;
}
