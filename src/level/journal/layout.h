/* The parts of a journal: a line of JSON, the level's text as it was opened, and then the steps.
 * See docs/saving.md. */
#ifndef KERF_LEVEL_JOURNAL_LAYOUT_H
#define KERF_LEVEL_JOURNAL_LAYOUT_H

#include "level/document/document.h"

#include <kerf/editing.h>

/* Adds all that comes before the steps. A lack of memory sticks to the buffer. */
void kerf_journal_write_head(const kerf_document *document, const char *level, uint32_t size,
                             kerf_buffer *out);

typedef struct kerf_journal_parts {
    kerf_buffer text; /* with its line ends restored, and without a last step that was cut short */
    bool is_map;
    bool needs_upgrade; /* its steps are those of version 1 for a .map: see upgrade.h */
    kerf_kept_maps external_maps;
    kerf_range level;
    kerf_range steps; /* `first` is 0 if the journal was cut short before them */
    uint32_t first_step_line;
    kerf_buffer opened_as; /* for kerf_steps_find_move to fill */
} kerf_journal_parts;

/* Release the parts whatever the result. */
bool kerf_journal_parse(kerf_context *context, const kerf_file *journal, kerf_journal_parts *parts);
void kerf_journal_parts_release(kerf_journal_parts *parts);

#endif
