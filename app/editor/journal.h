/* A level's journal: in memory from the start, and from the first step in a file beside the level.
 * Builder holds a lock on that file, so a journal that nobody holds was left by a crash. */
#ifndef KERF_EDITOR_JOURNAL_H
#define KERF_EDITOR_JOURNAL_H

#include "base/held_file.h"
#include "text/text.h"

#include <kerf/editing.h>

/* All zero is empty. */
typedef struct journal {
    kerf_buffer
        head; /* its text when the level was opened. It never changes, so any thread may read it */
    kerf_buffer steps; /* the lines since */
    bool is_recovered;
    uint64_t level_stamp; /* of the file that the level was read from; 0 if there is none */
    kerf_held_file file;
    uint64_t written; /* how much of the head and the steps the file has */
} journal;

/* Each loads the level: from `path`, or from the journal that was left beside it. With
 * `may_be_new`, a level that is not there is an empty one. Release it whatever the result. */
bool journal_start(journal *log, kerf_context *context, kerf_level *level, const char *path,
                   bool may_be_new);
bool journal_recover(journal *log, kerf_context *context, kerf_level *level, const char *path);
void journal_release(journal *log, bool removes_file);

/* Adds a step to the text in memory. One with no changes marks the level as saved. */
bool journal_add_step(journal *log, kerf_context *context, kerf_level *level,
                      const kerf_change *changes, uint32_t count);

/* Brings the file beside `path` up to date, and then removes any that it had elsewhere. */
bool journal_flush(journal *log, kerf_context *context, kerf_level *level, const char *path);

/* The steps that a crash left unsaved beside a level. A damaged journal counts as one. */
uint32_t journal_count_left(const kerf_allocator *allocator, const char *path);
void journal_discard_left(const char *path);

#endif
