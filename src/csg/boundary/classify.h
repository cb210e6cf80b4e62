/* The classifier takes a list of convex pieces and the brushes around them, and gives back the
 * parts of those pieces where the CSG tree has some wanted value.
 *
 * The pieces may be of a face, of a volume, or a single point. The classifier never looks at them:
 * it hands lists of them to a function that divides them by one brush. A list is the index of its
 * first piece, or KERF_NONE.
 *
 * To use it, gather the brushes in a box, say which function divides, load the brushes for the
 * pieces' own box, and call one of the kerf_keep functions. */
#ifndef KERF_CSG_BOUNDARY_CLASSIFY_H
#define KERF_CSG_BOUNDARY_CLASSIFY_H

#include "csg/world/brushes.h"

/* What came of a division, as bits. */
enum { KERF_SOME_INSIDE = 1, KERF_SOME_OUTSIDE = 2, KERF_SOME_SPLIT = 4, KERF_SOME_FLUSH = 8 };

/* Puts each piece, or its parts, at the head of one list or the other; NULL discards. With no solid
 * all are outside. `flush_side` is the solid's side in the pieces' plane, or KERF_NONE. */
typedef uint32_t kerf_divide(void *user, const kerf_solid *solid, uint32_t flush_side,
                             uint32_t pieces, uint32_t *inside, uint32_t *outside);

/* The same for the pieces of a face and a model, just on one side of the face. The result has
 * KERF_SOME_FLUSH if the other side may differ. */
typedef uint32_t kerf_divide_beside(void *user, const kerf_placement *placement, kerf_contact side,
                                    uint32_t pieces, uint32_t *inside, uint32_t *outside);

typedef struct kerf_classifier_item {
    const kerf_tree_node *node;
    uint32_t flush_side;
    uint32_t contact; /* found when first needed */
} kerf_classifier_item;

typedef struct kerf_condition kerf_condition;

enum { KERF_RANKS = 32 };

typedef struct kerf_classifier {
    const kerf_allocator *allocator;
    kerf_pointer_array found;    /* the brushes that were gathered, in no order */
    kerf_keyed_array neighbours; /* those in the order of the tree, with some intersects added */
    kerf_divide *divide;
    void *user;
    const kerf_plane *face; /* that the pieces lie in, or NULL */
    /* For models, if there is a face. Otherwise `divide` takes those too. */
    kerf_divide_beside *divide_beside;
    void *beside_user;
    /* A brush that is likely to change again. It is tried last, so that the result depends on it
     * only where no other brush would have done the same. */
    const kerf_tree_node *moving;

    uint64_t dependencies;  /* the `bloom_bits` of each brush that made a difference */
    bool depends_on_moving; /* whether the moving brush made one */
    uint32_t clipped;       /* brushes that pieces were divided by */
    kerf_contact side;      /* of the face, on which the tree is being evaluated */
    bool met_flush;         /* if not, the other side would give the same */
    KERF_ARRAY(kerf_classifier_item) items;
    const kerf_box *box; /* of the pieces */
    uint32_t pieces;
    KERF_ARRAY(kerf_condition) conditions;
    uint64_t ranks_in_use;
    uint32_t first_of_rank[KERF_RANKS], last_of_rank[KERF_RANKS];
} kerf_classifier;

void kerf_classifier_release(kerf_classifier *classifier);

static inline void kerf_classifier_use(kerf_classifier *classifier, kerf_divide *divide, void *user,
                                       const kerf_plane *face, const kerf_tree_node *moving)
{
    classifier->divide = divide;
    classifier->user = user;
    classifier->face = face;
    classifier->moving = moving;
}

/* Finds the brushes that overlap a box. False: out of memory. */
bool kerf_classifier_gather(kerf_classifier *classifier, const kerf_brushes *brushes,
                            const kerf_box *box, bool with_redundant);

/* Selects the gathered brushes that overlap a box, which is within the one that they were gathered
 * for. Returns how many there are. */
uint32_t kerf_classifier_load(kerf_classifier *classifier, const kerf_box *box);

/* Whether any loaded brush adds. If none does, no piece can be in the solid or on it. */
bool kerf_classifier_has_solid(const kerf_classifier *classifier);

/* Each keeps some of the pieces, and returns them. `owner` is among the brushes loaded. */

/* Keeps the parts of a side of `owner` where the solid ends, and where that side is the one that
 * shows. */
uint32_t kerf_keep_boundary(kerf_classifier *classifier, const kerf_tree_node *owner,
                            uint32_t pieces);

/* Keeps the parts of a sheet of `owner`, which is a source, that no later cutter removes. */
uint32_t kerf_keep_uncut(kerf_classifier *classifier, const kerf_tree_node *owner, uint32_t pieces);

/* Keeps the parts of a volume within `owner`, which is a source, that are solid and belong to no
 * later source. */
uint32_t kerf_keep_owned(kerf_classifier *classifier, const kerf_tree_node *owner, uint32_t pieces);

/* Keeps the parts of a volume that are solid, or those that are not. */
uint32_t kerf_keep_where(kerf_classifier *classifier, const kerf_tree_node *root, bool is_solid,
                         uint32_t pieces);

/* Keeps the parts of a volume where what precedes a node in its group is solid. The node need not
 * be loaded. */
uint32_t kerf_keep_solid_before(kerf_classifier *classifier, const kerf_tree_node *node,
                                uint32_t pieces);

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

#endif
