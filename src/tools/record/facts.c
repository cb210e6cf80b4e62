#include "tools/record/facts.h"

#include "base/system.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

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
    kerf_capture_put_fact(writer, "machine.memory_bytes", "%" PRId64,
                          (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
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

void kerf_write_start_facts(kerf_capture_writer *writer, const kerf_record_plan *plan)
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
    kerf_capture_put_fact(writer, "contention.lost_ns", "%" PRIu64, figures->lost_ns);
    kerf_capture_put_fact(writer, "contention.cpu_users", "%s", report->cpu_users);
}

void kerf_write_outcome_facts(kerf_capture_writer *writer, const kerf_record_report *report)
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
