#include "machine/latches.h"

#include "base/suggest.h"

BkLatches bk_latches_new(const BkYaml *spec, BkMemory *memory) {
    const BkYaml *specs = bk_yaml_get(spec, "latches");
    BkLatches latches = {.count = specs ? specs->count : 0};
    latches.items = g_new(BkLatch, latches.count);
    for (size_t i = 0; i < latches.count; i++) {
        const BkYaml *item = specs->items[i];
        uint16_t mirror = (uint16_t)bk_yaml_int(item, "mirror", 0);
        uint16_t address = (uint16_t)(bk_yaml_int(item, "at", 0) & ~mirror);
        latches.items[i] =
            (BkLatch){item->key, address, mirror, (uint8_t)bk_yaml_int(item, "mask", 0xFF)};
        uint32_t bits = 0;
        do
            bk_memory_mark(memory, (uint16_t)(address | bits), BK_MARK_BOARD);
        while (bk_next_mirror(&bits, mirror));
    }
    return latches;
}

BkLatch *bk_latches_find(const BkLatches *latches, const char *name, BkPlace place, BkDiag *diag) {
    g_autofree const char **names = g_new0(const char *, latches->count + 1);
    for (size_t i = 0; i < latches->count; i++) {
        if (strcmp(latches->items[i].name, name) == 0)
            return &latches->items[i];
        names[i] = latches->items[i].name;
    }
    g_autofree char *advice =
        latches->count ? bk_suggest(name, names) : g_strdup("add it under 'latches'");
    bk_error(diag, place, "unknown latch '%s'; %s", name, advice);
    return NULL;
}
