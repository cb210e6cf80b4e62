#include "level/worlds/timed_edit.h"

#include "base/system.h"
#include "level/worlds/build.h"

/* `*since` is when the call began, and becomes now. */
static void end_call(kerf_edit_timer *timer, uint64_t *since)
{
    const uint64_t now = kerf_now_ns();
    timer->call_max_ns = KERF_MAX(timer->call_max_ns, now - *since);
    *since = now;
}

/* An entity's first cutter needs all of its curves as models, which a game would prepare ahead with
 * kerf_level_curve_world. */
static bool prepare_curves(kerf_build *build, kerf_entity *entity, const kerf_edit *edit,
                           kerf_edit_timer *timer)
{
    const kerf_item *placed = edit->fresh ? edit->fresh : edit->old;
    if (edit->parent != &entity->root || !placed || placed->desc.op == KERF_ADD ||
        entity->curves.count == 0 || entity->worlds[KERF_CURVE_WORLD]) {
        return true;
    }
    const uint64_t start = kerf_now_ns();
    const bool ok = kerf_build_open_world(build, entity, KERF_CURVE_WORLD);
    timer->prepare_ns += kerf_now_ns() - start;
    return ok;
}

static bool update_entity(kerf_context *context, const kerf_entity *entity, kerf_edit_timer *timer,
                          uint64_t *since)
{
    for (kerf_contents contents = 0; contents < KERF_WORLD_COUNT; contents++) {
        kerf_world *world = entity->worlds[contents];
        kerf_update_report report = {.is_unfinished = world && (contents < KERF_MESHED_CONTENTS ||
                                                                contents == KERF_CURVE_WORLD)};
        while (report.is_unfinished) {
            if (!kerf_succeeded(context, kerf_world_update(world, &timer->budget, &report))) {
                return false;
            }
            end_call(timer, since);
            timer->unfinished_updates += report.is_unfinished;
        }
    }
    return true;
}

bool kerf_edit_and_update(kerf_context *context, kerf_document *document, kerf_edit edit,
                          kerf_edit_timer *timer)
{
    kerf_build build = {.context = context, .document = document};
    kerf_entity *from = edit.old ? kerf_entity_of(edit.old) : NULL;
    kerf_entity *to = edit.parent ? kerf_entity_of(edit.parent) : NULL;
    if (to && !prepare_curves(&build, to, &edit, timer)) {
        kerf_item_destroy(context->allocator, edit.fresh);
        return false;
    }
    const uint64_t start = kerf_now_ns();
    uint64_t since = start;
    bool ok = kerf_edit_make(context, document, edit);
    end_call(timer, &since);
    ok = ok && (!from || update_entity(context, from, timer, &since)) &&
         (!to || to == from || update_entity(context, to, timer, &since));
    timer->last_edit_ns = since - start;
    return ok;
}
