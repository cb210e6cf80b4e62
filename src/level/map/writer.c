#include "level/map/writer.h"

#include "level/worlds/build.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

bool kerf_map_refuse(const kerf_map_writer *writer, const kerf_item *item, const char *reason)
{
    char name[KERF_ITEM_NAME_SIZE];
    return KERF_FAIL(writer->context, KERF_BAD_ARGUMENT, item->line, "a .map cannot hold %s: %s",
                     kerf_item_name(writer->document, item, name), reason);
}

/* Not every map compiler reads an exponent, and what is below 1e-12 is only rounding. */
static const char *format_number(char digits[KERF_NUMBER_SIZE], double number)
{
    kerf_format_double(digits, fabs(number) < 1e-12 ? 0 : number);
    if (strchr(digits, 'e') && fabs(number) < 1) {
        snprintf(digits, KERF_NUMBER_SIZE, "%s0.%018.0f", number < 0 ? "-" : "",
                 fabs(number) * 1e18);
    }
    return digits;
}

void kerf_map_write_numbers(kerf_buffer *out, const char *before, const double *numbers,
                            uint32_t count, const char *after)
{
    kerf_buffer_add_text(out, before);
    for (uint32_t i = 0; i < count; i++) {
        char digits[KERF_NUMBER_SIZE];
        kerf_buffer_add_text(out, " ");
        kerf_buffer_add_text(out, format_number(digits, numbers[i]));
    }
    kerf_buffer_add_text(out, after);
}

bool kerf_map_can_quote(const char *text, bool may_end_in_backslash)
{
    return !strpbrk(text, "\"\r\n") &&
           (may_end_in_backslash || !*text || text[strlen(text) - 1] != '\\');
}

bool kerf_map_check_key(const kerf_map_writer *writer, const char *name, const char *value)
{
    return (kerf_map_can_quote(name, false) && kerf_map_can_quote(value, true)) ||
           KERF_FAIL(writer->context, KERF_BAD_ARGUMENT, 0,
                     "a .map cannot hold the key \"%.64s\": it " KERF_UNQUOTABLE, name);
}

bool kerf_map_write_key(const kerf_map_writer *writer, const char *name, const char *value)
{
    const char *const parts[] = {"\"", name, "\" \"", value, "\"\n"};
    for (size_t i = 0; i < KERF_COUNT_OF(parts); i++) {
        kerf_buffer_add_text(writer->out, parts[i]);
    }
    return kerf_map_check_key(writer, name, value);
}
