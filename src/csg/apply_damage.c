/* The public call that applies damage. It reads all of the bytes once, only to check them. Then it
 * inserts the new brushes, which can fail and can be undone, and last it removes the old ones,
 * which can do neither. That order also keeps a model alive while its brush is replaced. */
#include "base/float_mode.h"
#include "csg/baseline.h"
#include "csg/damage/decode.h"
#include "csg/damage/envelope.h"
#include "csg/model/model.h"

typedef KERF_ARRAY(kerf_brush) id_array;

/* ---- Models ---- */

static bool add_model(const kerf_allocator *allocator, kerf_keyed_array *known,
                      const kerf_model *model)
{
    return !model ||
           KERF_PUSH(allocator, known, (kerf_keyed){model->hash, .pointer = (void *)model});
}

/* Lists the caller's models and the world's, by their hashes. False: out of memory. */
static bool list_models(const kerf_world *world, const kerf_damage_body *body,
                        const kerf_damage_options *options, kerf_keyed_array *known)
{
    bool ok = true;
    for (uint32_t i = 0; i < options->model_count && ok; i++) {
        ok = add_model(body->allocator, known, options->models[i]);
    }
    for (uint32_t i = 0; i < body->baseline->count && ok; i++) {
        const kerf_listed_node *node = &body->baseline->items[i];
        ok = node->shape != KERF_MODEL ||
             add_model(body->allocator, known, kerf_describe_listed(world, node).model);
    }
    return ok && kerf_sort(body->allocator, known);
}

/* The first that has the hash, by binary search, or NULL. */
static void *find_model(const kerf_keyed_array *known, uint64_t hash)
{
    uint32_t low = 0, high = known->count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (known->items[middle].key < hash) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < known->count && known->items[low].key == hash ? known->items[low].pointer : NULL;
}

static kerf_status find_models(const kerf_world *world, kerf_damage_body *body,
                               const kerf_damage_options *options)
{
    kerf_keyed_array known = {0};
    kerf_status status = body->models.count == 0 || list_models(world, body, options, &known)
                             ? KERF_OK
                             : KERF_NO_MEMORY;
    for (uint32_t i = 0; i < body->models.count && status == KERF_OK; i++) {
        kerf_keyed *model = &body->models.items[i];
        model->pointer = find_model(&known, model->key);
        status = model->pointer ? KERF_OK : KERF_UNKNOWN_MODEL;
    }
    KERF_RELEASE(body->allocator, &known);
    return status;
}

/* ---- Editing ---- */

static void remove_node(kerf_world *world, kerf_brush id)
{
    const kerf_status status = kerf_brush_remove(world, id);
    KERF_ASSERT(status == KERF_OK);
    (void)status;
}

static kerf_brush id_of(const kerf_listing *baseline, const id_array *inserted, uint32_t ordinal)
{
    KERF_ASSERT(ordinal < baseline->count + inserted->count);
    return ordinal < baseline->count ? baseline->items[ordinal].id
                                     : inserted->items[ordinal - baseline->count];
}

/* Inserts all, or none. */
static kerf_status insert_new(kerf_world *world, const kerf_damage_body *body, id_array *inserted)
{
    kerf_damage_decoder decoder = {body, .reader = body->brushes};
    kerf_status status =
        KERF_RESERVE(body->allocator, inserted, body->brush_count) ? KERF_OK : KERF_NO_MEMORY;
    while (inserted->count < body->brush_count && status == KERF_OK) {
        kerf_brush_desc desc;
        kerf_listed_place listed;
        const bool is_decoded = kerf_decode_brush(&decoder, &desc, &listed);
        KERF_ASSERT(is_decoded);
        (void)is_decoded;
        const kerf_place place = {id_of(body->baseline, inserted, listed.parent),
                                  id_of(body->baseline, inserted, listed.before)};
        status = kerf_brush_insert(world, &desc, &place, &inserted->items[inserted->count]);
        inserted->count += status == KERF_OK;
    }
    while (status != KERF_OK && inserted->count > 0) {
        remove_node(world, inserted->items[--inserted->count]);
    }
    return status;
}

static void remove_old(kerf_world *world, const kerf_damage_body *body)
{
    const bool *is_removed = body->is_removed.items;
    for (uint32_t i = 1; i < body->baseline->count; i++) {
        const kerf_listed_node *node = &body->baseline->items[i];
        if (is_removed[i] && !is_removed[node->parent]) {
            remove_node(world, node->id);
        }
    }
}

static kerf_status apply_body(kerf_world *world, const kerf_baseline *baseline,
                              kerf_wire_reader reader, const kerf_damage_options *options)
{
    kerf_damage_body body = {&baseline->allocator, .baseline = &baseline->nodes};
    id_array inserted = {0};
    kerf_status status = kerf_read_damage_body(&body, reader);
    status = status == KERF_OK ? find_models(world, &body, options) : status;
    status = status == KERF_OK ? kerf_check_damage_brushes(&body) : status;
    status = status == KERF_OK ? insert_new(world, &body, &inserted) : status;
    if (status == KERF_OK) {
        remove_old(world, &body);
    }
    for (uint32_t i = 0; i < inserted.count && options->inserted; i++) {
        options->inserted(options->user, inserted.items[i]);
    }
    KERF_RELEASE(body.allocator, &inserted);
    kerf_damage_body_release(&body);
    return status;
}

static kerf_status apply(kerf_world *world, const void *bytes, size_t size,
                         const kerf_damage_options *options)
{
    const kerf_damage_options given = options ? *options : (kerf_damage_options){0};
    if (!world || (!bytes && size > 0) || (!given.models && given.model_count > 0)) {
        return KERF_BAD_ARGUMENT;
    }
    kerf_wire_reader reader;
    uint64_t fingerprint;
    kerf_status status = kerf_open_envelope(bytes, size, &reader, &fingerprint);
    if (status != KERF_OK) {
        return status;
    }
    if (reader.grid != kerf_world_grid(world)) {
        return KERF_WRONG_GRID;
    }
    kerf_baseline *baseline = NULL;
    status = kerf_baseline_create(world, &baseline);
    if (status == KERF_OK) {
        status = baseline->fingerprint == fingerprint ? apply_body(world, baseline, reader, &given)
                                                      : KERF_WRONG_BASELINE;
    }
    kerf_baseline_destroy(baseline);
    return status;
}

kerf_status kerf_damage_apply(kerf_world *world, const void *bytes, size_t size,
                              const kerf_damage_options *options)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, apply(world, bytes, size, options));
}
