/* Members whose names are stored only as hashes. */
#include "kinds/archive/archive.h"

#define UNNAMED_FOLDER "unnamed/"
constexpr uint32_t FNV_START = 0x811C9DC5;
constexpr uint32_t FNV_PRIME = 0x01000193;
constexpr uint32_t FNV_PRIME_INVERSE = 0x359C449B;

enum { HASH_DIGITS = 8, SNIFFED = 12 };

static uint8_t hashed_byte(BkNameHash hashing, char c) {
    return (uint8_t)(!hashing.fold ? c : c == '/' ? '\\' : g_ascii_tolower(c));
}

static uint32_t append_text(BkNameHash hashing, uint32_t state, const char *text) {
    for (; *text; text++)
        state = hashing.multiply_first ? (state * FNV_PRIME) ^ hashed_byte(hashing, *text)
                                       : (state ^ hashed_byte(hashing, *text)) * FNV_PRIME;
    return state;
}

static uint32_t remove_text(BkNameHash hashing, uint32_t state, const char *text) {
    for (size_t i = strlen(text); i-- > 0;)
        state = hashing.multiply_first
                    ? (state ^ hashed_byte(hashing, text[i])) * FNV_PRIME_INVERSE
                    : (state * FNV_PRIME_INVERSE) ^ hashed_byte(hashing, text[i]);
    return state;
}

static uint32_t signed_as(BkNameHash hashing, uint32_t state) {
    return hashing.negate ? 0 - state : state;
}

uint32_t bk_name_hash(BkNameHash hashing, const char *stored_name) {
    return signed_as(hashing, append_text(hashing, FNV_START, stored_name));
}

/* FNV runs backwards too, so one ending can be exchanged for another without knowing the name. */
int64_t bk_archive_find_relative(const BkArchive *archive, const BkMember *member,
                                 const char *ending, const char *new_ending) {
    BkNameHash hashing = archive->hashing;
    uint32_t stem = remove_text(hashing, signed_as(hashing, (uint32_t)member->hash), ending);
    uint32_t wanted = signed_as(hashing, append_text(hashing, stem, new_ending));
    for (guint i = 0; i < archive->members->len; i++)
        if (!bk_archive_member(archive, i)->stored_name &&
            bk_archive_member(archive, i)->hash == wanted)
            return i;
    return -1;
}

static void learn_name(BkArchive *archive, GHashTable *known, const char *name) {
    g_autofree char *stored = g_str_is_ascii(name)
                                  ? g_strdup(name)
                                  : g_convert(name, -1, "CP932", "UTF-8", NULL, NULL, NULL);
    if (stored)
        g_hash_table_insert(known, GUINT_TO_POINTER(bk_name_hash(archive->hashing, stored)),
                            g_strdelimit(bk_arena_copy(archive->arena, name), "\\", '/'));
}

/* A track's name also gives those of its loop files. */
static void learn_names(BkArchive *archive, GHashTable *known, const BkYaml *names) {
    for (size_t i = 0; i < bk_yaml_length(names); i++) {
        const char *name = bk_yaml_item(names, i)->text;
        learn_name(archive, known, name);
        if (!g_str_has_suffix(name, ".ogg"))
            continue;
        g_autofree char *ini = g_strconcat(name, ".ini", NULL);
        g_autofree char *sfl = g_strdup_printf("%.*s.sfl", (int)(strlen(name) - 4), name);
        learn_name(archive, known, ini);
        learn_name(archive, known, sfl);
    }
}

static const char *guess_extension(const BkArchive *archive, const BkMember *member) {
    static const struct {
        size_t offset;
        const char *magic, *extension;
    } types[] = {{0, "OggS", ".ogg"},  {8, "WAVE", ".wav"},    {8, "SFPL", ".sfl"},
                 {0, "[loop", ".ini"}, {0, "\x89PNG", ".png"}, {0, "DDS ", ".dds"}};
    g_autoptr(BkData) start = bk_archive_unpack(&(BkPacking){archive, NULL, *member}, SNIFFED);
    BkSpan span = bk_data_span(start);
    for (size_t i = 0; i < G_N_ELEMENTS(types) && span.size == SNIFFED; i++)
        if (memcmp(span.data + types[i].offset, types[i].magic, strlen(types[i].magic)) == 0)
            return types[i].extension;
    return ".bin";
}

void bk_archive_name_hashes(BkArchive *archive, const BkYaml *options) {
    if (archive->members->len == 0 || bk_archive_member(archive, 0)->name)
        return;
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    learn_names(archive, known, bk_yaml_get(archive->keys, "names"));
    learn_names(archive, known, bk_yaml_get(options, "names"));
    for (guint i = 0; i < archive->members->len; i++) {
        BkMember *member = bk_archive_member(archive, i);
        if (member->hash <= UINT32_MAX)
            member->name = g_hash_table_lookup(known, GUINT_TO_POINTER((guint)member->hash));
        if (!member->name)
            member->name = bk_arena_printf(archive->arena, UNNAMED_FOLDER "%08" PRIx64 "%s",
                                           member->hash, guess_extension(archive, member));
    }
}

bool bk_archive_parse_hash(const char *name, uint64_t *hash) {
    if (!g_str_has_prefix(name, UNNAMED_FOLDER))
        return false;
    const char *digits = name + strlen(UNNAMED_FOLDER);
    char *end;
    *hash = g_ascii_strtoull(digits, &end, 16);
    return end - digits >= HASH_DIGITS && *end == '.';
}
