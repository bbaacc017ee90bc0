/* Data among x86 code that is plain to see: sentences, and rows of evenly rising numbers. Nearly
 * any bytes are x86 instructions, so these are set aside before the gaps are judged. */
#include "analysis/x86_tracker.h"

enum { SHORTEST_TEXT = 6, SHORTEST_JAPANESE = 3, SHORTEST_RAMP = 8 };

typedef struct Text {
    uint32_t size, letters, japanese;
    bool is_wordy; /* it has a space between letters, a run of small ones, or a line's end */
} Text;

/* The symbols, kana and common kanji of Shift-JIS. 83 is also a frequent opcode, as are 88 to 8E.
 */
static bool is_japanese(const uint8_t *at) {
    return at[0] >= 0x81 && at[0] <= 0x98 && (at[0] < 0x84 || at[0] >= 0x88) && at[1] >= 0x40 &&
           at[1] != 0x7F && at[1] <= (at[0] == 0x83 ? 0x96 : 0xFC);
}

static Text read_text(const uint8_t *bytes, uint32_t most) {
    Text text = {};
    for (uint32_t small = 0; text.size < most && bytes[text.size] != '$';) {
        const uint8_t *at = bytes + text.size;
        if (text.size + 1 < most && is_japanese(at)) {
            text.is_wordy |= at[0] == 0x82 || (text.japanese && at[0] == 0x83 && at[-2] == 0x83);
            text.japanese++;
            text.letters += 2;
            text.size += 2;
            continue;
        }
        if (!g_ascii_isprint(*at) && *at != '\r' && *at != '\n')
            break;
        small = g_ascii_islower(*at) ? small + 1 : 0;
        text.is_wordy |=
            small == 4 || (text.size && at[-1] == '\r' && *at == '\n') ||
            (text.size && *at == ' ' && g_ascii_isalpha(at[-1]) && g_ascii_isalpha(at[1]));
        text.letters += g_ascii_isalnum(*at) || g_ascii_isspace(*at);
        text.size++;
    }
    return text;
}

/* With its end; or 0, and how far to skip. */
static uint32_t text_size(const uint8_t *bytes, uint32_t most, uint32_t *skip) {
    Text text = read_text(bytes, most);
    bool is_ended = text.size < most && (bytes[text.size] == 0 || bytes[text.size] == '$');
    bool is_text = is_ended && text.is_wordy && text.size >= SHORTEST_TEXT &&
                   text.letters * 4 >= text.size * 3 &&
                   (!text.japanese || text.japanese >= SHORTEST_JAPANESE);
    *skip = text.size > 64 ? text.size - 32 : 1;
    return is_text ? text.size + 1 : 0;
}

static uint32_t ramp_size(const uint8_t *bytes, uint32_t most) {
    for (uint32_t width = 1; width <= 2; width++) {
        uint32_t size = width * 2, mask = (1U << width * 8) - 1;
        if (most < SHORTEST_RAMP * width)
            break;
        uint64_t step =
            (bk_load(bytes + width, width, BK_LITTLE) - bk_load(bytes, width, BK_LITTLE)) & mask;
        while (step && size + width <= most &&
               ((bk_load(bytes + size, width, BK_LITTLE) -
                 bk_load(bytes + size - width, width, BK_LITTLE)) &
                mask) == step)
            size += width;
        if (size >= SHORTEST_RAMP * width)
            return size;
    }
    return 0;
}

static void set_aside_in(BkAnalysis *analysis, uint32_t address, uint32_t end) {
    while (address < end) {
        uint32_t skip, size = text_size(analysis->memory + address, end - address, &skip);
        size = MAX(size, ramp_size(analysis->memory + address, end - address));
        bk_analysis_mark(analysis, bk_range_sized(address, size), 1,
                         BK_MARK_READ | BK_MARK_ARGUMENT);
        address += size ? size : skip;
    }
}

void bk_x86_set_data_aside(BkAnalysis *analysis) {
    const BkRanges *areas = analysis->loading->code;
    for (guint i = 0; i < areas->len; i++) {
        BkRange area = bk_ranges_at(areas, i);
        for (uint32_t address = (uint32_t)area.first; address <= area.last; address++) {
            uint32_t first = address;
            while (address <= area.last && bk_is_unexplained(analysis, address))
                address++;
            set_aside_in(analysis, first, address);
        }
    }
}
