/* What Kerf's HTML pages share. Each is one file, with its style, data and scripts in it. */
#ifndef KERF_TOOLS_WRITING_PAGE_H
#define KERF_TOOLS_WRITING_PAGE_H

#include "text/text.h"

/* `kind` is the program's own text, such as "Kerf report". */
void kerf_page_begin(kerf_buffer *out, const char *title, const char *kind);

/* `data` is JSON. The scripts end with NULL, and follow those that every page has. */
void kerf_page_end(kerf_buffer *out, const kerf_buffer *data, const unsigned char *const *scripts);

#endif
