#include "project/direct.h"

#include "project/project.h"

static BkProfile *empty_profile(BkDiag *diag) {
    g_autoptr(GHashTable) files = bk_data_table_new();
    g_hash_table_insert(files, g_strdup("none"), bk_data_copy(bk_span_of_text("{}")));
    return bk_profile_load(&(BkProfileSource){.in_memory = files}, "none", diag);
}

BkDirect *bk_direct_new(BkGame *game, const char *profile, const BkWork *work, BkDiag *diag) {
    g_autoptr(BkDirect) direct = g_new0(BkDirect, 1);
    direct->game = game;
    if (game)
        direct->profile = profile ? bk_profile_open(profile, diag) : empty_profile(diag);
    if (direct->profile)
        direct->tree = bk_tree_new(game, direct->profile, NULL, work, diag);
    return direct->tree ? g_steal_pointer(&direct) : NULL;
}

void bk_direct_free(BkDirect *direct) {
    if (!direct)
        return;
    bk_tree_free(direct->tree);
    bk_profile_free(direct->profile);
    bk_game_free(direct->game);
    g_free(direct);
}

static const BkYaml *new_scalar(BkArena *arena, const char *key, const char *text) {
    BkYaml *scalar = bk_arena_alloc(arena, sizeof *scalar);
    *scalar = (BkYaml){BK_YAML_SCALAR, .key = key, .text = bk_arena_copy(arena, text)};
    return scalar;
}

static BkYaml *new_group(BkArena *arena, BkYamlType type, const char *key, size_t count) {
    BkYaml *group = bk_arena_alloc(arena, sizeof *group);
    *group = (BkYaml){type, .key = key, .items = bk_arena_alloc(arena, count * sizeof(BkYaml *)),
                      .count = count};
    return group;
}

void bk_direct_set_option(BkDirect *direct, BkNode *node, const char *key,
                          const char *const *values) {
    BkArena *arena = direct->profile->arena;
    size_t count = g_strv_length((char **)values);
    if (count == 0)
        return;
    BkYaml *list = new_group(arena, BK_YAML_LIST, key, count);
    for (size_t i = 0; i < count; i++)
        list->items[i] = new_scalar(arena, key, values[i]);
    BkYaml *map = new_group(arena, BK_YAML_MAP, NULL, 1);
    map->items[0] = count == 1 ? list->items[0] : list;
    node->options = bk_yaml_overlay(arena, node->options, map);
}

void bk_direct_edit(BkNode *node, void *model) {
    if (node->imported)
        node->kind->free_model(node->imported);
    node->imported = model;
    node->touched = true;
    node->edited = !node->kind->equal(node->model, model);
}

bool bk_direct_build(BkDirect *direct, BkDiag *diag) {
    /* Whatever is touched has its model already, so nothing asks for the project's files. */
    return bk_project_assemble(&(BkProject){.tree = direct->tree}, false, diag);
}
