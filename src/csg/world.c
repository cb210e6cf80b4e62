/* Creates and destroys a world, and connects its stages to each other. */
#include "csg/state.h"

static void on_edit(void *user, kerf_tree_node *old, kerf_tree_node *made, kerf_likeness likeness)
{
    kerf_world *world = user;
    if (old) {
        kerf_parts_note(&world->parts, old, false);
    }
    if (made) {
        kerf_parts_note(&world->parts, made, true);
    }
    kerf_cells_note(&world->cells, old, made, likeness);
}

static size_t world_bytes(uint32_t thread_count)
{
    return sizeof(kerf_world) +
           thread_count * (sizeof(kerf_patch_scratch) + sizeof(kerf_decomposer) +
                           sizeof(kerf_shard) + sizeof(kerf_solid_builder));
}

/* The world is all zero. */
static void start(kerf_world *world, const kerf_world_options *options)
{
    world->allocator = options->allocator;
    const kerf_allocator *allocator = &world->allocator;
    world->scheduler = (kerf_scheduler){allocator, options->threads, NULL};

    kerf_brushes *brushes = &world->brushes;
    uint32_t grid = options->grid ? options->grid : KERF_DEFAULT_GRID;
    brushes->allocator = brushes->pool.allocator = allocator;
    brushes->grid = (kerf_grid){grid, 1.0 / grid};
    brushes->cap_bits = options->cap_bits;
    brushes->is_all_solid = options->is_all_solid;
    brushes->index = brushes->redundant =
        (kerf_index){&brushes->pool, kerf_choose_simd(options->is_portable), NULL};
    kerf_tree_start(&brushes->tree);
    kerf_lock_init(&brushes->lock);

    const uint32_t count = options->threads.count;
    kerf_decomposer *decomposers = (kerf_decomposer *)(world->patch_scratch + count);
    kerf_shard *shards = (kerf_shard *)(decomposers + count);
    world->cells = (kerf_cells){brushes, &world->scheduler, &world->scratch, decomposers,
                                .list.allocator = allocator};
    world->editor = (kerf_tree_editor){brushes, &world->scheduler,
                                       (kerf_solid_builder *)(shards + count), on_edit, world};
    world->parts.cells = &world->cells;
    kerf_contact_test_start(&world->parts.contact, brushes);
    world->scratch = kerf_volume_scratch_for(brushes);
    for (uint32_t i = 0; i < count; i++) {
        decomposers[i] = (kerf_decomposer){
            world->scratch, .search = {&world->boundary, .scratch = &world->patch_scratch[i]}};
        world->editor.builders[i].polytope.allocator = allocator;
    }
    world->boundary =
        (kerf_boundary){brushes, &world->scheduler, world->patch_scratch, .cache.shards = shards};
    kerf_boundary_start(&world->boundary);
    world->queries.boundary = &world->boundary;
    world->store.brushes = world->store.layout.brushes = brushes;
    world->store.allocator = world->store.chunks.allocator = allocator;
    world->store.chunks.size = options->chunk_size;
}

static kerf_status create(const kerf_world_options *options, kerf_world **world)
{
    kerf_world_options given = options ? *options : (kerf_world_options){0};
    if (!isfinite(given.chunk_size)) {
        return KERF_NOT_FINITE;
    }
    if (!world || (given.chunk_size != 0 &&
                   given.chunk_size * (given.grid ? given.grid : KERF_DEFAULT_GRID) < 1)) {
        return KERF_BAD_ARGUMENT;
    }
    given.threads.count = KERF_MIN(KERF_MAX(given.threads.count, 1), KERF_MAX_THREADS);
    kerf_world *made = kerf_alloc_zeroed(&given.allocator, world_bytes(given.threads.count));
    if (!made) {
        return KERF_NO_MEMORY;
    }
    start(made, &given);
    *world = made;
    return KERF_OK;
}

kerf_status kerf_world_create(const kerf_world_options *options, kerf_world **world)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, create(options, world));
}

uint32_t kerf_world_grid(const kerf_world *world)
{
    return world->brushes.grid.steps;
}

void kerf_world_release_scratch(kerf_world *world)
{
    kerf_boundary_release_scratch(&world->boundary);
    kerf_queries_release(&world->queries);
    kerf_volume_scratch_release(&world->scratch);
    for (uint32_t i = 0; i < world->scheduler.threads.count; i++) {
        kerf_decomposer_release(&world->cells.decomposers[i]);
        kerf_solid_builder_release(&world->editor.builders[i]);
    }
}

void kerf_world_release_caches(kerf_world *world)
{
    kerf_abandon_layout(&world->store);
    kerf_boundary_release(&world->boundary, world->boundary.stage != KERF_MARKING);
    kerf_world_release_scratch(world);
}

void kerf_world_destroy(kerf_world *world)
{
    if (!world) {
        return;
    }
    const kerf_allocator allocator = world->allocator;
    kerf_thread_pool_destroy(&allocator, world->scheduler.thread_pool);
    kerf_world_release_caches(world);
    kerf_lock_destroy(&world->brushes.lock);
    kerf_store_release(&world->store);
    kerf_cells_release(&world->cells);
    kerf_tree_release(&world->brushes.tree, &allocator);
    kerf_free_fragments(&allocator, world->debris);
    KERF_RELEASE(&allocator, &world->brushes.changes.births);
    KERF_RELEASE(&allocator, &world->warnings);
    KERF_RELEASE(&allocator, &world->brushes_in_box);
    KERF_RELEASE(&allocator, &world->debris_list);
    kerf_part_search_release(&world->parts);
    kerf_free(&allocator, world, world_bytes(world->scheduler.threads.count));
}
