/* Hashes the caller's arrays, and not the prepared model, so that a better way to prepare one does
 * not orphan saved games. An array that is left to its default hashes as that default does. */
#include "csg/model/hash.h"

#include "base/bits.h"

static uint64_t hash_floats(uint64_t hash, const float *values, size_t count)
{
    hash = kerf_hash_word(hash, values != NULL);
    for (size_t i = 0; values && i < count; i++) {
        hash = kerf_hash_word(hash, kerf_float_bits(values[i]));
    }
    return hash;
}

uint64_t kerf_hash_model_desc(const kerf_model_desc *desc, uint32_t grid)
{
    const size_t vertices = desc->vertex_count;
    uint64_t hash = kerf_hash_word(0, grid);
    hash = kerf_hash_word(hash, desc->is_sheet + 2u * desc->is_on_grid);
    hash = kerf_hash_word(hash, (uint64_t)desc->vertex_count << 32 | desc->triangle_count);
    for (size_t i = 0; i < 3 * vertices; i++) {
        const double at = desc->precise_positions ? desc->precise_positions[i] : desc->positions[i];
        hash = kerf_hash_word(hash, kerf_double_bits(&at));
    }
    hash = hash_floats(hash, desc->normals, 3 * vertices);
    hash = hash_floats(hash, desc->uvs, 2 * vertices);
    for (uint32_t i = 0; i < 3 * desc->triangle_count; i++) {
        const uint64_t side = desc->sides ? desc->sides[i / 3] : 0;
        hash = kerf_hash_word(hash, side << 32 | (desc->indices ? desc->indices[i] : i));
    }
    return hash;
}
