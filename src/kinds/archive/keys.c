/* The key files, and telling from an archive's contents which of their variants it uses. */
#include "base/resources.h"
#include "base/suggest.h"
#include "codec/bitmap.h"
#include "files/names.h"
#include "files/text.h"
#include "kinds/archive/archive.h"

static const BkKey cipher_keys[] = {
    {"key", BK_KEY_NUMBER, BK_REQUIRED, "the first key byte", {0, 0xFF}},
    {"step", BK_KEY_NUMBER, BK_REQUIRED, "what is added to it", {0, 0xFF}},
    {"block", BK_KEY_NUMBER, BK_REQUIRED, "bytes in a block", {1, 0x100000}},
    {"limit", BK_KEY_NUMBER, BK_REQUIRED, "bytes that are enciphered", {0, INT32_MAX}},
    {},
};

static const BkKey variant_keys[] = {
    {"marks", BK_KEY_TEXT, BK_MANY, "members that only such an archive has"},
    {"ciphers", BK_KEY_MAP, BK_MANY, "eight block ciphers", .keys = cipher_keys},
    {"xor", BK_KEY_NUMBER, 0, "the byte that members are XORed with", {0, 0xFF}},
    {"modulus", BK_KEY_HEX, 0, "the public key"},
    {"max_members", BK_KEY_NUMBER, 0, "how many members the game reads"},
    {},
};

static const BkKey file_keys[] = {
    {"variants", BK_KEY_MAP, BK_NAMED, "the sets of keys", .keys = variant_keys},
    {"names", BK_KEY_TEXT, BK_MANY, "names of hashed members"},
    {},
};

static const BkYaml *read_key_file(BkArchive *archive, const BkNode *node, BkDiag *diag) {
    const char *name = bk_yaml_text(node->options, "keys", NULL);
    const char *meant_for = bk_yaml_text(node->options, "format", archive->format->name);
    bool own = name && g_ascii_strcasecmp(meant_for, archive->format->name) == 0;
    if (!own)
        name = bk_arena_printf(archive->arena, "profiles/keys/%s.yaml", archive->format->name);
    BkSpan bytes =
        own ? bk_data_span(bk_node_profile_file(node, name)) : bk_resource_find(name)->bytes;
    g_autofree char *text = bk_text_decode(bytes, NULL, name, diag);
    const BkYaml *keys = text ? bk_yaml_parse(archive->arena, text, name, diag) : NULL;
    return keys && bk_schema_check(keys, (const BkKey *[]){file_keys, NULL}, NULL, diag) ? keys
                                                                                         : NULL;
}

static BkVariant read_variant(const BkYaml *spec) {
    BkVariant variant = {spec};
    const BkYaml *rows = bk_yaml_get(spec, "ciphers");
    for (size_t i = 0; i < BK_CIPHER_ROWS; i++) {
        const BkYaml *row = i < bk_yaml_length(rows) ? bk_yaml_item(rows, i) : NULL;
        variant.ciphers[i] = (BkBlockCipher){
            (uint8_t)bk_yaml_int(row, "key", 0), (uint8_t)bk_yaml_int(row, "step", 0),
            (size_t)bk_yaml_int(row, "block", 1), (size_t)bk_yaml_int(row, "limit", 0)};
    }
    return variant;
}

bool bk_archive_load_keys(BkArchive *archive, const BkNode *node, BkDiag *diag) {
    if (archive->format->has_keys && !(archive->keys = read_key_file(archive, node, diag)))
        return false;
    const BkYaml *specs = bk_yaml_get(archive->keys, "variants");
    size_t count = specs ? specs->count : 0;
    for (size_t i = 0; i < MAX(count, 1); i++) {
        BkVariant variant = read_variant(count ? specs->items[i] : NULL);
        const BkYaml *rows = bk_yaml_get(variant.spec, "ciphers");
        if (rows && bk_yaml_length(rows) != BK_CIPHER_ROWS)
            return bk_error(diag, rows->place, "wanted %d ciphers, found %zu", BK_CIPHER_ROWS,
                            bk_yaml_length(rows));
        g_array_append_val(archive->variants, variant);
    }
    return true;
}

void bk_archive_keep_variant(BkArchive *archive, size_t index) {
    g_array_remove_range(archive->variants, 0, (guint)index);
    g_array_set_size(archive->variants, 1);
}

/* Drops the variants under which a member does not unpack. False if that is all of them. */
static bool try_member(BkArchive *archive, const BkMember *member) {
    g_autoptr(GArray) sound = g_array_new(FALSE, FALSE, sizeof(BkVariant));
    for (guint i = 0; i < archive->variants->len; i++) {
        BkPacking packing = {archive, bk_archive_variant(archive, i), *member};
        g_autoptr(BkData) contents = bk_archive_unpack(&packing, SIZE_MAX);
        if (contents)
            g_array_append_vals(sound, packing.variant, 1);
    }
    if (sound->len)
        g_array_append_vals(g_array_set_size(archive->variants, 0), sound->data, sound->len);
    return sound->len > 0;
}

static const BkMember *smallest_packed(const BkArchive *archive) {
    const BkMember *best = NULL;
    for (guint i = 0; i < archive->members->len; i++) {
        const BkMember *member = bk_archive_member(archive, i);
        if (member->packed && (!best || member->stored_size < best->stored_size))
            best = member;
    }
    return best;
}

static bool has_mark(const BkArchive *archive, const BkVariant *variant) {
    const BkYaml *marks = bk_yaml_get(variant->spec, "marks");
    for (size_t i = 0; i < bk_yaml_length(marks); i++) {
        g_autofree char *mark = bk_name_fold(bk_yaml_item(marks, i)->text);
        g_autoptr(GPatternSpec) pattern = g_pattern_spec_new(mark);
        GHashTableIter names;
        g_hash_table_iter_init(&names, archive->by_name);
        for (void *name; g_hash_table_iter_next(&names, &name, NULL);)
            if (g_pattern_spec_match_string(pattern, name))
                return true;
    }
    return false;
}

static bool is_picture(BkData *data) {
    static const BkBitmapFormat *const formats[] = {&bk_bitmap_bfnt, &bk_bitmap_pi, &bk_bitmap_cdg};
    BkBitmap bitmap;
    for (size_t i = 0; data && i < G_N_ELEMENTS(formats); i++)
        if (bk_bitmap_read_head(&bitmap, formats[i], bk_data_span(data)))
            return true;
    return false;
}

/* A stored member of a packfile unpacks with any key, but is a picture only with the right one. */
static void keep_by_pictures(BkArchive *archive) {
    for (guint i = 0; i < archive->members->len && archive->variants->len > 1; i++) {
        for (guint j = 0; j < archive->variants->len; j++) {
            BkPacking packing = {archive, bk_archive_variant(archive, j),
                                 *bk_archive_member(archive, i)};
            g_autoptr(BkData) contents = bk_archive_unpack(&packing, SIZE_MAX);
            if (is_picture(contents))
                bk_archive_keep_variant(archive, j);
        }
    }
}

static bool keep_named(BkArchive *archive, const BkYaml *options, BkDiag *diag) {
    const char *wanted = bk_yaml_text(options, "variant", NULL);
    if (!wanted || archive->variants->len == 1)
        return true;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < archive->variants->len; i++) {
        g_ptr_array_add(names, (char *)bk_archive_variant(archive, i)->spec->key);
        if (g_ascii_strcasecmp(names->pdata[i], wanted) == 0) {
            bk_archive_keep_variant(archive, i);
            return true;
        }
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *advice = bk_suggest(wanted, (const char *const *)names->pdata);
    return bk_error(diag, bk_at(archive->path), "this %s archive cannot be of the variant '%s'; %s",
                    archive->format->name, wanted, advice);
}

bool bk_archive_choose_variant(BkArchive *archive, const BkYaml *options, BkDiag *diag) {
    const BkMember *sample = archive->variants->len > 1 ? smallest_packed(archive) : NULL;
    bool proven = !sample || try_member(archive, sample);
    for (guint i = 0; i < archive->variants->len && proven; i++)
        if (has_mark(archive, bk_archive_variant(archive, i)))
            bk_archive_keep_variant(archive, i);
    for (guint i = 0; i < archive->members->len && archive->variants->len > 1; i++)
        if (bk_archive_member(archive, i)->packed)
            proven |= try_member(archive, bk_archive_member(archive, i));
    if (!proven)
        return bk_error(diag, bk_at(archive->path),
                        "no member of this %s archive unpacks with any known keys; it is damaged, "
                        "or needs a profile with its own `keys`",
                        archive->format->name);
    if (archive->data && archive->format == &bk_format_pc98_a)
        keep_by_pictures(archive);
    return keep_named(archive, options, diag);
}

BkData *bk_archive_refuse_doubt(const BkArchive *archive, const BkMember *member, BkDiag *diag) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < archive->variants->len; i++)
        g_string_append_printf(names, "%s%s", i ? " or " : "",
                               bk_archive_variant(archive, i)->spec->key);
    bk_error(diag, bk_at(archive->path),
             "nothing says whether %s has the keys of %s; name the game with --profile",
             member->name, names->str);
    return NULL;
}
