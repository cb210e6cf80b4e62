/* Creates and destroys a world, and connects its stages to each other. */
#include "csg/boundary/invalidate.h"
#include "csg/state.h"
#include "csg/volume/debris.h"

static void on_leaving(void *user, kerf_tree_node *node, bool stays)
{
    kerf_world *world = user;
    kerf_cells_note(&world->cells, &world->brushes.tree, node, -1, stays);
    kerf_invalidate_leaving(&world->boundary.cache, &world->brushes, node, stays);
}

static void on_arrived(void *user, kerf_tree_node *node, const kerf_box *old_box)
{
    kerf_world *world = user;
    kerf_cells_note(&world->cells, &world->brushes.tree, node, 1, old_box != NULL);
    bool is_redundant = !world->boundary.cache.work.starts_over &&
                        kerf_is_redundant_cutter(&world->scratch, &world->brushes, node);
    kerf_invalidate_arrived(&world->boundary.cache, &world->brushes, node, old_box, is_redundant);
}

static void on_repainted(void *user, kerf_tree_node *node)
{
    kerf_invalidate_material(&((kerf_world *)user)->boundary.cache, node);
}

static size_t world_bytes(uint32_t thread_count)
{
    return sizeof(kerf_world) + thread_count * (sizeof(kerf_patch_scratch) +
                                                sizeof(kerf_volume_scratch) + sizeof(kerf_pool));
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
    world->editor =
        (kerf_tree_editor){brushes,      on_leaving, on_arrived,
                           on_repainted, world,      .builder.polytope.allocator = allocator};

    uint32_t count = options->threads.count;
    world->scratch = kerf_volume_scratch_for(brushes);
    world->thread_scratch = (kerf_volume_scratch *)(world->patch_scratch + count);
    for (uint32_t i = 0; i < count; i++) {
        world->thread_scratch[i] = world->scratch;
    }
    kerf_pool *pools = (kerf_pool *)(world->thread_scratch + count);
    world->boundary = (kerf_boundary){brushes, &world->scheduler, world->patch_scratch,
                                      .cache = {allocator, .pools = pools}};
    kerf_boundary_start(&world->boundary);
    world->store.brushes = brushes;
    world->store.allocator = world->cells.allocator = allocator;
}

static kerf_status create(const kerf_world_options *options, kerf_world **world)
{
    kerf_world_options given = options ? *options : (kerf_world_options){0};
    if (!world) {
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

void kerf_world_release_caches(kerf_world *world)
{
    kerf_boundary_release(&world->boundary);
    kerf_solid_builder_release(&world->editor.builder);
    KERF_RELEASE(&world->allocator, &world->store.found);
    kerf_volume_scratch_release(&world->scratch);
    for (uint32_t i = 0; i < world->scheduler.threads.count; i++) {
        kerf_volume_scratch_release(&world->thread_scratch[i]);
    }
}

void kerf_world_destroy(kerf_world *world)
{
    if (!world) {
        return;
    }
    const kerf_allocator allocator = world->allocator;
    kerf_thread_pool_destroy(&allocator, world->scheduler.thread_pool);
    /* Neither cache need follow these last edits. */
    kerf_world_release_caches(world);
    world->cells.follows_edits = false;
    while (world->brushes.tree.root.last) {
        (void)kerf_brush_remove(world, world->brushes.tree.root.last->id);
    }
    kerf_store_release(&world->store);
    kerf_cells_release(&world->cells);
    kerf_free_fragments(&allocator, world->debris);
    KERF_RELEASE(&allocator, &world->brushes.tree.slots);
    KERF_RELEASE(&allocator, &world->editor.planes);
    KERF_RELEASE(&allocator, &world->warnings);
    KERF_RELEASE(&allocator, &world->brushes_in_box);
    KERF_RELEASE(&allocator, &world->debris_list);
    KERF_RELEASE(&allocator, &world->loose.parts);
    KERF_RELEASE(&allocator, &world->loose.fragments);
    KERF_RELEASE(&allocator, &world->loose.cutters);
    KERF_RELEASE(&allocator, &world->loose.planes);
    kerf_free(&allocator, world, world_bytes(world->scheduler.threads.count));
}
