/* Takes fragments as they come and go, and gives the caller their list, with the changes since it
 * was last handed out. That list stays as it is until the next time. */
#ifndef KERF_CSG_VOLUME_FRAGMENT_LIST_H
#define KERF_CSG_VOLUME_FRAGMENT_LIST_H

#include "csg/volume/fragment.h"

/* All zero but the allocator is empty. */
typedef struct kerf_fragment_list {
    const kerf_allocator *allocator;
    uint64_t last_id, last_published_id;
    kerf_fragment_array published, waiting;
    kerf_fragment_record *dropped; /* still in `published` */
    uint32_t dropped_count;
    KERF_ARRAY(uint64_t) removed_ids;
    kerf_keyed_array sorted; /* scratch memory */
    uint64_t search;         /* the number of the last search for loose parts */
    bool has_lost_visited;   /* a record that it visited has been dropped */
} kerf_fragment_list;

/* Drops a chain of records that are in the list. */
void kerf_drop_fragments(kerf_fragment_list *list, kerf_fragment_record *records);

/* Replaces a chain with new records, which it uses up. One that came out the same stays, with its
 * id, so that a physics engine can keep its shape. False: out of memory, and nothing has changed.
 */
bool kerf_replace_fragments(kerf_fragment_list *list, kerf_fragment_record **records,
                            kerf_fragment_record *made);

/* False: out of memory. */
bool kerf_publish_fragments(kerf_fragment_list *list, kerf_fragments *fragments);

/* Every record must have been dropped. */
void kerf_fragment_list_release(kerf_fragment_list *list);

#endif
