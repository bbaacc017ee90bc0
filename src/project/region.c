#include "project/region.h"

/* Where a chip's bytes lie in its region: in groups of `width`, `step` apart. */
typedef struct Wiring {
    size_t offset, width, step, size;
} Wiring;

enum { MAX_REGION_SIZE = 1 << 30 };

static Wiring wiring_of(const BkNode *chip) {
    size_t size = bk_data_size(chip->data);
    int64_t step = bk_yaml_int(chip->options, "step", 0);
    size_t width = step ? (size_t)bk_yaml_int(chip->options, "width", 1) : MAX(size, 1);
    return (Wiring){(size_t)bk_yaml_int(chip->options, "offset", 0), width,
                    step ? (size_t)step : width, size};
}

static size_t wiring_end(Wiring wiring) {
    size_t last = wiring.size - 1;
    return wiring.offset +
           (wiring.size ? last / wiring.width * wiring.step + last % wiring.width + 1 : 0);
}

static void scatter(Wiring wiring, const uint8_t *chip, uint8_t *region) {
    for (size_t at = 0, to = wiring.offset; at < wiring.size; at += wiring.width, to += wiring.step)
        memcpy(region + to, chip + at, MIN(wiring.width, wiring.size - at));
}

static BkData *gather(Wiring wiring, const uint8_t *region) {
    uint8_t *chip = g_malloc(wiring.size);
    for (size_t at = 0, to = wiring.offset; at < wiring.size; at += wiring.width, to += wiring.step)
        memcpy(chip + at, region + to, MIN(wiring.width, wiring.size - at));
    return bk_data_take(chip, wiring.size);
}

static BkData *join(const BkNode *region, size_t size, bool built) {
    uint8_t *bytes = g_malloc(size);
    memset(bytes, (int)bk_yaml_int(region->options, "fill", 0), size);
    for (guint i = 0; i < region->taken->len; i++) {
        const BkNode *chip = region->taken->pdata[i];
        BkData *data = built && chip->built ? chip->built : chip->data;
        scatter(wiring_of(chip), bk_data_span(data).data, bytes);
    }
    return bk_data_take(bytes, size);
}

/* Claims the bytes that chips supply, which none may share. */
static bool claim_chips(BkNode *region, size_t size, BkDiag *diag) {
    g_autofree uint8_t *used = g_malloc0(size + 1);
    for (guint i = 0; i < region->taken->len; i++) {
        const BkNode *chip = region->taken->pdata[i];
        Wiring wiring = wiring_of(chip);
        for (size_t at = 0, to = wiring.offset; at < wiring.size;
             at += wiring.width, to += wiring.step) {
            size_t length = MIN(wiring.width, wiring.size - at);
            if (memchr(used + to, 1, length))
                return bk_error(diag, chip->options->place,
                                "'%s' overlaps another chip of '%s'; correct 'offset' or 'step'",
                                chip->given_name, region->given_name);
            memset(used + to, 1, length);
        }
    }
    for (const uint8_t *first = used; (first = memchr(first, 1, size - (size_t)(first - used)));) {
        size_t length = strlen((const char *)first);
        bk_node_claim(region, bk_range_sized(first - used, (int64_t)length));
        first += length;
    }
    return true;
}

static bool add_region(BkTree *tree, const BkYaml *spec, const GPtrArray *chips, BkDiag *diag) {
    BkNode *region = bk_node_add_child(tree->root, spec->key, NULL);
    region->options = spec;
    size_t needed = 0;
    for (guint i = 0; i < chips->len; i++) {
        BkNode *chip = chips->pdata[i];
        if (!bk_node_load(chip, diag))
            return false;
        chip->taken_by = region;
        g_ptr_array_add(region->taken, chip);
        needed = MAX(needed, wiring_end(wiring_of(chip)));
    }
    size_t size = (size_t)bk_yaml_int(spec, "size", (int64_t)needed);
    if (!needed || needed > size || size > MAX_REGION_SIZE)
        return bk_error(diag, spec->place,
                        "a region has 1 byte to 1 GiB and must hold its chips, which need %zu "
                        "bytes; found %zu",
                        needed, size);
    region->data = join(region, size, false);
    return claim_chips(region, size, diag);
}

static BkNode *node_of(const BkTree *tree, const BkYaml *spec) {
    for (guint i = 0; i < tree->root->children->len; i++)
        if (bk_node_child(tree->root, i)->options == spec)
            return bk_node_child(tree->root, i);
    return NULL;
}

/* Adds the chips that are there, and returns the name of one that is missing, if any. */
static const char *find_chips(const BkTree *tree, const char *region, GPtrArray *chips) {
    const BkYaml *files = bk_yaml_get(tree->profile->root, "files");
    for (size_t i = 0; files && i < files->count; i++) {
        if (strcmp(bk_yaml_text(files->items[i], "region", ""), region) != 0)
            continue;
        BkNode *chip = node_of(tree, files->items[i]);
        if (chip)
            g_ptr_array_add(chips, chip);
        else if (!bk_yaml_flag(files->items[i], "optional", false))
            return files->items[i]->key;
    }
    return NULL;
}

bool bk_regions_add(BkTree *tree, BkDiag *diag) {
    const BkYaml *specs = bk_yaml_get(tree->profile->root, "regions");
    bool ok = true;
    for (size_t i = 0; specs && i < specs->count; i++) {
        g_autoptr(GPtrArray) chips = g_ptr_array_new();
        if (!find_chips(tree, specs->items[i]->key, chips) && chips->len)
            ok &= add_region(tree, specs->items[i], chips, diag);
    }
    return ok;
}

bool bk_regions_check_whole(const BkTree *tree, BkDiag *diag) {
    const BkYaml *specs = bk_yaml_get(tree->profile->root, "regions");
    bool ok = true;
    for (size_t i = 0; specs && i < specs->count; i++) {
        g_autoptr(GPtrArray) chips = g_ptr_array_new();
        const char *missing = find_chips(tree, specs->items[i]->key, chips);
        if (missing)
            ok = bk_error(diag, bk_at(specs->items[i]->key),
                          "this region needs the chip %s, so only the others were unpacked; "
                          "supply the chip and unpack again",
                          missing);
    }
    return ok;
}

bool bk_region_split(const BkNode *region, BkDiag *diag) {
    if (!region->built)
        return true;
    BkSpan built = bk_data_span(region->built);
    if (built.size != bk_data_size(region->data))
        return bk_error(diag, bk_at(region->path),
                        "wanted %zu bytes, found %zu; a region must keep the size of its chips",
                        bk_data_size(region->data), built.size);
    for (guint i = 0; i < region->taken->len; i++) {
        BkNode *chip = region->taken->pdata[i];
        bk_encoder_put_taken(chip, gather(wiring_of(chip), built.data));
    }
    g_autoptr(BkData) rejoined = join(region, built.size, true);
    const uint8_t *stored = bk_data_span(rejoined).data;
    for (size_t at = 0; at < built.size; at++)
        if (stored[at] != built.data[at])
            return bk_error(diag, bk_at_offset(region->path, at),
                            "this was changed, but no chip holds it; keep within the chips");
    return true;
}

void bk_region_rejoin(BkNode *region) {
    bk_encoder_put_taken(region, join(region, bk_data_size(region->data), true));
}
