/* kerf top: see docs/record.md. */
#include "commands.h"

#include "base/system.h"
#include "console.h"
#include "options.h"
#include "tools/capture/source.h"
#include "tools/record/mapped.h"
#include "tools/writing/wording.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define COMMAND "kerf top"
#define CLEAR_SCREEN "\033[H\033[J"

enum { REFRESH_NS = 250000000, HEADING_ROWS = 5, MAX_FIGURES = 1 << KERF_NAME_BITS };

typedef struct snapshot {
    kerf_summary summary;
    kerf_figure figures[MAX_FIGURES];
    uint32_t count;
    int rows_left; /* on the screen */
} snapshot;

/* The costliest first. Counters keep their order, which the names' places give. */
static int compare_figures(const void *one, const void *other)
{
    const kerf_figure *a = one, *b = other;
    int64_t first = kerf_counter_kind_text(a->kind) ? 0 : KERF_MAX(a->value, a->workers_ns);
    int64_t second = kerf_counter_kind_text(b->kind) ? 0 : KERF_MAX(b->value, b->workers_ns);
    return first != second ? (first < second) - (first > second)
                           : (a->name > b->name) - (a->name < b->name);
}

/* Another program's control characters must not reach the terminal. */
static void print_name(const char *name, int width)
{
    for (int i = 0; i < width; i++) {
        putchar(!*name ? ' ' : (unsigned char)*name < ' ' ? '?' : *name);
        name += *name != '\0';
    }
    putchar(' ');
}

static double mean(int64_t sum, double count)
{
    return count > 0 ? (double)sum / count : 0;
}

static void print_values(const kerf_figure *figure, double frames)
{
    double to_ms = frames * 1e6;
    switch (figure->kind) {
    case KERF_FIGURE_ZONE:
        printf("%10.3f %10.3f %10.3f %10.1f", mean(figure->value, to_ms),
               mean(figure->self_ns, to_ms), mean(figure->workers_ns, to_ms),
               mean(figure->count, frames));
        break;
    case KERF_FIGURE_OWNER:
        printf("%10.3f %10.3f", mean(figure->self_ns, to_ms), mean(figure->workers_ns, to_ms));
        break;
    case KERF_FIGURE_GAUGE:
        printf("%10" PRId64 " %10" PRId64 " %10" PRId64, figure->value, figure->peak,
               figure->high_water);
        break;
    case KERF_FIGURE_CUMULATIVE: printf("%10" PRId64, figure->value); break;
    case KERF_FIGURE_PER_FRAME: printf("%10.1f", mean(figure->value, frames)); break;
    default:
        printf("%10.3f %10" PRId64, mean(figure->value, (double)figure->count * 1e6),
               figure->count);
    }
    puts(figure->is_saturated ? " saturated" : "");
}

static void print_table(snapshot *seen, kerf_figure_kind kind, const char *title,
                        const char *columns)
{
    for (uint32_t i = 0; i < seen->count && seen->rows_left > (title ? 2 : 0); i++) {
        const kerf_figure *figure = &seen->figures[i];
        if (figure->kind != kind) {
            continue;
        }
        if (title) {
            printf("\n%-35s %s\n", title, columns);
            seen->rows_left -= 2;
            title = NULL;
        }
        print_name(figure->name, 24);
        print_name(figure->tag, 10);
        if (figure->availability == KERF_COLLECTED) {
            print_values(figure, (double)seen->summary.frames);
        } else {
            puts(figure->availability == KERF_UNAVAILABLE ? "unavailable" : "not collected");
        }
        seen->rows_left--;
    }
}

static const char *or_absent(uint32_t availability, const char *text)
{
    return availability == KERF_COLLECTED     ? text
           : availability == KERF_UNAVAILABLE ? "unavailable"
                                              : "not collected";
}

static void print_summary(const kerf_summary *summary)
{
    char memory[32];
    printf("Frame %" PRIu64 ": %.1f FPS, %" PRIu64 " of %" PRIu64 " quiet, longest %s\n",
           summary->last_frame, mean((int64_t)summary->frames, (double)summary->duration_ns / 1e9),
           summary->quiet_frames, summary->frames, kerf_format_ns(summary->interval_max_ns).text);
    printf("CPU p50 %s, p95 %s, p99 %s, max %s\n", kerf_format_ns(summary->cpu_p50_ns).text,
           kerf_format_ns(summary->cpu_p95_ns).text, kerf_format_ns(summary->cpu_p99_ns).text,
           kerf_format_ns(summary->cpu_max_ns).text);
    snprintf(memory, sizeof memory, "%.1f MiB", (double)summary->memory_bytes / (1 << 20));
    printf("GPU %s, memory %s\n",
           or_absent(summary->gpu_availability, kerf_format_ns(summary->gpu_ns).text),
           or_absent(summary->memory_availability, memory));
}

static void print_snapshot(const kerf_mapped *meter, snapshot *seen, int rows)
{
    printf("Process %u%s\n", meter->view.mapping->process_id,
           kerf_mapped_is_instrumented(meter) ? ", instrumented: not the product's times" : "");
    const kerf_period periods[] = {KERF_LAST_INTERVAL, KERF_LAST_FRAME};
    size_t tried = 0;
    while (kerf_view_read(&meter->view, periods[tried], &seen->summary, seen->figures,
                          MAX_FIGURES) != KERF_COLLECTED) {
        if (++tried == KERF_COUNT_OF(periods)) {
            puts("No frame has ended yet");
            return;
        }
    }
    seen->count = KERF_MIN(seen->summary.figure_count, meter->view.name_capacity);
    seen->count = KERF_MIN(seen->count, MAX_FIGURES);
    seen->rows_left = rows - HEADING_ROWS;
    qsort(seen->figures, seen->count, sizeof *seen->figures, compare_figures);
    print_summary(&seen->summary);
    print_table(seen, KERF_FIGURE_OWNER, "Owner, ms a frame", "      self    workers");
    print_table(seen, KERF_FIGURE_ZONE, "Zone, ms a frame",
                "     total       self    workers      calls");
    print_table(seen, KERF_FIGURE_GPU_PASS, "GPU pass", "   mean ms      count");
    print_table(seen, KERF_FIGURE_SPAN, "Span", "   mean ms      count");
    print_table(seen, KERF_FIGURE_GAUGE, "Gauge", "       now       peak high water");
    print_table(seen, KERF_FIGURE_PER_FRAME, "Per frame", "      mean");
    print_table(seen, KERF_FIGURE_CUMULATIVE, "Cumulative", "     total");
}

static int screen_rows(void)
{
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 ? size.ws_row : INT_MAX;
}

static void show(const kerf_mapped *meter)
{
    static snapshot seen;
    if (!isatty(STDOUT_FILENO)) {
        print_snapshot(meter, &seen, INT_MAX);
        return;
    }
    setvbuf(stdout, NULL, _IOFBF, 0); /* a screen in one write does not flicker */
    do {
        fputs(CLEAR_SCREEN, stdout);
        print_snapshot(meter, &seen, screen_rows());
        fflush(stdout);
        kerf_sleep_ns(REFRESH_NS);
    } while (kerf_mapped_is_running(meter));
    puts("The meter has stopped.");
}

static int check_and_run(poptContext parser)
{
    const char *text = poptGetArg(parser);
    char *end = NULL;
    long pid = text ? strtol(text, &end, 10) : 0;
    if (pid < 1 || pid > INT_MAX || *end || poptPeekArg(parser)) {
        return console_wrong_usage(COMMAND, "", "give one PID, the number of a running program");
    }
    console_task task;
    kerf_mapped meter;
    if (!kerf_mapped_find(&meter, console_task_begin(&task, NULL), (int)pid)) {
        console_task_end(&task);
        return STATUS_FAILED;
    }
    show(&meter);
    kerf_mapped_close(&meter);
    return STATUS_DONE;
}

int command_top(int count, const char **arguments)
{
    int help = 0, status;
    const struct poptOption options[] = {{"help", 'h', POPT_ARG_NONE, &help, 0, "show this", NULL},
                                         POPT_TABLEEND};
    poptContext parser = poptGetContext(NULL, count, arguments, options, 0);
    poptSetOtherOptionHelp(parser, "PID");
    if (read_options_or_help(COMMAND, parser, NULL, &help, &status)) {
        status = check_and_run(parser);
    }
    release_options(parser, NULL, 0);
    return status;
}
