/* The fuzz targets, and what they share. docs/fuzzing.md says what each checks. */
#ifndef KERF_TEST_FUZZ_H
#define KERF_TEST_FUZZ_H

#include "support/support.h"
#include "text/text.h"

/* One input on its way through a target. */
typedef struct trial {
    uint8_t *bytes; /* a copy, which the target may change */
    size_t size;
    kerf_level_options options; /* its allocator has a cap, and must get everything back */
    kerf_message error;
    kerf_context context;
    size_t held_bytes;
} trial;

/* True: the input was accepted. A fault is a failed assertion. */
typedef bool fuzz_target(trial *t);
fuzz_target fuzz_map, fuzz_scene, fuzz_edits, fuzz_journal, fuzz_capture, fuzz_dump, fuzz_log,
    fuzz_budgets, fuzz_pages, fuzz_kernel, fuzz_damage, fuzz_wad, fuzz_pak, fuzz_pk3, fuzz_shader,
    fuzz_mtr, fuzz_image;

/* NULL: there is none of that name. */
fuzz_target *find_target(const char *name);
bool run_target(fuzz_target *target, const void *bytes, size_t size);

/* ---- For targets ---- */

/* In a scratch folder that goes when the program ends. One name always gives one string. */
const char *scratch_path(const char *name);
const char *write_scratch(const char *name, const void *bytes, size_t size);

/* Starts a new call on the trial's context. */
kerf_context *begin_call(trial *t, const char *file);

/* Returns `is_done`. If that is false, it asserts that there is a message. */
bool is_explained(trial *t, bool is_done);

/* Whether the last failure was only the cap on memory. */
bool hit_the_cap(const trial *t);

#endif
