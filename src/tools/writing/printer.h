/* A document of headings, lists and tables, written as text, Markdown or HTML. Whatever it is
 * given stays text in all three. Failures stick to the buffer. */
#ifndef KERF_TOOLS_WRITING_PRINTER_H
#define KERF_TOOLS_WRITING_PRINTER_H

#include "text/text.h"

typedef enum kerf_form {
    KERF_FORM_TEXT,
    KERF_FORM_MARKDOWN,
    KERF_FORM_HTML,
    KERF_FORM_JSON, /* these two are no sheets */
    KERF_FORM_JUNIT
} kerf_form;

enum { KERF_MAX_COLUMNS = 12 };

/* All zero but the first two is ready. */
typedef struct kerf_sheet {
    kerf_form form;
    kerf_buffer *out;
    bool is_in_list;
    uint32_t columns, cell_count;
    uint32_t widths[KERF_MAX_COLUMNS];
    bool is_right[KERF_MAX_COLUMNS];
    kerf_buffer cells; /* of the open table, escaped, each ended by a NUL */
} kerf_sheet;

void kerf_sheet_title(kerf_sheet *sheet, const char *format, ...) KERF_PRINTF(2);
void kerf_sheet_heading(kerf_sheet *sheet, const char *text);
void kerf_sheet_paragraph(kerf_sheet *sheet, const char *format, ...) KERF_PRINTF(2);
void kerf_sheet_item(kerf_sheet *sheet, const char *format, ...) KERF_PRINTF(2);

/* Titles are set off by '|', and one that begins with '>' is of figures. Cells then come by rows,
 * until anything else does. A table with no rows is left out. */
void kerf_sheet_table(kerf_sheet *sheet, const char *titles);
void kerf_sheet_cell(kerf_sheet *sheet, const char *text);

/* Passed on as it is, and only to HTML. */
void kerf_sheet_markup(kerf_sheet *sheet, const char *html);

void kerf_sheet_end(kerf_sheet *sheet);

/* For HTML and XML, in an element or an attribute. */
void kerf_add_escaped(kerf_buffer *out, const char *text);

#endif
