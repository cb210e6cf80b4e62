/* Records and replays input. Equal steps in a row are stored as one leg, which is run-length
 * coding. */
#include "game/route.h"

#include "common/heap.h"
#include "text/json.h"

enum { ROUTE_VERSION = 1, LEG_NUMBERS = 10, LONGEST_LEG = 1000000 };

static void numbers_of(const leg *part, double numbers[LEG_NUMBERS])
{
    const input *in = &part->controls;
    const double all[LEG_NUMBERS] = {part->steps, in->forward, in->right, in->up,    in->yaw,
                                     in->pitch,   in->held,    in->fires, in->walks, in->hurries};
    for (int i = 0; i < LEG_NUMBERS; i++) {
        numbers[i] = all[i];
    }
}

bool route_add(route *self, const input *controls)
{
    leg added = {*controls, 1},
        *last = self->legs.count > 0 ? &self->legs.items[self->legs.count - 1] : NULL;
    bool is_same = last && last->steps < LONGEST_LEG;
    double old[LEG_NUMBERS], now[LEG_NUMBERS];
    numbers_of(last ? last : &added, old);
    numbers_of(&added, now);
    for (int i = 1; i < LEG_NUMBERS; i++) {
        is_same = is_same && old[i] == now[i];
    }
    if (is_same) {
        last->steps++;
    }
    return is_same || KERF_PUSH(&heap, &self->legs, added);
}

bool route_goes_on(const route *self)
{
    return self->at < self->legs.count;
}

input route_next(route *self)
{
    KERF_ASSERT(route_goes_on(self));
    const leg *part = &self->legs.items[self->at];
    if (++self->taken == part->steps) {
        self->at++;
        self->taken = 0;
    }
    return part->controls;
}

void route_release(route *self)
{
    KERF_RELEASE(&heap, &self->legs);
}

void route_write(const route *self, kerf_buffer *out)
{
    kerf_json_writer json;
    kerf_json_writer_begin(&json, out);
    kerf_json_open_object(&json, NULL);
    kerf_json_put_count(&json, "kerf_route", ROUTE_VERSION);
    kerf_json_open_array(&json, "legs");
    for (uint32_t i = 0; i < self->legs.count; i++) {
        double numbers[LEG_NUMBERS];
        numbers_of(&self->legs.items[i], numbers);
        kerf_json_put_numbers(&json, NULL, numbers, LEG_NUMBERS);
    }
    kerf_json_close_array(&json);
    kerf_json_close_object(&json);
    kerf_json_writer_end(&json);
    kerf_buffer_add_text(out, "\n");
}

static bool read_leg(route *self, kerf_context *context, const kerf_json *row)
{
    static const double least[LEG_NUMBERS] = {1, -1, -1, -1, -1e6, -90, 0, 0, 0, 0};
    static const double most[LEG_NUMBERS] = {LONGEST_LEG, 1, 1, 1, 1e6, 90, TOOLS - 1, 1, 1, 1};
    double n[LEG_NUMBERS];
    if (!kerf_json_numbers(context, row, n, LEG_NUMBERS)) {
        return false;
    }
    for (int i = 0; i < LEG_NUMBERS; i++) {
        bool is_angle = i == 4 || i == 5;
        if (n[i] < least[i] || n[i] > most[i] || (!is_angle && n[i] != floor(n[i]))) {
            return KERF_BAD(context, row->line, "number %d of leg %u must be %sfrom %.0f to %.0f",
                            i + 1, self->legs.count + 1, is_angle ? "" : "whole, and ", least[i],
                            most[i]);
        }
    }
    leg part = {{(int)n[1], (int)n[2], (int)n[3], (float)n[4], (float)n[5], (tool)n[6], n[7] > 0,
                 n[8] > 0, n[9] > 0},
                (uint32_t)n[0]};
    return kerf_allocated(context, KERF_PUSH(&heap, &self->legs, part));
}

static bool read_legs(route *self, kerf_context *context, const kerf_json *root)
{
    static const char *const keys[] = {"kerf_route", "legs", NULL};
    const kerf_json *at[2];
    if (!kerf_json_version(context, root, "a route", keys[0], ROUTE_VERSION) ||
        !kerf_json_members(context, root, "a route", keys, at)) {
        return false;
    }
    if (!at[1]) {
        return KERF_BAD(context, root->line, "a route needs \"legs\"");
    }
    bool is_read = kerf_json_expect(context, at[1], KERF_JSON_ARRAY);
    for (const kerf_json *row = is_read ? at[1]->first : NULL; is_read && row; row = row->next) {
        is_read = read_leg(self, context, row);
    }
    return is_read;
}

bool route_read(route *self, kerf_context *context)
{
    kerf_bytes text = {0};
    kerf_json_tree tree = {0};
    bool is_read = kerf_read_text(context, context->file, &text) &&
                   kerf_json_parse(context, text.items, text.count, 1, &tree) &&
                   read_legs(self, context, tree.root);
    kerf_json_release(context->allocator, &tree);
    KERF_RELEASE(context->allocator, &text);
    return is_read;
}
