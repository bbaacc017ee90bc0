/* `scan`: the order of work. */
#include "base/order.h"
#include "base/resources.h"
#include "files/bundle.h"
#include "project/match.h"
#include "scan/survey.h"

enum { WINDOW = 4 << 20, SMALL_FILE = 256 << 10, SMALL_BLOCK = 512, LARGE_BLOCK = 4096 };
enum { DEEPEST_BUNDLE = 4 };
constexpr uint64_t MOST_BUNDLED = UINT64_C(4) << 30;

typedef struct Scan {
    BkScanResult result; /* first, so that the two are freed as one */
    BkKnowledge *knowledge;
    BkQuery *query;
    const BkScanOptions *options;
    GArray *files;     /* BkScannedFile */
    GPtrArray *arenas; /* that hold their findings */
    uint64_t bundled;  /* bytes that came out of zips inside the game */
} Scan;

typedef struct Window {
    BkSurvey *survey;
    BkRange range;
    GArray *strings, *signatures, *words, *runs;
} Window;

/* One tree: the game's, or that of a zip inside it. */
typedef struct Pass {
    const Scan *scan;
    GPtrArray *surveys;
    GArray *windows;
    GHashTable *folders; /* parent node -> GPtrArray of BkSurvey */
} Pass;

static BkKnowledge *learn(void) {
    BkKnowledge *knowledge = g_new0(BkKnowledge, 1);
    const BkResource *file = bk_resource_find("src/scan/knowledge.yaml");
    knowledge->arena = bk_arena_new();
    knowledge->root =
        bk_yaml_parse(knowledge->arena, (const char *)file->bytes.data, file->name, NULL);
    bk_learn_signatures(knowledge);
    bk_learn_processors(knowledge);
    bk_learn_text(knowledge);
    bk_learn_words(knowledge);
    bk_learn_mappings(knowledge);
    return knowledge;
}

static void forget(BkKnowledge *knowledge) {
    g_array_unref(knowledge->signatures);
    g_array_unref(knowledge->opcodes);
    g_array_unref(knowledge->mappings);
    g_hash_table_unref(knowledge->words);
    bk_arena_free(knowledge->arena);
    g_free(knowledge);
}

static GArray *new_list(size_t item_size) {
    return g_array_new(FALSE, FALSE, (guint)item_size);
}

static bool is_bundle(const BkNode *node) {
    return node->kind == &bk_kind_raw && node->data && bk_is_bundle(bk_data_span(node->data));
}

static BkSurvey *new_survey(Scan *scan, const BkNode *node, const char *prefix) {
    bool is_container = node->kind && (node->kind->flags & BK_KIND_CONTAINER);
    bool is_read = node->opening == BK_STEP_DONE && !node->is_part && !is_container &&
                   (scan->query || node->kind == &bk_kind_raw || node->kind->sketch) &&
                   !is_bundle(node);
    BkSurvey *survey = g_new(BkSurvey, 1);
    *survey = (BkSurvey){scan->knowledge,
                         node,
                         is_read ? bk_data_span(node->data) : (BkSpan){},
                         bk_arena_new(),
                         .strings = new_list(sizeof(BkSeenString)),
                         new_list(sizeof(BkSighting)),
                         new_list(sizeof(BkSighting)),
                         new_list(sizeof(BkRun)),
                         new_list(sizeof(BkClue))};
    survey->path = bk_arena_printf(survey->arena, "%s%s", prefix, node->path);
    survey->block_size = survey->bytes.size <= SMALL_FILE ? SMALL_BLOCK : LARGE_BLOCK;
    survey->blocks = g_malloc0(survey->bytes.size / survey->block_size + 1);
    g_ptr_array_add(scan->arenas, survey->arena);
    return survey;
}

static void free_survey(void *item) {
    BkSurvey *survey = item;
    bk_charset_free(survey->cp932);
    g_free(survey->blocks);
    g_array_unref(survey->strings);
    g_array_unref(survey->signatures);
    g_array_unref(survey->words);
    g_array_unref(survey->runs);
    g_array_unref(survey->clues);
    g_free(survey);
}

static bool look(void *user, size_t index, [[maybe_unused]] BkDiag *diag) {
    const Pass *pass = user;
    const Window *window = &g_array_index(pass->windows, Window, index);
    const BkSurvey *survey = window->survey;
    if (pass->scan->query) {
        bk_query_look(pass->scan->query, survey, window->range, window->words);
    } else {
        bk_look_at_blocks(survey, window->range);
        bk_look_for_signatures(survey, window->range, window->signatures);
        bk_look_for_strings(survey, window->range, window->strings);
        bk_look_for_words(survey, window->range, window->words);
        bk_look_for_runs(survey, window->range, window->runs);
    }
    g_autoptr(BkData) read = bk_data_slice(survey->node->data, (size_t)window->range.first,
                                           (size_t)bk_range_size(window->range));
    bk_data_rest(read);
    return true;
}

static void drain(GArray *from, GArray *into) {
    g_array_append_vals(into, from->data, from->len);
    g_array_unref(from);
}

static void look_at_all(Pass *pass, BkDiag *diag) {
    for (guint i = 0; i < pass->surveys->len; i++) {
        BkSurvey *survey = pass->surveys->pdata[i];
        for (int64_t first = 0, size = (int64_t)survey->bytes.size; first < size; first += WINDOW)
            g_array_append_val(
                pass->windows,
                ((Window){survey, bk_range_sized(first, MIN(size - first, WINDOW)),
                          new_list(sizeof(BkSeenString)), new_list(sizeof(BkSighting)),
                          new_list(sizeof(BkSighting)), new_list(sizeof(BkRun))}));
    }
    bk_parallel_for(&pass->scan->options->work, "scanning", pass->windows->len, look, pass, diag);
    for (guint i = 0; i < pass->windows->len; i++) {
        const Window *window = &g_array_index(pass->windows, Window, i);
        drain(window->strings, window->survey->strings);
        drain(window->signatures, window->survey->signatures);
        drain(window->words, window->survey->words);
        drain(window->runs, window->survey->runs);
    }
}

static bool weigh_text(void *user, size_t index, [[maybe_unused]] BkDiag *diag) {
    const Pass *pass = user;
    BkSurvey *survey = pass->surveys->pdata[index];
    if (pass->scan->query) {
        bk_query_weigh(pass->scan->query, survey);
    } else {
        bk_weigh_words(survey);
        bk_weigh_strings(survey);
    }
    if (survey->bytes.size)
        bk_data_rest(survey->node->data);
    return true;
}

static bool weigh_rest(void *user, size_t index, [[maybe_unused]] BkDiag *diag) {
    const Pass *pass = user;
    BkSurvey *survey = pass->surveys->pdata[index];
    if (!survey->bytes.size)
        return true;
    if (survey->node->kind == &bk_kind_raw) {
        bk_weigh_runs(survey, g_hash_table_lookup(pass->folders, survey->node->parent));
        bk_weigh_blocks(survey);
    }
    bk_weigh_signatures(survey);
    bk_data_rest(survey->node->data);
    return true;
}

static int compare_clues(const void *a, const void *b) {
    const BkRange *left = &((const BkClue *)a)->finding.range,
                  *right = &((const BkClue *)b)->finding.range;
    return BK_ORDER(left->first, right->first);
}

static const char *verdict_on(const BkSurvey *survey) {
    uint64_t shares[BK_FOUND_MATCH + 1] = {};
    BkFindingKind most = BK_FOUND_FORMAT;
    if (survey->node->kind && survey->node->kind != &bk_kind_raw)
        return survey->node->kind->name;
    if (is_bundle(survey->node))
        return "archive";
    for (guint i = 0; i < survey->clues->len; i++) {
        const BkFinding *found = &bk_survey_clue(survey, i)->finding;
        if (found->kind == BK_FOUND_FORMAT && found->range.first == 0)
            return found->detail;
        shares[found->kind] +=
            found->kind == BK_FOUND_TEXT ? 0 : (uint64_t)bk_range_size(found->range);
    }
    for (guint i = 0; i < survey->strings->len; i++)
        shares[BK_FOUND_TEXT] += g_array_index(survey->strings, BkSeenString, i).size;
    for (BkFindingKind kind = 0; kind < BK_FOUND_FILL; kind++)
        most = shares[kind] > shares[most] ? kind : most;
    if (shares[most] * 2 > survey->bytes.size - shares[BK_FOUND_FILL])
        return bk_finding_name(most);
    return shares[most]                                     ? "mixed"
           : shares[BK_FOUND_FILL] * 2 > survey->bytes.size ? "fill"
                                                            : "unknown";
}

static void publish(Scan *scan, const BkSurvey *survey) {
    const BkNode *node = survey->node;
    if (scan->query && !survey->clues->len)
        return;
    g_array_sort(survey->clues, compare_clues);
    BkFinding *findings = bk_arena_alloc(survey->arena, survey->clues->len * sizeof *findings);
    for (guint i = 0; i < survey->clues->len; i++)
        findings[i] = bk_survey_clue(survey, i)->finding;
    BkScannedFile file = {survey->path,
                          node->data ? bk_data_size(node->data) : 0,
                          (node->kind ? node->kind : &bk_kind_raw)->name,
                          verdict_on(survey),
                          findings,
                          survey->clues->len};
    g_array_append_val(scan->files, file);
}

static void scan_tree(Scan *scan, const BkDirect *direct, const char *prefix, uint32_t depth,
                      BkDiag *diag);

/* One that cannot be read is still a finding. */
static void scan_bundle(Scan *scan, const BkSurvey *survey, uint32_t depth, BkDiag *diag) {
    g_autoptr(BkGame) game = bk_game_new(survey->path);
    g_autoptr(BkDirect) direct = NULL;
    if (depth < DEEPEST_BUNDLE && scan->bundled < MOST_BUNDLED &&
        bk_bundle_read(game, survey->node->data, NULL)) {
        for (guint i = 0; i < game->files->len; i++)
            scan->bundled += ((const BkGameFile *)game->files->pdata[i])->size;
        direct = bk_direct_new(g_steal_pointer(&game), NULL, &scan->options->work, NULL);
    }
    if (direct)
        scan_tree(scan, direct, bk_arena_printf(survey->arena, "%s/", survey->path), depth + 1,
                  diag);
    else
        bk_warn(diag, bk_at(survey->path),
                "this archive was not opened; scan it by itself to see why");
}

static void scan_tree(Scan *scan, const BkDirect *direct, const char *prefix, uint32_t depth,
                      BkDiag *diag) {
    direct->tree->skimming = true;
    bk_tree_open_all(direct->tree, diag);
    g_autoptr(GPtrArray) nodes = bk_tree_list(direct->tree);
    g_autoptr(GPtrArray) surveys = g_ptr_array_new_with_free_func(free_survey);
    g_autoptr(GArray) windows = new_list(sizeof(Window));
    g_autoptr(GHashTable) folders =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    Pass pass = {scan, surveys, windows, folders};
    for (guint i = 0; i < nodes->len; i++) {
        BkNode *node = nodes->pdata[i];
        g_ptr_array_add(surveys, new_survey(scan, node, prefix));
        if (!g_hash_table_contains(folders, node->parent))
            g_hash_table_insert(folders, node->parent, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(folders, node->parent), surveys->pdata[i]);
    }
    look_at_all(&pass, diag);
    bk_parallel_for(&scan->options->work, NULL, surveys->len, weigh_text, &pass, diag);
    if (!scan->query)
        bk_parallel_for(&scan->options->work, "weighing", surveys->len, weigh_rest, &pass, diag);
    for (guint i = 0; i < surveys->len; i++) {
        const BkSurvey *survey = surveys->pdata[i];
        publish(scan, survey);
        if (is_bundle(survey->node))
            scan_bundle(scan, survey, depth, diag);
    }
    if (!depth && scan->options->profile_out)
        bk_write_scanned_profile(direct, surveys, scan->options, diag);
}

static bool scan_game(Scan *scan, BkDiag *diag) {
    const BkScanOptions *options = scan->options;
    if (options->find && options->profile_out)
        return bk_error(diag, bk_at(NULL), "a search writes no profile; ask for one or the other");
    if (options->find && !(scan->query = bk_query_new(options->find, diag)))
        return false;
    BkGame *game = bk_game_open(options->path, diag);
    g_autofree char *recognised = game ? bk_match_recognise(game, NULL) : NULL;
    scan->result.profile = bk_arena_copy(scan->arenas->pdata[0], recognised);
    const char *profile = options->profile ? options->profile : recognised;
    g_autoptr(BkDirect) direct =
        bk_direct_new(game, scan->query ? profile : NULL, &options->work, diag);
    if (!direct)
        return false;
    /* A file that cannot be read is an error in `diag`, but hides nothing of the others. */
    scan_tree(scan, direct, "", 0, diag);
    return true;
}

BkScanResult *bk_scan(const BkScanOptions *options, BkDiag *diag) {
    Scan *scan = g_new(Scan, 1);
    *scan = (Scan){.knowledge = learn(),
                   .options = options,
                   .files = new_list(sizeof(BkScannedFile)),
                   .arenas = g_ptr_array_new_with_free_func((GDestroyNotify)bk_arena_free)};
    g_ptr_array_add(scan->arenas, bk_arena_new());
    if (!scan_game(scan, diag)) {
        bk_scan_result_free(&scan->result);
        return NULL;
    }
    scan->result.files = (const void *)scan->files->data;
    scan->result.file_count = scan->files->len;
    return &scan->result;
}

void bk_scan_result_free(BkScanResult *result) {
    Scan *scan = (Scan *)result;
    if (!scan)
        return;
    forget(scan->knowledge);
    bk_query_free(scan->query);
    g_array_unref(scan->files);
    g_ptr_array_unref(scan->arenas);
    g_free(scan);
}
