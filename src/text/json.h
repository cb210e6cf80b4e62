/* JSON through yajl: read into a tree that remembers lines, and written into a buffer. */
#ifndef KERF_TEXT_JSON_H
#define KERF_TEXT_JSON_H

#include "text/text.h"

/* ---- Reading ---- */

typedef enum kerf_json_kind {
    KERF_JSON_NULL,
    KERF_JSON_BOOLEAN,
    KERF_JSON_NUMBER, /* always finite */
    KERF_JSON_STRING,
    KERF_JSON_ARRAY,
    KERF_JSON_OBJECT,
    KERF_JSON_DEFERRED /* an object whose members are left for kerf_json_expand */
} kerf_json_kind;

typedef struct kerf_json {
    kerf_json_kind kind;
    uint32_t line;
    const char *key; /* its own or, in an array, the array's */
    struct kerf_json *next;
    union {
        bool boolean;
        double number;
        const char *string;
        struct kerf_json *first;
        struct kerf_json_span *deferred;
    };
} kerf_json;

typedef struct kerf_json_tree {
    kerf_json *root;
    struct kerf_json_block *blocks;
} kerf_json_tree;

/* Parses one value that starts on `line`. Release the tree whatever the result. */
bool kerf_json_parse(kerf_context *context, const char *text, size_t size, uint32_t line,
                     kerf_json_tree *tree);
/* The same, but its strings need not be UTF-8. */
bool kerf_json_parse_bytes(kerf_context *context, const char *text, size_t size, uint32_t line,
                           kerf_json_tree *tree);

/* A tree is several times the size of its text, so these read a long list an entry at a time.
 *
 * The first is kerf_json_parse, and checks all the syntax, but defers each object in an array whose
 * key is `list`. The second parses a deferred value, likewise. Any other value becomes the root as
 * it is. The text must outlast both trees. */
bool kerf_json_parse_deferring(kerf_context *context, const char *text, size_t size,
                               const char *list, kerf_json_tree *tree);
bool kerf_json_expand(kerf_context *context, const kerf_json *value, const char *list,
                      kerf_json_tree *tree);

void kerf_json_release(const kerf_allocator *allocator, kerf_json_tree *tree);

uint32_t kerf_json_count(const kerf_json *container);

/* Of a repeated key the last, as most readers have it. NULL if the object has none. */
const kerf_json *kerf_json_member(const kerf_json *object, const char *key);

/* Each of these refuses a value of another form, with a message that names its key. */
bool kerf_json_expect(kerf_context *context, const kerf_json *value, kerf_json_kind kind);
bool kerf_json_numbers(kerf_context *context, const kerf_json *value, double *numbers,
                       uint32_t count);
bool kerf_json_whole(kerf_context *context, const kerf_json *value, uint32_t low, uint32_t high,
                     uint32_t *number);

/* Of a stored format, whose `key` holds it. Ask first: a later version may have any other keys. */
bool kerf_json_version(kerf_context *context, const kerf_json *root, const char *what,
                       const char *key, uint32_t latest);

/* `names` ends with NULL. */
bool kerf_json_choice(kerf_context *context, const kerf_json *value, const char *const *names,
                      uint32_t *index);

/* Sets members[i] to the member called names[i], or NULL. Refuses an unknown or repeated key.
 * `what` is the object in words, such as "a brush". */
bool kerf_json_members(kerf_context *context, const kerf_json *object, const char *what,
                       const char *const *names, const kerf_json **members);

/* ---- Writing ---- */

/* Failures stick to the buffer. A `key` is NULL outside an object. */
typedef struct kerf_json_writer {
    struct yajl_gen_t *generator;
    kerf_buffer *out;
    kerf_buffer scratch;
    bool keeps_bytes; /* set once it has begun: strings are not made UTF-8 */
    /* yajl does not survive a failed allocation, so its generator lives here. */
    _Alignas(max_align_t) char storage[2048];
    size_t storage_used;
} kerf_json_writer;

void kerf_json_writer_begin(kerf_json_writer *json, kerf_buffer *out);
void kerf_json_writer_end(kerf_json_writer *json);

void kerf_json_open_object(kerf_json_writer *json, const char *key);
void kerf_json_close_object(kerf_json_writer *json);
void kerf_json_open_array(kerf_json_writer *json, const char *key);
void kerf_json_close_array(kerf_json_writer *json);

void kerf_json_put_null(kerf_json_writer *json, const char *key);
void kerf_json_put_boolean(kerf_json_writer *json, const char *key, bool boolean);
/* Never with an exponent, so that every reader takes it for an integer. */
void kerf_json_put_count(kerf_json_writer *json, const char *key, uint64_t count);
/* NULL is null. */
void kerf_json_put_string(kerf_json_writer *json, const char *key, const char *string);
void kerf_json_put_number(kerf_json_writer *json, const char *key, double number);
/* To ten digits, which hides a sum's rounding. What is not finite is null. */
void kerf_json_put_figure(kerf_json_writer *json, const char *key, double figure);
void kerf_json_put_numbers(kerf_json_writer *json, const char *key, const double *numbers,
                           uint32_t count);
/* An array of `rows` arrays, each of `width` numbers. */
void kerf_json_put_rows(kerf_json_writer *json, const char *key, const double *numbers,
                        uint32_t rows, uint32_t width);

#endif
