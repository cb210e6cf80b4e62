#include "text/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *kerf_text_copy(const kerf_allocator *allocator, const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = kerf_alloc(allocator, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void kerf_text_free(const kerf_allocator *allocator, char *text)
{
    kerf_free(allocator, text, text ? strlen(text) + 1 : 0);
}

/* ---- Reading ---- */

/* No double needs more digits than these to be rounded correctly. */
enum { MAX_DIGITS = 768, EXACT_DIGITS = 15, EXACT_POWER = 22, HUGE_EXPONENT = 100000 };

/* A whole number times a power of ten. With no decimal point, strtod reads it in any locale. */
typedef struct decimal {
    char digits[MAX_DIGITS + 24];
    int count;
    long exponent;
} decimal;

static bool is_digit(const char *at, const char *end)
{
    return at < end && *at >= '0' && *at <= '9';
}

static const char *read_sign(const char *at, const char *end, bool *negative)
{
    *negative = at < end && *at == '-';
    return at + (*negative || (at < end && *at == '+'));
}

static const char *read_digits(const char *at, const char *end, decimal *number, bool fraction)
{
    for (; is_digit(at, end); at++) {
        number->exponent -= fraction;
        if (number->count == MAX_DIGITS) {
            number->exponent++;
        } else if (number->count > 0 || *at != '0') {
            number->digits[number->count++] = *at;
        }
    }
    return at;
}

static const char *read_exponent(const char *at, const char *end, decimal *number)
{
    bool negative;
    at = read_sign(at, end, &negative);
    if (!is_digit(at, end)) {
        return NULL;
    }
    long exponent = 0;
    for (; is_digit(at, end); at++) {
        exponent = KERF_MIN(exponent * 10 + (*at - '0'), HUGE_EXPONENT);
    }
    number->exponent += negative ? -exponent : exponent;
    return at;
}

static double decimal_value(decimal *number)
{
    if (number->count > EXACT_DIGITS || labs(number->exponent) > EXACT_POWER) {
        snprintf(number->digits + number->count, sizeof number->digits - (size_t)number->count,
                 "e%ld", number->exponent);
        return strtod(number->digits, NULL);
    }
    /* Both terms are exact, so their one operation rounds correctly (Clinger, 1990). */
    double whole = 0, power = 1;
    for (int i = 0; i < number->count; i++) {
        whole = whole * 10 + (number->digits[i] - '0');
    }
    for (long i = labs(number->exponent); i > 0; i--) {
        power *= 10;
    }
    return number->exponent < 0 ? whole / power : whole * power;
}

const char *kerf_parse_number(const char *text, const char *end, double *value)
{
    bool negative;
    const char *at = read_sign(text, end, &negative);
    if (!is_digit(at, end) && !(at < end && *at == '.' && is_digit(at + 1, end))) {
        return NULL;
    }
    decimal number;
    number.count = 0;
    number.exponent = 0;
    at = read_digits(at, end, &number, false);
    if (at < end && *at == '.') {
        at = read_digits(at + 1, end, &number, true);
    }
    if (at < end && (*at == 'e' || *at == 'E')) {
        at = read_exponent(at + 1, end, &number);
    }
    *value = (negative ? -1 : 1) * decimal_value(&number);
    return at;
}

bool kerf_parse_numbers(const char *text, double *values, uint32_t count)
{
    const char *end = text + strlen(text);
    for (uint32_t i = 0; i < count; i++) {
        text = kerf_parse_number(text + strspn(text, " \t"), end, &values[i]);
        if (!text || !isfinite(values[i])) {
            return false;
        }
    }
    return text + strspn(text, " \t") == end;
}

static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool kerf_text_matches(const char *text, const char *pattern)
{
    const char *after_wildcard = NULL, *retry = NULL;
    while (*text) {
        if (*pattern == '%') {
            after_wildcard = ++pattern;
            retry = text;
        } else if (lower(*text) == lower(*pattern)) {
            text++;
            pattern++;
        } else if (after_wildcard) {
            pattern = after_wildcard;
            text = ++retry;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "%")] == '\0';
}

bool kerf_text_same(const char *a, const char *b, size_t length)
{
    size_t i = 0;
    while (i < length && a[i] && lower(a[i]) == lower(b[i])) {
        i++;
    }
    return i == length || a[i] == b[i];
}

/* ---- Writing ---- */

/* printf writes the locale's decimal mark, which may be several bytes. */
static double print_number(char digits[KERF_NUMBER_SIZE], double value, int precision)
{
    snprintf(digits, KERF_NUMBER_SIZE, "%.*g", precision, value);
    char *mark = digits + strspn(digits, "-0123456789");
    if (*mark && *mark != 'e') {
        const char *fraction = mark + strcspn(mark, "0123456789");
        *mark = '.';
        memmove(mark + 1, fraction, strlen(fraction) + 1);
    }
    double read_back = 0;
    kerf_parse_number(digits, digits + strlen(digits), &read_back);
    return read_back;
}

const char *kerf_format_double(char digits[KERF_NUMBER_SIZE], double value)
{
    for (int precision = 15; print_number(digits, value, precision) != value && precision < 17;) {
        precision++;
    }
    return digits;
}

const char *kerf_format_float(char digits[KERF_NUMBER_SIZE], float value)
{
    if ((float)print_number(digits, value, 6) != value) {
        print_number(digits, value, 9);
    }
    return digits;
}

void kerf_buffer_release(kerf_buffer *buffer)
{
    KERF_RELEASE(buffer->allocator, &buffer->bytes);
}

void kerf_buffer_add(kerf_buffer *buffer, const void *data, size_t size)
{
    kerf_bytes *bytes = &buffer->bytes;
    buffer->failed = buffer->failed || !KERF_RESERVE(buffer->allocator, bytes, bytes->count + size);
    if (!buffer->failed && size > 0) {
        memcpy(bytes->items + bytes->count, data, size);
        bytes->count += (uint32_t)size;
    }
}

void kerf_buffer_add_text(kerf_buffer *buffer, const char *text)
{
    kerf_buffer_add(buffer, text, strlen(text));
}

/* The length of the UTF-8 character at `text`, or 0 if there is none (RFC 3629, section 4). */
static size_t utf8_length(const unsigned char *text)
{
    unsigned lead = text[0];
    if (lead < 0xc2 || lead > 0xf4) {
        return lead < 0x80;
    }
    size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    unsigned low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    for (size_t i = 1; i < length; i++, low = 0x80, high = 0xbf) {
        if (text[i] < low || text[i] > high) {
            return 0;
        }
    }
    return length;
}

size_t kerf_utf8_size(const char *text)
{
    size_t size = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t length = utf8_length(at);
        size += length > 0 ? length : 2;
        at += length > 0 ? length : 1;
    }
    return size;
}

void kerf_buffer_add_utf8(kerf_buffer *buffer, const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t length = utf8_length(at);
        if (length > 0) {
            kerf_buffer_add(buffer, at, length);
            at += length;
        } else {
            const uint8_t pair[2] = {(uint8_t)(0xc0 | *at >> 6), (uint8_t)(0x80 | (*at & 0x3f))};
            kerf_buffer_add(buffer, pair, sizeof pair);
            at++;
        }
    }
}

void kerf_buffer_add_words(kerf_buffer *buffer, const void *words, size_t count)
{
    uint32_t start = buffer->bytes.count;
    kerf_buffer_add(buffer, words, count * 4);
    for (uint32_t at = start; at < buffer->bytes.count; at += 4) {
        uint32_t word;
        memcpy(&word, buffer->bytes.items + at, 4);
        const uint8_t ordered[4] = {(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16),
                                    (uint8_t)(word >> 24)};
        memcpy(buffer->bytes.items + at, ordered, 4);
    }
}
