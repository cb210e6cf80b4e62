/* Streams a capture's records. Its memory grows with the names and the info, never the events. */
#ifndef KERF_TOOLS_CAPTURE_READER_H
#define KERF_TOOLS_CAPTURE_READER_H

#include "tools/capture/blocks.h"
#include "tools/capture/source.h"

typedef struct kerf_losses {
    bool is_cut_short;
    uint64_t skipped_bytes;     /* in no whole block */
    uint64_t missing_blocks;    /* by their sequence numbers, so none at the very end counts */
    uint64_t unreadable_blocks; /* whole, but in part or in full not understood */
    uint64_t lost_events;       /* overwritten before they were recorded */
} kerf_losses;

typedef struct kerf_reader {
    kerf_block_reader blocks;
    KERF_ARRAY(kerf_source) sources; /* complete once it is open. The first is the run */
    KERF_ARRAY(uint32_t) by_number;  /* their indices, in the order of their numbers */
    kerf_losses losses;              /* complete after the last record */
    const char *activity;            /* that its progress shows */
    kerf_payload payload;
    uint32_t source;
    bool is_after_gap;
    bool has_samples;
} kerf_reader;

/* Opens as kerf_blocks_open does, and reads all names and info. Close it even after a failure. */
bool kerf_reader_open(kerf_reader *reader, kerf_context *context, FILE *file);
void kerf_reader_close(kerf_reader *reader);

/* After the last record, goes back to the first. Losses are then counted twice. */
void kerf_reader_rewind(kerf_reader *reader, const char *activity);

/* False: the end, or a failure that the context has. Damage is a loss, and no failure. */
bool kerf_reader_next(kerf_reader *reader, kerf_record *record);

/* The block that was last read. */
kerf_payload kerf_reader_unpack(kerf_reader *reader);

/* A source's number, to tell its frames from those of other meters, or 0 if it is the only one. It
 * is the same from run to run, as a process's id is not. */
uint32_t kerf_reader_meter_number(const kerf_reader *reader, uint32_t source);

/* The earliest start of a meter, on the records' clock. 0 if none is known. */
uint64_t kerf_reader_start_ns(const kerf_reader *reader);

/* Whether the file is all there. Events that never reached it do not count. */
bool kerf_capture_is_complete(const kerf_losses *losses);

/* A warning for each kind of loss. */
void kerf_losses_warn(const kerf_losses *losses, const kerf_context *context);

#endif
