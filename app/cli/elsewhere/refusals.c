/* Takes the place of linux/ on other systems. */
#include "commands.h"
#include "trials.h"

#include <stdio.h>

#define CAPTURE_ADVICE "Set KERF_CAPTURE=FILE, and a program with a meter records itself."

static int refuse(int count, const char **arguments, const char *advice)
{
    (void)count;
    fprintf(stderr, "%s: this command works only on Linux. %s\n", arguments[0], advice);
    return STATUS_FAILED;
}

int command_record(int count, const char **arguments)
{
    return refuse(count, arguments, CAPTURE_ADVICE);
}

int command_top(int count, const char **arguments)
{
    return refuse(count, arguments, "A program with a meter can draw its own HUD.");
}

int command_play(int count, const char **arguments)
{
    return refuse(count, arguments, "kerf build makes a GLB, which other viewers open.");
}

bool trials_record(trials *self, kerf_context *context, char *const commands[KERF_RUN_SIDES])
{
    (void)self;
    (void)commands;
    return KERF_FAIL(context, KERF_BAD_ARGUMENT, 0, "--run works only on Linux. " CAPTURE_ADVICE);
}

void trials_release(trials *self, const kerf_allocator *allocator)
{
    (void)self;
    (void)allocator;
}
