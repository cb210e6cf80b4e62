/* The game moves in fixed steps of time. */
#ifndef KERF_VIEWER_STEP_H
#define KERF_VIEWER_STEP_H

#define STEP_S (1.0f / 60)

#endif
