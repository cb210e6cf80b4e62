/* The private folder in which a recorded program and its children put their meters, and the
 * collectors that read those. */
#ifndef KERF_TOOLS_RECORD_METERS_H
#define KERF_TOOLS_RECORD_METERS_H

#include "tools/record/writer.h"

typedef struct kerf_attached_meter kerf_attached_meter;

typedef struct kerf_meters {
    char folder[KERF_PATH_SIZE / 2];
    kerf_capture_writer *writer;
    kerf_attached_meter *attached; /* a list */
    uint32_t count;                /* so far */
    uint32_t unreadable;           /* files left in the folder at the end */
    uint64_t lost_events;          /* of those that have finished */
    bool is_instrumented;
    bool measures_drift; /* set once it is open: the samples need it */
} kerf_meters;

/* Makes the folder. After a success, call kerf_meters_finish. */
bool kerf_meters_open(kerf_meters *meters, kerf_context *context, kerf_capture_writer *writer);

/* Finds new meters, and reads them all. Returns as kerf_collector_drain does. */
double kerf_meters_drain(kerf_meters *meters);

/* Writes what is held, and lets go of meters that have ended. With `resends`, names and info are
 * written again, so that one damaged block cannot cost a capture its names. */
void kerf_meters_flush(kerf_meters *meters, bool resends);

/* Reads the rest, and removes the folder. */
void kerf_meters_finish(kerf_meters *meters);

#endif
