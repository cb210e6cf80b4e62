#include "tools/judge/compare.h"
#include "tools/judge/figures.h"

#include <math.h>
#include <stdio.h>

enum { SHOWN_CAUSES = 10, CAUSES_ON_A_PAGE = 100, PHRASE_BYTES = 1100 };

const char *kerf_result_text(kerf_result result)
{
    static const char *const texts[] = {"same", "faster", "slower", "inconclusive", "failed"};
    return texts[result];
}

static const kerf_change_set *shown_of(const kerf_comparison *comparison)
{
    return &comparison->cases[KERF_WITHOUT_GUESSED];
}

static uint32_t count_shown(const kerf_comparison *comparison)
{
    return comparison->result == KERF_NOT_COMPARED ? 0 : shown_of(comparison)->changes.count;
}

static double mean_of(const kerf_change *change, kerf_run_side side)
{
    return change->sides[side].count > 0 ? change->sides[side].mean : NAN;
}

/* Of the base, with `margins` of its margin added. */
static double share_of(const kerf_change *change, int margins)
{
    double share = (change->difference + (margins ? margins * change->margin : 0)) /
                   fabs(mean_of(change, KERF_BASE));
    /* An interval may reach past where the figure can go: what is never negative falls by 100% at
     * most. */
    bool has_floor = change->sides[KERF_BASE].least >= 0 && change->sides[KERF_NEW].least >= 0;
    return has_floor && share < -1 ? -1 : share;
}

static kerf_role group_of(const kerf_change *change)
{
    return KERF_MAX(change->role, KERF_ROLE_SHOWN);
}

/* ---- JSON ---- */

static void put_changes(kerf_json_writer *json, const char *key, const kerf_comparison *comparison,
                        kerf_role group)
{
    kerf_json_open_array(json, key);
    for (uint32_t i = 0; i < count_shown(comparison); i++) {
        const kerf_change *change = &shown_of(comparison)->changes.items[i];
        if (group_of(change) == group) {
            kerf_json_open_object(json, NULL);
            kerf_json_put_string(json, "figure", change->figure);
            kerf_json_put_string(json, "name", *change->subject ? change->subject : NULL);
            kerf_json_put_figure(json, "base", mean_of(change, KERF_BASE));
            kerf_json_put_figure(json, "new", mean_of(change, KERF_NEW));
            kerf_json_put_figure(json, "change_percent", 100 * share_of(change, 0));
            kerf_json_put_figure(json, "low_percent", 100 * share_of(change, -1));
            kerf_json_put_figure(json, "high_percent", 100 * share_of(change, 1));
            kerf_json_put_boolean(json, "clear", kerf_change_is_clear(change));
            kerf_json_close_object(json);
        }
    }
    kerf_json_close_array(json);
}

static void write_json(const kerf_comparison *comparison, kerf_buffer *out)
{
    kerf_json_writer json;
    kerf_json_line_begin(&json, out);
    kerf_json_put_string(&json, "result", kerf_result_text(comparison->result));
    kerf_sentences_put(&comparison->reasons, &json, "reasons");
    kerf_sentences_put(&comparison->runs.notes, &json, "notes");
    kerf_json_put_count(&json, "base_runs", comparison->runs.counts[KERF_BASE]);
    kerf_json_put_count(&json, "new_runs", comparison->runs.counts[KERF_NEW]);
    kerf_json_put_figure(&json, "min_change_percent", 100 * comparison->min_change);
    put_changes(&json, "figures", comparison, KERF_ROLE_SHOWN);
    put_changes(&json, "zones", comparison, KERF_ROLE_ZONE);
    put_changes(&json, "functions", comparison, KERF_ROLE_FUNCTION);
    put_changes(&json, "counters", comparison, KERF_ROLE_COUNTER);
    kerf_json_line_end(&json);
}

/* ---- Text ---- */

static const char *name_of(const kerf_change *change, char text[PHRASE_BYTES])
{
    bool is_plain = change->role == KERF_ROLE_ZONE || change->role == KERF_ROLE_FUNCTION ||
                    kerf_text_matches(change->figure, "counter.%");
    snprintf(text, PHRASE_BYTES, "%s%s%s", is_plain ? "" : change->figure,
             is_plain || !*change->subject ? "" : " of ", change->subject);
    return text;
}

static const char *interval_of(const kerf_change *change, char text[PHRASE_BYTES])
{
    snprintf(text, PHRASE_BYTES, "%s to %s", kerf_format_change(share_of(change, -1)).text,
             kerf_format_change(share_of(change, 1)).text);
    return isfinite(share_of(change, 1)) ? text : "-";
}

static void put_table(const kerf_comparison *comparison, kerf_printer *printer, const char *titles,
                      kerf_role group)
{
    uint32_t room = group == KERF_ROLE_SHOWN             ? UINT32_MAX
                    : printer->format == KERF_PRINT_HTML ? CAUSES_ON_A_PAGE
                                                         : SHOWN_CAUSES;
    kerf_print_table(printer, titles);
    for (uint32_t i = 0; i < count_shown(comparison) && room > 0; i++) {
        const kerf_change *change = &shown_of(comparison)->changes.items[i];
        char text[PHRASE_BYTES];
        if (group_of(change) == group && (group == KERF_ROLE_SHOWN || change->difference != 0)) {
            kerf_print_cell(printer, name_of(change, text));
            kerf_print_cell(printer,
                            kerf_format_figure(change->figure, mean_of(change, KERF_BASE)).text);
            kerf_print_cell(printer,
                            kerf_format_figure(change->figure, mean_of(change, KERF_NEW)).text);
            kerf_print_cell(printer, kerf_format_change(share_of(change, 0)).text);
            kerf_print_cell(printer, interval_of(change, text));
            kerf_print_cell(printer, kerf_change_is_clear(change) ? "yes" : "");
            room--;
        }
    }
}

void kerf_comparison_print(const kerf_comparison *comparison, kerf_printer *printer)
{
    const kerf_change *deciding = shown_of(comparison)->deciding;
    char name[PHRASE_BYTES], interval[PHRASE_BYTES];
    kerf_print(printer, KERF_TITLE, "Result: %s", kerf_result_text(comparison->result));
    if (comparison->result <= KERF_SLOWER) {
        kerf_print(printer, KERF_BULLET,
                   "%s changed by %s (%s), from %u runs to %u. Less than %s does not count.",
                   name_of(deciding, name), kerf_format_change(share_of(deciding, 0)).text,
                   interval_of(deciding, interval), comparison->runs.counts[KERF_BASE],
                   comparison->runs.counts[KERF_NEW],
                   kerf_format_percent(comparison->min_change).text);
    }
    kerf_sentences_print(&comparison->reasons, printer);
    kerf_sentences_print(&comparison->runs.notes, printer);
    kerf_print_markup(printer, "<div id=distributions></div>");
    put_table(comparison, printer, "Figure|>Base|>New|>Change|>99% interval|Clear",
              KERF_ROLE_SHOWN);
    put_table(comparison, printer, "Zone's self time|>Base|>New|>Change|>99% interval|Clear",
              KERF_ROLE_ZONE);
    put_table(comparison, printer, "Function's self time|>Base|>New|>Change|>99% interval|Clear",
              KERF_ROLE_FUNCTION);
    put_table(comparison, printer, "Counter|>Base|>New|>Change|>99% interval|Clear",
              KERF_ROLE_COUNTER);
    kerf_print_end(printer);
}

void kerf_comparison_write(const kerf_comparison *comparison, kerf_print_format format,
                           kerf_buffer *out)
{
    if (format == KERF_PRINT_JSON) {
        write_json(comparison, out);
    } else if (format == KERF_PRINT_HTML) {
        kerf_comparison_write_page(comparison, out);
    } else {
        kerf_comparison_print(comparison, &(kerf_printer){.format = format, .out = out});
    }
}
