/* How long a meter ran on after its last frame, which is what shows a program that hung. */
#ifndef KERF_TOOLS_CAPTURE_STALL_H
#define KERF_TOOLS_CAPTURE_STALL_H

#include "tools/capture/source.h"

/* Of one source. All zero is ready. */
typedef struct kerf_stall {
    uint64_t end_ns;
    uint64_t frame_ns, frame_thread; /* of the last frame */
    uint64_t idle_ns, idle_thread;   /* the end of the last idle zone */
    bool ends_idle;                  /* the frames' thread is in an idle zone at the very end */
} kerf_stall;

/* Whether a zone is the one in which a program waits for input: "idle", owned by KERF_WAIT. The
 * owner's case is ignored, as it is in all other analysis. */
bool kerf_is_idle_zone(const char *name, const char *owner);

/* Takes each of the source's records in turn. */
void kerf_stall_follow(kerf_stall *stall, const kerf_source *source, const kerf_record *record);

/* Up to the last record. A program that waits for input, in a wait zone called "idle" on its
 * frames' thread, has not stalled meanwhile. */
uint64_t kerf_stall_ns(const kerf_stall *stall);

#endif
