/* Takes convex pieces from the splitter, and gives fragment records. A record is one block that
 * holds the public kerf_fragment and copies of its planes, so it outlives the brushes that shaped
 * it. The order of its points, faces and triangles depends only on its shape. */
#ifndef KERF_CSG_VOLUME_FRAGMENT_H
#define KERF_CSG_VOLUME_FRAGMENT_H

#include "csg/volume/divide.h"

typedef struct kerf_fragment_record kerf_fragment_record;

struct kerf_fragment_record {
    kerf_fragment fragment; /* first, so that either's address is the other's */
    kerf_box box;
    kerf_fragment_record *next;
    uint32_t place; /* in the list that the caller has, or in that of those it has yet to get */
    uint32_t island;
    uint64_t search; /* for loose parts, that last visited it and gave it that; or 0 */
    uint64_t hash;   /* of some of its points */
    size_t bytes;
    uint32_t plane_count;
    const kerf_plane *planes[]; /* and then what they point to, the points and the indices */
};

typedef KERF_ARRAY(kerf_fragment_record *) kerf_record_array;
typedef KERF_ARRAY(const kerf_fragment *) kerf_fragment_array;

/* What one thread needs to split volumes and make fragments of them. */
typedef struct kerf_volume_scratch {
    kerf_classifier classifier;
    kerf_splitter splitter;
    kerf_pointer_array found; /* for a search of the index that outlasts the classifier's */
    kerf_grid grid;
    kerf_polytope_faces faces;
    kerf_keyed_array hashes;
    KERF_ARRAY(float) positions;
    KERF_ARRAY(uint32_t) numbers; /* of each vertex's point */
} kerf_volume_scratch;

kerf_volume_scratch kerf_volume_scratch_for(const kerf_brushes *brushes);
void kerf_volume_scratch_release(kerf_volume_scratch *scratch);

/* Keeps those of the splitter's pieces, which are in a box, that meet the classifier's conditions.
 */
static inline uint32_t kerf_keep_volume(kerf_volume_scratch *scratch, const kerf_box *box,
                                        uint32_t pieces)
{
    kerf_classifier_use(&scratch->classifier, kerf_splitter_divide, &scratch->splitter);
    return kerf_keep_in(&scratch->classifier, box, pieces);
}

/* Puts a record for each piece of a list at the head of `records`. False if memory ran out, now or
 * while the pieces were split. */
bool kerf_make_fragments(kerf_volume_scratch *scratch, uint32_t pieces, kerf_brush source,
                         kerf_fragment_record **records);

/* The second frees all that follow it too. */
void kerf_free_fragment(const kerf_allocator *allocator, kerf_fragment_record *record);
void kerf_free_fragments(const kerf_allocator *allocator, kerf_fragment_record *record);

/* False only if they share no volume. */
bool kerf_fragment_may_meet(const kerf_fragment_record *record, const kerf_solid *solid,
                            uint32_t grid);

bool kerf_is_same_fragment(const kerf_fragment_record *a, const kerf_fragment_record *b);

#endif
