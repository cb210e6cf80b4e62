/* Carries the steps of a .map's journal of version 1 over to the level as it is read today.
 *
 * Version 1 numbers the items of a literal reading of the .map (see document/reading.h). So the
 * level is read a second time in that way, and the steps are made there. After each change, the
 * item's counterpart in today's level is put where the item now stands. Counterparts are paired by
 * their places in the text. */
#ifndef KERF_LEVEL_JOURNAL_UPGRADE_H
#define KERF_LEVEL_JOURNAL_UPGRADE_H

#include "level/journal/layout.h"
#include "level/journal/steps.h"

/* Both documents are as they were loaded, and give the same numbers to the same materials. Today's
 * gets the steps, and `out` gets their lines with today's serials. */
bool kerf_journal_upgrade(kerf_context *context, const kerf_journal_parts *journal,
                          kerf_step_target literal, kerf_step_target today, kerf_buffer *out);

#endif
