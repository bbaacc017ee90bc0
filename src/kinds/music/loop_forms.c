/* The files that hold nothing but a loop. */
#include "kinds/music/track.h"

enum { POS_SIZE = 8 };

static bool pos_read(BkData *file, BkLoop *loop) {
    BkReader reader = {bk_data_span(file)};
    loop->start = bk_read_uint(&reader, 4, BK_LITTLE);
    uint64_t end = bk_read_uint(&reader, 4, BK_LITTLE);
    loop->end = end ? end : BK_LOOP_TO_END;
    return !reader.overrun;
}

static BkData *pos_write(BkData *file, BkLoop loop) {
    if (!loop.end)
        return NULL;
    uint8_t *bytes = g_memdup2(bk_data_span(file).data, bk_data_size(file));
    bk_store(bytes, POS_SIZE, BK_LITTLE, loop.start | loop.end << 32);
    return bk_data_take(bytes, bk_data_size(file));
}

static bool sfl_read(BkData *file, BkLoop *loop) {
    *loop = bk_riff_cue_loop(file);
    return bk_is_riff(file, "SFPL") && !bk_riff_find(file, "cue ").cut_short &&
           !bk_riff_find(file, "LIST").cut_short;
}

static BkData *sfl_write(BkData *file, BkLoop loop) {
    if (!loop.end)
        return NULL;
    BkData *moved = bk_riff_move_cue_loop(file, loop);
    return moved ? moved : bk_riff_write_cue_loop("SFPL", loop);
}

/* The digits after `key =`; empty if there are none. */
static BkSpan find_digits(BkSpan text, const char *key) {
    g_autofree char *pattern = g_strconcat(key, "[ \t]*=[ \t]*(\\d{1,10})", NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0, end = 0;
    if (g_regex_match_full(regex, (const char *)text.data, (gssize)text.size, 0, 0, &match, NULL))
        g_match_info_fetch_pos(match, 1, &start, &end);
    return bk_span_cut(text, (size_t)start, (size_t)(end - start));
}

static bool read_key(BkData *file, const char *key, uint64_t *value) {
    BkSpan digits = find_digits(bk_data_span(file), key);
    *value = 0;
    for (size_t i = 0; i < digits.size; i++)
        *value = *value * 10 + (uint64_t)(digits.data[i] - '0');
    return digits.size > 0;
}

/* Everything else in the text stays as it is. */
static BkData *write_key(BkData *file, const char *key, uint64_t value) {
    BkSpan text = bk_data_span(file), digits = find_digits(text, key);
    if (!digits.size)
        return NULL;
    GString *out = g_string_new_len((const char *)text.data, digits.data - text.data);
    const uint8_t *rest = digits.data + digits.size;
    g_string_append_printf(out, "%" PRIu64, value);
    return bk_data_take_string(
        g_string_append_len(out, (const char *)rest, text.data + text.size - rest));
}

static bool sli_read(BkData *file, BkLoop *loop) {
    bool ok = read_key(file, "LoopStart", &loop->start) && read_key(file, "LoopLength", &loop->end);
    loop->end += loop->start;
    return ok;
}

static BkData *sli_write(BkData *file, BkLoop loop) {
    g_autoptr(BkData) half = loop.end ? write_key(file, "LoopStart", loop.start) : NULL;
    return half ? write_key(half, "LoopLength", loop.end - loop.start) : NULL;
}

#define IN_FIRST_LOOP "\\[loop0\\][^\\[]*?\\b"

static bool ini_read(BkData *file, BkLoop *loop) {
    bool starts = read_key(file, IN_FIRST_LOOP "repeatstart", &loop->start);
    if (!read_key(file, IN_FIRST_LOOP "repeatend", &loop->end) && starts)
        loop->end = BK_LOOP_TO_END;
    return true;
}

static BkData *ini_write(BkData *file, BkLoop loop) {
    g_autoptr(BkData) half =
        loop.end ? write_key(file, IN_FIRST_LOOP "repeatstart", loop.start) : NULL;
    return half ? write_key(half, IN_FIRST_LOOP "repeatend", loop.end) : NULL;
}

const BkLoopForm bk_loop_forms[] = {
    {"", ".pos", false, 4, pos_read, pos_write}, /* TH06 */
    {"POS/", "", false, 0, pos_read, pos_write}, /* Kioh Gyoku */
    {"", ".sli", true, 0, sli_read, sli_write},  /* an early TH07 trial */
    {"", ".sfl", false, 0, sfl_read, sfl_write}, /* TH10.5 to TH15.5 */
    {"", ".ini", true, 0, ini_read, ini_write},  /* TH17.5 */
    {},
};
