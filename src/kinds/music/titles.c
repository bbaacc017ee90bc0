/* Titles and their order, from the Music Room's text or from a table of fixed records. */
#include "kinds/music/album.h"

enum { TITLE_RECORD_SIZE = 450, MAX_TITLE = 1000 };

/* Owned. Game text is CP932; a translation's may be UTF-8. */
static char *to_utf8(BkSpan bytes) {
    g_autofree char *raw = g_strndup((const char *)bytes.data, bytes.size);
    if (g_utf8_validate(raw, -1, NULL))
        return g_steal_pointer(&raw);
    char *text = g_convert(raw, -1, "UTF-8", "CP932", NULL, NULL, NULL);
    return text ? text : g_utf8_make_valid(raw, -1);
}

static void give_title(BkSong *song, const char *title, uint32_t rank) {
    if (song->title || !*title)
        return;
    song->title = g_utf8_make_valid(title, (gssize)MIN(strlen(title), MAX_TITLE));
    song->rank = rank;
}

/* "@bgm/NAME" opens an entry, whose first line is the title. Lines are decoded one by one, so that
 * a bad byte in a composer's note spoils nothing else; no second byte in CP932 is a newline. */
static void read_music_room(BkAlbum *album, BkSpan bytes) {
    g_autofree char *text = g_strndup((const char *)bytes.data, bytes.size);
    g_auto(GStrv) lines = g_strsplit(g_str_has_prefix(text, "\uFEFF") ? text + 3 : text, "\n", -1);
    g_autoptr(GRegex) numbering = g_regex_new("^No\\.[\\s\u3000]*\\d+[\\s\u3000]+", 0, 0, NULL);
    g_autofree char *stem = NULL;
    uint32_t rank = 0;
    for (char **raw = lines; *raw; raw++) {
        if (**raw != '@' && (!stem || **raw == '#'))
            continue;
        g_autofree char *line = g_strstrip(to_utf8(bk_span_of_text(*raw)));
        if (*line == '@') {
            g_free(stem);
            stem = bk_music_stem(g_strdelimit(line + 1, "\\", '/'));
        } else if (*line) {
            g_autofree char *title = g_regex_replace_literal(numbering, line, -1, 0, "", 0, NULL);
            for (guint i = 0; i < album->songs->len; i++)
                if (g_ascii_strcasecmp(bk_album_song(album, i)->name, stem) == 0)
                    give_title(bk_album_song(album, i), title, rank);
            g_clear_pointer(&stem, g_free);
            rank++;
        }
    }
}

/* Kioh Gyoku: the number at the end of a name picks the record. */
static void read_records(BkAlbum *album, BkSpan table) {
    for (guint i = 0; i < album->songs->len; i++) {
        BkSong *song = bk_album_song(album, i);
        const char *mark = strrchr(song->name, '_');
        guint64 number;
        if (!mark || !g_ascii_string_to_unsigned(mark + 1, 10, 0, UINT16_MAX, &number, NULL) ||
            !bk_span_holds(table, number * TITLE_RECORD_SIZE, TITLE_RECORD_SIZE))
            continue;
        g_autofree char *title =
            to_utf8(bk_span_cut(table, number * TITLE_RECORD_SIZE, TITLE_RECORD_SIZE));
        give_title(song, title, (uint32_t)number);
    }
}

bool bk_album_read_titles(BkAlbum *album, BkDiag *diag) {
    BkNode *room = bk_music_find(album->direct->tree, "musiccmt*.txt", diag);
    BkNode *source = room ? room : bk_music_find(album->direct->tree, "MUSIC/TITLE", diag);
    if (!source || !bk_node_load(source, diag))
        return !source;
    (room ? read_music_room : read_records)(album, bk_data_span(source->data));
    return true;
}
