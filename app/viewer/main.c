/* kerf play, as the program that `kerf` starts: see docs/play.md. */
#include "builder/builder.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "common/heap.h"
#include "loop.h"
#include "tools/writing/printer.h"
#include "tools/writing/wording.h"

#include <inttypes.h>

enum { MAX_COUNTS = 48, MAX_PROBES = 64 };

typedef struct count {
    const char *name;
    int64_t value;
} count;

typedef struct counts {
    count list[MAX_COUNTS];
    uint32_t count;
} counts;

/* Of the last cycle, but for the leaks. */
typedef struct result {
    uint64_t frames_drawn;
    kerf_decision decision;
    double own_p99_ms, eye[3];
    counts counters, leaks;
} result;

static void add_count(counts *to, const char *name, int64_t value)
{
    KERF_ASSERT(to->count < MAX_COUNTS);
    to->list[to->count++] = (count){name, value};
}

static void gather(const session *current, result *outcome)
{
    const game *sim = &current->game;
    *outcome = (result){current->frames_drawn, kerf_governor_decision(current->governor),
                        kerf_histogram_percentile(&current->own_ms, 99, 0),
                        .eye = {sim->player.eye[0], sim->player.eye[1], sim->player.eye[2]}};
    for (kerf_scene_counter i = 0; kerf_scene_counter_name(i); i++) {
        add_count(&outcome->counters, kerf_scene_counter_name(i),
                  (int64_t)kerf_scene_count(current->scene, i));
    }
    add_count(&outcome->counters, "steps", (int64_t)sim->steps);
    add_count(&outcome->counters, "dropped_steps", (int64_t)current->dropped_steps);
    add_count(&outcome->counters, "cuts", (int64_t)sim->cut_count);
    add_count(&outcome->counters, "cuts_rejected", (int64_t)sim->rejected_cuts);
    add_count(&outcome->counters, "bodies_awake", debris_awake(sim->debris));
    add_count(&outcome->counters, "parts_severed", (int64_t)sim->parts_severed);
    add_count(&outcome->counters, "parts_alive", debris_part_count(sim->debris));
    add_count(&outcome->counters, "part_cuts", (int64_t)sim->part_cuts);
    add_count(&outcome->counters, "particles_peak", sim->particles.peak);
    add_count(&outcome->counters, "particles_rejected", (int64_t)sim->particles.rejected);
    add_count(&outcome->counters, "flames_peak", current->most_flames);
    add_count(&outcome->counters, "tier_changes", (int64_t)current->tier_changes);
    add_count(&outcome->counters, "allocations",
              (int64_t)(current->allocations - current->started_allocations));
    add_count(&outcome->counters, "scenes_drawn", (int64_t)current->scenes_drawn);
    for (builder_counter i = 0; current->builder && i < BUILDER_COUNTERS; i++) {
        add_count(&outcome->counters, builder_counter_names[i],
                  (int64_t)builder_count(current->builder, i));
    }
}

/* ---- Printing ---- */

static void put_counts(kerf_json_writer *json, const char *key, const counts *all)
{
    kerf_json_open_object(json, key);
    for (uint32_t i = 0; i < all->count; i++) {
        kerf_json_put_figure(json, all->list[i].name, (double)all->list[i].value);
    }
    kerf_json_close_object(json);
}

static bool print_json(const result *outcome)
{
    kerf_buffer text = {.allocator = &heap};
    kerf_json_writer json;
    kerf_json_line_begin(&json, &text);
    kerf_json_put_count(&json, "frames_drawn", outcome->frames_drawn);
    kerf_json_put_count(&json, "tier", outcome->decision.tier);
    kerf_json_put_string(&json, "tier_name", outcome->decision.tier_name);
    kerf_json_put_string(&json, "reason", outcome->decision.reason);
    kerf_json_put_figure(&json, "own_p99_ms", outcome->own_p99_ms);
    kerf_json_put_numbers(&json, "eye", outcome->eye, 3);
    put_counts(&json, "counters", &outcome->counters);
    if (outcome->leaks.count > 0) {
        put_counts(&json, "leaks", &outcome->leaks);
    }
    kerf_json_line_end(&json);
    bool is_printed = !text.failed && printf("%.*s", (int)text.bytes.count, text.bytes.items) > 0;
    kerf_buffer_release(&text);
    return is_printed;
}

static void print_text(const result *outcome)
{
    printf("Frames drawn: %" PRIu64 ". Quality: %s (%s). Kerf's own work at p99: %s\n",
           outcome->frames_drawn, outcome->decision.tier_name, outcome->decision.reason,
           kerf_format_ms(outcome->own_p99_ms).text);
    for (uint32_t i = 0; i < outcome->leaks.count; i++) {
        printf("Left behind: %" PRId64 " %s\n", outcome->leaks.list[i].value,
               outcome->leaks.list[i].name);
    }
}

/* ---- Playing ---- */

static void ignore_summary(void *user, const kerf_summary *summary)
{
    (void)user;
    (void)summary;
}

/* Counts the meter's free subscriptions by taking them all, since it has no call that tells. */
static int64_t free_subscriptions(void)
{
    char probes[MAX_PROBES];
    int64_t taken = 0;
    while (taken < MAX_PROBES && kerf_meter_subscribe(ignore_summary, &probes[taken]) == KERF_OK) {
        taken++;
    }
    for (int64_t i = 0; i < taken; i++) {
        kerf_meter_unsubscribe(ignore_summary, &probes[i]);
    }
    return taken;
}

static bool play(const settings *args, window *display, kerf_context *context, result *outcome)
{
    int64_t objects = 0, subscriptions = free_subscriptions(), bytes = heap_bytes();
    bool recovers = false;
    for (int cycle = 0; cycle < KERF_MAX(args->cycles, 1); cycle += !recovers) {
        session *current = session_create(args, display, context, recovers);
        if (!current) {
            return false;
        }
        console_clear_progress(context->options->user);
        bool ok = loop_run(current);
        recovers = current->wants_recovery;
        gather(current, outcome);
        bool is_journal_spent = current->builder && builder_destroy(current->builder);
        objects += (int64_t)session_destroy(current, is_journal_spent);
        if (!ok) {
            return false;
        }
    }
    if (args->cycles > 0) {
        add_count(&outcome->leaks, "objects", objects);
        add_count(&outcome->leaks, "gl_objects", gl_count_objects());
        add_count(&outcome->leaks, "subscriptions", subscriptions - free_subscriptions());
        add_count(&outcome->leaks, "heap_bytes", heap_bytes() - bytes);
    }
    return true;
}

static int run(const settings *args)
{
    console_task task;
    kerf_context *context = console_task_begin(&task, NULL);
    task.options.allocator = heap;
    window display = {0};
    result outcome = {0};
    bool ok = kerf_succeeded(context, kerf_meter_start(NULL));
    settings_tell_meter(args);
    ok = ok && window_open(&display, context, args) && play(args, &display, context, &outcome);
    window_close(&display);
    if (kerf_meter_stop() == KERF_IO_ERROR) {
        kerf_context_warn(context, 0, "the capture that KERF_CAPTURE names could not be written");
    }
    if (!ok) {
        console_task_end(&task);
        return STATUS_FAILED;
    }
    if (!args->json) {
        print_text(&outcome);
    }
    bool has_leak = false;
    for (uint32_t i = 0; i < outcome.leaks.count; i++) {
        has_leak |= outcome.leaks.list[i].value != 0;
    }
    return (args->json && !print_json(&outcome)) || fflush(stdout) != 0 ? STATUS_FAILED
           : has_leak                                                   ? STATUS_WORSE
                                                                        : STATUS_DONE;
}

int main(int argc, char **argv)
{
    return settings_parse_and_run(argc, (const char **)argv, run);
}
