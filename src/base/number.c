#include "base/number.h"

#include <stdckdint.h>

#include <string.h>

static bool parse_digits(const char *text, size_t length, uint32_t base, uint64_t *value) {
    *value = 0;
    for (size_t i = 0; i < length; i++) {
        int digit = g_ascii_xdigit_value(text[i]);
        if (digit < 0 || (uint32_t)digit >= base || ckd_mul(value, *value, base) ||
            ckd_add(value, *value, digit))
            return false;
    }
    return length > 0;
}

static bool parse_magnitude(const char *text, size_t length, uint64_t *value) {
    if (length < 2)
        return parse_digits(text, length, 10, value);
    if (text[0] == '0' && g_ascii_tolower(text[1]) == 'x')
        return parse_digits(text + 2, length - 2, 16, value);
    if (text[0] == '$' || text[0] == '%')
        return parse_digits(text + 1, length - 1, text[0] == '$' ? 16 : 2, value);
    if (g_ascii_tolower(text[length - 1]) == 'h')
        return parse_digits(text, length - 1, 16, value);
    if (text[0] == '0' && g_ascii_tolower(text[1]) == 'b')
        return parse_digits(text + 2, length - 2, 2, value);
    return parse_digits(text, length, 10, value) && *value <= INT64_MAX;
}

bool bk_parse_number_n(const char *text, size_t length, int64_t *value) {
    size_t sign = length > 0 && (text[0] == '-' || text[0] == '+');
    uint64_t magnitude;
    if (!parse_magnitude(text + sign, length - sign, &magnitude))
        return false;
    *value = (int64_t)(sign && text[0] == '-' ? 0 - magnitude : magnitude);
    return true;
}

bool bk_parse_number(const char *text, int64_t *value) {
    return bk_parse_number_n(text, strlen(text), value);
}

static bool parse_padded(const char *text, size_t length, int64_t *value) {
    for (; length && text[0] == ' '; length--)
        text++;
    while (length && text[length - 1] == ' ')
        length--;
    return bk_parse_number_n(text, length, value);
}

bool bk_parse_range(const char *text, BkRange *range) {
    const char *dots = strstr(text, "..");
    const char *last = dots ? dots + 2 : text;
    return parse_padded(text, dots ? (size_t)(dots - text) : strlen(text), &range->first) &&
           parse_padded(last, strlen(last), &range->last) && range->first <= range->last;
}

static void append_digits(GString *out, uint64_t value, uint32_t base, uint32_t digits) {
    char buffer[24];
    size_t start = sizeof buffer;
    while (start > 0 && (value || sizeof buffer - start < digits)) {
        buffer[--start] = "0123456789ABCDEF"[value % base];
        value /= base;
    }
    for (; start < sizeof buffer; start++)
        g_string_append_c(out, buffer[start]);
}

void bk_append_hex(GString *out, uint64_t value, uint32_t digits) {
    append_digits(out, value, 16, MAX(digits, 1));
}

void bk_append_decimal(GString *out, int64_t value) {
    if (value < 0)
        g_string_append_c(out, '-');
    append_digits(out, value < 0 ? 0 - (uint64_t)value : (uint64_t)value, 10, 1);
}
