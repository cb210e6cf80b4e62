/* A copy is a mask, the words that the mask names, and then the values and the sides. */
#include "csg/world/packed_desc.h"

#include "base/bits.h"
#include "base/memory.h"
#include "csg/model/model.h"

enum { WORDS = (sizeof(kerf_brush_desc) + 7) / 8 };
_Static_assert(KERF_BOX == 0, "a word that is left out is zero");
_Static_assert(WORDS <= 32, "the mask has a bit for each word");

typedef union desc_words {
    uint64_t words[WORDS];
    kerf_brush_desc desc;
} desc_words;

struct kerf_packed_desc {
    uint32_t shares, mask;
    uint64_t words[];
};

static size_t packed_bytes(uint32_t mask, const kerf_brush_desc *desc)
{
    return sizeof(kerf_packed_desc) + kerf_count_bits(mask) * sizeof(uint64_t) +
           kerf_value_count(desc) * sizeof(double) + desc->side_count * sizeof(kerf_side);
}

/* Field by field, so that the padding stays zero. */
static void copy_fields(kerf_brush_desc *to, const kerf_brush_desc *from)
{
    to->op = from->op;
    to->shape = from->shape;
    memcpy(to->size, from->size, sizeof to->size);
    to->radius = from->radius;
    to->height = from->height;
    to->count = from->count;
    to->transform = from->transform;
    to->material = from->material;
    to->side_count = from->side_count;
    to->user_data = from->user_data;
    to->model = from->model;
    to->smooth = from->smooth;
}

kerf_packed_desc *kerf_pack_desc(const kerf_allocator *allocator, const kerf_brush_desc *desc)
{
    desc_words copy = {{0}};
    copy_fields(&copy.desc, desc);
    uint32_t mask = 0;
    for (uint32_t i = 0; i < WORDS; i++) {
        mask |= (uint32_t)(copy.words[i] != 0) << i;
    }
    kerf_packed_desc *packed = kerf_alloc(allocator, packed_bytes(mask, desc));
    if (!packed) {
        return NULL;
    }
    *packed = (kerf_packed_desc){1, mask};
    uint64_t *word = packed->words;
    for (; mask; mask &= mask - 1) {
        *word++ = copy.words[kerf_lowest_bit(mask)];
    }
    char *end = (char *)word;
    kerf_append_bytes(&end, desc->values, kerf_value_count(desc) * sizeof(double));
    kerf_append_bytes(&end, desc->sides, desc->side_count * sizeof(kerf_side));
    kerf_model_share(desc->shape == KERF_MODEL ? desc->model : NULL);
    return packed;
}

void kerf_unpack_desc(const kerf_packed_desc *packed, kerf_brush_desc *desc)
{
    *desc = (kerf_brush_desc){.shape = packed ? KERF_BOX : KERF_GROUP};
    if (!packed) {
        return;
    }
    const uint64_t *word = packed->words;
    for (uint32_t mask = packed->mask; mask; mask &= mask - 1) {
        const size_t at = kerf_lowest_bit(mask) * sizeof *word;
        /* On some 32-bit machines the last word is only half there. */
        memcpy((char *)desc + at, word++, sizeof *desc % 8 ? KERF_MIN(sizeof *desc - at, 8) : 8);
    }
    const size_t value_count = desc->count > 0 ? kerf_value_count(desc) : 0;
    desc->values = value_count > 0 ? (const double *)word : NULL;
    desc->sides = desc->side_count > 0 ? (const kerf_side *)(word + value_count) : NULL;
}

kerf_packed_desc *kerf_packed_desc_share(kerf_packed_desc *packed)
{
    packed->shares++;
    return packed;
}

void kerf_packed_desc_unshare(const kerf_allocator *allocator, kerf_packed_desc *packed)
{
    if (packed && --packed->shares == 0) {
        kerf_brush_desc desc;
        kerf_unpack_desc(packed, &desc);
        kerf_model_unshare(desc.shape == KERF_MODEL ? desc.model : NULL);
        kerf_free(allocator, packed, packed_bytes(packed->mask, &desc));
    }
}
