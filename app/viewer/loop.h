/* The main loop, which sleeps, steps and draws as the clock says. */
#ifndef KERF_VIEWER_LOOP_H
#define KERF_VIEWER_LOOP_H

#include "session/session.h"

/* Runs until the session is over, in View or in Builder. */
bool loop_run(session *self);

#endif
