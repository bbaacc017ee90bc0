#include "codec/presets.h"

#include "base/resources.h"
#include "base/suggest.h"
#include "files/disk.h"
#include "files/text.h"

const BkYaml *bk_presets_all(const BkPresets *presets, BkArena *arena) {
    const char *text = (const char *)bk_resource_find(presets->resource)->bytes.data;
    return bk_yaml_parse(arena, text, presets->resource, NULL);
}

static const BkYaml *find_preset(const BkPresets *presets, const BkYaml *name, BkArena *arena,
                                 BkDiag *diag) {
    const BkYaml *all = bk_presets_all(presets, arena);
    g_autofree const char **names = g_new0(const char *, all->count + 1);
    for (size_t i = 0; i < all->count; i++) {
        names[i] = all->items[i]->key;
        if (g_ascii_strcasecmp(names[i], name->text) == 0)
            return all->items[i];
    }
    g_autofree char *advice = bk_suggest(name->text, names);
    bk_error(diag, name->place, "unknown %s '%s'; %s", presets->noun, name->text, advice);
    return NULL;
}

const BkYaml *bk_presets_resolve(const BkPresets *presets, const BkYaml *spec, BkArena *arena,
                                 BkDiag *diag) {
    if (spec && spec->type == BK_YAML_SCALAR)
        spec = find_preset(presets, spec, arena, diag);
    return spec && bk_schema_check(spec, (const BkKey *[]){presets->keys, NULL}, NULL, diag) ? spec
                                                                                             : NULL;
}

const BkYaml *bk_presets_argument(const BkPresets *presets, const char *argument, BkArena *arena,
                                  BkDiag *diag) {
    const BkYaml *spec = &(BkYaml){.type = BK_YAML_SCALAR, .text = argument};
    if (*argument == '{') {
        spec = bk_yaml_parse(arena, argument, presets->noun, diag);
    } else if (strchr(argument, '.') || strchr(argument, '/')) {
        g_autofree char *text = bk_text_read(argument, NULL, diag);
        spec = text ? bk_yaml_parse(arena, text, argument, diag) : NULL;
    }
    return bk_presets_resolve(presets, spec, arena, diag);
}

static bool parse_run(const char *text, BkRange *ends, int64_t *step) {
    g_auto(GStrv) stepped = g_strsplit(text, " by ", 2);
    g_auto(GStrv) bounds = g_strsplit(stepped[0] ? stepped[0] : "", "..", 2);
    *step = 1;
    return bounds[0] && bk_parse_number(g_strstrip(bounds[0]), &ends->first) &&
           bk_parse_number(g_strstrip(bounds[bounds[1] ? 1 : 0]), &ends->last) &&
           (!stepped[1] || bk_parse_number(g_strstrip(stepped[1]), step)) && *step > 0 &&
           *step <= UINT32_MAX;
}

uint32_t bk_sequence_read(const BkYaml *list, uint32_t highest, uint32_t *values, uint32_t capacity,
                          BkDiag *diag) {
    uint32_t count = 0;
    for (size_t i = 0; i < bk_yaml_length(list); i++) {
        const BkYaml *item = bk_yaml_item(list, i);
        const char *text = bk_yaml_text(item, NULL, "");
        BkRange ends;
        int64_t step;
        if (!parse_run(text, &ends, &step) || MIN(ends.first, ends.last) < 0 ||
            MAX(ends.first, ends.last) > highest || (ends.last - ends.first) % step)
            return bk_error(diag, item->place,
                            "wanted a number up to %" PRIu32
                            ", or a run such as 0..7 or 0..112 by 16; found '%s'",
                            highest, text);
        step = ends.last < ends.first ? -step : step;
        for (int64_t value = ends.first; value != ends.last + step; value += step) {
            if (count == capacity)
                return bk_error(diag, list->place, "this list may have %" PRIu32 " numbers at most",
                                capacity);
            values[count++] = (uint32_t)value;
        }
    }
    return count ? count : bk_error(diag, list->place, "this list needs at least one number");
}

bool bk_bit_field_read(const BkYaml *list, uint32_t size, BkBitField *field, BkDiag *diag) {
    field->count =
        list ? bk_sequence_read(list, size * 8 - 1, field->positions, size * 8, diag) : 0;
    if ((uint32_t)__builtin_popcount(bk_bit_field_mask(field)) != field->count)
        return bk_error(diag, list->place, "this names a bit twice; name each once");
    return !list || field->count;
}

uint32_t bk_bit_field_get(const BkBitField *field, uint32_t word) {
    uint32_t value = 0;
    for (uint32_t i = 0; i < field->count; i++)
        value |= (word >> field->positions[i] & 1) << i;
    return value;
}

uint32_t bk_bit_field_spread(const BkBitField *field, uint32_t value) {
    uint32_t word = 0;
    for (uint32_t i = 0; i < field->count; i++)
        word |= (value >> i & 1) << field->positions[i];
    return word;
}
