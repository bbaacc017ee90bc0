#include "project/patches.h"

#include "base/suggest.h"
#include "codec/signature.h"
#include "files/names.h"
#include "project/region.h"

static const BkKey change_keys[] = {
    {"at", BK_KEY_NUMBER, BK_MANY,
     "the offset of each place; with `find`, from the start of the signature"},
    {"find", BK_KEY_TEXT, 0, "a signature that occurs once, as hex with `??` for any byte"},
    {"old", BK_KEY_HEX, BK_REQUIRED, "the bytes that must be there"},
    {"new", BK_KEY_HEX, BK_REQUIRED, "as many bytes to put there"},
    {},
};

const BkKey bk_patch_keys[] = {
    {"help", BK_KEY_TEXT, BK_REQUIRED, "what it does"},
    {"file", BK_KEY_TEXT, BK_REQUIRED, "the file to change"},
    {"changes", BK_KEY_MAP, BK_REQUIRED | BK_MANY, "the changes", .keys = change_keys},
    {"sets", BK_KEY_ANY, BK_NAMED,
     "options of files, such as `max_size`, that hold once it is applied"},
    {},
};

typedef struct Change {
    const BkYaml *options;
    GByteArray *old, *new;
    GArray *offsets; /* int64_t */
} Change;

static void clear_change(Change *change) {
    g_byte_array_unref(change->old);
    g_byte_array_unref(change->new);
    g_array_unref(change->offsets);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Change, clear_change)

static const BkYaml *all_patches(const BkTree *tree) {
    return bk_yaml_get(tree->profile->root, "patches");
}

static BkNode *find_file(const BkTree *tree, const char *name) {
    for (guint i = 0; i < tree->root->children->len; i++)
        if (bk_node_child(tree->root, i)->file &&
            bk_name_matches(name, bk_node_child(tree->root, i)->given_name))
            return bk_node_child(tree->root, i);
    return NULL;
}

/* The bytes to be changed match anything, so that a patched file is found too. */
static GArray *read_signature(const Change *change, BkDiag *diag) {
    GArray *pattern =
        bk_signature_parse(bk_yaml_text(change->options, "find", ""), change->options->place, diag);
    for (guint i = 0; pattern && i < change->offsets->len; i++)
        for (int64_t first = g_array_index(change->offsets, int64_t, i), at = first;
             at < MIN(first + change->old->len, pattern->len); at++)
            g_array_index(pattern, int16_t, at) = BK_ANY_BYTE;
    return pattern;
}

static bool locate_signature(const Change *change, BkSpan bytes, const char *file, BkDiag *diag) {
    g_autoptr(GArray) pattern = read_signature(change, diag);
    if (!pattern)
        return false;
    size_t found = 0, count = bk_signature_find(pattern, bytes, &found);
    for (guint i = 0; i < change->offsets->len; i++)
        g_array_index(change->offsets, int64_t, i) += (int64_t)found;
    return count == 1 || bk_error(diag, change->options->place,
                                  "this signature must occur once in %s, and occurs %zu "
                                  "times; the patch may be for another version",
                                  file, count);
}

static bool read_change(Change *change, const BkYaml *options, BkSpan bytes, const char *file,
                        BkDiag *diag) {
    *change = (Change){options, g_byte_array_new(), g_byte_array_new(),
                       g_array_new(FALSE, FALSE, sizeof(int64_t))};
    bk_write_hex(change->old, bk_yaml_text(options, "old", ""));
    bk_write_hex(change->new, bk_yaml_text(options, "new", ""));
    const BkYaml *places = bk_yaml_get(options, "at"), *signature = bk_yaml_get(options, "find");
    for (size_t i = 0; i < MAX(bk_yaml_length(places), 1); i++)
        g_array_append_val(change->offsets,
                           (int64_t){bk_yaml_int(bk_yaml_item(places, i), NULL, 0)});
    if (change->old->len != change->new->len || (!places && !signature))
        return bk_error(diag, options->place,
                        "a change needs 'at' or 'find', and as many new bytes as old");
    return !signature || locate_signature(change, bytes, file, diag);
}

static bool holds(BkSpan bytes, int64_t offset, const GByteArray *wanted) {
    return bk_span_holds(bytes, (uint64_t)offset, wanted->len) &&
           bk_span_equal(bk_span_cut(bytes, (size_t)offset, wanted->len), bk_span_of(wanted));
}

/* Counts the places that still have the old bytes, and changes them in `image` unless it is NULL.
 */
static bool visit(const BkYaml *patch, const BkNode *file, BkSpan bytes, BkImage *image,
                  size_t *unpatched, BkDiag *diag) {
    const BkYaml *changes = bk_yaml_get(patch, "changes");
    bool ok = true;
    for (size_t i = 0; i < bk_yaml_length(changes); i++) {
        g_auto(Change) change = {};
        bool located = read_change(&change, bk_yaml_item(changes, i), bytes, file->path, diag);
        ok &= located;
        for (guint j = 0; located && j < change.offsets->len; j++) {
            int64_t offset = g_array_index(change.offsets, int64_t, j);
            if (holds(bytes, offset, change.new))
                continue;
            ++*unpatched;
            if (!holds(bytes, offset, change.old))
                ok = bk_error(diag, bk_at_offset(file->path, (uint64_t)offset),
                              "the patch '%s' wants the bytes %s here, and they differ; it is for "
                              "another version of this file",
                              patch->key, bk_yaml_text(change.options, "old", ""));
            else if (image)
                bk_image_write(image, (size_t)offset, bk_span_of(change.new));
        }
    }
    return ok;
}

static bool is_already_applied(const BkTree *tree, const BkYaml *patch) {
    BkNode *file = find_file(tree, bk_yaml_text(patch, "file", ""));
    size_t unpatched = 0;
    return file && bk_node_load(file, NULL) &&
           visit(patch, file, bk_data_span(file->data), NULL, &unpatched, NULL) && !unpatched;
}

static bool refuse_name(const BkTree *tree, const char *name, BkDiag *diag) {
    const BkYaml *patches = all_patches(tree);
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (size_t i = 0; patches && i < patches->count; i++)
        g_ptr_array_add(names, (char *)patches->items[i]->key);
    g_autofree char *advice = bk_suggest(name, (const char *const *)names->pdata);
    return bk_error(diag, bk_at(NULL), "the profile offers no patch '%s'; %s", name, advice);
}

bool bk_patches_select(BkTree *tree, const char *const *names, BkDiag *diag) {
    const BkYaml *patches = all_patches(tree);
    bool ok = true;
    for (const char *const *name = names; name && *name; name++)
        ok &= bk_yaml_get(patches, *name) || refuse_name(tree, *name, diag);
    for (size_t i = 0; patches && i < patches->count; i++) {
        const BkYaml *patch = patches->items[i], *sets = bk_yaml_get(patch, "sets");
        if (!sets ||
            !((names && g_strv_contains(names, patch->key)) || is_already_applied(tree, patch)))
            continue;
        for (size_t j = 0; j < sets->count; j++) {
            BkNode *file = find_file(tree, sets->items[j]->key);
            if (file)
                file->options =
                    bk_yaml_overlay(tree->profile->arena, file->options, sets->items[j]);
        }
    }
    return ok;
}

static bool apply_patch(const BkTree *tree, const BkYaml *patch, BkDiag *diag) {
    const char *name = bk_yaml_text(patch, "file", "");
    BkNode *file = find_file(tree, name);
    if (!file && bk_yaml_get(patch, "sets")) {
        bk_warn(diag, bk_at(NULL),
                "the game has no %s, so '%s' only lifts the limits; the result will crash unless "
                "that file is patched too",
                name, patch->key);
        return true;
    }
    if (!file)
        return bk_error(
            diag, bk_at(NULL),
            "'%s' changes %s, which the game does not have; unpack the whole game folder",
            patch->key, name);
    BkData *data = bk_node_output(file, diag);
    if (!data)
        return false;
    BkImage *image = bk_image_new(data, bk_data_size(data));
    size_t unpatched = 0;
    bool ok = visit(patch, file, bk_data_span(data), image, &unpatched, diag);
    if (ok && unpatched) {
        bk_encoder_put_sealed(file, bk_image_data(image), diag);
        if (file->taken_by && bk_node_is_region(file->taken_by))
            bk_region_rejoin(file->taken_by);
    } else if (ok) {
        bk_note(diag, bk_at(file->path), "this already has the patch '%s'", patch->key);
    }
    bk_image_free(image);
    return ok;
}

bool bk_patches_apply(BkTree *tree, const char *const *names, BkDiag *diag) {
    bool ok = true;
    for (; names && *names; names++)
        ok &= apply_patch(tree, bk_yaml_get(all_patches(tree), *names), diag);
    return ok;
}

char *bk_patches_advice(const BkNode *node, const char *key) {
    const BkYaml *patches = all_patches(node->tree);
    for (size_t i = 0; patches && i < patches->count; i++) {
        int64_t lifted = bk_yaml_int(
            bk_yaml_get(bk_yaml_get(patches->items[i], "sets"), node->given_name), key, 0);
        if (lifted > bk_yaml_int(node->options, key, 0))
            return g_strdup_printf(", or build --with %s, which lifts that to %" PRId64,
                                   patches->items[i]->key, lifted);
    }
    return g_strdup("");
}
