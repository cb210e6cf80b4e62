#include "tools/judge/gate.h"

#include <math.h>
#include <stdio.h>

enum { PHRASE_BYTES = 600 };

static const char *const outcomes[] = {"passed", "inconclusive", "failed"};

static uint32_t count_of(const kerf_gate *gate, kerf_outcome outcome)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < gate->checks.count; i++) {
        count += gate->checks.items[i].outcome == outcome;
    }
    return count;
}

static const char *name_of(const kerf_check *check, char text[PHRASE_BYTES])
{
    snprintf(text, PHRASE_BYTES, "%s%s%s", check->figure, check->subject ? " of " : "",
             check->subject ? check->subject : "");
    return text;
}

static const char *limit_of(const kerf_check *check, char text[PHRASE_BYTES])
{
    if (check->bound == KERF_MAX_INCREASE) {
        snprintf(text, PHRASE_BYTES, "at most %+g%%", check->limit);
    } else {
        snprintf(text, PHRASE_BYTES, "at %s %s", check->bound == KERF_AT_MOST ? "most" : "least",
                 kerf_format_figure(check->figure, check->limit).text);
    }
    return text;
}

static const char *value_of(const kerf_check *check, char text[PHRASE_BYTES])
{
    int length =
        snprintf(text, PHRASE_BYTES, "%s", kerf_format_figure(check->figure, check->value).text);
    if (!isnan(check->baseline)) {
        snprintf(text + length, PHRASE_BYTES - (size_t)length, ", %s from %s",
                 kerf_format_change((check->value - check->baseline) / fabs(check->baseline)).text,
                 kerf_format_figure(check->figure, check->baseline).text);
    }
    return text;
}

static void print_gate(const kerf_gate *gate, kerf_printer *printer)
{
    kerf_print(printer, KERF_TITLE, "Gate: %s. Limits held: %u of %u", outcomes[gate->outcome],
               count_of(gate, KERF_PASSED), gate->checks.count);
    kerf_sentences_print(&gate->runs.notes, printer);
    kerf_print_table(printer, "Result|Figure|>Value|>Limit|Why");
    for (uint32_t i = 0; i < gate->checks.count; i++) {
        const kerf_check *check = &gate->checks.items[i];
        char text[PHRASE_BYTES];
        kerf_print_cell(printer, outcomes[check->outcome]);
        kerf_print_cell(printer, name_of(check, text));
        kerf_print_cell(printer, value_of(check, text));
        kerf_print_cell(printer, limit_of(check, text));
        kerf_print_cell(printer, check->reason);
    }
    kerf_print_end(printer);
}

static void write_json(const kerf_gate *gate, kerf_buffer *out)
{
    kerf_json_writer json;
    kerf_json_line_begin(&json, out);
    kerf_json_put_boolean(&json, "passed", gate->outcome == KERF_PASSED);
    kerf_json_put_string(&json, "result", outcomes[gate->outcome]);
    kerf_sentences_put(&gate->runs.notes, &json, "notes");
    kerf_json_open_array(&json, "checks");
    for (uint32_t i = 0; i < gate->checks.count; i++) {
        const kerf_check *check = &gate->checks.items[i];
        kerf_json_open_object(&json, NULL);
        kerf_json_put_string(&json, "figure", check->figure);
        kerf_json_put_string(&json, "of", check->subject);
        kerf_json_put_figure(&json, kerf_bound_keys[check->bound], check->limit);
        kerf_json_put_figure(&json, "value", check->value);
        kerf_json_put_figure(&json, "baseline", check->baseline);
        kerf_json_put_boolean(&json, "passed", check->outcome == KERF_PASSED);
        kerf_json_put_string(&json, "result", outcomes[check->outcome]);
        kerf_json_put_string(&json, "reason", *check->reason ? check->reason : NULL);
        kerf_json_close_object(&json);
    }
    kerf_json_close_array(&json);
    kerf_json_line_end(&json);
}

static void put_test_case(const kerf_check *check, kerf_buffer *out)
{
    char text[PHRASE_BYTES];
    kerf_buffer_add_text(out, "    <testcase classname=\"kerf.gate\" name=\"");
    kerf_add_escaped(out, name_of(check, text));
    kerf_buffer_add_text(out, ", ");
    kerf_add_escaped(out, limit_of(check, text));
    kerf_buffer_add_text(out, "\">");
    if (check->outcome != KERF_PASSED) {
        kerf_buffer_add_text(out, check->outcome == KERF_FAILED ? "<failure message=\""
                                                                : "<skipped message=\"");
        kerf_add_escaped(out, check->reason);
        kerf_buffer_add_text(out, "\"/>");
    }
    kerf_buffer_add_text(out, "<system-out>");
    kerf_add_escaped(out, value_of(check, text));
    kerf_buffer_add_text(out, "</system-out></testcase>\n");
}

static void write_junit(const kerf_gate *gate, kerf_buffer *out)
{
    char text[PHRASE_BYTES];
    snprintf(text, sizeof text,
             "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
             "  <testsuite name=\"kerf gate\" tests=\"%u\" failures=\"%u\" errors=\"0\" "
             "skipped=\"%u\">\n",
             gate->checks.count, count_of(gate, KERF_FAILED), count_of(gate, KERF_UNDECIDED));
    kerf_buffer_add_text(out, text);
    for (uint32_t i = 0; i < gate->checks.count; i++) {
        put_test_case(&gate->checks.items[i], out);
    }
    kerf_buffer_add_text(out, "  </testsuite>\n</testsuites>\n");
}

void kerf_gate_write(const kerf_gate *gate, kerf_print_format format, kerf_buffer *out)
{
    if (format == KERF_PRINT_JSON) {
        write_json(gate, out);
    } else if (format == KERF_PRINT_JUNIT) {
        write_junit(gate, out);
    } else {
        print_gate(gate, &(kerf_printer){.format = format, .out = out});
    }
}
