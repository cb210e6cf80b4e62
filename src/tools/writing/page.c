#include "tools/writing/page.h"

#include "tools/writing/printer.h"

/* From page.css, and from plot.js and tables.js in scripts/. */
extern const unsigned char kerf_page_style[], kerf_plot_script[], kerf_tables_script[];

static void put_parts(kerf_buffer *out, const char *const *parts)
{
    for (; *parts; parts++) {
        kerf_buffer_add_text(out, *parts);
    }
}

#define PUT(out, ...) put_parts(out, (const char *const[]){__VA_ARGS__, NULL})

void kerf_page_begin(kerf_buffer *out, const char *title, const char *kind)
{
    PUT(out, "<!doctype html>\n<html lang=en><meta charset=utf-8>\n",
        "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n",
        "<link rel=icon href=\"data:,\"><title>");
    kerf_add_escaped(out, title);
    PUT(out, " - ", kind, "</title>\n<style>\n", (const char *)kerf_page_style,
        "</style>\n<main>\n<p class=brand>", kind, "</p>\n");
}

/* Only '<' could end the element, and JSON has it nowhere but in strings. */
static void put_data(kerf_buffer *out, const kerf_buffer *data)
{
    uint32_t start = 0;
    for (uint32_t i = 0; i < data->bytes.count; i++) {
        const bool is_bracket = data->bytes.items[i] == '<';
        if (is_bracket || i + 1 == data->bytes.count) {
            kerf_buffer_add(out, data->bytes.items + start, i + !is_bracket - start);
            kerf_buffer_add_text(out, is_bracket ? "\\u003c" : "");
            start = i + 1;
        }
    }
    out->failed |= data->failed;
}

void kerf_page_end(kerf_buffer *out, const kerf_buffer *data, const unsigned char *const *scripts)
{
    PUT(out, "</main>\n<script id=data type=application/json>");
    put_data(out, data);
    PUT(out, "</script>\n<script type=module>\n", (const char *)kerf_plot_script,
        (const char *)kerf_tables_script);
    for (; *scripts; scripts++) {
        PUT(out, (const char *)*scripts);
    }
    PUT(out, "</script>\n</html>\n");
}
