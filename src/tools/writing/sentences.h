/* Remarks for a reader, kept in order. */
#ifndef KERF_TOOLS_WRITING_SENTENCES_H
#define KERF_TOOLS_WRITING_SENTENCES_H

#include "tools/writing/printer.h"

typedef KERF_ARRAY(char *) kerf_sentences;

/* It adds none twice, and none past the hundredth. */
bool kerf_sentences_add(kerf_context *context, kerf_sentences *sentences, const char *format, ...)
    KERF_PRINTF(3);
void kerf_sentences_release(const kerf_allocator *allocator, kerf_sentences *sentences);

void kerf_sentences_print(const kerf_sentences *sentences, kerf_printer *printer);
void kerf_sentences_put(const kerf_sentences *sentences, kerf_json_writer *json, const char *key);

#endif
