/* What a page's timeline shows: frames, zones, GPU passes and sampled functions, each as a box in a
 * track. It holds a bounded number, and those that it leaves out are the shortest. */
#ifndef KERF_TOOLS_PROFILE_TIMELINE_H
#define KERF_TOOLS_PROFILE_TIMELINE_H

#include "tools/capture/interned.h"

typedef enum kerf_track_kind {
    KERF_TRACK_FRAMES,
    KERF_TRACK_ZONES,
    KERF_TRACK_GPU,
    KERF_TRACK_FUNCTIONS,
    KERF_TRACK_KINDS
} kerf_track_kind;

typedef struct kerf_track {
    uint32_t kind, program, thread;
} kerf_track;

typedef struct kerf_timeline_box {
    int64_t start_ns, length_ns;
    uint32_t name; /* a frame's index, one of the log's names, or a function */
    uint16_t track;
    uint8_t depth;
    bool is_pinned; /* it stays, however short it is */
} kerf_timeline_box;

/* Those of one kind of track. */
typedef struct kerf_timeline_boxes {
    KERF_ARRAY(kerf_timeline_box) kept; /* in the end, by track, depth and start */
    uint64_t seen;
    int64_t shortest_ns; /* that is kept without a pin */
} kerf_timeline_boxes;

/* All zero is empty. */
typedef struct kerf_timeline {
    kerf_interned tracks;
    kerf_timeline_boxes boxes[KERF_TRACK_KINDS];
    KERF_ARRAY(uint32_t) pinned_frames; /* the slowest first, and then a typical one */
    int64_t gpu_end_ns;                 /* of the last pass */
} kerf_timeline;

#endif
