#include "project/match.h"

#include "base/number.h"
#include "files/names.h"
#include "project/evidence.h"
#include "project/region.h"
#include "project/volumes.h"

typedef struct Assignment {
    BkGame *game;
    BkDigests *digests;
    GHashTable *specs; /* BkGameFile -> BkYaml */
    BkGame *parent;    /* NULL unless files were looked for in it */
    bool is_set;
    BkTree *tree;
    BkDiag *diag;
    BkGame *inner; /* the files inside disk images */
    char *home;    /* the folder of the first required file; may be NULL */
} Assignment;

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

static void describe_misfits(const Assignment *assignment, const BkGame *game, const BkYaml *spec,
                             GString *text) {
    for (guint i = 0; i < game->files->len; i++) {
        BkGameFile *file = game->files->pdata[i];
        if (!bk_file_name_fits(spec, file) && (game->files->len > 1 || assignment->is_set))
            continue;
        g_autofree char *found = bk_describe_found(assignment->digests, spec, file);
        g_string_append_printf(text, "; found %s, which does not fit", found);
        if (game->unvouched && bk_weigh_file(assignment->digests, spec, file, false))
            g_string_append(text, " (if it was changed on purpose, name the set with --profile)");
    }
}

/* A missing chip stops only what needs its region. */
static bool report_missing(const Assignment *assignment, const BkYaml *spec) {
    const BkGame *game = assignment->game;
    bool optional = bk_yaml_flag(spec, "optional", false);
    if (optional && !assignment->is_set)
        return true;
    g_autofree char *wanted = bk_describe_wanted(spec);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "the profile wants %s", wanted);
    describe_misfits(assignment, game, spec, text);
    if (assignment->parent)
        describe_misfits(assignment, assignment->parent, spec, text);
    const char *parent = bk_yaml_text(assignment->tree->profile->root, "parent", NULL);
    g_string_append(text, "; add that file");
    if (parent && !assignment->parent)
        g_string_append_printf(text, ", put the set %s beside this one", parent);
    g_string_append(text, ", or choose another profile");
    if (!optional && !bk_yaml_get(spec, "region"))
        return bk_error(assignment->diag, bk_at(game->path), "%s", text->str);
    bk_warn(assignment->diag, bk_at(game->path), "%s", text->str);
    return true;
}

static void assign(Assignment *assignment, const BkYaml *spec, BkGameFile *file,
                   BkEvidence evidence) {
    g_hash_table_insert(assignment->specs, file, (BkYaml *)spec);
    if (!bk_spec_has_hash(spec) || evidence == BK_BY_HASH)
        return;
    assignment->tree->exact = false;
    /* Once is enough for a self-made set, whose every chip differs. */
    if (assignment->is_set && file->pinned)
        return;
    g_autofree char *wanted = bk_describe_wanted(spec);
    g_autofree char *found = bk_describe_found(assignment->digests, spec, file);
    bk_warn(assignment->diag, bk_at(assignment->game->path),
            "the profile is for %s, but this has %s; using it all the same", wanted, found);
}

static bool assign_pattern_in(Assignment *assignment, const BkGame *game, const BkYaml *spec) {
    bool found = false;
    for (guint i = 0; i < game->files->len; i++) {
        BkGameFile *file = game->files->pdata[i];
        BkEvidence evidence = bk_weigh_file(assignment->digests, spec, file, false);
        found |= evidence != BK_NO_MATCH;
        if (evidence && !g_hash_table_contains(assignment->specs, file))
            assign(assignment, spec, file, evidence);
    }
    return found;
}

static bool assign_pattern(Assignment *assignment, const BkYaml *spec) {
    bool found = assign_pattern_in(assignment, assignment->game, spec);
    return assign_pattern_in(assignment, assignment->inner, spec) || found ||
           report_missing(assignment, spec);
}

/* Owned. One disk often holds several games, whose optional files have the same names. */
static char *find_home(const BkGame *game, const BkYaml *specs) {
    for (size_t i = 0; specs && i < specs->count; i++) {
        if (bk_yaml_flag(specs->items[i], "optional", false))
            continue;
        for (guint j = 0; j < game->files->len; j++) {
            const BkGameFile *file = game->files->pdata[j];
            if (bk_file_name_fits(specs->items[i], file))
                return g_path_get_dirname(file->name);
        }
        break;
    }
    return NULL;
}

static bool is_at_home(const Assignment *assignment, const BkGameFile *file) {
    g_autofree char *folder = g_path_get_dirname(file->name);
    return g_strcmp0(folder, assignment->home) == 0;
}

static bool same_contents(BkGameFile *a, BkGameFile *b) {
    return a->size == b->size && bk_game_file_data(a, NULL) && bk_game_file_data(b, NULL) &&
           bk_data_equal(a->data, b->data);
}

typedef struct Candidate {
    BkGameFile *file, *rival;
    BkEvidence evidence;
} Candidate;

/* Owned: folded, and without folders. */
static char *bare_name(const char *name) {
    g_autofree char *folded = bk_name_fold(name);
    const char *slash = strrchr(folded, '/');
    return g_strdup(slash ? slash + 1 : folded);
}

/* Owned: bare name -> GPtrArray of BkGameFile. */
static GHashTable *group_namesakes(const BkGame *game) {
    GHashTable *groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < game->files->len; i++) {
        g_autofree char *name = bare_name(((BkGameFile *)game->files->pdata[i])->name);
        GPtrArray *group = g_hash_table_lookup(groups, name);
        if (!group)
            g_hash_table_insert(groups, g_steal_pointer(&name), group = g_ptr_array_new());
        g_ptr_array_add(group, game->files->pdata[i]);
    }
    return groups;
}

static Candidate find_candidate(const Assignment *assignment, const BkGame *game,
                                GHashTable *namesakes, const BkYaml *spec) {
    g_autofree char *name = bare_name(spec->key);
    const GPtrArray *files =
        bk_spec_needs_its_name(spec) ? g_hash_table_lookup(namesakes, name) : game->files;
    bool optional = bk_yaml_flag(spec, "optional", false);
    bool any_name = !optional || bk_spec_has_hash(spec);
    Candidate best = {};
    uint32_t best_rank = 0;
    for (guint i = 0; files && i < files->len; i++) {
        BkGameFile *file = files->pdata[i];
        if (g_hash_table_contains(assignment->specs, file))
            continue;
        BkEvidence evidence = bk_weigh_file(assignment->digests, spec, file, any_name);
        uint32_t rank = evidence ? evidence * 4 + bk_file_name_fits(spec, file) * 2U +
                                       (optional && is_at_home(assignment, file))
                                 : 0;
        if (rank > best_rank) {
            best_rank = rank;
            best = (Candidate){file, NULL, evidence};
        } else if (rank && rank == best_rank && !same_contents(file, best.file)) {
            best.rival = file;
        }
    }
    /* Those are other games' files, and nobody can move one away inside a disk image. */
    return best.rival && optional && game == assignment->inner ? (Candidate){} : best;
}

static bool assign_candidate(Assignment *assignment, const BkYaml *spec, Candidate candidate) {
    if (candidate.rival)
        return bk_error(assignment->diag, bk_at(assignment->game->path),
                        "both %s and %s could be %s, and they differ; move one away",
                        candidate.file->name, candidate.rival->name, spec->key);
    assign(assignment, spec, candidate.file, candidate.evidence);
    return true;
}

/* Removes from `waiting` the specs that get a file of `game` with at least that evidence. */
static bool assign_waiting(Assignment *assignment, GPtrArray *waiting, BkGame *game,
                           BkEvidence least) {
    g_autoptr(GHashTable) namesakes = waiting->len ? group_namesakes(game) : NULL;
    bool ok = true;
    for (guint i = 0; i < waiting->len; i++) {
        const BkYaml *spec = waiting->pdata[i];
        if (least == BK_BY_CRC && !bk_spec_has_hash(spec))
            continue;
        Candidate candidate = find_candidate(assignment, game, namesakes, spec);
        bool must_hash =
            assignment->is_set && assignment->game->unvouched && bk_spec_has_hash(spec);
        if (candidate.evidence < (must_hash ? BK_BY_CRC : least))
            continue;
        if (game == assignment->parent)
            bk_game_borrow(assignment->game, game, candidate.file);
        ok &= assign_candidate(assignment, spec, candidate);
        g_ptr_array_remove_index(waiting, i--);
    }
    return ok;
}

/* Hashes go first, so that a file with another's name is not taken for that one. */
static bool assign_from(Assignment *assignment, GPtrArray *waiting, BkGame *game) {
    bool ok = assign_waiting(assignment, waiting, game, BK_BY_CRC);
    return assign_waiting(assignment, waiting, game, BK_BY_CONTENT) && ok;
}

/* The only file of a game is the only file of its profile, whatever it is called. */
static bool assign_obvious(Assignment *assignment, const BkYaml *spec) {
    const GPtrArray *files = assignment->game->files;
    BkGameFile *file = files->pdata[0];
    bool obvious = files->len == 1 && bk_file_start_fits(spec, file) &&
                   bk_yaml_int(spec, "size", (int64_t)file->size) == (int64_t)file->size;
    if (obvious)
        assign(assignment, spec, file, BK_NO_MATCH);
    return obvious;
}

static bool assign_all(Assignment *assignment, const BkYaml *root) {
    const BkYaml *specs = bk_yaml_get(root, "files");
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    for (size_t i = 0; specs && i < specs->count; i++)
        if (!bk_spec_is_pattern(specs->items[i]))
            g_ptr_array_add(waiting, (BkYaml *)specs->items[i]);
    g_autofree char *home = find_home(assignment->game, specs);
    assignment->home = home ? home : (home = find_home(assignment->inner, specs));
    bool ok = assign_from(assignment, waiting, assignment->game);
    ok &= assign_from(assignment, waiting, assignment->inner);
    const char *parent_name = waiting->len ? bk_yaml_text(root, "parent", NULL) : NULL;
    g_autoptr(BkGame) parent =
        parent_name ? bk_game_open_beside(assignment->game, parent_name, assignment->diag) : NULL;
    assignment->parent = parent;
    if (parent) {
        parent->unvouched = assignment->game->unvouched;
        ok &= assign_from(assignment, waiting, parent);
    }
    for (guint i = 0; i < waiting->len; i++)
        ok &= (specs->count == 1 && assign_obvious(assignment, waiting->pdata[i])) ||
              report_missing(assignment, waiting->pdata[i]);
    for (size_t i = 0; specs && i < specs->count; i++)
        if (bk_spec_is_pattern(specs->items[i]))
            ok &= assign_pattern(assignment, specs->items[i]);
    assignment->parent = NULL;
    assignment->home = NULL;
    return ok;
}

/* In a folder, MAME finds a chip only under its listed name. */
static bool keep_only_chips(const Assignment *assignment) {
    GPtrArray *files = assignment->game->files;
    if (g_hash_table_size(assignment->specs) == 0)
        return bk_error(assignment->diag, bk_at(assignment->game->path),
                        "this has none of the profile's chips; choose another profile");
    guint before = files->len;
    for (guint i = before; i-- > 0;) {
        BkGameFile *file = files->pdata[i];
        const BkYaml *spec = g_hash_table_lookup(assignment->specs, file);
        if (!spec) {
            g_ptr_array_remove_index(files, i);
        } else if (!bk_spec_is_pattern(spec)) {
            g_free(file->stored_name);
            file->stored_name = bk_name_make_safe(spec->key);
        }
    }
    if (before > files->len)
        bk_note(assignment->diag, bk_at(assignment->game->path),
                "ignoring %u file%s that this set does not use", before - files->len,
                bk_plural(before - files->len));
    return true;
}

/* For when the disk images are opened. */
static void remember_inner_specs(const Assignment *assignment) {
    GHashTable *found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < assignment->inner->files->len; i++) {
        const BkGameFile *file = assignment->inner->files->pdata[i];
        BkYaml *spec = g_hash_table_lookup(assignment->specs, file);
        if (spec)
            g_hash_table_insert(found, g_strdup(file->name), spec);
    }
    assignment->tree->inner_specs = found;
}

bool bk_match_files(BkTree *tree, BkGame *game, BkDiag *diag) {
    const BkYaml *root = tree->profile->root;
    g_autoptr(BkDigests) digests = bk_digests_new();
    g_autoptr(GHashTable) specs = g_hash_table_new(NULL, NULL);
    Assignment assignment = {game, digests, specs, NULL, bk_yaml_flag(root, "rom_set", false),
                             tree, diag};
    bool looks_inside = !assignment.is_set && bk_yaml_get(root, "files");
    g_autoptr(BkGame) inner = looks_inside ? bk_volumes_list(game) : bk_game_new(game->path);
    assignment.inner = inner;
    tree->exact = true;
    if (!assign_all(&assignment, root) || (assignment.is_set && !keep_only_chips(&assignment)))
        return false;
    remember_inner_specs(&assignment);
    size_t prefix = bk_match_shared_prefix(game);
    for (guint i = 0; i < game->files->len; i++) {
        BkGameFile *file = game->files->pdata[i];
        const BkYaml *spec = g_hash_table_lookup(specs, file);
        bool renamed = spec && !bk_spec_is_pattern(spec);
        BkNode *node =
            bk_node_add_child(tree->root, renamed ? spec->key : file->name + prefix, NULL);
        node->file = file;
        node->options = spec;
    }
    tree->file_count = game->files->len;
    return bk_regions_add(tree, diag);
}
