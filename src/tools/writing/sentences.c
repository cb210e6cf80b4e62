#include "tools/writing/sentences.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { SENTENCE_BYTES = 1024, MAX_SENTENCES = 100 };

bool kerf_sentences_add(kerf_context *context, kerf_sentences *sentences, const char *format, ...)
{
    char text[SENTENCE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): started just above */
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (uint32_t i = 0; i < sentences->count; i++) {
        if (strcmp(sentences->items[i], text) == 0 || i + 1 == MAX_SENTENCES) {
            return true;
        }
    }
    char *copy = kerf_text_copy(context->allocator, text);
    if (!copy || !KERF_PUSH(context->allocator, sentences, copy)) {
        kerf_text_free(context->allocator, copy);
        return kerf_allocated(context, false);
    }
    return true;
}

void kerf_sentences_release(const kerf_allocator *allocator, kerf_sentences *sentences)
{
    for (uint32_t i = 0; i < sentences->count; i++) {
        kerf_text_free(allocator, sentences->items[i]);
    }
    KERF_RELEASE(allocator, sentences);
}

void kerf_sentences_print(const kerf_sentences *sentences, kerf_printer *printer)
{
    for (uint32_t i = 0; i < sentences->count; i++) {
        kerf_print(printer, KERF_BULLET, "%s", sentences->items[i]);
    }
}

void kerf_sentences_put(const kerf_sentences *sentences, kerf_json_writer *json, const char *key)
{
    kerf_json_open_array(json, key);
    for (uint32_t i = 0; i < sentences->count; i++) {
        kerf_json_put_string(json, NULL, sentences->items[i]);
    }
    kerf_json_close_array(json);
}
