/* Vorbis comments, which FLAC and Ogg share. */
#include "files/audio.h"

/* Players honour one pair of loop marks or the other, so both are written. */
GPtrArray *bk_tags_to_comments(const BkTags *tags) {
    GPtrArray *comments = g_ptr_array_new_with_free_func(g_free);
    if (tags->title)
        g_ptr_array_add(comments, g_strconcat("TITLE=", tags->title, NULL));
    if (tags->album)
        g_ptr_array_add(comments, g_strconcat("ALBUM=", tags->album, NULL));
    if (tags->number)
        g_ptr_array_add(comments, g_strdup_printf("TRACKNUMBER=%" PRIu32, tags->number));
    BkLoop loop = tags->loop;
    if (loop.end) {
        g_ptr_array_add(comments, g_strdup_printf("LOOPSTART=%" PRIu64, loop.start));
        g_ptr_array_add(comments, g_strdup_printf("LOOPLENGTH=%" PRIu64, loop.end - loop.start));
        g_ptr_array_add(comments, g_strdup_printf("LOOP_START=%" PRIu64, loop.start));
        g_ptr_array_add(comments, g_strdup_printf("LOOP_END=%" PRIu64, loop.end));
    }
    return comments;
}

static BkSpan read_field(BkReader *reader) {
    return bk_read_span(reader, bk_read_uint(reader, 4, BK_LITTLE));
}

/* The number that the first comment of that name holds, or -1. */
static int64_t find_number(BkSpan header, const char *name) {
    BkReader reader = {header};
    read_field(&reader);
    size_t length = strlen(name);
    for (uint64_t left = bk_read_uint(&reader, 4, BK_LITTLE); left && !reader.overrun; left--) {
        BkSpan comment = read_field(&reader);
        if (comment.size <= length || comment.data[length] != '=' ||
            g_ascii_strncasecmp((const char *)comment.data, name, length) != 0)
            continue;
        g_autofree char *digits =
            g_strndup((const char *)comment.data + length + 1, comment.size - length - 1);
        gint64 value;
        if (g_ascii_string_to_signed(g_strstrip(digits), 10, 0, UINT32_MAX, &value, NULL))
            return value;
    }
    return -1;
}

BkLoop bk_comments_loop(BkSpan header) {
    int64_t start = find_number(header, "LOOPSTART"), length = find_number(header, "LOOPLENGTH");
    int64_t end = length > 0 && start >= 0 ? start + length : find_number(header, "LOOPEND");
    if (start < 0)
        start = find_number(header, "LOOP_START");
    if (end <= 0)
        end = find_number(header, "LOOP_END");
    return start < 0 ? (BkLoop){} : (BkLoop){(uint64_t)start, end > 0 ? (uint64_t)end : UINT64_MAX};
}
