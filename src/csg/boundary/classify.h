/* The classifier takes a list of convex pieces and the brushes around them, and gives back the
 * parts of those pieces where the CSG tree has some wanted value.
 *
 * The pieces may be of a face, of a volume, or a single point. The classifier never looks at them:
 * it hands lists of them to a function that divides them by one brush. A list is the index of its
 * first piece, or KERF_NONE.
 *
 * To use it, gather the brushes in a box, and call one of the kerf_require functions. That gives a
 * list of conditions, which serves for any pieces in that box. For each list of those, say which
 * function divides, select the conditions that matter in its own box, and keep what meets them. */
#ifndef KERF_CSG_BOUNDARY_CLASSIFY_H
#define KERF_CSG_BOUNDARY_CLASSIFY_H

#include "csg/world/brushes.h"

/* What came of a division, as bits. */
enum { KERF_SOME_INSIDE = 1, KERF_SOME_OUTSIDE = 2, KERF_SOME_SPLIT = 4, KERF_SOME_FLUSH = 8 };

/* Puts each piece, or its parts, at the head of one list or the other; NULL discards. With no solid
 * all are outside. `flush_face` is the solid's face in the pieces' plane, or KERF_NONE. */
typedef uint32_t kerf_divide(void *user, const kerf_solid *solid, uint32_t flush_face,
                             uint32_t pieces, uint32_t *inside, uint32_t *outside);

/* The same for the pieces of a face and a model, just on one side of the face. The result has
 * KERF_SOME_FLUSH if the other side may differ. */
typedef uint32_t kerf_divide_beside(void *user, const kerf_placement *placement, kerf_contact side,
                                    uint32_t pieces, uint32_t *inside, uint32_t *outside);

typedef struct kerf_classifier_item {
    uint32_t flush_face;
    uint32_t contact; /* found when first needed */
} kerf_classifier_item;

/* Consecutive items: those within a node, or within the first children of a group. */
typedef struct kerf_span {
    const kerf_tree_node *node;
    uint32_t first, end;
} kerf_span;

/* A span must be solid, or must be empty, on some sides of the face. */
typedef struct kerf_condition {
    kerf_box box; /* outside it the span is empty */
    kerf_span items;
    bool wanted;
    uint8_t sides; /* a kerf_contact */
    bool is_met;   /* the pieces have been made to meet it */
    uint32_t next; /* of the same rank */
} kerf_condition;

enum { KERF_RANKS = 32 };

/* The bits that stand for a brush in a Bloom filter. The highest is kept for brushes that are being
 * dragged, so that hardly any patch is wrongly taken to depend on one. */
#define KERF_MOVING_BIT 0x80000000u

static inline uint32_t kerf_bloom_bits(const kerf_tree_node *brush)
{
    const uint64_t hash = brush->id.serial * 0x9e3779b97f4a7c15u;
    return 1u << ((hash >> 48) * 31 >> 16) | 1u << ((hash >> 32 & 0xffff) * 31 >> 16) |
           (brush->is_moving ? KERF_MOVING_BIT : 0);
}

typedef struct kerf_classifier {
    const kerf_allocator *allocator;
    kerf_pointer_array found;    /* the brushes that were gathered, in no order */
    kerf_keyed_array neighbours; /* those in the order of the tree, with some intersects added */
    kerf_divide *divide;
    void *user;
    /* For models, if the pieces lie in a face. Otherwise `divide` takes those too. */
    kerf_divide_beside *divide_beside;
    void *beside_user;
    /* A brush that is likely to change again, or NULL. It is tried last, so that the result depends
     * on it only where no other brush would have done the same. */
    const kerf_tree_node *moving;

    /* Out, for the last pieces. */
    uint32_t dependencies; /* the Bloom bits of each brush that made a difference */
    uint32_t clipped;      /* brushes that reach them */

    KERF_ARRAY(kerf_classifier_item) items; /* one for each neighbour */
    KERF_ARRAY(kerf_condition) conditions;
    const kerf_plane *face; /* that the pieces lie in, or NULL */
    /* That plane in floats, and a sphere around the pieces. They are found when first needed. */
    float rough_face[4], centre[3], radius;
    bool has_rough_pieces, may_have_isolated;
    kerf_contact side;     /* of the face, on which the tree is being evaluated */
    bool met_flush;        /* if not, the other side would give the same */
    uint32_t ranks_in_use; /* by the conditions that were selected */
    uint32_t first_of_rank[KERF_RANKS], last_of_rank[KERF_RANKS];
    uint32_t decisive; /* the last condition that some pieces plainly failed, or KERF_NONE */
} kerf_classifier;

void kerf_classifier_release(kerf_classifier *classifier);

static inline void kerf_classifier_use(kerf_classifier *classifier, kerf_divide *divide, void *user)
{
    classifier->divide = divide;
    classifier->user = user;
}

/* ---- Spans. The neighbours stand for the part of the tree that is near to the pieces ---- */

static inline const kerf_tree_node *kerf_neighbour(const kerf_classifier *classifier,
                                                   uint32_t index)
{
    KERF_ASSERT(index < classifier->neighbours.count);
    return classifier->neighbours.items[index].pointer;
}

/* The span's first item that is an adding brush, or its end. */
static inline uint32_t kerf_find_add(const kerf_classifier *classifier, kerf_span span)
{
    while (span.first < span.end && kerf_neighbour(classifier, span.first)->op != KERF_ADD) {
        span.first++;
    }
    return span.first;
}

/* Goes back from an item within a node to the first such. */
static inline uint32_t kerf_start_of(const kerf_classifier *classifier, const kerf_tree_node *node,
                                     uint32_t index)
{
    while (index > 0 && classifier->neighbours.items[index - 1].key >= node->order) {
        index--;
    }
    return index;
}

static inline kerf_span kerf_last_child(const kerf_classifier *classifier, kerf_span group)
{
    const uint32_t last = group.end - 1;
    const kerf_tree_node *child = kerf_child_toward(group.node, kerf_neighbour(classifier, last));
    return (kerf_span){child, child->solid ? last : kerf_start_of(classifier, child, last),
                       group.end};
}

/* ---- Gathering. False: out of memory ---- */

/* Puts the brushes of a view that `found` holds in order. */
bool kerf_classifier_sort(kerf_classifier *classifier, const kerf_tree *tree, kerf_view view);

/* Finds the active brushes of a view, and sorts them. */
bool kerf_classifier_gather(kerf_classifier *classifier, const kerf_brushes *brushes,
                            kerf_view view, const kerf_sought *sought);

/* ---- Conditions. Each replaces the list. `owner` is among the neighbours ---- */

/* For the parts of a face of `owner` where the solid ends, and where that face is the one that
 * shows. */
void kerf_require_boundary(kerf_classifier *classifier, const kerf_tree_node *owner);

/* For the parts of a sheet of `owner`, which is a source, that no later cutter removes. */
void kerf_require_uncut(kerf_classifier *classifier, const kerf_tree_node *owner);

/* For the parts of a volume within `owner`, which is a source, that are solid and belong to no
 * later source. */
void kerf_require_owned(kerf_classifier *classifier, const kerf_tree_node *owner);

/* For the parts of a face of `owner` that bound that volume. The owner is the source, or comes
 * after it. Of coplanar faces only one is kept, and of cutters that is the same as in the mesh. */
void kerf_require_owned_boundary(kerf_classifier *classifier, const kerf_tree_node *source,
                                 const kerf_tree_node *owner);

/* Whether that volume is then behind the face, and not in front of it. */
bool kerf_owns_behind(const kerf_tree_node *source, const kerf_tree_node *owner);

/* For the parts of a volume that are solid, or those that are not. */
void kerf_require_fill(kerf_classifier *classifier, const kerf_tree_node *root, bool is_solid);

/* For the parts of a volume where what precedes a node in its group is solid. The node need not be
 * among the neighbours. */
void kerf_require_solid_before(kerf_classifier *classifier, const kerf_tree_node *node);

/* ---- Keeping ---- */

typedef enum kerf_verdict { KERF_KEEP_NONE, KERF_KEEP_SOME, KERF_KEEP_ALL } kerf_verdict;

/* Selects the conditions that matter to pieces in a box, which lie in `face` unless that is NULL.
 * Boxes and planes alone often decide, and then the pieces need not be made. */
kerf_verdict kerf_classifier_select(kerf_classifier *classifier, const kerf_box *box,
                                    const kerf_plane *face);

/* Offers each selected brush that the pieces must be outside, that is convex and within their box,
 * and whose own box meets that of no other selected condition. If `pierce` returns true, it has
 * dealt with that brush. */
typedef bool kerf_pierce(void *user, const kerf_solid *solid);
void kerf_offer_isolated(kerf_classifier *classifier, const kerf_box *box, kerf_pierce *pierce,
                         void *user);

/* Keeps the pieces that meet those, and returns them. */
uint32_t kerf_classifier_keep(kerf_classifier *classifier, uint32_t pieces);

/* Both at once, for pieces that lie in no face. */
uint32_t kerf_keep_in(kerf_classifier *classifier, const kerf_box *box, uint32_t pieces);

/* Ends the division of a single piece. */
static inline uint32_t kerf_put_single(bool is_inside, uint32_t piece, uint32_t *inside,
                                       uint32_t *outside)
{
    uint32_t *list = is_inside ? inside : outside;
    if (list) {
        *list = piece;
    }
    return is_inside ? KERF_SOME_INSIDE : KERF_SOME_OUTSIDE;
}

/* Divides a single piece: the kerf_grid_point `user`. The point is perturbed symbolically, up x,
 * then y, then z, so that it is on no plane. */
kerf_divide kerf_divide_point;

/* The same for a kerf_probe that is within a polytope. */
kerf_divide kerf_divide_probe;

#endif
