#include "project/output.h"

#include "codec/patch.h"
#include "files/names.h"

/* FILE.bps becomes FILE.<name>.bps. */
static char *name_among_several(const char *patch, const BkGameFile *file) {
    g_autofree char *flat = g_strdelimit(bk_name_to_utf8(file->stored_name), "/\\", '_');
    const char *extension = strrchr(patch, '.');
    return g_strdup_printf("%.*s.%s%s", (int)(extension - patch), patch, flat, extension);
}

static bool stage_patch(BkStage *stage, const char *name, BkPatchFormat format, const BkNode *node,
                        BkDiag *diag) {
    BkData *old = bk_game_file_data(node->file, diag);
    g_autoptr(BkData) patch =
        old ? bk_patch_encode(format, old, node->built ? node->built : old, node->path, diag)
            : NULL;
    return patch && bk_stage_put(stage, name, patch, BK_REPRODUCIBLE, diag);
}

bool bk_output_stage_patches(const BkProject *project, BkStage *stage, const char *patch,
                             BkDiag *diag) {
    BkPatchFormat format;
    if (!bk_patch_format_for(patch, &format, diag))
        return false;
    const BkNode *root = project->tree->root;
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    for (guint i = 0; i < project->tree->file_count; i++)
        if (bk_node_child(root, i)->built || project->tree->file_count == 1)
            g_ptr_array_add(changed, bk_node_child(root, i));
    if (changed->len == 0)
        bk_warn(diag, bk_at(patch), "no file differs from the original, so no patch is written");
    g_autofree char *base_name = g_path_get_basename(patch);
    bool ok = true;
    for (guint i = 0; i < changed->len; i++) {
        const BkNode *node = changed->pdata[i];
        g_autofree char *name =
            changed->len > 1 ? name_among_several(base_name, node->file) : g_strdup(base_name);
        ok &= stage_patch(stage, name, format, node, diag);
    }
    return ok;
}
