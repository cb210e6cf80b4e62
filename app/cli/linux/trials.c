#include "trials.h"

#include "base/interrupt.h"
#include "tools/record/recorder.h"

#include <errno.h>
#include <popt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const side_names[] = {"base", "new"};

static bool make_folder(trials *self, kerf_context *context)
{
    const char *temporary = getenv("TMPDIR");
    bool is_made;
    if (self->kept) {
        snprintf(self->folder, sizeof self->folder, "%s", self->kept);
        is_made = mkdir(self->folder, 0777) == 0 || errno == EEXIST;
    } else {
        snprintf(self->folder, sizeof self->folder, "%s/kerf-XXXXXX",
                 temporary && *temporary ? temporary : "/tmp");
        kerf_interrupts_hold();
        is_made = mkdtemp(self->folder) != NULL;
        if (is_made) {
            kerf_temporary_enter(self->folder);
        }
        kerf_interrupts_release();
    }
    return kerf_file_succeeded(context, is_made ? 0 : errno, self->folder, "make it");
}

/* A command that failed ends the trials, and its capture tells the comparison so. */
static bool check_ending(trials *self, kerf_context *context, const kerf_record_report *report)
{
    if (report->signal == SIGINT || report->signal == SIGTERM) {
        return KERF_BAD(context, 0, "the command was interrupted by signal %d", report->signal);
    }
    self->has_failed = report->signal || report->exit_status;
    return self->has_failed || report->meters > 0 || report->samples > 0 ||
           KERF_BAD(context, 0, "nothing was measured: the command needs a meter, or --preload");
}

static bool record_one(trials *self, kerf_context *context, const char *command, kerf_run_side side,
                       const char *preload)
{
    kerf_sentences *captures = &self->captures[side];
    uint32_t run = captures->count + 1;
    int count;
    const char **words;
    context->file = command;
    if (!kerf_sentences_add(context, captures, "%s/%s-%u.kerf", self->folder, side_names[side],
                            run)) {
        return false;
    }
    if (captures->count != run) {
        return KERF_BAD(context, 0, "the path of its captures is too long");
    }
    if (!self->kept) {
        kerf_interrupts_hold();
        kerf_temporary_enter(captures->items[run - 1]);
        kerf_interrupts_release();
    }
    int error = poptParseArgvString(command, &count, &words);
    if (error) {
        return KERF_BAD(context, 0, "this is no command: %s", poptStrerror(error));
    }
    fprintf(stderr, "Recording %s run %u of %d\n", side_names[side], run, self->runs);
    kerf_record_plan plan = {
        captures->items[run - 1],      words, 1, preload, .is_output_diverted = true,
        .samples_stacks = self->sample};
    kerf_record_report report = {0};
    bool is_done =
        kerf_record_program(context, &plan, &report) && check_ending(self, context, &report);
    free((void *)words);
    return is_done;
}

bool trials_record(trials *self, kerf_context *context, char *const commands[KERF_RUN_SIDES])
{
    char library[KERF_PATH_SIZE];
    bool is_done =
        (!self->preload || kerf_find_preload(context, library)) && make_folder(self, context);
    for (int i = 0; is_done && !self->has_failed && i < 2 * self->runs; i++) {
        /* Base, new, new, base: a machine that warms up then weighs on both alike. */
        kerf_run_side side = (i + 1) / 2 % 2 ? KERF_NEW : KERF_BASE;
        is_done = record_one(self, context, commands[side], side, self->preload ? library : NULL);
    }
    return is_done;
}

void trials_release(trials *self, const kerf_allocator *allocator)
{
    kerf_interrupts_hold();
    for (int side = 0; side < KERF_RUN_SIDES; side++) {
        for (uint32_t i = 0; !self->kept && i < self->captures[side].count; i++) {
            remove(self->captures[side].items[i]);
            kerf_temporary_forget(self->captures[side].items[i]);
        }
        kerf_sentences_release(allocator, &self->captures[side]);
    }
    if (!self->kept && *self->folder) {
        rmdir(self->folder);
        kerf_temporary_forget(self->folder);
    }
    kerf_interrupts_release();
}
