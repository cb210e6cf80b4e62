/* The public call that bakes cuts. The work is in baking/. */
#include "base/float_mode.h"
#include "level/baking/bake.h"
#include "level/state.h"
#include "level/worlds/direct_edits.h"

/* Lays the changes and then their descriptions in one block, which the level keeps. */
static bool lend(kerf_context *context, kerf_level *level, const kerf_bake_result *result,
                 kerf_bake *bake)
{
    const size_t alignment = _Alignof(kerf_level_brush_desc), count = result->changes.count;
    size_t size = 0;
    for (int is_copying = 0; is_copying < 2; is_copying++) {
        if (is_copying && !KERF_RESERVE(context->allocator, &level->baked, size)) {
            return kerf_allocated(context, false);
        }
        kerf_change *changes = (void *)level->baked.items;
        size = count * sizeof *changes;
        for (size_t i = 0; i < count; i++) {
            kerf_change change = result->changes.items[i];
            size = (size + alignment - 1) / alignment * alignment;
            if (is_copying) {
                change.desc = kerf_desc_copy(change.desc, level->baked.items + size);
                changes[i] = change;
            }
            size += kerf_desc_size(change.desc);
        }
        *bake = (kerf_bake){changes, result->changes.count, result->report};
    }
    return true;
}

static kerf_status bake_cuts(kerf_level *level, kerf_bake *bake, kerf_message *error)
{
    const kerf_bake_job job = {&level->document, &level->materials, level->units_per_metre, false};
    kerf_context context;
    kerf_bake_result result = {0};
    kerf_bake made;
    if (kerf_level_begin(level, error, &context) && kerf_is_given(&context, bake) &&
        kerf_check_worlds_unedited(&context, &level->document, "baked") &&
        kerf_bake_document(&context, &job, &result) && lend(&context, level, &result, &made)) {
        *bake = made;
    }
    kerf_bake_result_release(context.allocator, &result);
    return context.status;
}

kerf_status kerf_level_bake_cuts(kerf_level *level, kerf_bake *bake, kerf_message *error)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, bake_cuts(level, bake, error));
}
