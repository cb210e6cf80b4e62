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

static void add_safely(kerf_buffer *out, kerf_form form, const char *text)
{
    kerf_buffer clean = {.allocator = out->allocator};
    kerf_buffer_add_utf8(&clean, text);
    kerf_buffer_add(&clean, "", 1);
    out->failed |= clean.failed;
    for (const char *at = clean.failed ? "" : clean.bytes.items; *at; at++) {
        size_t control = control_length((const unsigned char *)at);
        const char *entity = form == KERF_FORM_TEXT ? NULL : entity_of(*at);
        if (control > 0) {
            kerf_buffer_add_text(out, " ");
            at += control - 1;
        } else if (entity && (form == KERF_FORM_HTML || *at != '"')) {
            kerf_buffer_add_text(out, entity);
        } else {
            if (form == KERF_FORM_MARKDOWN && is_markdown_syntax(clean.bytes.items, at)) {
                kerf_buffer_add_text(out, "\\");
            }
            kerf_buffer_add(out, at, 1);
        }
    }
    kerf_buffer_release(&clean);
}

void kerf_add_escaped(kerf_buffer *out, const char *text)
{
    add_safely(out, KERF_FORM_HTML, text);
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

static void put_plain_cell(kerf_sheet *sheet, uint32_t column, const char *text)
{
    uint32_t spare = sheet->widths[column] - KERF_MIN(width_of(text), sheet->widths[column]);
    add_spaces(sheet->out, 2 + (sheet->is_right[column] ? spare : 0));
    kerf_buffer_add_text(sheet->out, text);
    add_spaces(sheet->out, sheet->is_right[column] ? 0 : spare);
    if (column + 1 == sheet->columns) {
        kerf_bytes *bytes = &sheet->out->bytes;
        while (bytes->count > 0 && bytes->items[bytes->count - 1] == ' ') {
            bytes->count--;
        }
        kerf_buffer_add_text(sheet->out, "\n");
    }
}

static void put_markdown_cell(kerf_sheet *sheet, uint32_t index, const char *text)
{
    kerf_buffer_add_text(sheet->out, "| ");
    kerf_buffer_add_text(sheet->out, text);
    kerf_buffer_add_text(sheet->out, (index + 1) % sheet->columns == 0 ? " |\n" : " ");
    for (uint32_t i = 0; index + 1 == sheet->columns && i < sheet->columns; i++) {
        kerf_buffer_add_text(sheet->out, sheet->is_right[i] ? "|--:" : "|---");
        kerf_buffer_add_text(sheet->out, i == index ? "|\n" : "");
    }
}

static void put_html_cell(kerf_sheet *sheet, uint32_t index, const char *text)
{
    uint32_t column = index % sheet->columns;
    kerf_buffer_add_text(sheet->out, column == 0 ? "\n<tr>" : "");
    kerf_buffer_add_text(sheet->out, index < sheet->columns ? "<th" : "<td");
    kerf_buffer_add_text(sheet->out, sheet->is_right[column] ? " class=figure>" : ">");
    kerf_buffer_add_text(sheet->out, text);
}

static void put_table(kerf_sheet *sheet)
{
    bool is_html = sheet->form == KERF_FORM_HTML;
    const char *text = sheet->cells.bytes.items;
    kerf_buffer_add_text(sheet->out, is_html ? "<div class=table><table>" : "\n");
    for (uint32_t i = 0; i < sheet->cell_count; i++, text += strlen(text) + 1) {
        if (is_html) {
            put_html_cell(sheet, i, text);
        } else if (sheet->form == KERF_FORM_MARKDOWN) {
            put_markdown_cell(sheet, i, text);
        } else {
            put_plain_cell(sheet, i % sheet->columns, text);
        }
    }
    kerf_buffer_add_text(sheet->out, is_html ? "</table></div>\n" : "");
}

void kerf_sheet_end(kerf_sheet *sheet)
{
    sheet->cells.allocator = sheet->out->allocator;
    sheet->out->failed |= sheet->cells.failed;
    if (sheet->cell_count > sheet->columns && !sheet->cells.failed) {
        put_table(sheet);
    }
    if (sheet->is_in_list && sheet->form == KERF_FORM_HTML) {
        kerf_buffer_add_text(sheet->out, "</ul>\n");
    }
    kerf_buffer_release(&sheet->cells);
    *sheet = (kerf_sheet){sheet->form, sheet->out, .cells.allocator = sheet->out->allocator};
}

void kerf_sheet_cell(kerf_sheet *sheet, const char *text)
{
    uint32_t start = sheet->cells.bytes.count;
    uint32_t *width = &sheet->widths[sheet->cell_count++ % sheet->columns];
    add_safely(&sheet->cells, sheet->form, text);
    kerf_buffer_add(&sheet->cells, "", 1);
    uint32_t wanted = sheet->cells.failed ? 0 : width_of(sheet->cells.bytes.items + start);
    *width = KERF_MAX(*width, KERF_MIN(wanted, WIDEST_COLUMN));
}

void kerf_sheet_table(kerf_sheet *sheet, const char *titles)
{
    kerf_sheet_end(sheet);
    sheet->columns = 1;
    for (const char *at = titles; *at; at++) {
        sheet->columns += *at == '|';
    }
    for (uint32_t i = 0; i < sheet->columns; i++) {
        char title[WIDEST_COLUMN];
        sheet->is_right[i] = *titles == '>';
        titles += sheet->is_right[i];
        size_t length = strcspn(titles, "|");
        snprintf(title, sizeof title, "%.*s", (int)length, titles);
        kerf_sheet_cell(sheet, title);
        titles += length + (titles[length] != 0);
    }
}

/* ---- Blocks ---- */

/* What comes before and after the text, by form. */
typedef const char *const wrapping[KERF_FORM_HTML + 1][2];

static void put_block(kerf_sheet *sheet, wrapping around, const char *text)
{
    const char *before = around[sheet->form][0];
    kerf_buffer_add_text(sheet->out, before + (*before == '\n' && sheet->out->bytes.count == 0));
    add_safely(sheet->out, sheet->form, text);
    kerf_buffer_add_text(sheet->out, around[sheet->form][1]);
}

static void put_formatted(kerf_sheet *sheet, wrapping around, const char *format, va_list arguments)
{
    char text[LINE_BYTES];
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): started by the caller */
    vsnprintf(text, sizeof text, format, arguments);
    put_block(sheet, around, text);
}

void kerf_sheet_title(kerf_sheet *sheet, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    kerf_sheet_end(sheet);
    put_formatted(sheet, (wrapping){{"", "\n"}, {"# ", "\n"}, {"<h1>", "</h1>\n"}}, format,
                  arguments);
    va_end(arguments);
}

void kerf_sheet_heading(kerf_sheet *sheet, const char *text)
{
    kerf_sheet_end(sheet);
    put_block(sheet, (wrapping){{"\n== ", "\n"}, {"\n## ", "\n"}, {"<h2>", "</h2>\n"}}, text);
}

void kerf_sheet_paragraph(kerf_sheet *sheet, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    kerf_sheet_end(sheet);
    put_formatted(sheet, (wrapping){{"\n", "\n"}, {"\n", "\n"}, {"<p>", "</p>\n"}}, format,
                  arguments);
    va_end(arguments);
}

void kerf_sheet_item(kerf_sheet *sheet, const char *format, ...)
{
    if (!sheet->is_in_list) {
        kerf_sheet_end(sheet);
        kerf_buffer_add_text(sheet->out, sheet->form == KERF_FORM_HTML ? "<ul>" : "\n");
        sheet->is_in_list = true;
    }
    va_list arguments;
    va_start(arguments, format);
    put_formatted(sheet, (wrapping){{"- ", "\n"}, {"- ", "\n"}, {"<li>", "\n"}}, format, arguments);
    va_end(arguments);
}

void kerf_sheet_markup(kerf_sheet *sheet, const char *html)
{
    if (sheet->form == KERF_FORM_HTML) {
        kerf_sheet_end(sheet);
        kerf_buffer_add_text(sheet->out, html);
    }
}
