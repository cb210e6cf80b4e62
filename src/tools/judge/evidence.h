/* The one rule behind the verdicts of compare, gate and report: a guess never decides one.
 *
 * Each run is profiled in two start-up cases: without the frames that were guessed to be
 * start-up, and with them. A verdict stands only if both cases give it. A good verdict also
 * needs a log that shows the whole run, since the missing part could be the worst. A run that
 * failed gets no other verdict. */
#ifndef KERF_TOOLS_JUDGE_EVIDENCE_H
#define KERF_TOOLS_JUDGE_EVIDENCE_H

#include "tools/profile/profile.h"

enum { KERF_REASON_BYTES = 400, KERF_MAX_STRAY_PERCENT = 5 };

/* The worse is the later. */
typedef enum kerf_outcome { KERF_PASSED, KERF_UNDECIDED, KERF_FAILED } kerf_outcome;

typedef enum kerf_start_up_case {
    KERF_WITHOUT_GUESSED,
    KERF_WITH_GUESSED,
    KERF_START_UP_CASES
} kerf_start_up_case;

/* The worse is the later. */
typedef enum kerf_flaw {
    KERF_FLAWLESS,
    KERF_UNEVEN,  /* of several runs: they differ greatly in length */
    KERF_SAMPLED, /* it has samples, which can miss any hitch */
    KERF_PARTIAL, /* an unknown part of the run is missing */
    KERF_RUN_FAILED
} kerf_flaw;

/* What limits the conclusions that one run's log allows. All zero means that nothing does. */
typedef struct kerf_evidence {
    kerf_flaw flaw;
    char reason[KERF_REASON_BYTES]; /* for the flaw, as a clause */
    bool starts_with_file;          /* the reason begins with a file's name */
    uint32_t guessed_frames;        /* by which the two start-up cases differ */
    double guessed_ms;
} kerf_evidence;

/* `frames` is of any stream of the profile's log, without the guessed frames. */
kerf_evidence kerf_evidence_of(const kerf_profile *profile, const kerf_frame_profile *frames);

/* Keeps the first reason for the worst flaw. */
void kerf_evidence_add_flaw(kerf_evidence *evidence, kerf_flaw flaw, const char *format, ...)
    KERF_PRINTF(3);

typedef struct kerf_judgement {
    kerf_outcome outcome;
    char reason[KERF_REASON_BYTES]; /* "" where the figures decided */
    bool starts_with_file;
} kerf_judgement;

/* `is_good` is what the figures say without the guessed frames, and `holds_either_way` whether they
 * say the same with them. */
kerf_judgement kerf_judge(const kerf_evidence *evidence, bool is_good, bool holds_either_way);

/* The rule, applied to the frame budget of the profile's options. False: out of memory. */
bool kerf_judge_budget(const kerf_profile *profile, const kerf_frame_profile *frames,
                       kerf_judgement *judgement);

#endif
