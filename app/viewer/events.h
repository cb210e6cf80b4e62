/* Keys, the mouse and the window's own events. */
#ifndef KERF_VIEWER_EVENTS_H
#define KERF_VIEWER_EVENTS_H

#include "session/session.h"

/* Sleeps until `deadline_ns` or an event, and handles all that there are. */
void events_wait(session *self, uint64_t deadline_ns);

/* Makes Builder, if this is its first use. A failure is left in the context, and ends the session.
 */
void enter_builder(session *self);

#endif
