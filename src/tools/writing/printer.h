/* Prints headings, lists and tables as text, Markdown or HTML. All text is escaped for the
 * format. A failure to allocate sets the buffer's `failed`. */
#ifndef KERF_TOOLS_WRITING_PRINTER_H
#define KERF_TOOLS_WRITING_PRINTER_H

#include "text/json.h"

typedef enum kerf_print_format {
    KERF_PRINT_TEXT,
    KERF_PRINT_MARKDOWN,
    KERF_PRINT_HTML,
    KERF_PRINT_JSON, /* a printer cannot write these two */
    KERF_PRINT_JUNIT
} kerf_print_format;

enum { KERF_MAX_COLUMNS = 12 };

/* All zero but the first two is ready. */
typedef struct kerf_printer {
    kerf_print_format format;
    kerf_buffer *out;
    bool is_in_list;
    uint32_t columns, cell_count;
    uint32_t widths[KERF_MAX_COLUMNS];
    bool is_right[KERF_MAX_COLUMNS];
    kerf_buffer cells; /* of the open table, escaped, each ended by a NUL */
} kerf_printer;

typedef enum kerf_text_style {
    KERF_TITLE,
    KERF_HEADING,
    KERF_PARAGRAPH,
    KERF_BULLET
} kerf_text_style;

/* One block of text. Bullets in a row make one list. */
void kerf_print(kerf_printer *printer, kerf_text_style style, const char *format, ...)
    KERF_PRINTF(3);

/* Titles are set off by '|', and one that begins with '>' is of figures. Cells then come by rows,
 * until anything else does. A table with no rows is left out. */
void kerf_print_table(kerf_printer *printer, const char *titles);
void kerf_print_cell(kerf_printer *printer, const char *text);

/* Passed on as it is, and only to HTML. */
void kerf_print_markup(kerf_printer *printer, const char *html);

void kerf_print_end(kerf_printer *printer);

/* For KERF_PRINT_JSON: these open and close one object, on a line of its own. */
void kerf_json_line_begin(kerf_json_writer *json, kerf_buffer *out);
void kerf_json_line_end(kerf_json_writer *json);

/* For HTML and XML, in an element or an attribute. */
void kerf_add_escaped(kerf_buffer *out, const char *text);

#endif
