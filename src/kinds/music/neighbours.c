/* Loops and titles lie in archives that may have any name, so they are looked for in all of them.
 */
#include "files/names.h"
#include "kinds/archive/archive.h"
#include "kinds/music/track.h"
#include "project/tree.h"

static const char *base_name(const char *name) {
    const char *slash = strrchr(name, '/');
    return slash ? slash + 1 : name;
}

static const char *extension_of(const char *name) {
    const char *dot = strrchr(base_name(name), '.');
    return dot ? dot : name + strlen(name);
}

char *bk_music_stem(const char *name) {
    return g_strndup(base_name(name), (size_t)(extension_of(name) - base_name(name)));
}

/* Opens a file of the game if it is an archive, and says whether it is a sound one. */
static bool open_archive(BkNode *file, BkDiag *diag) {
    if (file->opening == BK_STEP_WAITING && file->file) {
        const BkKind *kind = file->kind ? file->kind : bk_profile_kind(file->options);
        if (kind ? bk_is_archive_kind(kind)
                 : bk_node_load(file, diag) && bk_archive_probe(bk_data_span(file->data)))
            bk_node_open(file, diag);
    }
    return file->opening == BK_STEP_DONE && bk_archive_of(file);
}

BkNode *bk_music_find(BkTree *tree, const char *pattern, BkDiag *diag) {
    BkNode *found = NULL;
    for (guint i = 0; i < tree->root->children->len; i++) {
        BkNode *file = bk_node_child(tree->root, i);
        /* The archive that the profile knows counts for more than a copy beside it. */
        if (found && bk_music_may_override(found->parent, file))
            continue;
        if (!found && bk_name_matches(pattern, file->given_name))
            found = file;
        for (guint member = open_archive(file, diag) ? file->children->len : 0; member-- > 0;)
            if (bk_name_matches(pattern, bk_node_child(file, member)->given_name))
                found = bk_node_child(file, member);
    }
    return found;
}

static BkNode *member_named(const BkNode *archive, const char *name) {
    int64_t index = bk_archive_find(archive->model, name);
    return index < 0 ? NULL : bk_node_child(archive, (size_t)index);
}

bool bk_music_take_copies(BkNode *node, BkNode *file, bool must_agree, BkDiag *diag) {
    const BkNode *root = node->tree->root;
    bool ok = bk_node_take_node(node, file, diag);
    for (guint i = 0; i < root->children->len && ok; i++) {
        BkNode *archive = bk_node_child(root, i);
        BkNode *copy = open_archive(archive, diag) ? member_named(archive, file->given_name) : NULL;
        if (!copy || copy->taken_by || !bk_node_load(copy, NULL))
            continue;
        if (bk_data_equal(copy->data, file->data))
            ok = bk_node_take_node(node, copy, diag);
        else if (must_agree)
            ok =
                bk_error(diag, bk_at(node->path),
                         "both %s and %s could be its loop, and they differ; move one archive away",
                         copy->path, file->path);
    }
    return ok;
}

void bk_music_put_copies(const BkNode *node, BkData *data) {
    for (guint i = 0; i < node->taken->len; i++)
        bk_encoder_put_taken(node->taken->pdata[i], bk_data_ref(data));
    bk_data_unref(data);
}

bool bk_music_may_override(const BkNode *later, const BkNode *earlier) {
    return bk_profile_kind(later->options) || !bk_profile_kind(earlier->options);
}

/* The loop file of `node` in a file of the game; or that file, if it is the loop file. */
static BkNode *look_in(BkNode *file, const BkNode *node, const BkLoopForm *form) {
    const char *name = node->given_name, *base = base_name(name);
    const char *cut = form->keeps_extension ? name + strlen(name) : extension_of(name);
    g_autofree char *beside =
        g_strdup_printf("%s%.*s%s", form->prefix, (int)(cut - name), name, form->ending);
    g_autofree char *at_top =
        g_strdup_printf("%s%.*s%s", form->prefix, (int)(cut - base), base, form->ending);
    const BkArchive *archive = bk_archive_of(file), *own = bk_archive_of(node->parent);
    if (!archive)
        return g_ascii_strcasecmp(file->given_name, beside) == 0 ||
                       g_ascii_strcasecmp(file->given_name, at_top) == 0
                   ? file
                   : NULL;
    const BkMember *member = own ? bk_archive_member(own, node->index) : NULL;
    if (member && !member->stored_name && own->format == archive->format && !*form->prefix) {
        int64_t index = bk_archive_find_relative(archive, member, cut, form->ending);
        return index < 0 ? NULL : bk_node_child(file, (size_t)index);
    }
    BkNode *found = member_named(file, beside);
    return found || member ? found : member_named(file, at_top);
}

/* A later archive overrides an earlier one, up to one that has its own copy of the track. */
void bk_music_find_loop_file(const BkNode *node, BkTrack *track, BkDiag *diag) {
    const BkNode *root = node->tree->root;
    bool in_archive = bk_archive_of(node->parent) != NULL;
    for (guint i = 0; i < root->children->len; i++) {
        BkNode *file = bk_node_child(root, i);
        if (in_archive && !bk_music_may_override(file, node->parent))
            continue;
        bool is_archive = open_archive(file, diag);
        if (in_archive && is_archive && i > node->parent->index &&
            member_named(file, node->given_name))
            return;
        for (const BkLoopForm *form = bk_loop_forms; form->read && (is_archive || !in_archive);
             form++) {
            BkNode *found = look_in(file, node, form);
            if (found) {
                track->form = form;
                track->loop_file = found;
            }
        }
    }
}
