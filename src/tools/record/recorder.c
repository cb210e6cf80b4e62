#include "tools/record/recorder.h"

#include "base/system.h"
#include "tools/record/deadline.h"
#include "tools/record/gpu.h"
#include "tools/record/inputs.h"
#include "tools/record/meters.h"
#include "tools/record/program.h"
#include "tools/record/sampler.h"
#include "tools/record/throttle.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>

#define PRELOAD_NAME "libkerf-preload.so"

/* A thread that does nothing but open and close zones fills a default ring in a millisecond. */
enum { CALM_PAUSE_NS = 1000000, BUSY_PAUSE_NS = 100000 };
#define BUSY_SHARE 0.02
enum { FLUSH_NS = 250000000, FLUSHES_TO_RESEND = 40 };
enum { STATUS_OF_SIGTERM = 128 + SIGTERM }; /* as a shell reports it */

typedef struct recording {
    kerf_context *context;
    const kerf_record_plan *plan;
    kerf_capture_writer writer;
    kerf_meters meters;
    kerf_program program;
    kerf_monitor monitor;
    kerf_sampler *sampler; /* or NULL */
    kerf_gpu_clients gpu_before, gpu_after;
    uint64_t next_flush_ns, flushes;
    bool has_warned;
} recording;

/* ---- Facts about the run. docs/captures.md lists the keys. ---- */

static void write_machine(kerf_capture_writer *writer)
{
    struct utsname system;
    if (uname(&system) == 0) {
        kerf_capture_put_fact(writer, "machine.system", "%s %s %s", system.sysname, system.release,
                              system.machine);
    }
    char text[2048];
    kerf_proc_read(text, sizeof text, "/proc/cpuinfo");
    const char *model = kerf_proc_field(text, "model name");
    if (model) {
        kerf_capture_put_fact(writer, "machine.cpu", "%.*s", (int)strcspn(model, "\n"), model);
    }
    if (kerf_proc_read(text, sizeof text,
                       "/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor")) {
        kerf_capture_put_fact(writer, "machine.governor", "%.*s", (int)strcspn(text, "\n"), text);
    }
    kerf_capture_put_fact(writer, "machine.cpus", "%u", kerf_cpu_count());
    kerf_capture_put_fact(writer, "machine.memory_bytes", "%" PRIu64, kerf_memory_bytes());
}

static void write_command(kerf_capture_writer *writer, const char *const *words)
{
    char line[2048] = "";
    for (size_t length = 0; *words && length < sizeof line; words++) {
        const char *quote = **words && !strpbrk(*words, " \t\n") ? "" : "'";
        length += (size_t)snprintf(line + length, sizeof line - length, "%s%s%s%s",
                                   length > 0 ? " " : "", quote, *words, quote);
    }
    kerf_capture_put_fact(writer, "command", "%s", line);
}

static void write_start_facts(kerf_capture_writer *writer, const kerf_record_plan *plan)
{
    kerf_capture_put_fact(writer, "recorder", "kerf " KERF_VERSION);
    kerf_capture_put_fact(writer, "unix_time", "%" PRId64, (int64_t)time(NULL));
    write_command(writer, plan->command);
    kerf_capture_put_fact(writer, "throttle", "%g", plan->throttle);
    kerf_capture_put_fact(writer, "preload", "%s", plan->preload ? "true" : "false");
    write_machine(writer);
}

static void write_contention(kerf_capture_writer *writer, const kerf_record_report *report)
{
    const kerf_contention *figures = &report->contention;
    kerf_capture_put_fact(writer, "contention.elapsed_ns", "%" PRIu64, figures->total.elapsed_ns);
    kerf_capture_put_fact(writer, "contention.run_ns", "%" PRIu64, figures->total.run_ns);
    kerf_capture_put_fact(writer, "contention.wait_ns", "%" PRIu64, figures->total.wait_ns);
    kerf_capture_put_fact(writer, "contention.others_ns", "%" PRIu64, figures->total.others_ns);
    kerf_capture_put_fact(writer, "contention.stolen_ns", "%" PRIu64, figures->total.stolen_ns);
    kerf_capture_put_fact(writer, "contention.lost_ns", "%" PRIu64, figures->lost_ns);
    kerf_capture_put_fact(writer, "contention.cpu_users", "%s", report->cpu_users);
}

static void write_outcome_facts(kerf_capture_writer *writer, const kerf_record_report *report)
{
    if (report->contention.total.elapsed_ns > 0) {
        write_contention(writer, report);
    }
    if (report->knows_gpu_users) {
        kerf_capture_put_fact(writer, "contention.gpu_users", "%s", report->gpu_users);
    }
    if (report->signal) {
        kerf_capture_put_fact(writer, "signal", "%d", report->signal);
    } else {
        kerf_capture_put_fact(writer, "exit_status", "%d", report->exit_status);
    }
    kerf_capture_put_fact(writer, "verdict", "%s", kerf_verdict_text(report->verdict));
}

/* ---- Recording ---- */

/* Returns how long it can safely be left. */
static uint64_t collect(recording *run)
{
    double busiest = kerf_meters_drain(&run->meters);
    kerf_sampler_drain(run->sampler);
    uint64_t now = kerf_now_ns();
    if (now >= run->next_flush_ns) {
        kerf_meters_flush(&run->meters, ++run->flushes % FLUSHES_TO_RESEND == 0);
        run->next_flush_ns = now + FLUSH_NS;
    }
    if (run->writer.error && !run->has_warned) {
        run->has_warned = true;
        kerf_context_warn(run->context, 0, "recording has stopped, and the program goes on: %s",
                          strerror(run->writer.error));
    }
    return busiest > 0.5 ? 0 : busiest > BUSY_SHARE ? BUSY_PAUSE_NS : CALM_PAUSE_NS;
}

/* True: the duration ended it. */
static bool follow_program(recording *run)
{
    kerf_program *program = &run->program;
    kerf_throttle throttle = {.factor = run->plan->throttle,
                              .resumed_ns = kerf_now_ns(),
                              .allocator = run->context->allocator};
    const uint64_t duration_ns = run->plan->duration_ns;
    kerf_deadline deadline = {run->context->allocator,
                              .due_ns = duration_ns ? kerf_now_ns() + duration_ns : 0};
    while (!program->has_ended || kerf_deadline_is_waiting(&deadline)) {
        kerf_deadline_enforce(&deadline, &run->monitor, program->id);
        if (program->has_ended) {
            kerf_sleep_ns(collect(run));
        } else if (throttle.factor > 1) {
            uint64_t resume_ns = kerf_throttle_stop(&throttle, &run->monitor, program->id);
            collect(run);
            kerf_program_wait(program, resume_ns);
            kerf_throttle_resume(&throttle);
            kerf_program_wait(program, kerf_now_ns() + KERF_THROTTLE_RUN_NS);
        } else {
            uint64_t pause_ns = collect(run);
            kerf_program_wait(program, kerf_now_ns() + pause_ns);
        }
        if (program->is_suspending) {
            kerf_program_suspend(program);
        }
    }
    kerf_throttle_release(&throttle);
    kerf_deadline_release(&deadline);
    return deadline.has_passed;
}

static void report_competitors(recording *run, kerf_record_report *report)
{
    report->contention = run->monitor.contention;
    kerf_competitors_text(&run->monitor.competitors, report->cpu_users);
    kerf_competitors gpu_users = {0};
    kerf_gpu_list("/proc", run->monitor.latest, &run->gpu_after);
    kerf_gpu_compare(&run->gpu_before, &run->gpu_after, &gpu_users);
    kerf_competitors_text(&gpu_users, report->gpu_users);
    report->knows_gpu_users = run->gpu_after.count > 0;
}

static bool run_program(recording *run, kerf_record_report *report)
{
    const kerf_record_plan *plan = run->plan;
    kerf_monitor_prepare(&run->monitor, run->context->allocator);
    kerf_gpu_list("/proc", run->monitor.latest, &run->gpu_before);
    run->program.is_output_diverted = plan->is_output_diverted;
    bool has_started = kerf_program_start(&run->program, run->context, plan->command,
                                          run->meters.folder, plan->preload);
    if (has_started) {
        kerf_monitor_start(&run->monitor);
        kerf_sampler_start(run->sampler);
        kerf_capture_commit(&run->writer);
        kerf_capture_put_fact(&run->writer, "root_pid", "%d", run->program.id);
        const bool is_late = follow_program(run);
        kerf_monitor_stop(&run->monitor);
        kerf_program_reap(&run->program);
        const int signal = run->program.signal;
        report->exit_status = run->program.exit_status;
        report->was_ended = is_late && (signal == SIGTERM || signal == SIGKILL ||
                                        report->exit_status == STATUS_OF_SIGTERM);
        report->signal = report->was_ended ? SIGTERM : signal;
        report_competitors(run, report);
    }
    kerf_monitor_release(&run->monitor);
    return has_started;
}

static void warn_of_losses(const recording *run)
{
    const kerf_meters *meters = &run->meters;
    if (meters->lost_events > 0) {
        kerf_context_warn(run->context, 0,
                          "events lost to a full ring: %" PRIu64 ". Raise ring_events",
                          meters->lost_events);
    }
    if (meters->unreadable > 0) {
        kerf_context_warn(run->context, 0, "meters unfinished or of another version: %u",
                          meters->unreadable);
    }
}

static bool write_capture(recording *run, kerf_record_report *report)
{
    if (!kerf_meters_open(&run->meters, run->context, &run->writer)) {
        return false;
    }
    write_start_facts(&run->writer, run->plan);
    run->sampler =
        run->plan->samples_stacks ? kerf_sampler_create(run->context, &run->writer) : NULL;
    const bool is_sampled = run->meters.measures_drift = run->sampler != NULL;
    bool has_run = run_program(run, report);
    report->samples = kerf_sampler_finish(run->sampler);
    kerf_meters_finish(&run->meters);
    if (has_run) {
        report->meters = run->meters.count;
        report->verdict =
            kerf_contention_verdict(&report->contention, run->meters.is_instrumented || is_sampled);
        write_outcome_facts(&run->writer, report);
        kerf_capture_put_block(&run->writer, KERF_BLOCK_END, 0, "", 0);
        warn_of_losses(run);
    }
    return has_run;
}

bool kerf_record_program(kerf_context *context, const kerf_record_plan *plan,
                         kerf_record_report *report)
{
    *report = (kerf_record_report){0};
    if (!kerf_capture_spares_inputs(context, plan->capture, plan->command)) {
        return false;
    }
    recording run = {.context = context, .plan = plan};
    kerf_program_hold_signals(&run.program);
    bool has_run =
        kerf_capture_create(&run.writer, context, plan->capture) && write_capture(&run, report);
    kerf_capture_close(&run.writer);
    kerf_program_release_signals(&run.program);
    report->bytes = run.writer.bytes;
    return has_run && kerf_file_succeeded(context, run.writer.error, plan->capture, "write it");
}

bool kerf_find_preload(kerf_context *context, char path[KERF_PATH_SIZE])
{
    if (!kerf_file_succeeded(context, kerf_file_beside_program(PRELOAD_NAME, path), PRELOAD_NAME,
                             "find it")) {
        return false;
    }
    const char *fault = kerf_file_stamp(path) == 0 ? "it is missing"
                        : strpbrk(path, " :") ? "the loader takes no space or colon in its path"
                                              : NULL;
    return !fault || KERF_FAIL(context, KERF_IO_ERROR, 0, "cannot preload %s: %s", path, fault);
}
