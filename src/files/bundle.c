#include "files/bundle.h"

#include "files/names.h"
#include "files/spool.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

constexpr int64_t MAX_UNPACKED_SIZE = INT64_C(4) << 30;
enum { IN_MEMORY_BUDGET = 64 << 20, BLOCK_SIZE = 256 << 10 };

typedef struct Unpacker {
    BkGame *game;
    struct archive *archive;
    int64_t total;
    uint32_t count;
    BkDiag *diag;
} Unpacker;

static bool starts(BkSpan bytes, const char *magic) {
    return bk_span_starts(bytes, bk_span_of_text(magic));
}

static bool is_rar(BkSpan bytes) {
    return starts(bytes, "Rar!\x1A\x07");
}

bool bk_is_bundle(BkSpan bytes) {
    return starts(bytes, "PK\x03\x04") || starts(bytes, "PK\x05\x06") ||
           starts(bytes, "7z\xBC\xAF\x27\x1C") || is_rar(bytes);
}

bool bk_is_desktop_litter(const char *component) {
    static const char *const litter[] = {"__MACOSX", ".DS_Store", "Thumbs.db", ".git", NULL};
    return g_strv_contains(litter, component);
}

static bool is_litter_path(const char *name) {
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    for (char **part = parts; *part; part++)
        if (bk_is_desktop_litter(*part))
            return true;
    return false;
}

static bool damaged(const Unpacker *unpacker) {
    const char *reason = archive_error_string(unpacker->archive);
    BkPlace place = bk_at(unpacker->game->path);
    if (archive_read_has_encrypted_entries(unpacker->archive) > 0)
        return bk_error(unpacker->diag, place, "this has a password; extract it to a folder first");
    return bk_error(unpacker->diag, place, "cannot read this archive: %s; is it complete?",
                    reason ? reason : "it is damaged");
}

static BkData *read_into_memory(Unpacker *unpacker, size_t size) {
    g_autofree uint8_t *bytes = g_malloc(size + 1);
    /* Asking for one byte more reaches the end, where the checksum is tested. */
    if (archive_read_data(unpacker->archive, bytes, size + 1) != (la_ssize_t)size) {
        damaged(unpacker);
        return NULL;
    }
    return bk_data_take(g_steal_pointer(&bytes), size);
}

static BkData *read_through_spool(Unpacker *unpacker, int64_t left) {
    g_autoptr(BkSpool) spool = bk_spool_new();
    g_autofree uint8_t *block = g_malloc(BLOCK_SIZE);
    la_ssize_t size;
    while ((size = archive_read_data(unpacker->archive, block, BLOCK_SIZE)) > 0 && size <= left) {
        bk_spool_add(spool, (BkSpan){block, (size_t)size});
        left -= size;
    }
    return size == 0 || damaged(unpacker) ? bk_spool_finish(spool, unpacker->diag) : NULL;
}

static bool count_member(Unpacker *unpacker, struct archive_entry *entry) {
    int64_t size = archive_entry_size(entry);
    if (size < 0 || size > MAX_UNPACKED_SIZE - unpacker->total ||
        ++unpacker->count > BK_MAX_GAME_FILES)
        return bk_error(unpacker->diag, bk_at(unpacker->game->path),
                        "a zip or 7z may hold 4 GiB and %d files at most; extract it to a folder",
                        BK_MAX_GAME_FILES);
    unpacker->total += size;
    return true;
}

static bool read_member(Unpacker *unpacker, struct archive_entry *entry) {
    BkPlace place = bk_at(unpacker->game->path);
    if (!archive_entry_pathname(entry))
        return damaged(unpacker);
    g_autofree char *whole = bk_name_to_utf8(archive_entry_pathname(entry));
    const char *name = g_strdelimit(whole, "\\", '/');
    while (g_str_has_prefix(name, "./"))
        name += 2;
    if (is_litter_path(name))
        return true;
    if (!bk_name_is_contained(name))
        return bk_error(unpacker->diag, place,
                        "the member '%s' would lead outside the output folder; repack the archive",
                        name);
    int64_t size = archive_entry_size(entry);
    unpacker->total += size;
    BkData *data = unpacker->total <= IN_MEMORY_BUDGET ? read_into_memory(unpacker, (size_t)size)
                                                       : read_through_spool(unpacker, size);
    return data && bk_game_add(unpacker->game, name, data);
}

typedef bool (*Visitor)(Unpacker *unpacker, struct archive_entry *entry);

static bool visit_members(Unpacker *unpacker, BkSpan bytes, Visitor visit) {
    archive_read_support_format_zip_seekable(unpacker->archive);
    archive_read_support_format_7zip(unpacker->archive);
    if (archive_read_open_memory(unpacker->archive, bytes.data, bytes.size) != ARCHIVE_OK)
        return bk_error(unpacker->diag, bk_at(unpacker->game->path),
                        "cannot read this archive: it has no directory; is it complete?");
    struct archive_entry *entry;
    for (int state; (state = archive_read_next_header(unpacker->archive, &entry)) != ARCHIVE_EOF;) {
        if (state < ARCHIVE_WARN)
            return damaged(unpacker);
        if (archive_entry_filetype(entry) == AE_IFREG && !visit(unpacker, entry))
            return false;
    }
    return true;
}

static bool pass_over(BkGame *game, BkData *bundle, Visitor visit, BkDiag *diag) {
    Unpacker unpacker = {.game = game, .archive = archive_read_new(), .diag = diag};
    bool ok = visit_members(&unpacker, bk_data_span(bundle), visit);
    archive_read_free(unpacker.archive);
    return ok;
}

bool bk_bundle_read(BkGame *game, BkData *bundle, BkDiag *diag) {
    if (is_rar(bk_data_span(bundle)))
        return bk_error(diag, bk_at(game->path),
                        "RAR is not supported; extract it to a folder, or use zip or 7z");
#ifdef G_OS_UNIX
    /* libarchive converts names to the thread's locale, and loses those that do not fit. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t previous = uselocale(utf8);
#endif
    /* The first pass unpacks nothing, so too much is refused at once. */
    bool ok =
        pass_over(game, bundle, count_member, diag) && pass_over(game, bundle, read_member, diag);
    bk_data_rest(bundle);
#ifdef G_OS_UNIX
    uselocale(previous);
    if (utf8)
        freelocale(utf8);
#endif
    return ok;
}
