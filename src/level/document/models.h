/* The models that a level owns, and what each was made from.
 *
 * The table outlives documents, so that a reload finds the models of the last load, and equal
 * brushes in two documents have the same pointer. The folder models/ fills it. */
#ifndef KERF_LEVEL_DOCUMENT_MODELS_H
#define KERF_LEVEL_DOCUMENT_MODELS_H

#include "text/lookup.h"
#include "text/text.h"

/* A file that a model was read from: its own, a material library, a buffer or an image. */
typedef struct kerf_model_input {
    char *path;
    bool was_there;
    uint64_t hash; /* of its bytes */
} kerf_model_input;

typedef KERF_ARRAY(kerf_model_input) kerf_model_inputs;

typedef struct kerf_model_record {
    kerf_model *model;
    kerf_model_source source; /* it points into the record */
    kerf_bytes key;           /* equal for equal sources on equal grids */

    /* Of a shape that Kerf makes. Its lists of numbers lie in the key. */
    union {
        kerf_extrusion extrusion;
        kerf_lathe lathe;
        kerf_torus torus;
        kerf_heightfield heightfield;
    };
    KERF_ARRAY(kerf_contour) holes;

    /* Of a file. */
    char *location; /* its path from the root, with no link followed, if it is on the disk */
    kerf_model_inputs inputs;
    KERF_ARRAY(kerf_side) sides; /* with its materials. Empty if it has none */

    bool is_placed; /* by the load under way */
} kerf_model_record;

typedef struct kerf_models {
    KERF_ARRAY(kerf_model_record *) records;
    kerf_lookup by_key, by_model; /* of two records with one key, the later counts */
    /* The table of a level that numbers its materials alike, whose models stand in for the files.
     * It may be NULL. */
    const struct kerf_models *lender;
    uint64_t prepare_ns; /* a running total */

    /* During a load. */
    bool is_loading;
    uint32_t earlier_count;
    const kerf_file *given; /* a model's file that the caller holds in memory, or NULL */
} kerf_models;

/* Both are NULL if there is none. */
kerf_model_record *kerf_models_find(const kerf_models *models, const kerf_bytes *key);
const kerf_model_record *kerf_models_record(const kerf_models *models, const kerf_model *model);

/* Takes the record, unless it fails. */
bool kerf_models_add(kerf_context *context, kerf_models *models, kerf_model_record *record);

/* A load that is accepted leaves only the models that it placed. A refused one leaves those that
 * were there before it. */
void kerf_models_begin_load(kerf_models *models);
void kerf_models_end_load(const kerf_allocator *allocator, kerf_models *models, bool is_accepted);

/* `record` may be NULL. */
void kerf_model_record_destroy(const kerf_allocator *allocator, kerf_model_record *record);
void kerf_models_release(const kerf_allocator *allocator, kerf_models *models);

/* The material that the model's file gives a side, or 0. */
static inline uint32_t kerf_model_side_material(const kerf_model_record *record, uint32_t side)
{
    return record && side < record->sides.count ? record->sides.items[side].material : 0;
}

#endif
