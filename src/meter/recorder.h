/* The meter's own thread, which writes its capture and keeps its flight recorder. */
#ifndef KERF_METER_RECORDER_H
#define KERF_METER_RECORDER_H

#include "meter/capture.h"

typedef struct kerf_recorder kerf_recorder;

kerf_status kerf_recorder_start(const kerf_view *view, const kerf_meter_options *options,
                                kerf_recorder **recorder);
/* Finishes the capture, and frees the recorder. */
kerf_status kerf_recorder_stop(kerf_recorder *recorder);
/* For a child of fork, which has the recorder's file and memory but not its thread. */
void kerf_recorder_abandon(kerf_recorder *recorder);

kerf_status kerf_recorder_save(kerf_recorder *recorder, const char *path);
/* Never waits: a hitch is saved by the recorder's thread. */
void kerf_recorder_note_frame(kerf_recorder *recorder, uint64_t number, uint64_t interval_ns);

#endif
