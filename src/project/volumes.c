#include "project/volumes.h"

#include "project/tree.h"

/* Smaller files are not even read. The smallest floppies have 160 KiB. */
enum { SMALLEST_IMAGE = 64 << 10 };

static void list_volume(BkGameFile *file, BkGame *inner) {
    BkTree tree = {};
    g_autoptr(BkNode) node = bk_node_new(&tree, NULL, file->name);
    if (!bk_node_decode_alone(node, file, BK_KIND_CONTAINER | BK_KIND_VOLUME))
        return;
    for (guint i = 0; i < node->children->len; i++) {
        BkNode *child = bk_node_child(node, i);
        g_autofree char *name = g_strconcat(file->name, "/", child->given_name, NULL);
        if (bk_node_load(child, NULL))
            bk_game_add(inner, name, bk_data_ref(child->data));
    }
}

BkGame *bk_volumes_list(const BkGame *game) {
    BkGame *inner = bk_game_new(game->path);
    for (guint i = 0; i < game->files->len; i++) {
        BkGameFile *file = game->files->pdata[i];
        if (file->size >= SMALLEST_IMAGE)
            list_volume(file, inner);
    }
    return inner;
}
