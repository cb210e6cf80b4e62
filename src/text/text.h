/* Text in and out, the same in every locale. */
#ifndef KERF_TEXT_TEXT_H
#define KERF_TEXT_TEXT_H

#include "text/context.h"

/* NULL: out of memory. */
char *kerf_text_copy(const kerf_allocator *allocator, const char *text);
/* `text` may be NULL. */
void kerf_text_free(const kerf_allocator *allocator, char *text);

/* ---- Reading ---- */

/* A whole file of at most KERF_MAX_FILE_BYTES. A NULL `path` is standard input. Any other
 * goes to the `read_file` of the context's options, if they have one. */
bool kerf_read_bytes(kerf_context *context, const char *path, kerf_bytes *bytes);

/* The same, for a file that may be in memory, and with another limit. */
bool kerf_read_file_bytes(kerf_context *context, const kerf_file *file, uint32_t limit,
                          kerf_bytes *bytes);

/* kerf_read_bytes, with no byte-order mark, every line end a '\n', and no NUL but the one after it.
 * UTF-16 becomes UTF-8. */
bool kerf_read_text(kerf_context *context, const char *path, kerf_bytes *text);

/* kerf_read_text, for a file that may be in memory. */
bool kerf_read_file_text(kerf_context *context, const kerf_file *file, kerf_bytes *text);

/* Makes messages name the caller's file. Refuses one that is NULL or has no path. */
bool kerf_begin_file(kerf_context *context, const kerf_file *file);

/* Whether kerf_read_bytes would find a regular file there. */
bool kerf_can_read(const kerf_context *context, const char *path);

/* Whether it begins with the byte-order mark of UTF-16, which kerf_read_text converts. */
bool kerf_text_is_utf16(const char *text);

/* Reads a decimal number, rounded correctly; one too large is infinite. Returns where it ends, or
 * NULL if none starts at `text`. */
const char *kerf_parse_number(const char *text, const char *end, double *value);

/* Reads a string that holds `count` finite numbers between blanks, and nothing else. */
bool kerf_parse_numbers(const char *text, double *values, uint32_t count);

/* Whether `text` is `pattern`, in which '%' stands for any characters. ASCII's case is ignored. */
bool kerf_text_matches(const char *text, const char *pattern);

/* The same with no wildcard, for the first `length` bytes at most. */
bool kerf_text_same(const char *a, const char *b, size_t length);

/* ---- Writing ---- */

#define KERF_NUMBER_SIZE 40

/* As short as will read back to the same bits. Both return `digits`. */
const char *kerf_format_double(char digits[KERF_NUMBER_SIZE], double value);
const char *kerf_format_float(char digits[KERF_NUMBER_SIZE], float value);

/* A file being made in memory. Running out of memory sticks, so that writers check it once. */
typedef struct kerf_buffer {
    const kerf_allocator *allocator;
    kerf_bytes bytes;
    bool failed;
} kerf_buffer;

void kerf_buffer_release(kerf_buffer *buffer);
void kerf_buffer_add(kerf_buffer *buffer, const void *data, size_t size);
void kerf_buffer_add_text(kerf_buffer *buffer, const char *text);

/* Keeps what is valid UTF-8, and reads any other byte as Latin-1. */
void kerf_buffer_add_utf8(kerf_buffer *buffer, const char *text);
/* How many bytes that would add. */
size_t kerf_utf8_size(const char *text);

/* 32-bit integers or floats, little-endian. */
void kerf_buffer_add_words(kerf_buffer *buffer, const void *words, size_t count);

#endif
