/* A gate's limits, from a budgets file or one by one. */
#include "tools/judge/gate.h"

#include <math.h>
#include <string.h>

enum { BUDGETS_VERSION = 1, MAX_LIMITS = 10000 };

const char *const kerf_bound_keys[KERF_BOUNDS] = {"max", "min", "max_increase_percent"};

const char *kerf_limit_mistake(const char *figure, const char *subject, kerf_bound bound)
{
    const char *mistake = kerf_figure_mistake(figure, subject);
    bool is_relative_size = bound == KERF_MAX_INCREASE && kerf_figure_is_size(figure);
    return !mistake && is_relative_size ? "a file has no baseline, so give it a max" : mistake;
}

static kerf_check *find_check(const kerf_gate *gate, const char *figure, const char *subject,
                              kerf_bound bound)
{
    for (uint32_t i = 0; i < gate->checks.count; i++) {
        kerf_check *check = &gate->checks.items[i];
        if (check->bound == bound && strcmp(check->figure, figure) == 0 &&
            (subject && check->subject ? strcmp(check->subject, subject) == 0
                                       : subject == check->subject)) {
            return check;
        }
    }
    return NULL;
}

bool kerf_gate_limit(kerf_gate *gate, const char *figure, const char *subject, kerf_bound bound,
                     double limit)
{
    kerf_context *context = gate->runs.context;
    kerf_check *check = find_check(gate, figure, subject, bound);
    if (check) {
        check->limit = limit;
        return true;
    }
    kerf_check added = {.bound = bound, .limit = limit, .value = NAN, .baseline = NAN};
    if (!KERF_APPEND(context, &gate->checks, added)) {
        return false;
    }
    check = &gate->checks.items[gate->checks.count - 1];
    check->figure = kerf_text_copy(context->allocator, figure);
    check->subject = subject ? kerf_text_copy(context->allocator, subject) : NULL;
    return kerf_allocated(context, check->figure && (check->subject || !subject));
}

static bool read_bound(kerf_gate *gate, const char *figure, const char *subject, kerf_bound bound,
                       const kerf_json *limit)
{
    kerf_context *context = gate->runs.context;
    const char *mistake = kerf_limit_mistake(figure, subject, bound);
    if (!mistake && find_check(gate, figure, subject, bound)) {
        mistake = "this limit is given twice";
    }
    if (mistake) {
        return KERF_BAD(context, limit->line, "%.100s: %s", figure, mistake);
    }
    return kerf_json_expect(context, limit, KERF_JSON_NUMBER) &&
           kerf_gate_limit(gate, figure, subject, bound, limit->number);
}

static bool read_limit(kerf_gate *gate, const kerf_json *limit)
{
    enum { FIGURE = KERF_BOUNDS, OF, WHY, KEYS };
    const char *const keys[] = {
        kerf_bound_keys[0], kerf_bound_keys[1], kerf_bound_keys[2], "figure", "of", "why", NULL};
    kerf_context *context = gate->runs.context;
    const kerf_json *at[KEYS];
    if (!kerf_json_members(context, limit, "a limit", keys, at)) {
        return false;
    }
    if (!at[FIGURE] || !(at[KERF_AT_MOST] || at[KERF_AT_LEAST] || at[KERF_MAX_INCREASE])) {
        return KERF_BAD(
            context, limit->line,
            "a limit needs a \"figure\", and \"max\", \"min\" or \"max_increase_percent\"");
    }
    bool is_good = kerf_json_expect(context, at[FIGURE], KERF_JSON_STRING) &&
                   (!at[OF] || kerf_json_expect(context, at[OF], KERF_JSON_STRING));
    for (kerf_bound bound = 0; is_good && bound < KERF_BOUNDS; bound++) {
        is_good = !at[bound] || read_bound(gate, at[FIGURE]->string, at[OF] ? at[OF]->string : NULL,
                                           bound, at[bound]);
    }
    return is_good;
}

static bool read_limits(kerf_gate *gate, const kerf_json *root)
{
    static const char *const keys[] = {"kerf_budgets", "limits", NULL};
    kerf_context *context = gate->runs.context;
    const kerf_json *at[2];
    if (!kerf_json_version(context, root, "a budgets file", keys[0], BUDGETS_VERSION) ||
        !kerf_json_members(context, root, "a budgets file", keys, at) ||
        !(at[1] ? kerf_json_expect(context, at[1], KERF_JSON_ARRAY)
                : KERF_BAD(context, root->line, "it has no \"limits\""))) {
        return false;
    }
    if (kerf_json_count(at[1]) > MAX_LIMITS) {
        return KERF_FAIL(context, KERF_TOO_LARGE, 0, "it has more than %d limits", MAX_LIMITS);
    }
    const kerf_json *limit = at[1]->first;
    while (limit && read_limit(gate, limit)) {
        limit = limit->next;
    }
    return !limit;
}

bool kerf_gate_read_budgets(kerf_gate *gate, const char *path)
{
    kerf_context *context = gate->runs.context;
    kerf_bytes text = {0};
    kerf_json_tree tree = {0};
    context->file = path;
    bool is_read = kerf_read_text(context, path, &text) &&
                   kerf_json_parse(context, text.items, text.count, 1, &tree) &&
                   read_limits(gate, tree.root);
    kerf_json_release(context->allocator, &tree);
    KERF_RELEASE(context->allocator, &text);
    return is_read;
}
