/* Choosing a catalogue, checking it against the game, and handing out its translations. */
#include "base/number.h"
#include "files/text.h"
#include "project/catalogue.h"
#include "project/refresh.h"

typedef struct Choice {
    const char *path;
    BkPo *po;
    bool translated;
} Choice;

typedef struct Checker {
    BkProject *project;
    const char *path;
    BkPo *expected;       /* the strings of the nodes met so far */
    GHashTable *nodes;    /* path -> BkNode, or NULL if there is none */
    GHashTable *original; /* context -> text */
    GHashTable *seen;     /* context -> BkPoEntry */
    BkDiag *diag;
    BkPo *base;            /* as it was last generated; read when first needed */
    GHashTable *generated; /* its context -> text */
} Checker;

static bool is_string(const BkPoEntry *entry) {
    return !entry->obsolete && !bk_po_is_header(entry);
}

static bool has_translations(const BkPo *po) {
    for (guint i = 0; i < po->entries->len; i++)
        if (is_string(bk_po_entry(po, i)) && *bk_po_entry(po, i)->translation)
            return true;
    return false;
}

/* Leaves `choice` empty if the file is as it was generated. */
static bool read_catalogue(BkProject *project, const char *name, Choice *choice, BkDiag *diag) {
    const char *path = bk_project_path(project, name);
    g_autofree char *text = bk_text_read(path, NULL, diag);
    const BkLedgerEntry *entry = bk_ledger_find(project->ledger, name);
    if (!text || (entry && bk_hash_equal(entry->hash, bk_span_hash(bk_span_of_text(text)))))
        return text != NULL;
    BkPo *po = bk_po_parse(text, path, diag);
    *choice = (Choice){path, po, po && has_translations(po)};
    return po != NULL;
}

static bool choose(BkProject *project, const char *language, Choice *choice, BkDiag *diag) {
    if (language) {
        g_autofree char *name = bk_catalogue_name(language);
        if (bk_path_exists(bk_project_path(project, name)))
            return read_catalogue(project, name, choice, diag);
        return bk_error(diag, bk_at(bk_project_path(project, name)),
                        "there is no such catalogue; make it with 'bunkai unpack %s --lang %s'",
                        project->folder, language);
    }
    g_autoptr(GPtrArray) names = bk_catalogue_find(project->folder);
    bool ok = true;
    for (guint i = 0; i < names->len; i++) {
        Choice other = {};
        ok &= read_catalogue(project, names->pdata[i], &other, diag);
        if (other.translated && choice->translated)
            ok = bk_error(diag, bk_at(other.path),
                          "this and %s both hold translations; choose with --lang, first renaming "
                          "translation.po to translation.LANGUAGE.po if it is one of them",
                          choice->path);
        if (other.po && !choice->translated) {
            bk_po_free(choice->po);
            *choice = other;
        } else {
            bk_po_free(other.po);
        }
    }
    return ok;
}

static BkNode *node_for(Checker *checker, const char *context) {
    char *path = g_strndup(context, strcspn(context, ":"));
    void *known;
    if (g_hash_table_lookup_extended(checker->nodes, path, NULL, &known)) {
        g_free(path);
        return known;
    }
    BkNode *node = bk_tree_open_path(checker->project->tree, path, checker->diag);
    g_hash_table_insert(checker->nodes, path, node);
    guint first = checker->expected->entries->len;
    if (node)
        bk_catalogue_collect(node, checker->expected);
    for (guint i = first; i < checker->expected->entries->len; i++) {
        const BkPoEntry *entry = bk_po_entry(checker->expected, i);
        g_hash_table_insert(checker->original, (char *)entry->context, (char *)entry->original);
    }
    return node;
}

static void hand_over(Checker *checker, BkNode *node, const BkPoEntry *entry) {
    BkTranslation *translation = g_new(BkTranslation, 1);
    *translation =
        (BkTranslation){entry->translation, bk_at_line(checker->path, entry->translation_line)};
    if (!node->translations)
        node->translations = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_hash_table_insert(node->translations, strchr(entry->context, ':') + 1, translation);
    node->touched = true;
    checker->project->catalogued.translated_strings++;
}

static void read_base(Checker *checker) {
    g_autofree char *name = g_path_get_basename(checker->path);
    const BkLedgerEntry *entry = bk_ledger_find(checker->project->ledger, name);
    g_autofree char *text = entry && bk_hash_equal(entry->shape, checker->project->shape)
                                ? bk_project_read_base(checker->project, entry->hash)
                                : NULL;
    checker->base = text ? bk_po_parse(text, name, NULL) : NULL;
    checker->generated = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; checker->base && i < checker->base->entries->len; i++) {
        const BkPoEntry *known = bk_po_entry(checker->base, i);
        if (known->context)
            g_hash_table_insert(checker->generated, (char *)known->context,
                                (char *)known->original);
    }
}

/* Such an entry is no reason to open its node, which may take an executable's whole analysis. */
static bool is_untouched(Checker *checker, const BkPoEntry *entry) {
    if (*entry->translation || !entry->context ||
        g_hash_table_contains(checker->original, entry->context))
        return false;
    if (!checker->generated)
        read_base(checker);
    return g_strcmp0(g_hash_table_lookup(checker->generated, entry->context), entry->original) == 0;
}

static bool check_entry(Checker *checker, BkPoEntry *entry) {
    BkPlace place = bk_at_line(checker->path, entry->line);
    const char *context = entry->context ? entry->context : "";
    BkNode *node = node_for(checker, context);
    const char *original = g_hash_table_lookup(checker->original, context);
    if (!original)
        return bk_error(checker->diag, place,
                        "the game has no string with the context '%s'; restore the msgctxt, or "
                        "unpack again and then move or delete this entry",
                        context);
    if (strcmp(original, entry->original) != 0)
        return bk_error(checker->diag, place,
                        "the msgid differs from the game's text, \"%s\"; restore it and translate "
                        "in msgstr, or unpack again if the profile has changed",
                        original);
    if (!*entry->translation)
        return true;
    if (entry->fuzzy) {
        checker->project->catalogued.fuzzy_strings++;
        return true;
    }
    const BkPoEntry *earlier = g_hash_table_lookup(checker->seen, context);
    if (earlier)
        return strcmp(earlier->translation, entry->translation) == 0 ||
               bk_error(checker->diag, place,
                        "this string is translated differently on line %" PRIu32 "; keep one",
                        earlier->line);
    g_hash_table_insert(checker->seen, (char *)context, entry);
    hand_over(checker, node, entry);
    return true;
}

static bool check_entries(BkProject *project, const Choice *choice, BkDiag *diag) {
    g_autoptr(BkPo) expected = bk_po_new();
    g_autoptr(GHashTable) nodes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) original = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    Checker checker = {project, choice->path, expected, nodes, original, seen, diag};
    bool ok = true;
    for (guint i = 0; i < choice->po->entries->len; i++) {
        BkPoEntry *entry = bk_po_entry(choice->po, i);
        if (is_string(entry) && !is_untouched(&checker, entry))
            ok &= check_entry(&checker, entry);
    }
    uint64_t total = checker.base ? g_hash_table_size(checker.generated) : 0;
    total = MAX(total, expected->entries->len);
    bk_po_free(checker.base);
    g_clear_pointer(&checker.generated, g_hash_table_unref);
    const BkProgress *counts = &project->catalogued;
    uint64_t empty = total - counts->translated_strings - counts->fuzzy_strings;
    if (ok && choice->translated)
        bk_note(diag, bk_at(choice->path),
                "%" PRIu64 " string%s translated; %" PRIu64 " fuzzy and %" PRIu64
                " empty keep the original",
                counts->translated_strings, bk_plural(counts->translated_strings),
                counts->fuzzy_strings, empty);
    return ok;
}

bool bk_catalogue_apply(BkProject *project, const char *language, BkDiag *diag) {
    Choice choice = {};
    bool ok =
        bk_catalogue_check_language(language, diag) && choose(project, language, &choice, diag);
    if (!choice.po)
        return ok;
    ok = ok && check_entries(project, &choice, diag);
    project->translations = g_steal_pointer(&choice.po->arena);
    bk_po_free(choice.po);
    return ok;
}
