/* The public calls that write damage. The world is listed and matched with the baseline. What has
 * no match in the baseline is inserted, and what has none in the world is removed. */
#include "base/float_mode.h"
#include "csg/baseline.h"
#include "csg/damage/encode.h"
#include "csg/damage/envelope.h"
#include "csg/damage/match.h"

typedef struct owned_damage {
    kerf_damage damage; /* first, so that the caller's pointer leads here */
    kerf_allocator allocator;
    kerf_wire_writer output;
} owned_damage;

typedef struct comparison {
    const kerf_world *world;
    const kerf_listing *old, *now;
    kerf_matching matching;
    kerf_damage_encoder encoder;
} comparison;

/* Returns how many nodes go, with those in groups. */
static uint32_t write_removals(comparison *c)
{
    uint32_t count = 0;
    for (uint32_t i = 1; i < c->old->count;) {
        if (c->matching.of_old.items[i] == KERF_UNMATCHED) {
            kerf_encode_removal(&c->encoder, i);
            count += c->old->items[i].end - i;
            i = c->old->items[i].end;
        } else {
            i++;
        }
    }
    return count;
}

/* Writes what is new in a group, which the bytes know as `parent`. A new child goes before the next
 * sibling that stays, so a run of new ones all have one place. */
static void write_insertions(comparison *c, uint32_t group, uint32_t parent)
{
    const kerf_listed_node *nodes = c->now->items;
    const uint32_t *matches = c->matching.of_new.items, end = nodes[group].end;
    uint32_t staying = group + 1;
    for (uint32_t child = group + 1; child < end; child = nodes[child].end) {
        while (staying < end && (staying < child || matches[staying] == KERF_UNMATCHED)) {
            staying = nodes[staying].end;
        }
        uint32_t ordinal = matches[child];
        if (ordinal == KERF_UNMATCHED) {
            const kerf_brush_desc desc = kerf_describe_listed(c->world, &nodes[child]);
            const kerf_listed_place place = {parent, staying < end ? matches[staying] : 0};
            ordinal = kerf_encode_brush(&c->encoder, &desc, place);
        }
        write_insertions(c, child, ordinal);
    }
}

/* False: out of memory. */
static bool write_bytes(const kerf_world *world, const kerf_baseline *baseline,
                        const kerf_listing *now, owned_damage *made)
{
    kerf_listed_node top_level = {.end = 1, .shape = KERF_GROUP};
    const kerf_listing empty_world = {&top_level, 1, 1};
    comparison c = {world, baseline ? &baseline->nodes : &empty_world, .now = now};
    kerf_wire_writer *output = &made->output;
    const bool is_matched = kerf_match_listings(&made->allocator, c.old, now, &c.matching);
    if (is_matched) {
        kerf_begin_envelope(output, kerf_baseline_fingerprint(baseline));
        kerf_encoder_start(&c.encoder, output, c.old->count);
        made->damage.removed_count = write_removals(&c);
        write_insertions(&c, 0, 0);
        made->damage.inserted_count = c.encoder.brushes.count;
        kerf_encoder_finish(&c.encoder, output);
        kerf_end_envelope(output);
        made->damage.bytes = output->bytes.items;
        made->damage.size = output->bytes.count;
    }
    kerf_matching_release(&made->allocator, &c.matching);
    return is_matched && !output->has_failed;
}

static kerf_status create(const kerf_world *world, const kerf_baseline *baseline,
                          kerf_damage **damage)
{
    kerf_baseline *now;
    const kerf_status status = damage ? kerf_baseline_create(world, &now) : KERF_BAD_ARGUMENT;
    if (status != KERF_OK) {
        return status;
    }
    owned_damage *made = kerf_alloc(&now->allocator, sizeof *made);
    if (made) {
        *made = (owned_damage){.allocator = now->allocator,
                               .output = {&made->allocator, .grid = kerf_world_grid(world)}};
    }
    const bool is_written = made && write_bytes(world, baseline, &now->nodes, made);
    if (is_written) {
        *damage = &made->damage;
    } else if (made) {
        kerf_damage_destroy(&made->damage);
    }
    kerf_baseline_destroy(now);
    return is_written ? KERF_OK : KERF_NO_MEMORY;
}

kerf_status kerf_damage_create(const kerf_world *world, const kerf_baseline *baseline,
                               kerf_damage **damage)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, create(world, baseline, damage));
}

void kerf_damage_destroy(kerf_damage *damage)
{
    if (damage) {
        owned_damage *owned = (owned_damage *)damage;
        const kerf_allocator allocator = owned->allocator;
        KERF_RELEASE(&allocator, &owned->output.bytes);
        kerf_free(&allocator, owned, sizeof *owned);
    }
}
