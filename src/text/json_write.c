#include "text/json.h"

#include <math.h>
#include <string.h>
#include <yajl/yajl_gen.h>

static void *take_storage(void *user, size_t size)
{
    kerf_json_writer *json = user;
    size = (size + sizeof(max_align_t) - 1) / sizeof(max_align_t) * sizeof(max_align_t);
    if (size > sizeof json->storage - json->storage_used) {
        return NULL;
    }
    json->storage_used += size;
    return json->storage + json->storage_used - size;
}

/* Only yajl's own output buffer grows, and the print callback stands in for that. */
static void *refuse_resize(void *user, void *block, size_t size)
{
    (void)user;
    (void)block;
    (void)size;
    return NULL;
}

static void leave_storage(void *user, void *block)
{
    (void)user;
    (void)block;
}

static void print(void *out, const char *text, size_t size)
{
    kerf_buffer_add(out, text, size);
}

void kerf_json_writer_begin(kerf_json_writer *json, kerf_buffer *out)
{
    json->out = out;
    json->scratch = (kerf_buffer){.allocator = out->allocator};
    json->storage_used = 0;
    json->keeps_bytes = false;
    yajl_alloc_funcs memory = {take_storage, refuse_resize, leave_storage, json};
    json->generator = yajl_gen_alloc(&memory);
    yajl_gen_config(json->generator, yajl_gen_print_callback, print, out);
}

void kerf_json_writer_end(kerf_json_writer *json)
{
    json->out->failed |= json->scratch.failed;
    kerf_buffer_release(&json->scratch);
}

/* A .map's names and values are bytes, but JSON is UTF-8. */
static void put_text(kerf_json_writer *json, const char *text)
{
    if (text) {
        kerf_bytes *utf8 = &json->scratch.bytes;
        utf8->count = 0;
        (json->keeps_bytes ? kerf_buffer_add_text : kerf_buffer_add_utf8)(&json->scratch, text);
        yajl_gen_string(json->generator, (const unsigned char *)(utf8->count ? utf8->items : ""),
                        utf8->count);
    }
}

void kerf_json_open_object(kerf_json_writer *json, const char *key)
{
    put_text(json, key);
    yajl_gen_map_open(json->generator);
}

void kerf_json_close_object(kerf_json_writer *json)
{
    yajl_gen_map_close(json->generator);
}

void kerf_json_open_array(kerf_json_writer *json, const char *key)
{
    put_text(json, key);
    yajl_gen_array_open(json->generator);
}

void kerf_json_close_array(kerf_json_writer *json)
{
    yajl_gen_array_close(json->generator);
}

void kerf_json_put_null(kerf_json_writer *json, const char *key)
{
    put_text(json, key);
    yajl_gen_null(json->generator);
}

void kerf_json_put_boolean(kerf_json_writer *json, const char *key, bool boolean)
{
    put_text(json, key);
    yajl_gen_bool(json->generator, boolean);
}

void kerf_json_put_count(kerf_json_writer *json, const char *key, uint64_t count)
{
    put_text(json, key);
    yajl_gen_integer(json->generator, (long long)count);
}

void kerf_json_put_string(kerf_json_writer *json, const char *key, const char *string)
{
    put_text(json, key);
    put_text(json, string);
    if (!string) {
        yajl_gen_null(json->generator);
    }
}

void kerf_json_put_number(kerf_json_writer *json, const char *key, double number)
{
    char digits[KERF_NUMBER_SIZE];
    kerf_format_double(digits, number);
    put_text(json, key);
    yajl_gen_number(json->generator, digits, strlen(digits));
}

void kerf_json_put_figure(kerf_json_writer *json, const char *key, double figure)
{
    if (!isfinite(figure)) {
        kerf_json_put_null(json, key);
    } else if (figure == floor(figure) && fabs(figure) < 0x1p63) {
        put_text(json, key);
        yajl_gen_integer(json->generator, (long long)figure);
    } else {
        double scale = pow(10, fmin(fmax(9 - floor(log10(fabs(figure))), 0), 22));
        kerf_json_put_number(json, key, round(figure * scale) / scale);
    }
}

void kerf_json_put_numbers(kerf_json_writer *json, const char *key, const double *numbers,
                           uint32_t count)
{
    kerf_json_open_array(json, key);
    for (uint32_t i = 0; i < count; i++) {
        kerf_json_put_number(json, NULL, numbers[i]);
    }
    kerf_json_close_array(json);
}

void kerf_json_put_rows(kerf_json_writer *json, const char *key, const double *numbers,
                        uint32_t rows, uint32_t width)
{
    kerf_json_open_array(json, key);
    for (size_t i = 0; i < rows; i++) {
        kerf_json_put_numbers(json, NULL, numbers + i * width, width);
    }
    kerf_json_close_array(json);
}
