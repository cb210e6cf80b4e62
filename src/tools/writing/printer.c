#include "tools/writing/printer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LINE_BYTES = 2048, WIDEST_COLUMN = 48 };

/* ---- Text that stays text ---- */

/* Of the control character at `at`, which a terminal would obey, or else 0. */
static size_t control_length(const unsigned char *at)
{
    if (at[0] == 0xC2 && at[1] < 0xA0) {
        return 2;
    }
    return *at < ' ' || *at == 0x7F;
}

static const char *entity_of(char c)
{
    return c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '"' ? "&quot;" : NULL;
}

static bool is_word_byte(char c)
{
    return (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

static bool is_markdown_syntax(const char *text, const char *at)
{
    bool is_first = strspn(text, " ") == (size_t)(at - text);
    bool follows_number = at > text && strspn(text, " 0123456789") == (size_t)(at - text);
    switch (*at) {
    case '_': return is_first || !is_word_byte(at[-1]) || !is_word_byte(at[1]);
    case '-':
    case '+':
    case '=': return is_first && at[1] && !is_word_byte(at[1]);
    case '.':
    case ')':
        return (follows_number && at[1] == ' ') ||
               (at - text >= 3 && kerf_text_same(at - 3, "www", 3));
    case ':': return at[1] == '/';
    default: return strchr("\\`*[]|#~$@", *at) != NULL;
    }
}

static void add_safely(kerf_buffer *out, kerf_print_format format, const char *text)
{
    kerf_buffer clean = {.allocator = out->allocator};
    kerf_buffer_add_utf8(&clean, text);
    kerf_buffer_add(&clean, "", 1);
    out->failed |= clean.failed;
    for (const char *at = clean.failed ? "" : clean.bytes.items; *at; at++) {
        size_t control = control_length((const unsigned char *)at);
        const char *entity = format == KERF_PRINT_TEXT ? NULL : entity_of(*at);
        if (control > 0) {
            kerf_buffer_add_text(out, " ");
            at += control - 1;
        } else if (entity && (format == KERF_PRINT_HTML || *at != '"')) {
            kerf_buffer_add_text(out, entity);
        } else {
            if (format == KERF_PRINT_MARKDOWN && is_markdown_syntax(clean.bytes.items, at)) {
                kerf_buffer_add_text(out, "\\");
            }
            kerf_buffer_add(out, at, 1);
        }
    }
    kerf_buffer_release(&clean);
}

void kerf_add_escaped(kerf_buffer *out, const char *text)
{
    add_safely(out, KERF_PRINT_HTML, text);
}

/* ---- Tables ---- */

static uint32_t width_of(const char *text)
{
    uint32_t width = 0;
    for (; *text; text++) {
        width += (*text & 0xC0) != 0x80;
    }
    return width;
}

static void add_spaces(kerf_buffer *out, uint32_t count)
{
    while (count-- > 0) {
        kerf_buffer_add_text(out, " ");
    }
}

static void put_plain_cell(kerf_printer *printer, uint32_t column, const char *text)
{
    uint32_t spare = printer->widths[column] - KERF_MIN(width_of(text), printer->widths[column]);
    add_spaces(printer->out, 2 + (printer->is_right[column] ? spare : 0));
    kerf_buffer_add_text(printer->out, text);
    add_spaces(printer->out, printer->is_right[column] ? 0 : spare);
    if (column + 1 == printer->columns) {
        kerf_bytes *bytes = &printer->out->bytes;
        while (bytes->count > 0 && bytes->items[bytes->count - 1] == ' ') {
            bytes->count--;
        }
        kerf_buffer_add_text(printer->out, "\n");
    }
}

static void put_markdown_cell(kerf_printer *printer, uint32_t index, const char *text)
{
    kerf_buffer_add_text(printer->out, "| ");
    kerf_buffer_add_text(printer->out, text);
    kerf_buffer_add_text(printer->out, (index + 1) % printer->columns == 0 ? " |\n" : " ");
    for (uint32_t i = 0; index + 1 == printer->columns && i < printer->columns; i++) {
        kerf_buffer_add_text(printer->out, printer->is_right[i] ? "|--:" : "|---");
        kerf_buffer_add_text(printer->out, i == index ? "|\n" : "");
    }
}

static void put_html_cell(kerf_printer *printer, uint32_t index, const char *text)
{
    uint32_t column = index % printer->columns;
    kerf_buffer_add_text(printer->out, column == 0 ? "\n<tr>" : "");
    kerf_buffer_add_text(printer->out, index < printer->columns ? "<th" : "<td");
    kerf_buffer_add_text(printer->out, printer->is_right[column] ? " class=figure>" : ">");
    kerf_buffer_add_text(printer->out, text);
}

static void put_table(kerf_printer *printer)
{
    KERF_ASSERT(printer->cell_count % printer->columns == 0);
    bool is_html = printer->format == KERF_PRINT_HTML;
    const char *text = printer->cells.bytes.items;
    kerf_buffer_add_text(printer->out, is_html ? "<div class=table><table>" : "\n");
    for (uint32_t i = 0; i < printer->cell_count; i++, text += strlen(text) + 1) {
        if (is_html) {
            put_html_cell(printer, i, text);
        } else if (printer->format == KERF_PRINT_MARKDOWN) {
            put_markdown_cell(printer, i, text);
        } else {
            put_plain_cell(printer, i % printer->columns, text);
        }
    }
    kerf_buffer_add_text(printer->out, is_html ? "</table></div>\n" : "");
}

void kerf_print_end(kerf_printer *printer)
{
    printer->cells.allocator = printer->out->allocator;
    printer->out->failed |= printer->cells.failed;
    if (printer->cell_count > printer->columns && !printer->cells.failed) {
        put_table(printer);
    }
    if (printer->is_in_list && printer->format == KERF_PRINT_HTML) {
        kerf_buffer_add_text(printer->out, "</ul>\n");
    }
    kerf_buffer_release(&printer->cells);
    *printer =
        (kerf_printer){printer->format, printer->out, .cells.allocator = printer->out->allocator};
}

void kerf_print_cell(kerf_printer *printer, const char *text)
{
    KERF_ASSERT(printer->columns > 0 && printer->columns <= KERF_MAX_COLUMNS);
    uint32_t start = printer->cells.bytes.count;
    uint32_t *width = &printer->widths[printer->cell_count++ % printer->columns];
    add_safely(&printer->cells, printer->format, text);
    kerf_buffer_add(&printer->cells, "", 1);
    uint32_t wanted = printer->cells.failed ? 0 : width_of(printer->cells.bytes.items + start);
    *width = KERF_MAX(*width, KERF_MIN(wanted, WIDEST_COLUMN));
}

void kerf_print_table(kerf_printer *printer, const char *titles)
{
    kerf_print_end(printer);
    printer->columns = 1;
    for (const char *at = titles; *at; at++) {
        printer->columns += *at == '|';
    }
    for (uint32_t i = 0; i < printer->columns; i++) {
        char title[WIDEST_COLUMN];
        printer->is_right[i] = *titles == '>';
        titles += printer->is_right[i];
        size_t length = strcspn(titles, "|");
        snprintf(title, sizeof title, "%.*s", (int)length, titles);
        kerf_print_cell(printer, title);
        titles += length + (titles[length] != 0);
    }
}

/* ---- Blocks ---- */

void kerf_print(kerf_printer *printer, kerf_text_style style, const char *format, ...)
{
    /* What comes before and after the text, by style and format. */
    static const char *const markup[][KERF_PRINT_HTML + 1][2] = {
        [KERF_TITLE] = {{"", "\n"}, {"# ", "\n"}, {"<h1>", "</h1>\n"}},
        [KERF_HEADING] = {{"\n== ", "\n"}, {"\n## ", "\n"}, {"<h2>", "</h2>\n"}},
        [KERF_PARAGRAPH] = {{"\n", "\n"}, {"\n", "\n"}, {"<p>", "</p>\n"}},
        [KERF_BULLET] = {{"- ", "\n"}, {"- ", "\n"}, {"<li>", "\n"}}};
    KERF_ASSERT(printer->format <= KERF_PRINT_HTML);
    char text[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): started just above */
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (style != KERF_BULLET || !printer->is_in_list) {
        kerf_print_end(printer);
    }
    if (style == KERF_BULLET && !printer->is_in_list) {
        kerf_buffer_add_text(printer->out, printer->format == KERF_PRINT_HTML ? "<ul>" : "\n");
        printer->is_in_list = true;
    }
    const char *const *around = markup[style][printer->format];
    bool skips_blank_line = *around[0] == '\n' && printer->out->bytes.count == 0;
    kerf_buffer_add_text(printer->out, around[0] + skips_blank_line);
    add_safely(printer->out, printer->format, text);
    kerf_buffer_add_text(printer->out, around[1]);
}

void kerf_print_markup(kerf_printer *printer, const char *html)
{
    if (printer->format == KERF_PRINT_HTML) {
        kerf_print_end(printer);
        kerf_buffer_add_text(printer->out, html);
    }
}

/* ---- JSON ---- */

void kerf_json_line_begin(kerf_json_writer *json, kerf_buffer *out)
{
    kerf_json_writer_begin(json, out);
    kerf_json_open_object(json, NULL);
}

void kerf_json_line_end(kerf_json_writer *json)
{
    kerf_json_close_object(json);
    kerf_json_writer_end(json);
    kerf_buffer_add_text(json->out, "\n");
}
