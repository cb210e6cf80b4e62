#include "level/document/units.h"

#include "text/text.h"

#include <math.h>
#include <string.h>

/* A scene in metres is seldom both this wide and this high, but one saved from a .map is. */
enum { WIDEST_IN_METRES = 1000, HIGHEST_IN_METRES = 100 };

enum { MAX_UNITS_PER_METRE = 1000 };

double kerf_guess_units_per_metre(const kerf_document *document)
{
    const kerf_mesh *mesh = kerf_world_mesh(kerf_document_world(document)->worlds[KERF_SOLID]);
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        const float *corner = mesh->vertices[mesh->indices[i]].position;
        for (int k = 0; k < 3 && !kerf_brush_is_none(mesh->triangles[i / 3].brush); k++) {
            low[k] = KERF_MIN(low[k], corner[k]);
            high[k] = KERF_MAX(high[k], corner[k]);
        }
    }
    bool is_vast = fmaxf(high[0] - low[0], high[1] - low[1]) > WIDEST_IN_METRES &&
                   high[2] - low[2] > HIGHEST_IN_METRES;
    return is_vast ? KERF_MAP_UNITS_PER_METRE : 1;
}

static void remove_key(const kerf_allocator *allocator, kerf_entity *entity, uint32_t index)
{
    kerf_key *key = &entity->keys.items[index];
    kerf_key_release(allocator, *key);
    memmove(key, key + 1, (--entity->keys.count - index) * sizeof *key);
}

bool kerf_take_units_per_metre(kerf_context *context, kerf_document *document, double *units)
{
    kerf_entity *world = kerf_document_world(document);
    *units = document->is_map ? KERF_MAP_UNITS_PER_METRE : 0;
    for (uint32_t i = 0; *units == 0 && i < world->keys.count; i++) {
        const kerf_key *key = &world->keys.items[i];
        if (strcmp(key->name, KERF_METRE_KEY) != 0) {
            continue;
        }
        if (!kerf_parse_numbers(key->value, units, 1) || *units < 1 ||
            *units > MAX_UNITS_PER_METRE) {
            return KERF_BAD(context, 0, "\"%s\" needs a number from 1 to %d, not \"%.64s\"",
                            key->name, MAX_UNITS_PER_METRE, key->value);
        }
        remove_key(context->allocator, world, i);
    }
    return true;
}
