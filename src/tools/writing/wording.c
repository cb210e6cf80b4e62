#include "tools/writing/wording.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>

static const kerf_formatted dash = {"-"};

/* For three significant digits. */
static int decimals_for(double value)
{
    return fabs(value) < 9.995 ? 2 : fabs(value) < 99.95 ? 1 : 0;
}

kerf_formatted kerf_format_ms(double milliseconds)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    double value = milliseconds * 1e6;
    size_t unit = 0;
    for (; fabs(value) >= 999.5 && unit + 1 < KERF_COUNT_OF(units); unit++) {
        value /= 1000;
    }
    kerf_formatted words = {"0"};
    if (fabs(value) >= 0.005) {
        snprintf(words.text, sizeof words.text, "%.*f %s", decimals_for(value), value, units[unit]);
    }
    return isfinite(value) ? words : dash;
}

kerf_formatted kerf_format_ns(uint64_t nanoseconds)
{
    return kerf_format_ms((double)nanoseconds / 1e6);
}

kerf_formatted kerf_format_count(double count)
{
    kerf_formatted words = {""};
    if (fabs(count) < 999.5 || fabs(count) >= 1e12) {
        snprintf(words.text, sizeof words.text, "%.3g", count + 0.0);
        return isfinite(count) ? words : dash;
    }
    char digits[24], *to = words.text;
    int length = snprintf(digits, sizeof digits, "%.0f", count);
    for (int i = 0; i < length; i++) {
        if (i > (count < 0) && (length - i) % 3 == 0) {
            *to++ = ',';
        }
        *to++ = digits[i];
    }
    return isfinite(count) ? words : dash;
}

kerf_formatted kerf_format_percent(double share)
{
    kerf_formatted words;
    bool is_fine = (share != 0 && fabs(share) < 0.0995) || (share > 0.99 && share < 1);
    snprintf(words.text, sizeof words.text, "%.*f%%", is_fine, 100 * share);
    return isfinite(share) ? words : dash;
}

kerf_formatted kerf_format_change(double share)
{
    kerf_formatted words;
    if (share >= 9) {
        snprintf(words.text, sizeof words.text, "%.30sx", kerf_format_count(1 + share).text);
    } else {
        snprintf(words.text, sizeof words.text, "%+.1f%%", 100 * share);
    }
    return isfinite(share) ? words : dash;
}
