#include "base/diag.h"

#include "base/lookalike.h"

enum { MAX_MESSAGES = 10000 };

struct BkDiag {
    GArray *messages; /* BkMessage, strings owned */
    size_t errors;
};

static void clear_message(void *item) {
    BkMessage *message = item;
    g_free((char *)message->where);
    g_free((char *)message->text);
}

BkDiag *bk_diag_new(void) {
    BkDiag *diag = g_new0(BkDiag, 1);
    diag->messages = g_array_new(FALSE, FALSE, sizeof(BkMessage));
    g_array_set_clear_func(diag->messages, clear_message);
    return diag;
}

void bk_diag_free(BkDiag *diag) {
    if (diag)
        g_array_unref(diag->messages);
    g_free(diag);
}

size_t bk_diag_count(const BkDiag *diag) {
    return diag ? diag->messages->len : 0;
}

const BkMessage *bk_diag_get(const BkDiag *diag, size_t index) {
    return index < bk_diag_count(diag) ? &g_array_index(diag->messages, BkMessage, index) : NULL;
}

size_t bk_diag_errors(const BkDiag *diag) {
    return diag ? diag->errors : 0;
}

char *bk_place_text(BkPlace place) {
    if (!place.name)
        return g_strdup("");
    if (place.line)
        return g_strdup_printf("%s:%" PRIu32, place.name, place.line);
    if (place.has_offset)
        return g_strdup_printf("%s at 0x%04" PRIX64, place.name, place.offset);
    return g_strdup(place.name);
}

/* Messages quote game data, which must not reach a terminal as escape codes. */
static char *printable(char *owned) {
    char *text = g_utf8_make_valid(owned, -1);
    g_free(owned);
    for (char *c = text; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    return text;
}

/* Takes `text`. What it quotes may look right only because the wrong character cannot be seen. */
static char *name_hidden_character(char *text) {
    const char *at = text;
    while (*at && !bk_is_hidden_character(g_utf8_get_char(at)))
        at = g_utf8_next_char(at);
    if (!*at || strstr(text, "U+"))
        return text;
    g_autofree char *plain = text;
    const char *advice = bk_lookalike_advice(g_utf8_get_char(at));
    return g_strdup_printf("%s (this holds U+%04X, %.*s)", plain, g_utf8_get_char(at),
                           (int)strcspn(advice, ";"), advice);
}

G_GNUC_PRINTF(4, 0)
static void add(BkDiag *diag, BkSeverity severity, BkPlace place, const char *format,
                va_list arguments) {
    if (!diag)
        return;
    diag->errors += severity == BK_ERROR;
    if (diag->messages->len >= MAX_MESSAGES)
        return;
    char *text = printable(g_strdup_vprintf(format, arguments));
    BkMessage message = {severity, printable(bk_place_text(place)),
                         place.line ? name_hidden_character(text) : text};
    g_array_append_val(diag->messages, message);
}

bool bk_error(BkDiag *diag, BkPlace place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(diag, BK_ERROR, place, format, arguments);
    va_end(arguments);
    return false;
}

void bk_warn(BkDiag *diag, BkPlace place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(diag, BK_WARNING, place, format, arguments);
    va_end(arguments);
}

void bk_note(BkDiag *diag, BkPlace place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(diag, BK_NOTE, place, format, arguments);
    va_end(arguments);
}

void bk_diag_drain(BkDiag *from, BkDiag *into) {
    for (guint i = 0; into && i < from->messages->len && into->messages->len < MAX_MESSAGES; i++) {
        BkMessage *message = &g_array_index(from->messages, BkMessage, i);
        g_array_append_val(into->messages, *message);
        *message = (BkMessage){};
    }
    if (into)
        into->errors += from->errors;
    from->errors = 0;
    g_array_set_size(from->messages, 0);
}
