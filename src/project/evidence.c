#include "project/evidence.h"

#include "files/names.h"
#include "project/tree.h"

static const char *const hash_keys[] = {"crc32", "sha1"};

/* Made on demand. */
typedef struct Findings {
    char *sha1, *crc32;
    GPtrArray *members; /* folded names */
} Findings;

static void free_findings(void *item) {
    Findings *findings = item;
    g_free(findings->sha1);
    g_free(findings->crc32);
    g_clear_pointer(&findings->members, g_ptr_array_unref);
    g_free(findings);
}

BkDigests *bk_digests_new(void) {
    return g_hash_table_new_full(NULL, NULL, NULL, free_findings);
}

static Findings *findings_for(BkDigests *digests, BkGameFile *file) {
    Findings *findings = g_hash_table_lookup(digests, file);
    if (!findings)
        g_hash_table_insert(digests, file, findings = g_new0(Findings, 1));
    return findings;
}

static const BkYaml *wanted_hashes(const BkYaml *spec) {
    const BkYaml *sha1 = bk_yaml_get(spec, "sha1");
    return sha1 ? sha1 : bk_yaml_get(spec, "crc32");
}

bool bk_spec_has_hash(const BkYaml *spec) {
    return wanted_hashes(spec) != NULL;
}

bool bk_spec_is_pattern(const BkYaml *spec) {
    return strpbrk(spec->key, "*?") != NULL;
}

bool bk_spec_needs_its_name(const BkYaml *spec) {
    return !bk_spec_is_pattern(spec) && !bk_spec_has_hash(spec) && !bk_yaml_get(spec, "aliases") &&
           !bk_yaml_get(spec, "starts") && !bk_yaml_get(spec, "holds");
}

/* The file's hash of the sort that `wanted` holds. */
static const char *digest(BkDigests *digests, BkGameFile *file, const BkYaml *wanted) {
    Findings *findings = findings_for(digests, file);
    bool is_sha1 = strcmp(wanted->key, "sha1") == 0;
    char **text = is_sha1 ? &findings->sha1 : &findings->crc32;
    BkData *data = bk_game_file_data(file, NULL);
    if (!*text && data)
        *text = is_sha1 ? bk_data_sha1(data) : g_strdup_printf("%08" PRIx32, bk_data_crc32(data));
    return *text ? *text : "";
}

static bool hash_fits(BkDigests *digests, BkGameFile *file, const BkYaml *wanted) {
    for (size_t i = 0; i < bk_yaml_length(wanted); i++)
        if (g_ascii_strcasecmp(bk_yaml_item(wanted, i)->text, digest(digests, file, wanted)) == 0)
            return true;
    return false;
}

static bool pattern_fits(const char *pattern, const char *name) {
    if (bk_name_matches(pattern, name))
        return true;
    g_autofree char *deeper = strchr(pattern, '/') ? g_strconcat("*/", pattern, NULL) : NULL;
    return deeper && bk_name_matches(deeper, name);
}

bool bk_file_name_fits(const BkYaml *spec, const BkGameFile *file) {
    const BkYaml *aliases = bk_yaml_get(spec, "aliases");
    for (size_t i = 0; i < bk_yaml_length(aliases); i++)
        if (pattern_fits(bk_yaml_item(aliases, i)->text, file->name))
            return true;
    return pattern_fits(spec->key, file->name);
}

bool bk_file_start_fits(const BkYaml *spec, BkGameFile *file) {
    g_autoptr(GByteArray) start = g_byte_array_new();
    bk_write_hex(start, bk_yaml_text(spec, "starts", ""));
    BkData *data = start->len ? bk_game_file_data(file, NULL) : NULL;
    return !start->len || (data && bk_span_starts(bk_data_span(data), bk_span_of(start)));
}

static GPtrArray *list_members(BkGameFile *file) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    BkTree tree = {};
    g_autoptr(BkNode) node = bk_node_new(&tree, NULL, file->name);
    bk_node_decode_alone(node, file, BK_KIND_CONTAINER);
    for (guint i = 0; i < node->children->len; i++)
        g_ptr_array_add(names, bk_name_fold(bk_node_child(node, i)->given_name));
    return names;
}

static bool members_fit(BkDigests *digests, const BkYaml *spec, BkGameFile *file) {
    const BkYaml *wanted = bk_yaml_get(spec, "holds");
    GPtrArray **members = &findings_for(digests, file)->members;
    if (wanted && !*members)
        *members = list_members(file);
    for (size_t i = 0; i < bk_yaml_length(wanted) && (*members)->len; i++) {
        g_autofree char *folded = bk_name_fold(bk_yaml_item(wanted, i)->text);
        g_autoptr(GPatternSpec) pattern = g_pattern_spec_new(folded);
        for (guint member = 0; member < (*members)->len; member++)
            if (g_pattern_spec_match_string(pattern, (*members)->pdata[member]))
                return true;
    }
    return false;
}

BkEvidence bk_weigh_file(BkDigests *digests, const BkYaml *spec, BkGameFile *file, bool any_name) {
    if (bk_yaml_int(spec, "size", (int64_t)file->size) != (int64_t)file->size)
        return BK_NO_MATCH;
    if (members_fit(digests, spec, file) && bk_file_start_fits(spec, file))
        return BK_BY_HASH;
    if ((!any_name && !bk_file_name_fits(spec, file)) || !bk_file_start_fits(spec, file))
        return BK_NO_MATCH;
    if (hash_fits(digests, file, wanted_hashes(spec)))
        return BK_BY_HASH;
    if (hash_fits(digests, file, bk_yaml_get(spec, "crc32")))
        return BK_BY_CRC;
    if (bk_file_name_fits(spec, file))
        return BK_BY_NAME;
    bool start_suffices = !bk_spec_is_pattern(spec) && !bk_yaml_get(spec, "holds");
    return bk_yaml_get(spec, "starts") && start_suffices ? BK_BY_CONTENT : BK_NO_MATCH;
}

char *bk_describe_wanted(const BkYaml *spec) {
    GString *text = g_string_new(spec->key);
    if (bk_yaml_get(spec, "size"))
        g_string_append_printf(text, ", %" PRId64 " bytes", bk_yaml_int(spec, "size", 0));
    for (size_t i = 0; i < G_N_ELEMENTS(hash_keys); i++) {
        const BkYaml *wanted = bk_yaml_get(spec, hash_keys[i]);
        if (wanted)
            g_string_append_printf(text, ", %s %s", wanted->key,
                                   bk_yaml_text(bk_yaml_item(wanted, 0), NULL, ""));
    }
    return g_string_free(text, FALSE);
}

char *bk_describe_found(BkDigests *digests, const BkYaml *spec, BkGameFile *file) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s, %zu bytes", file->name, file->size);
    for (size_t i = 0; i < G_N_ELEMENTS(hash_keys); i++) {
        const BkYaml *wanted = bk_yaml_get(spec, hash_keys[i]);
        if (wanted)
            g_string_append_printf(text, ", %s %s", wanted->key, digest(digests, file, wanted));
    }
    return g_string_free(text, FALSE);
}
