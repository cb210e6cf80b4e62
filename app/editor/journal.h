/* The level's text as it was opened, and every step since: in memory, and from the first step in a
 * file beside the level. It needs no other file, so it holds good whatever has been saved since. */
#ifndef KERF_EDITOR_JOURNAL_H
#define KERF_EDITOR_JOURNAL_H

#include "base/held_file.h"
#include "level/document/map_reading.h"

/* All zero but the allocator of `steps` is empty. */
typedef struct journal {
    kerf_bytes base;              /* never changes once it is read */
    kerf_kept_maps external_maps; /* likewise, once the base has been loaded */
    bool is_map;
    bool needs_upgrade;   /* its steps are those of version 1 for a .map: see upgrade.h */
    uint64_t level_stamp; /* of the file that the base is known to be; 0 if there is none */
    kerf_buffer steps;    /* whole lines. One with no changes marks a state that is saved */
    uint32_t first_line;  /* of the steps, in the file */
    kerf_held_file file;
    uint64_t steps_at;       /* in the file. 0: it does not yet have the base */
    bool is_to_be_rewritten; /* the file has other line ends, or another version */
    uint32_t written;        /* of the steps' bytes */
} journal;

/* Each reads the base: from the level, or from the journal that was left beside it. With
 * `may_be_new`, a level that is not there is an empty one. */
bool journal_start(journal *made, kerf_context *context, const char *level, bool may_be_new);
bool journal_resume(journal *made, kerf_context *context, const char *level);
void journal_release(journal *made, bool removes_file);

/* Each loads the base. The first load keeps the external maps that it reads, for all later ones. */
bool journal_load(journal *of, kerf_context *context, kerf_level *level);
bool journal_load_literally(const journal *of, kerf_context *context, kerf_level *level);

/* Ends an upgrade. `steps` is left with the old ones. */
void journal_exchange_steps(journal *of, kerf_buffer *steps);

/* The steps that a dead editor left unsaved beside a level. A damaged journal counts as one. */
uint32_t journal_count_left(const kerf_allocator *allocator, const char *level);
void journal_discard_left(const char *level);

/* Brings the file beside `level` up to date, and then removes any that it had elsewhere. */
bool journal_flush(journal *of, kerf_context *context, const char *level);

#endif
