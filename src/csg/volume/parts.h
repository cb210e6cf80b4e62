/* Takes a cutter and the solid's fragments, and gives the connected parts that the cutter has
 * severed. It works in slices, and edits may come in between. */
#ifndef KERF_CSG_VOLUME_PARTS_H
#define KERF_CSG_VOLUME_PARTS_H

#include "csg/volume/cells.h"
#include "csg/volume/contact.h"
#include "csg/volume/debris.h"
#include "csg/volume/part_list.h"

typedef enum kerf_part_stage {
    KERF_NO_SEARCH,
    KERF_FINDING_DEBRIS,
    KERF_SEEDING,
    KERF_GROWING
} kerf_part_stage;

typedef struct kerf_island kerf_island;
typedef struct kerf_visit kerf_visit;

/* It is ready once the first field is set, and the contact test is started. */
typedef struct kerf_part_search {
    kerf_cells *cells;
    kerf_part_stage stage;
    kerf_brush cutter, anchor;
    kerf_box reach; /* holds the debris, and every fragment that has been visited */
    kerf_debris_search debris;
    kerf_fragment_record *unseeded; /* the next of the debris */
    KERF_ARRAY(kerf_island) islands;
    KERF_ARRAY(uint32_t) standing; /* the islands that have not been merged into others */
    uint32_t turn;                 /* among those */
    bool has_grown;                /* one of them, in this round */
    KERF_ARRAY(kerf_visit) visits;
    kerf_record_array near;
    kerf_keyed_array falling;
    kerf_contact_test contact;
    bool failed;
    kerf_part_list list; /* the last answer */
} kerf_part_search;

/* Notes a node that has come or gone. A search that it may disturb is given up. */
void kerf_parts_note(kerf_part_search *search, const kerf_tree_node *node, bool has_come);

/* Goes on with the search for that cutter and anchor, which may be NULL, or starts it. It is over
 * when the stage is KERF_NO_SEARCH. The cells must be up to date. False: out of memory. */
bool kerf_find_loose_parts(kerf_part_search *search, kerf_tree_node *cutter,
                           const kerf_tree_node *anchor, kerf_work_budget *budget);

void kerf_part_search_release(kerf_part_search *search);

#endif
