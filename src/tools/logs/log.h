/* A capture, a raw dump or another tool's log, as one kind of thing. Frames, names and facts are
 * held in memory. Zones and counters, of which there may be any number, are replayed. */
#ifndef KERF_TOOLS_LOGS_LOG_H
#define KERF_TOOLS_LOGS_LOG_H

#include "tools/capture/contention.h"
#include "tools/capture/samples.h"
#include "tools/writing/sentences.h"

enum { KERF_MAX_LOG_FRAMES = 50000000, KERF_MAX_LOG_NAMES = 65536, KERF_MAX_STREAMS = 4096 };

/* Times are in nanoseconds, from any start, and within KERF_MAX_LOG_NS of zero. */
#define KERF_MAX_LOG_NS (INT64_C(1) << 61)

typedef struct kerf_log_frame {
    int64_t end_ns; /* never before that of the frame ahead of it */
    int64_t interval_ns;
    float cpu_ms, gpu_ms; /* NAN: not collected */
    float queued_ms;      /* its thread waited this long for a CPU */
    uint32_t number;      /* the program's own, or else the row's */
    uint32_t thread;
    uint32_t flags;          /* KERF_FRAME_ */
    uint32_t missing_before; /* frames that the program drew, and whose times the log lacks */
} kerf_log_frame;

/* One program's frames. */
typedef struct kerf_stream {
    char *name;
    uint32_t program;
    int64_t start_ns; /* that times are told from */
    KERF_ARRAY(kerf_log_frame) frames;
    uint64_t
        generated_frames;   /* by a driver, between the program's own. They are not in `frames` */
    uint64_t missing_after; /* its last frame */
} kerf_stream;

typedef KERF_ARRAY(kerf_stream) kerf_streams;

typedef struct kerf_log_name {
    kerf_figure_kind kind; /* or KERF_THREAD_NAME */
    char *text, *tag;      /* the tag is a zone's owner, in lower case, or a counter's unit */
} kerf_log_name;

/* One number of a bench record, or a truth as 0 or 1. What is null there is not here. */
typedef struct kerf_bench_field {
    char *record; /* SCENARIO/MODE/KERNEL */
    char *key;
    double value;
} kerf_bench_field;

typedef struct kerf_log {
    kerf_context *context;
    const char *format; /* capture, dump, presentmon, capframex, mangohud, csv, trace or bench */
    kerf_verdict verdict;
    bool is_complete;
    bool is_sampled; /* its rows are samples, and not frames */
    bool has_lost_events;
    bool is_from_meter;       /* so frame 0 began with the meter, and not at another frame's end */
    int64_t start_ns, end_ns; /* of all that it holds */
    int64_t stall_ns;         /* from the chosen program's last frame to its last event */
    int64_t silent_ns;        /* the chosen meter ran on for this long after its last event */
    kerf_streams streams;     /* each has a frame */
    kerf_streams frameless;   /* the programs with figures, which stand in if there is no stream */
    uint32_t chosen;          /* the stream to look into, if there is any */
    bool is_chosen;           /* by the user: the others are gone, with their programs' events */
    KERF_ARRAY(kerf_log_name) names;
    kerf_source source;   /* only its facts: the run's and the chosen meter's, as in a capture */
    kerf_sentences notes; /* what a reader should know, in sentences: losses, oddities */
    KERF_ARRAY(kerf_bench_field) bench;
    kerf_stack_samples samples; /* of call stacks */
    struct kerf_log_reader *reader;
} kerf_log;

typedef enum kerf_log_event_kind {
    KERF_LOG_ZONE,      /* a thread's come in the order of their ends */
    KERF_LOG_OPEN_ZONE, /* it never ended. These come before any zone. `end_ns` is the log's end */
    KERF_LOG_COUNTER,   /* the value from `end_ns` on. Each is one program's, and comes in order */
    KERF_LOG_SPAN,
    KERF_LOG_OFF_CPU,  /* follows a top-level zone: its length is that one's time off a processor */
    KERF_LOG_GPU_PASS, /* `end_ns` is when it was reported */
    KERF_LOG_THREAD    /* gives a thread its name, perhaps again */
} kerf_log_event_kind;

typedef struct kerf_log_event {
    kerf_log_event_kind kind;
    uint32_t name; /* an index into the log's */
    uint32_t program, thread;
    int64_t end_ns, length_ns;
    int64_t self_ns;    /* of a zone */
    uint32_t depth;     /* of a zone, from 0 */
    bool is_recursive;  /* a zone within another of its name */
    uint32_t frame;     /* of a GPU pass: the frame's number */
    uint32_t flags;     /* of a counter: KERF_COUNTER_ */
    double value, peak; /* of a counter. The peak is since its last frame */
} kerf_log_event;

/* Opens the context's file, whose contents tell its format. Close it even after a failure.
 * `stream` is NULL, or picks the one stream that has that name or, failing that, has it as a part
 * between slashes. With NULL, the one with the most frames that is no compositor is `chosen`. */
bool kerf_log_open(kerf_log *log, kerf_context *context, const char *stream);
void kerf_log_close(kerf_log *log);

/* Once for each log. It adds no name. False from the sink ends it, as a failure. */
typedef bool kerf_log_sink(void *user, const kerf_log_event *event);
bool kerf_log_replay(kerf_log *log, kerf_log_sink *sink, void *user);

static inline double kerf_interval_ms(const kerf_stream *stream, uint32_t index)
{
    return (double)stream->frames.items[index].interval_ns / 1e6;
}

/* The first frame with that number or a later one, or the count. */
uint32_t kerf_frame_numbered(const kerf_stream *stream, uint32_t number);

/* How the run ended, as far as the log says. */
typedef enum kerf_ending {
    KERF_ENDING_UNKNOWN,
    KERF_ENDED_WELL,
    KERF_INTERRUPTED, /* by SIGINT or SIGTERM, which is how people end a run */
    KERF_ENDED_BADLY  /* by another signal, or with a status other than 0 */
} kerf_ending;

kerf_ending kerf_log_ending(const kerf_log *log);

/* Fails, and lists them, if there are several streams, or stand-ins, and the user chose none. */
bool kerf_log_expect_one_stream(const kerf_log *log);

#endif
