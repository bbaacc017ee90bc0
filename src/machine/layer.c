/* Reading a layer's description. */
#include "machine/layer.h"

enum { LARGEST_TRAIT = 1 << 24 };

static const char *const type_names[] = {"tiles", "sprites", "bullets", "stars", NULL};

const BkKey bk_layer_keys[] = {
    {"code", BK_KEY_TEXT, 0, "formula: which tile"},
    {"set", BK_KEY_TEXT, 0, "formula: its colour set"},
    {"bank", BK_KEY_TEXT, 0, "formula: its bank of colour sets"},
    {"x", BK_KEY_TEXT, 0, "formula: the left edge of a sprite or bullet"},
    {"y", BK_KEY_TEXT, 0, "formula: its top edge"},
    {"scroll_x", BK_KEY_TEXT, 0, "formula: how far a cell moves left; the map wraps"},
    {"scroll_y", BK_KEY_TEXT, 0, "formula: how far it moves up"},
    {"flip_x", BK_KEY_TEXT, 0, "formula: unless 0, the tile is flipped left to right"},
    {"flip_y", BK_KEY_TEXT, 0, "formula: likewise, top to bottom"},
    {"mirror_x", BK_KEY_TEXT, 0, "formula: unless 0, the finished layer is flipped left to right"},
    {"mirror_y", BK_KEY_TEXT, 0, "formula: likewise, top to bottom"},
    {"hidden", BK_KEY_TEXT, 0, "formula: unless 0, the item is left out"},
    {"drift", BK_KEY_TEXT, 0, "formula: steps added to the stars' origin in each frame"},
    {"colour", BK_KEY_TEXT, 0, "formula: a bullet's colour, as 0xRRGGBB"},
    {"left", BK_KEY_TEXT, 0, "formula: the first column that the item may cover, before mirroring"},
    {"top", BK_KEY_TEXT, 0, "formula: the first line"},
    {"right", BK_KEY_TEXT, 0, "formula: the last column"},
    {"bottom", BK_KEY_TEXT, 0, "formula: the last line"},
    {"width", BK_KEY_TEXT, 0, "formula: a bullet's width in pixels"},
    {"height", BK_KEY_TEXT, 0, "formula: a sprite's height in tiles, whose codes count up"},
    {"type", BK_KEY_CHOICE, BK_REQUIRED, "what the layer holds", .choices = type_names},
    {"graphics", BK_KEY_TEXT, 0, "the path of the `tiles` node that it shows"},
    {"columns", BK_KEY_NUMBER, 0, "the width of a map of tiles, in cells", {1, 256}},
    {"rows", BK_KEY_NUMBER, 0, "its height", {1, 256}},
    {"count", BK_KEY_NUMBER, 0, "how many sprites or bullets; number 0 is on top", {1, 1024}},
    {"one_per_line", BK_KEY_FLAG, 0, "of the bullets on a line, only the last is drawn"},
    {"let", BK_KEY_TEXT, BK_NAMED, "formulas that later ones can use by name"},
    {"register", BK_KEY_MAP, 0, "the shift register that makes the stars", .keys = bk_star_keys},
    {"enable", BK_KEY_TEXT, 0, "the latch that shows the stars, and restarts the register"},
    {},
};

typedef struct Names {
    const BkLayer *layer;
    const BkLatches *latches;
} Names;

static const int64_t *find_name(void *user, const char *name) {
    const Names *names = user;
    const BkLayer *layer = names->layer;
    for (size_t i = 0; i < layer->local_count; i++)
        if (strcmp(layer->locals[i].name, name) == 0)
            return &layer->locals[i].value;
    if (strcmp(name, "n") == 0)
        return &layer->n;
    if (strcmp(name, "column") == 0)
        return &layer->column;
    if (strcmp(name, "row") == 0)
        return &layer->row;
    const BkLatch *latch = bk_latches_find(names->latches, name, bk_at(NULL), NULL);
    return latch ? &latch->value : NULL;
}

static bool read_formulas(BkLayer *layer, const BkLatches *latches, BkArena *arena, BkDiag *diag) {
    BkFormulaScope scope = {arena, find_name, &(Names){layer, latches},
                            "n, column, row, a latch, or an earlier name from 'let'"};
    const BkYaml *lets = bk_yaml_get(layer->spec, "let");
    bool ok = true;
    layer->locals = bk_arena_alloc(arena, (lets ? lets->count : 0) * sizeof(BkLocal));
    for (size_t i = 0; lets && i < lets->count; i++) {
        const BkYaml *let = lets->items[i];
        const BkExpr *formula = bk_formula_parse(let->text, &scope, let->place, diag);
        layer->locals[layer->local_count++] = (BkLocal){let->key, formula};
        ok &= formula != NULL;
    }
    for (BkTrait trait = 0; trait < BK_TRAITS; trait++) {
        const BkYaml *given = bk_yaml_get(layer->spec, bk_layer_keys[trait].name);
        int64_t usual = trait >= BK_TRAIT_WIDTH ? 1 : trait >= BK_TRAIT_RIGHT ? LARGEST_TRAIT : 0;
        layer->traits[trait] = given ? bk_formula_parse(given->text, &scope, given->place, diag)
                                     : bk_expr_number(arena, usual);
        ok &= layer->traits[trait] != NULL;
    }
    return ok;
}

static bool check_needs(const BkLayer *layer, BkDiag *diag) {
    static const char *const needs[][4] = {[BK_LAYER_TILES] = {"graphics", "columns", "rows"},
                                           [BK_LAYER_SPRITES] = {"graphics", "count"},
                                           [BK_LAYER_BULLETS] = {"count"},
                                           [BK_LAYER_STARS] = {"register"}};
    bool ok = true;
    for (const char *const *key = needs[layer->type]; *key; key++)
        if (!bk_yaml_get(layer->spec, *key))
            ok = bk_error(diag, layer->spec->place, "a layer of %s needs the key '%s'",
                          type_names[layer->type], *key);
    return ok;
}

bool bk_layer_read(BkLayer *layer, const BkYaml *spec, const BkLatches *latches, BkArena *arena,
                   BkDiag *diag) {
    layer->spec = spec;
    layer->type = (BkLayerType)bk_yaml_choice(spec, "type", type_names, 0);
    if (!check_needs(layer, diag) || !read_formulas(layer, latches, arena, diag))
        return false;
    if (layer->type != BK_LAYER_STARS)
        return true;
    const BkYaml *enable = bk_yaml_get(spec, "enable");
    layer->enable = enable ? bk_latches_find(latches, enable->text, enable->place, diag) : NULL;
    layer->stars = bk_star_field_new(bk_yaml_get(spec, "register"), diag);
    return layer->stars && (!enable || layer->enable);
}

void bk_layer_select(BkLayer *layer, int64_t n) {
    layer->n = n;
    for (size_t i = 0; i < layer->local_count; i++)
        layer->locals[i].value = bk_formula_value(layer->locals[i].formula, layer->memory);
}

int32_t bk_layer_trait(const BkLayer *layer, BkTrait trait) {
    const BkExpr *formula = layer->traits[trait];
    int64_t value =
        formula->type == BK_EXPR_NUMBER ? formula->value : bk_formula_value(formula, layer->memory);
    return (int32_t)CLAMP(value, -LARGEST_TRAIT, LARGEST_TRAIT);
}
