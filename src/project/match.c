#include "project/match.h"

#include "files/names.h"

/* In rising order of trust. */
typedef enum Evidence { NO_MATCH, BY_CONTENT, BY_NAME, BY_HASH } Evidence;

typedef struct Digests {
    char *sha1, *crc32;
    GPtrArray *members; /* folded names */
} Digests;

typedef struct Matcher {
    BkGame *game;
    Digests *digests; /* by file, made on demand */
} Matcher;

static Matcher matcher_for(BkGame *game) {
    return (Matcher){game, g_new0(Digests, game->files->len)};
}

static void matcher_clear(Matcher *matcher) {
    for (guint i = 0; i < matcher->game->files->len; i++) {
        g_free(matcher->digests[i].sha1);
        g_free(matcher->digests[i].crc32);
        g_clear_pointer(&matcher->digests[i].members, g_ptr_array_unref);
    }
    g_free(matcher->digests);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Matcher, matcher_clear)

static BkGameFile *file_at(const Matcher *matcher, guint index) {
    return matcher->game->files->pdata[index];
}

static const BkYaml *wanted_hashes(const BkYaml *spec) {
    const BkYaml *sha1 = bk_yaml_get(spec, "sha1");
    return sha1 ? sha1 : bk_yaml_get(spec, "crc32");
}

/* The file's hash of the sort that `wanted` holds. */
static const char *digest(Matcher *matcher, guint index, const BkYaml *wanted) {
    bool is_sha1 = strcmp(wanted->key, "sha1") == 0;
    char **text = is_sha1 ? &matcher->digests[index].sha1 : &matcher->digests[index].crc32;
    BkData *data = bk_game_file_data(file_at(matcher, index), NULL);
    if (!*text && data)
        *text = is_sha1 ? bk_data_sha1(data) : g_strdup_printf("%08" PRIx32, bk_data_crc32(data));
    return *text ? *text : "";
}

static bool hash_fits(Matcher *matcher, guint index, const BkYaml *wanted) {
    for (size_t i = 0; i < bk_yaml_length(wanted); i++)
        if (g_ascii_strcasecmp(bk_yaml_item(wanted, i)->text, digest(matcher, index, wanted)) == 0)
            return true;
    return false;
}

static bool pattern_fits(const char *pattern, const char *name) {
    if (bk_name_matches(pattern, name))
        return true;
    g_autofree char *deeper = strchr(pattern, '/') ? g_strconcat("*/", pattern, NULL) : NULL;
    return deeper && bk_name_matches(deeper, name);
}

static bool name_fits(const BkYaml *spec, const BkGameFile *file) {
    const BkYaml *aliases = bk_yaml_get(spec, "aliases");
    for (size_t i = 0; i < bk_yaml_length(aliases); i++)
        if (pattern_fits(bk_yaml_item(aliases, i)->text, file->name))
            return true;
    return pattern_fits(spec->key, file->name);
}

static bool start_fits(const BkYaml *spec, BkGameFile *file) {
    g_autoptr(GByteArray) start = g_byte_array_new();
    bk_write_hex(start, bk_yaml_text(spec, "starts", ""));
    BkData *data = start->len ? bk_game_file_data(file, NULL) : NULL;
    return !start->len || (data && bk_span_starts(bk_data_span(data), bk_span_of(start)));
}

static GPtrArray *list_members(BkGameFile *file) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    BkTree tree = {0};
    g_autoptr(BkNode) node = bk_node_new(&tree, NULL, file->name);
    node->path = g_strdup(file->name);
    node->file = file;
    bool loaded = bk_node_load(node, NULL);
    for (const BkKind *const *kind = bk_kinds; *kind && loaded && !node->kind; kind++)
        if ((*kind)->flags == BK_KIND_CONTAINER && (*kind)->recognise && (*kind)->recognise(node))
            node->kind = *kind;
    node->model = node->kind ? node->kind->decode(node, NULL) : NULL;
    for (guint i = 0; i < node->children->len; i++)
        g_ptr_array_add(names, bk_name_fold(bk_node_child(node, i)->given_name));
    return names;
}

static bool members_fit(Matcher *matcher, const BkYaml *spec, guint index) {
    const BkYaml *wanted = bk_yaml_get(spec, "holds");
    GPtrArray **members = &matcher->digests[index].members;
    if (wanted && !*members)
        *members = list_members(file_at(matcher, index));
    for (size_t i = 0; i < bk_yaml_length(wanted) && (*members)->len; i++) {
        g_autofree char *folded = bk_name_fold(bk_yaml_item(wanted, i)->text);
        g_autoptr(GPatternSpec) pattern = g_pattern_spec_new(folded);
        for (guint member = 0; member < (*members)->len; member++)
            if (g_pattern_spec_match_string(pattern, (*members)->pdata[member]))
                return true;
    }
    return false;
}

static bool is_pattern(const BkYaml *spec) {
    return strpbrk(spec->key, "*?") != NULL;
}

/* A file of another name is weighed only if `any_name`, since that means reading it. */
static Evidence weigh(Matcher *matcher, const BkYaml *spec, guint index, bool any_name) {
    BkGameFile *file = file_at(matcher, index);
    if (bk_yaml_int(spec, "size", (int64_t)file->size) != (int64_t)file->size)
        return NO_MATCH;
    if (members_fit(matcher, spec, index) && start_fits(spec, file))
        return BY_HASH;
    bool named = name_fits(spec, file);
    if ((!named && !any_name) || !start_fits(spec, file))
        return NO_MATCH;
    if (hash_fits(matcher, index, wanted_hashes(spec)))
        return BY_HASH;
    if (named)
        return BY_NAME;
    bool start_suffices = !is_pattern(spec) && !bk_yaml_get(spec, "holds");
    return bk_yaml_get(spec, "starts") && start_suffices ? BY_CONTENT : NO_MATCH;
}

static uint32_t recognition_score(Matcher *matcher, const BkYaml *specs) {
    uint32_t score = 0;
    for (size_t i = 0; specs && i < specs->count; i++) {
        const BkYaml *spec = specs->items[i];
        Evidence needed = wanted_hashes(spec) ? BY_HASH : BY_NAME;
        Evidence best = NO_MATCH;
        for (guint file = 0; file < matcher->game->files->len && best < BY_HASH; file++) {
            Evidence evidence = weigh(matcher, spec, file, needed == BY_HASH);
            best = MAX(best, evidence);
        }
        bool found = best >= needed;
        if (!found && !bk_yaml_flag(spec, "optional", false))
            return 0;
        score += found ? best : 0;
    }
    return score;
}

char *bk_match_recognise(BkGame *game, BkDiag *diag) {
    g_auto(Matcher) matcher = matcher_for(game);
    g_auto(GStrv) names = bk_profile_bundled_names();
    g_autoptr(GString) fitting = g_string_new(NULL);
    const char *best = NULL;
    uint32_t best_score = 0, count = 0;
    for (char **name = names; *name; name++) {
        g_autofree char *file = g_strconcat(*name, ".yaml", NULL);
        g_autoptr(BkProfile) profile = bk_profile_read(&(BkProfileSource){0}, file, NULL);
        uint32_t score =
            profile ? recognition_score(&matcher, bk_yaml_get(profile->root, "files")) : 0;
        if (score)
            g_string_append_printf(fitting, "%s%s", count++ ? ", " : "", *name);
        if (score > best_score) {
            best_score = score;
            best = *name;
        }
    }
    if (count > 1)
        bk_note(diag, bk_at(game->path), "this fits %s; taking %s (choose with --profile)",
                fitting->str, best);
    return g_strdup(best);
}

size_t bk_match_shared_prefix(const BkGame *game) {
    const char *first = ((const BkGameFile *)game->files->pdata[0])->name;
    size_t length = strlen(first);
    for (guint i = 0; i < game->files->len; i++) {
        const char *name = ((const BkGameFile *)game->files->pdata[i])->name;
        while (length && (first[length - 1] != '/' || strncmp(first, name, length) != 0))
            length--;
    }
    return length;
}

typedef struct Assignment {
    Matcher matcher;
    const BkYaml **specs; /* by file */
    BkTree *tree;
    BkDiag *diag;
} Assignment;

static bool report_missing(const Assignment *assignment, const BkYaml *spec) {
    const BkGame *game = assignment->matcher.game;
    g_autoptr(GString) detail = g_string_new(NULL);
    if (bk_yaml_get(spec, "size"))
        g_string_append_printf(detail, ", %" PRId64 " bytes", bk_yaml_int(spec, "size", 0));
    if (wanted_hashes(spec))
        g_string_append_printf(detail, ", %s %s", wanted_hashes(spec)->key,
                               bk_yaml_text(bk_yaml_item(wanted_hashes(spec), 0), NULL, ""));
    for (guint i = 0; i < game->files->len; i++) {
        const BkGameFile *file = game->files->pdata[i];
        if (name_fits(spec, file) || game->files->len == 1)
            g_string_append_printf(detail, "; found %s, %zu bytes, which does not fit", file->name,
                                   file->size);
    }
    return bk_error(assignment->diag, bk_at(game->path),
                    "the profile wants %s%s; add that file, or choose another profile", spec->key,
                    detail->str);
}

static void assign(Assignment *assignment, const BkYaml *spec, guint index, Evidence evidence) {
    assignment->specs[index] = spec;
    const BkYaml *wanted = wanted_hashes(spec);
    if (!wanted || evidence == BY_HASH)
        return;
    assignment->tree->exact = false;
    bk_warn(assignment->diag, bk_at(file_at(&assignment->matcher, index)->name),
            "the profile is for %s %s, but this has %s; using it all the same", wanted->key,
            bk_yaml_text(bk_yaml_item(wanted, 0), NULL, ""),
            digest(&assignment->matcher, index, wanted));
}

static bool assign_pattern(Assignment *assignment, const BkYaml *spec) {
    bool found = bk_yaml_flag(spec, "optional", false);
    for (guint i = 0; i < assignment->matcher.game->files->len; i++) {
        Evidence evidence = weigh(&assignment->matcher, spec, i, false);
        found |= evidence != NO_MATCH;
        if (evidence && !assignment->specs[i])
            assign(assignment, spec, i, evidence);
    }
    return found || report_missing(assignment, spec);
}

static bool same_contents(BkGameFile *a, BkGameFile *b) {
    return a->size == b->size && bk_game_file_data(a, NULL) && bk_game_file_data(b, NULL) &&
           bk_data_equal(a->data, b->data);
}

static bool assign_one(Assignment *assignment, const BkYaml *spec, bool only_spec) {
    Matcher *matcher = &assignment->matcher;
    bool optional = bk_yaml_flag(spec, "optional", false);
    uint32_t best_rank = 0;
    guint best = 0;
    const BkGameFile *rival = NULL;
    for (guint i = 0; i < matcher->game->files->len; i++) {
        BkGameFile *file = file_at(matcher, i);
        Evidence evidence = assignment->specs[i]
                                ? NO_MATCH
                                : weigh(matcher, spec, i, !optional || wanted_hashes(spec));
        uint32_t rank = evidence ? evidence * 2 + name_fits(spec, file) : 0;
        if (rank > best_rank) {
            best_rank = rank;
            best = i;
            rival = NULL;
        } else if (rank && rank == best_rank && !same_contents(file, file_at(matcher, best))) {
            rival = file;
        }
    }
    if (rival)
        return bk_error(assignment->diag, bk_at(matcher->game->path),
                        "both %s and %s could be %s, and they differ; move one away",
                        file_at(matcher, best)->name, rival->name, spec->key);
    int64_t size = (int64_t)file_at(matcher, 0)->size;
    bool obvious = only_spec && matcher->game->files->len == 1 &&
                   bk_yaml_int(spec, "size", size) == size && start_fits(spec, file_at(matcher, 0));
    if (!best_rank && !obvious)
        return optional || report_missing(assignment, spec);
    assign(assignment, spec, best, (Evidence)(best_rank / 2));
    return true;
}

bool bk_match_files(BkTree *tree, BkGame *game, BkDiag *diag) {
    g_autofree const BkYaml **assigned = g_new0(const BkYaml *, game->files->len);
    Assignment assignment = {matcher_for(game), assigned, tree, diag};
    const BkYaml *specs = bk_yaml_get(tree->profile->root, "files");
    bool ok = tree->exact = true;
    for (size_t i = 0; specs && i < specs->count; i++)
        if (!is_pattern(specs->items[i]))
            ok &= assign_one(&assignment, specs->items[i], specs->count == 1);
    for (size_t i = 0; specs && i < specs->count; i++)
        if (is_pattern(specs->items[i]))
            ok &= assign_pattern(&assignment, specs->items[i]);
    matcher_clear(&assignment.matcher);
    size_t prefix = bk_match_shared_prefix(game);
    for (guint i = 0; i < game->files->len; i++) {
        BkGameFile *file = game->files->pdata[i];
        bool renamed = assigned[i] && !is_pattern(assigned[i]);
        BkNode *node =
            bk_node_add_child(tree->root, renamed ? assigned[i]->key : file->name + prefix, NULL);
        node->file = file;
        node->options = assigned[i];
    }
    return ok;
}
