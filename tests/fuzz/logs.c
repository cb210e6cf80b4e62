/* Targets that end in a report or a verdict: captures, dumps, other tools' logs, and budgets. */
#include "fuzz.h"

#include "base/bits.h"
#include "tools/export/export.h"
#include "tools/judge/compare.h"
#include "tools/judge/gate.h"
#include "tools/report/report.h"

#include <string.h>

static const kerf_profile_options whole_run = {
    .from_s = NAN, .to_s = NAN, .budget_ms = KERF_DEFAULT_BUDGET_MS};

/* JSON must parse, whatever the names and numbers in it. It releases `out`. */
static void check_output(trial *t, kerf_print_format form, kerf_buffer *out)
{
    assert_true(out->failed || out->bytes.count > 0);
    if (form == KERF_PRINT_JSON && !out->failed) {
        kerf_json_tree tree = {0};
        if (!kerf_json_parse(begin_call(t, NULL), out->bytes.items, out->bytes.count, 1, &tree) &&
            !hit_the_cap(t)) {
            fail_msg("%s", t->error.cause);
        }
        kerf_json_release(&t->options.allocator, &tree);
    }
    kerf_buffer_release(out);
}

static bool report(trial *t, const char *path, kerf_print_format form)
{
    kerf_profile profile;
    bool is_read = is_explained(t, kerf_profile_read(&profile, begin_call(t, path), &whole_run));
    if (is_read) {
        kerf_buffer out = {.allocator = &t->options.allocator};
        kerf_report_write(&profile, form, &out);
        check_output(t, form, &out);
    }
    kerf_profile_release(&profile);
    return is_read;
}

static void compare_with_itself(trial *t, const char *path)
{
    kerf_comparison made = {.runs = {begin_call(t, path), .options = &whole_run}};
    if (is_explained(t, kerf_comparison_add(&made, path, KERF_BASE) &&
                            kerf_comparison_add(&made, path, KERF_NEW) &&
                            kerf_comparison_judge(&made))) {
        assert_true(made.result != KERF_FASTER);
        assert_true(made.result != KERF_SLOWER);
        kerf_buffer out = {.allocator = &t->options.allocator};
        kerf_comparison_write(&made, KERF_PRINT_JSON, &out);
        check_output(t, KERF_PRINT_JSON, &out);
    }
    kerf_comparison_release(&made);
}

/* The input's length picks the form, and whether to compare. */
bool fuzz_log(trial *t)
{
    const char *path = write_scratch("in.log", t->bytes, t->size);
    bool is_read = report(t, path, (kerf_print_format)(t->size % (KERF_PRINT_JSON + 1)));
    if (is_read && t->size % 5 == 0) {
        compare_with_itself(t, path);
    }
    return is_read;
}

/* It keeps to dumps, by their magic in either byte order. */
bool fuzz_dump(trial *t)
{
    return t->size >= 8 &&
           (memcmp(t->bytes, "KERF-MTR", 8) == 0 || memcmp(t->bytes, "RTM-FREK", 8) == 0) &&
           fuzz_log(t);
}

/* ---- Captures ---- */

static size_t find_block(const trial *t, size_t at)
{
    while (at + KERF_BLOCK_HEADER_BYTES <= t->size &&
           memcmp(t->bytes + at, KERF_BLOCK_MAGIC, 4) != 0) {
        at++;
    }
    return at + KERF_BLOCK_HEADER_BYTES <= t->size ? at : t->size;
}

/* Makes each block reach to the next, with a true checksum, so that a change gets to the parser.
 * One whose spare bytes are not zero stays damaged. */
static void seal_blocks(trial *t)
{
    for (size_t at = find_block(t, 0), next; at < t->size; at = next) {
        uint8_t *header = t->bytes + at;
        next = find_block(t, at + KERF_BLOCK_HEADER_BYTES);
        uint32_t size = (uint32_t)(next - at - KERF_BLOCK_HEADER_BYTES);
        const kerf_block block = {.type = (kerf_block_type)header[4],
                                  .codec = (kerf_codec)header[5],
                                  .source = kerf_word_at(header + 8),
                                  .sequence = kerf_word_at(header + 12),
                                  .stored_bytes = size,
                                  .unpacked_bytes =
                                      header[5] == KERF_PLAIN ? size : kerf_word_at(header + 20)};
        if (header[6] == 0 && header[7] == 0) {
            kerf_put_block_header(header, &block, header + KERF_BLOCK_HEADER_BYTES);
        }
    }
}

bool fuzz_capture(trial *t)
{
    seal_blocks(t);
    bool is_read = fuzz_log(t);
    const char *path = scratch_path(t->size % 3 == 0 ? "out.csv" : "out.json");
    kerf_export_report exported;
    is_explained(t, kerf_export(begin_call(t, scratch_path("in.log")), kerf_exporter_for(path),
                                path, &exported));
    return is_read;
}

/* ---- Budgets ---- */

/* Judging those would read whatever path the input names. */
static bool names_a_file(const kerf_gate *gate)
{
    bool does = false;
    for (uint32_t i = 0; i < gate->checks.count; i++) {
        does |= kerf_figure_is_size(gate->checks.items[i].figure);
    }
    return does;
}

bool fuzz_budgets(trial *t)
{
    static const kerf_print_format forms[] = {KERF_PRINT_TEXT, KERF_PRINT_MARKDOWN, KERF_PRINT_JSON,
                                              KERF_PRINT_JUNIT};
    const char *path = write_scratch("in.json", t->bytes, t->size),
               *run = INPUTS "/capture/every-record.kerf";
    kerf_gate gate = {.runs = {begin_call(t, path), .options = &whole_run}};
    bool is_read = is_explained(t, kerf_gate_read_budgets(&gate, path));
    if (is_read && !names_a_file(&gate) &&
        is_explained(t, kerf_gate_add(&gate, run, KERF_BASE) &&
                            kerf_gate_add(&gate, run, KERF_NEW) && kerf_gate_judge(&gate))) {
        kerf_print_format form = forms[t->size % KERF_COUNT_OF(forms)];
        kerf_buffer out = {.allocator = &t->options.allocator};
        kerf_gate_write(&gate, form, &out);
        check_output(t, form, &out);
    }
    kerf_gate_release(&gate);
    return is_read;
}
