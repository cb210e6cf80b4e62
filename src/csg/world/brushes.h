/* The brushes of a world: the tree that orders them, the log of its changes, and the spatial
 * indexes that find them. This is the input of every later stage.
 *
 * The indexes hold the brushes of both views. A new brush goes in when an update or a query first
 * needs it.
 *
 * A game that keeps cutting one place piles up cutters, and most of the later ones cut only air.
 * Such a cutter is redundant: it changes nothing. It goes into a second index, which classification
 * does not read, until an edit may have put something solid in its way. A cutter whose box meets a
 * model's is never redundant, since it may cut a sheet.
 *
 * Each function that returns a bool, and is not a question, returns false if memory ran out. */
#ifndef KERF_CSG_WORLD_BRUSHES_H
#define KERF_CSG_WORLD_BRUSHES_H

#include "base/thread.h"
#include "csg/world/bulk_load.h"
#include "csg/world/changes.h"

typedef enum kerf_index_state {
    KERF_INDEX_LOST, /* it is to be built again */
    KERF_INDEX_LISTING,
    KERF_INDEX_LOADING,
    KERF_INDEX_SOUND /* it holds every brush but the births that are not yet `indexed` */
} kerf_index_state;

typedef struct kerf_brushes {
    const kerf_allocator *allocator;
    kerf_grid grid;
    uint32_t cap_bits; /* these two are the world's options */
    bool is_all_solid;
    bool is_body; /* its mesh has the caps even with no `cap_bits`, and its builds count apart */
    uint64_t generation; /* how many edits have been accepted */
    kerf_tree tree;
    kerf_changes changes;

    kerf_pool pool; /* holds the nodes of both indexes */
    kerf_index index, redundant;
    kerf_box smallest_redundant; /* no redundant cutter's footprint is smaller along any axis */
    kerf_index_state state;
    bool keeps_redundant;   /* when the index is built again, those have missed no edit */
    kerf_tree_node *listed; /* the last node that has been */
    kerf_bulk_load load;
    kerf_lock lock; /* held by a query while it indexes */
} kerf_brushes;

/* Holds the solid of either view. */
static inline const kerf_box *kerf_solid_box(const kerf_brushes *brushes)
{
    return &brushes->tree.root_group.solid_box;
}

/* ---- Keeping the indexes ---- */

/* Indexes the births of the batch, until the budget is spent. */
bool kerf_index_batch(kerf_brushes *brushes, kerf_work_budget *budget);

static inline bool kerf_is_batch_indexed(const kerf_brushes *brushes)
{
    return brushes->state == KERF_INDEX_SOUND && brushes->changes.indexed >= brushes->changes.taken;
}

/* Indexes every brush, for a query. Threads may call this at once. After it has returned true,
 * nothing changes the brushes until the next edit or update. */
bool kerf_provide_index(kerf_brushes *brushes);

/* The indexes will be built again when they are next needed. */
static inline void kerf_lose_index(kerf_brushes *brushes)
{
    brushes->state = KERF_INDEX_LOST;
    atomic_store_explicit(&brushes->changes.is_all_indexed, false, memory_order_relaxed);
}

/* Takes a brush out of whichever index it is in, unless those are lost. */
void kerf_unindex(kerf_brushes *brushes, kerf_tree_node *brush);

/* Moves a cutter from one index to the other. */
bool kerf_set_redundant(kerf_brushes *brushes, kerf_tree_node *cutter, bool is_redundant);

/* Gives back the memory of the indexes, which are then lost. */
void kerf_release_indexes(kerf_brushes *brushes);

/* ---- Searching. Each replaces what `found` holds ---- */

/* Lists the brushes of a view that can make a difference to its solid. */
bool kerf_find_active(const kerf_brushes *brushes, kerf_view view, const kerf_sought *sought,
                      kerf_pointer_array *found);

/* Lists all the brushes of a view, redundant or not. */
bool kerf_find_brushes(const kerf_brushes *brushes, kerf_view view, const kerf_sought *sought,
                       kerf_pointer_array *found);

/* The first of those, for the latest brushes whose boxes overlap a box. */
static inline bool kerf_find_latest(const kerf_brushes *brushes, const kerf_box *box,
                                    kerf_pointer_array *found)
{
    return kerf_find_active(brushes, KERF_LATEST, &(kerf_sought){.box = box}, found);
}

/* Whether the cutters that are redundant in the snapshot may not be so in the latest view. */
static inline bool kerf_may_reactivate(const kerf_brushes *brushes)
{
    return brushes->changes.may_add || brushes->changes.batch_may_add;
}

/* Whether some redundant cutter may be small beside a box. Those count when a face is tiled, so
 * that the tiles do not depend on the order of the edits. */
static inline bool kerf_has_small_redundant(const kerf_brushes *brushes, const kerf_box *box)
{
    return brushes->redundant.root && kerf_is_ever_small(&brushes->smallest_redundant, box);
}

#endif
