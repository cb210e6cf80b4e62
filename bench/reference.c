#include "reference.h"

#include "text/json.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const kerf_json *require(kerf_context *context, const kerf_json *record, const char *key,
                                kerf_json_kind kind)
{
    const kerf_json *member = kerf_json_member(record, key);
    if (!member) {
        kerf_context_fail(context, KERF_BAD_FILE, record->line, "a record needs \"%s\"", key);
        return NULL;
    }
    return kerf_json_expect(context, member, kind) ? member : NULL;
}

static bool read_name(kerf_context *context, const kerf_json *record, const char *key,
                      char name[BENCH_NAME_SIZE])
{
    const kerf_json *member = require(context, record, key, KERF_JSON_STRING);
    if (member) {
        snprintf(name, BENCH_NAME_SIZE, "%s", member->string);
    }
    return member;
}

static bool read_number(kerf_context *context, const kerf_json *record, const char *key,
                        double *number)
{
    const kerf_json *member = require(context, record, key, KERF_JSON_NUMBER);
    if (member) {
        *number = member->number;
    }
    return member;
}

static bool read_median(kerf_context *context, const kerf_json *record, double *p50_ns)
{
    const kerf_json *member = kerf_json_member(record, "p50_ns");
    if (!member || member->kind == KERF_JSON_NULL) {
        return true;
    }
    return read_number(context, record, "p50_ns", p50_ns) &&
           ((*p50_ns >= 0 && *p50_ns < 0x1p63) ||
            KERF_BAD(context, record->line, "\"p50_ns\" needs a time, not %g", *p50_ns));
}

static bool check_geometry(kerf_context *context, const bench_subject *subject,
                           const kerf_json *record)
{
    double triangles, volume;
    if (!read_number(context, record, "triangles", &triangles) ||
        !read_number(context, record, "volume", &volume)) {
        return false;
    }
    if (triangles < 1) {
        return KERF_BAD(context, record->line, "no geometry for %s", subject->name);
    }
    return fabs(volume - subject->volume) <= subject->tolerance ||
           KERF_BAD(context, record->line, "the wrong volume for %s: %.9g, not %.9g", subject->name,
                    volume, subject->volume);
}

static bool read_answer(kerf_context *context, const bench_subject *subject, uint32_t line,
                        bench_answer *answer)
{
    kerf_json_tree tree;
    bool ok = kerf_json_parse(context, answer->line, answer->length, line, &tree) &&
              (tree.root->kind == KERF_JSON_OBJECT ||
               KERF_BAD(context, line, "a record is a JSON object")) &&
              read_name(context, tree.root, "kernel", answer->kernel) &&
              read_name(context, tree.root, "mode", answer->mode) &&
              read_median(context, tree.root, &answer->p50_ns) &&
              check_geometry(context, subject, tree.root);
    kerf_json_release(context->allocator, &tree);
    return ok;
}

bool bench_read_answers(kerf_context *context, const bench_subject *subject, const char *text,
                        bench_answers *answers)
{
    for (uint32_t line = 1; *text; line++) {
        bench_answer answer = {.line = text, .length = strcspn(text, "\n")};
        bool is_blank = strspn(text, " \t") == answer.length;
        if (!is_blank &&
            (!read_answer(context, subject, line, &answer) ||
             !kerf_allocated(context, KERF_PUSH(context->allocator, answers, answer)))) {
            return false;
        }
        text += answer.length + (text[answer.length] == '\n');
    }
    return answers->count > 0 ||
           KERF_BAD(context, 0, "no record, and so no geometry, for %s", subject->name);
}
