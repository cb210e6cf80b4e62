/* A small game with five faults for `kerf report` to find. With --mended it has none of them.
 *
 *     kerf record -o faulty.kerf -- example_faults
 *     kerf report faulty.kerf
 */
#include <kerf/meter.h>

#include <stdlib.h>
#include <string.h>
#include <threads.h>

enum { FRAMES = 480, MAX_CRATES = 60000, SAVE_PERIOD = 40, NOTE_BYTES = 256, LABEL_BYTES = 64 };

typedef struct note {
    struct note *next;
    char text[NOTE_BYTES];
} note;

static bool is_mended;
static volatile float heights[MAX_CRATES], highest;
static int crate_count = MAX_CRATES / 10;
static note *history;

static void pause_for(long milliseconds)
{
    thrd_sleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL);
}

static void forget_history(void)
{
    while (history) {
        note *next = history->next;
        free(history);
        KERF_GAUGE_ADD("heap", "bytes", -(int64_t)sizeof(note));
        history = next;
    }
}

/* Fault 1: only the last note is ever read, but all are kept. */
static void handle_input(void)
{
    KERF_ZONE_AS(KERF_SIMULATION, "spawn");
    KERF_FRAME_ACTIVE();
    crate_count += MAX_CRATES / 60;
    if (is_mended) {
        forget_history();
    }
    note *added = calloc(1, sizeof *added);
    if (added) {
        added->next = history;
        history = added;
        KERF_GAUGE_ADD("heap", "bytes", sizeof(note));
    }
}

/* Fault 2: it looks at every crate, even when none has moved. */
static void find_highest_crate(bool has_changed)
{
    if (is_mended && !has_changed) {
        return;
    }
    KERF_ZONE_AS(KERF_PHYSICS, "scan crates");
    for (int i = 0; i < crate_count; i++) {
        highest = heights[i] > highest ? heights[i] : highest;
    }
}

/* Fault 3: a label is allocated anew in every frame. */
static void draw_label(void)
{
    static char kept[LABEL_BYTES];
    char *volatile label = is_mended ? kept : malloc(LABEL_BYTES);
    KERF_FRAME_COUNT("allocations", "calls", !is_mended);
    if (label) {
        memset(label, 0, LABEL_BYTES);
    }
    if (label != kept) {
        free(label);
    }
}

/* Fault 4: the frame waits for the disk. The mended game would leave that to a worker. */
static void autosave(void)
{
    KERF_ZONE_AS("storage", "autosave");
    if (!is_mended) {
        pause_for(25);
    }
}

/* Fault 5: the unit is so small that the count runs out of room. */
static void count_play_time(void)
{
    if (is_mended) {
        KERF_COUNT("time played", "s", 1);
    } else {
        KERF_COUNT("time played", "attoseconds", INT64_C(1000000000000000000));
    }
}

static void run_frame(int frame)
{
    bool has_input = frame % 10 == 0;
    if (has_input) {
        handle_input();
        count_play_time();
    }
    find_highest_crate(has_input);
    draw_label();
    if (frame % SAVE_PERIOD == 0) {
        autosave();
    }
    KERF_GAUGE("crates", "", crate_count);
    KERF_ZONE_AS(KERF_WAIT, "vsync");
    pause_for(3);
}

int main(int argc, char **argv)
{
    is_mended = argc > 1 && strcmp(argv[1], "--mended") == 0;
    if (kerf_meter_start(NULL) != KERF_OK) {
        return 1;
    }
    KERF_STARTED();
    for (int frame = 0; frame < FRAMES; frame++) {
        run_frame(frame);
        KERF_FRAME();
    }
    kerf_status status = kerf_meter_stop();
    forget_history();
    return status != KERF_OK;
}
