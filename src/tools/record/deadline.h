/* Ends the recorded processes at a set time: with SIGTERM, and after a grace period with SIGKILL.
 */
#ifndef KERF_TOOLS_RECORD_DEADLINE_H
#define KERF_TOOLS_RECORD_DEADLINE_H

#include "tools/record/monitor.h"

/* All zero but the first two is ready. */
typedef struct kerf_deadline {
    const kerf_allocator *allocator;
    uint64_t due_ns; /* on kerf_now_ns's clock. 0: there is nothing more to do */
    bool has_passed;
    KERF_ARRAY(int) ids; /* of the descendants that were told to end, and may not have */
} kerf_deadline;

/* Sends whichever signal is due. `program` must not have been reaped. */
void kerf_deadline_enforce(kerf_deadline *deadline, kerf_monitor *monitor, int program);

/* Whether a descendant is still in its grace period. One that a wrapper script started may outlive
 * the script. */
bool kerf_deadline_is_waiting(kerf_deadline *deadline);

void kerf_deadline_release(kerf_deadline *deadline);

#endif
