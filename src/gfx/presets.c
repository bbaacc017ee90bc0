#include "bunkai/gfx.h"
#include "gfx/target.h"

BkPreset *bk_gfx_presets(void) {
    static const BkPresets *const sorts[] = {&bk_layout_presets, &bk_colour_presets,
                                             &bk_target_presets};
    g_autoptr(BkArena) arena = bk_arena_new();
    GArray *list = g_array_new(TRUE, FALSE, sizeof(BkPreset));
    for (size_t sort = 0; sort < G_N_ELEMENTS(sorts); sort++) {
        const BkYaml *all = bk_presets_all(sorts[sort], arena);
        for (size_t i = 0; i < all->count; i++) {
            BkPreset preset = {sorts[sort]->noun, g_strdup(all->items[i]->key),
                               g_strdup(bk_yaml_text(all->items[i], "title", ""))};
            g_array_append_val(list, preset);
        }
    }
    return (void *)g_array_free(list, FALSE);
}

void bk_gfx_presets_free(BkPreset *list) {
    for (BkPreset *preset = list; preset && preset->name; preset++) {
        g_free(preset->name);
        g_free(preset->title);
    }
    g_free(list);
}
