#include "text/json.h"

#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>
#include <yajl/yajl_parse.h>

/* A group is an object and an array; the rest is room for what holds it and what it holds. */
enum { DEEPEST = 2 * KERF_MAX_DEPTH + 16, BLOCK_BYTES = 1 << 15, EXCERPT_BYTES = 24 };

typedef struct kerf_json_block {
    struct kerf_json_block *previous;
    size_t size, used;
    double data[];
} kerf_json_block;

typedef struct kerf_json_span {
    const char *text;
    size_t size;
} kerf_json_span;

typedef struct parser {
    kerf_context *context;
    kerf_json_tree *tree;
    yajl_handle yajl;
    jmp_buf out_of_memory; /* yajl does not check its allocations, so a failed one leaves by here */
    const char *text;
    size_t size, counted; /* `line` is that of the byte at `counted` */
    uint32_t line, depth;
    const char *key;          /* of the next value in an object */
    const char *list;         /* the key of the arrays whose objects are deferred, or NULL */
    kerf_json_span *deferred; /* of the deferred object that the parser is within, or NULL */
    uint32_t deferred_depth;
    kerf_json unkept; /* stands for every value in there */
    kerf_json *open[DEEPEST];
    kerf_json **tails[DEEPEST + 1];
} parser;

/* ---- Memory: all of it, yajl's too, goes with the tree ---- */

static void *take(parser *p, size_t size)
{
    size = (size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    kerf_json_block *block = p->tree->blocks;
    if (!block || block->size - block->used < size) {
        size_t room = KERF_MAX(size, BLOCK_BYTES);
        block = kerf_alloc(p->context->allocator, sizeof *block + room);
        if (!block) {
            longjmp(p->out_of_memory, 1);
        }
        *block = (kerf_json_block){p->tree->blocks, room, 0};
        p->tree->blocks = block;
    }
    block->used += size;
    return (char *)block->data + block->used - size;
}

static void *yajl_take(void *user, size_t size)
{
    uint64_t *header = take(user, sizeof *header + size);
    *header = size;
    return header + 1;
}

static void *yajl_retake(void *user, void *old, size_t size)
{
    void *fresh = yajl_take(user, size);
    return old ? memcpy(fresh, old, KERF_MIN(size, (size_t)((uint64_t *)old)[-1])) : fresh;
}

static void yajl_leave(void *user, void *block)
{
    (void)user;
    (void)block;
}

void kerf_json_release(const kerf_allocator *allocator, kerf_json_tree *tree)
{
    while (tree->blocks) {
        kerf_json_block *block = tree->blocks;
        tree->blocks = block->previous;
        kerf_free(allocator, block, sizeof *block + block->size);
    }
}

/* ---- Building the tree ---- */

/* The line of the last byte before `offset`. */
static uint32_t line_at(parser *p, size_t offset)
{
    for (; p->counted + 1 < offset; p->counted++) {
        p->line += p->text[p->counted] == '\n';
    }
    return p->line;
}

static uint32_t current_line(parser *p)
{
    return line_at(p, yajl_get_bytes_consumed(p->yajl));
}

static kerf_json *add_value(parser *p, kerf_json_kind kind)
{
    if (p->deferred) {
        return &p->unkept;
    }
    const kerf_json *parent = p->depth > 0 ? p->open[p->depth - 1] : NULL;
    const char *key = parent && parent->kind == KERF_JSON_ARRAY ? parent->key : p->key;
    kerf_json *value = take(p, sizeof *value);
    *value = (kerf_json){.kind = kind, .line = current_line(p), .key = key, .first = NULL};
    *p->tails[p->depth] = value;
    p->tails[p->depth] = &value->next;
    return value;
}

static int copy_string(parser *p, const unsigned char *bytes, size_t size, const char **copy)
{
    if (p->deferred) {
        return true;
    }
    if (memchr(bytes, '\0', size)) {
        return KERF_BAD(p->context, current_line(p), "a string may not hold \\u0000");
    }
    char *string = memcpy(take(p, size + 1), bytes, size);
    string[size] = '\0';
    *copy = string;
    return true;
}

static int on_null(void *user)
{
    add_value(user, KERF_JSON_NULL);
    return true;
}

static int on_boolean(void *user, int boolean)
{
    add_value(user, KERF_JSON_BOOLEAN)->boolean = boolean;
    return true;
}

static int on_number(void *user, const char *digits, size_t size)
{
    parser *p = user;
    if (p->deferred) {
        return true;
    }
    kerf_json *value = add_value(p, KERF_JSON_NUMBER);
    kerf_parse_number(digits, digits + size, &value->number);
    return isfinite(value->number) ||
           KERF_FAIL(p->context, KERF_NOT_FINITE, value->line, "%.*s is too large for a number",
                     (int)KERF_MIN(size, EXCERPT_BYTES), digits);
}

static int on_string(void *user, const unsigned char *bytes, size_t size)
{
    return copy_string(user, bytes, size, &add_value(user, KERF_JSON_STRING)->string);
}

static int on_key(void *user, const unsigned char *bytes, size_t size)
{
    parser *p = user;
    return copy_string(p, bytes, size, &p->key);
}

static int open_container(parser *p, kerf_json_kind kind)
{
    if (p->depth == DEEPEST) {
        return KERF_FAIL(p->context, KERF_TOO_DEEP, current_line(p),
                         "nesting is past the limit of %d groups deep", KERF_MAX_DEPTH);
    }
    kerf_json *container = add_value(p, kind);
    p->open[p->depth++] = container;
    p->tails[p->depth] = &container->first;
    return true;
}

static int on_object(void *user)
{
    parser *p = user;
    const kerf_json *parent = p->depth > 0 ? p->open[p->depth - 1] : NULL;
    if (!p->list || p->deferred || !parent || parent->kind != KERF_JSON_ARRAY ||
        strcmp(parent->key, p->list) != 0) {
        return open_container(p, KERF_JSON_OBJECT);
    }
    if (!open_container(p, KERF_JSON_DEFERRED)) {
        return false;
    }
    p->deferred = take(p, sizeof *p->deferred);
    p->deferred->text = p->text + yajl_get_bytes_consumed(p->yajl) - 1;
    p->deferred_depth = p->depth;
    p->open[p->depth - 1]->deferred = p->deferred;
    return true;
}

static int on_array(void *user)
{
    return open_container(user, KERF_JSON_ARRAY);
}

static int on_close(void *user)
{
    parser *p = user;
    if (p->deferred && p->depth == p->deferred_depth) {
        p->deferred->size =
            (size_t)(p->text + yajl_get_bytes_consumed(p->yajl) - p->deferred->text);
        p->deferred = NULL;
    }
    p->depth--;
    return true;
}

static bool refuse_syntax(parser *p, size_t offset)
{
    const char *reason = (const char *)yajl_get_error(p->yajl, 0, NULL, 0);
    const char *colon = strstr(reason, ": ");
    reason = colon ? colon + 2 : reason;
    uint32_t line = line_at(p, offset);
    size_t start = p->counted;
    while (start > 0 && p->counted - start < EXCERPT_BYTES && p->text[start - 1] != '\n') {
        start--;
    }
    /* No NUL need follow the text. */
    size_t length = 0, most = KERF_MIN(p->size - start, (size_t)2 * EXCERPT_BYTES);
    while (length < most && p->text[start + length] != '\n') {
        length++;
    }
    return KERF_BAD(p->context, line, "not valid JSON (%.*s) near '%.*s'",
                    (int)strcspn(reason, ".\n"), reason, (int)length, p->text + start);
}

static bool run(parser *p, bool keeps_bytes)
{
    static const yajl_callbacks callbacks = {on_null,   on_boolean, NULL,      NULL,
                                             on_number, on_string,  on_object, on_key,
                                             on_close,  on_array,   on_close};
    yajl_alloc_funcs memory = {yajl_take, yajl_retake, yajl_leave, p};
    p->yajl = yajl_alloc(&callbacks, &memory, p);
    yajl_config(p->yajl, yajl_dont_validate_strings, (int)keeps_bytes);
    yajl_status status = yajl_parse(p->yajl, (const unsigned char *)p->text, p->size);
    size_t offset = yajl_get_bytes_consumed(p->yajl);
    if (status == yajl_status_ok) {
        status = yajl_complete_parse(p->yajl);
    }
    return status == yajl_status_error ? refuse_syntax(p, offset) : status == yajl_status_ok;
}

static bool parse(kerf_context *context, const char *text, size_t size, uint32_t line,
                  bool keeps_bytes, const char *list, kerf_json_tree *tree)
{
    *tree = (kerf_json_tree){0};
    parser p = {.context = context, .tree = tree, .text = text, .size = size, .line = line};
    p.key = "";
    p.list = list;
    p.tails[0] = &tree->root;
    if (setjmp(p.out_of_memory)) {
        return kerf_allocated(context, false);
    }
    return run(&p, keeps_bytes);
}

bool kerf_json_parse(kerf_context *context, const char *text, size_t size, uint32_t line,
                     kerf_json_tree *tree)
{
    return parse(context, text, size, line, false, NULL, tree);
}

bool kerf_json_parse_bytes(kerf_context *context, const char *text, size_t size, uint32_t line,
                           kerf_json_tree *tree)
{
    return parse(context, text, size, line, true, NULL, tree);
}

bool kerf_json_parse_deferring(kerf_context *context, const char *text, size_t size,
                               const char *list, kerf_json_tree *tree)
{
    return parse(context, text, size, 1, false, list, tree);
}

bool kerf_json_expand(kerf_context *context, const kerf_json *value, const char *list,
                      kerf_json_tree *tree)
{
    if (value->kind != KERF_JSON_DEFERRED) {
        *tree = (kerf_json_tree){.root = (kerf_json *)value};
        return true;
    }
    const kerf_json_span *span = value->deferred;
    return parse(context, span->text, span->size, value->line, false, list, tree);
}

/* ---- Reading the tree ---- */

uint32_t kerf_json_count(const kerf_json *container)
{
    uint32_t count = 0;
    for (const kerf_json *item = container->first; item; item = item->next) {
        count++;
    }
    return count;
}

const kerf_json *kerf_json_member(const kerf_json *object, const char *key)
{
    const kerf_json *found = NULL;
    for (const kerf_json *member = object->first; member; member = member->next) {
        found = strcmp(member->key, key) == 0 ? member : found;
    }
    return found;
}

static const char *const kind_names[] = {"null",     "true or false", "a number", "a string",
                                         "an array", "an object",     "an object"};

bool kerf_json_expect(kerf_context *context, const kerf_json *value, kerf_json_kind kind)
{
    return value->kind == kind || KERF_BAD(context, value->line, "\"%s\" needs %s here, not %s",
                                           value->key, kind_names[kind], kind_names[value->kind]);
}

bool kerf_json_numbers(kerf_context *context, const kerf_json *value, double *numbers,
                       uint32_t count)
{
    if (value->kind != KERF_JSON_ARRAY || kerf_json_count(value) != count) {
        return KERF_BAD(context, value->line, "\"%s\" needs an array of %u numbers here",
                        value->key, count);
    }
    for (const kerf_json *item = value->first; item; item = item->next) {
        if (!kerf_json_expect(context, item, KERF_JSON_NUMBER)) {
            return false;
        }
        *numbers++ = item->number;
    }
    return true;
}

bool kerf_json_whole(kerf_context *context, const kerf_json *value, uint32_t low, uint32_t high,
                     uint32_t *number)
{
    if (!kerf_json_expect(context, value, KERF_JSON_NUMBER)) {
        return false;
    }
    if (value->number < low || value->number > high || value->number != floor(value->number)) {
        char digits[KERF_NUMBER_SIZE];
        return KERF_BAD(context, value->line, "\"%s\" needs a whole number from %u to %u, not %s",
                        value->key, low, high, kerf_format_double(digits, value->number));
    }
    *number = (uint32_t)value->number;
    return true;
}

bool kerf_json_version(kerf_context *context, const kerf_json *root, const char *what,
                       const char *key, uint32_t latest)
{
    if (root->kind != KERF_JSON_OBJECT) {
        return KERF_BAD(context, root->line, "%s is an object with \"%s\": %u", what, key, latest);
    }
    const kerf_json *version = kerf_json_member(root, key);
    if (!version || version->kind != KERF_JSON_NUMBER || version->number < 1 ||
        version->number != floor(version->number)) {
        return KERF_BAD(context, (version ? version : root)->line, "%s needs \"%s\": %u", what, key,
                        latest);
    }
    return version->number <= latest ||
           KERF_FAIL(context, KERF_LATER_VERSION, version->line,
                     "this is %s of version %g, and this Kerf reads %u", what, version->number,
                     latest);
}

/* The index of `name`, or of the NULL that ends the list. */
static uint32_t find_name(const char *const *names, const char *name)
{
    uint32_t i = 0;
    while (names[i] && strcmp(names[i], name) != 0) {
        i++;
    }
    return i;
}

static const char *join_names(char *list, size_t size, const char *const *names)
{
    size_t used = 0;
    for (uint32_t i = 0; names[i] && used < size; i++) {
        used += (size_t)snprintf(list + used, size - used, "%s%s", i ? ", " : "", names[i]);
    }
    return list;
}

bool kerf_json_choice(kerf_context *context, const kerf_json *value, const char *const *names,
                      uint32_t *index)
{
    if (!kerf_json_expect(context, value, KERF_JSON_STRING)) {
        return false;
    }
    char list[256];
    *index = find_name(names, value->string);
    return names[*index] ||
           KERF_BAD(context, value->line, "\"%s\" cannot be \"%.64s\"; it is one of: %s",
                    value->key, value->string, join_names(list, sizeof list, names));
}

bool kerf_json_members(kerf_context *context, const kerf_json *object, const char *what,
                       const char *const *names, const kerf_json **members)
{
    for (uint32_t i = 0; names[i]; i++) {
        members[i] = NULL;
    }
    if (object->kind != KERF_JSON_OBJECT) {
        return KERF_BAD(context, object->line, "%s is an object, not %s", what,
                        kind_names[object->kind]);
    }
    for (const kerf_json *member = object->first; member; member = member->next) {
        uint32_t i = find_name(names, member->key);
        if (!names[i]) {
            char list[256];
            return KERF_BAD(context, member->line, "unknown key \"%.64s\" in %s, which takes: %s",
                            member->key, what, join_names(list, sizeof list, names));
        }
        if (members[i]) {
            return KERF_BAD(context, member->line, "the key \"%s\" is repeated in %s", member->key,
                            what);
        }
        members[i] = member;
    }
    return true;
}
