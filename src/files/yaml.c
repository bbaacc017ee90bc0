#include "files/yaml.h"

#include <string.h>

const BkYaml *bk_yaml_get(const BkYaml *map, const char *key) {
    for (size_t i = 0; map && map->type == BK_YAML_MAP && i < map->count; i++)
        if (strcmp(map->items[i]->key, key) == 0)
            return map->items[i];
    return NULL;
}

const BkYaml *bk_yaml_overlay(BkArena *arena, const BkYaml *base, const BkYaml *top) {
    if (!base || !top || base->type != BK_YAML_MAP || top->type != BK_YAML_MAP)
        return top ? top : base;
    BkYaml *merged = bk_arena_alloc(arena, sizeof *merged);
    *merged = *top;
    merged->items = bk_arena_alloc(arena, (base->count + top->count) * sizeof *merged->items);
    merged->count = 0;
    for (size_t i = 0; i < base->count; i++)
        merged->items[merged->count++] =
            bk_yaml_overlay(arena, base->items[i], bk_yaml_get(top, base->items[i]->key));
    for (size_t i = 0; i < top->count; i++)
        if (!bk_yaml_get(base, top->items[i]->key))
            merged->items[merged->count++] = top->items[i];
    return merged;
}

size_t bk_yaml_length(const BkYaml *list) {
    if (!list)
        return 0;
    return list->type == BK_YAML_LIST ? list->count : 1;
}

const BkYaml *bk_yaml_item(const BkYaml *list, size_t index) {
    if (index >= bk_yaml_length(list))
        return NULL;
    return list->type == BK_YAML_LIST ? list->items[index] : list;
}

const char *bk_yaml_text(const BkYaml *map, const char *key, const char *fallback) {
    const BkYaml *value = key ? bk_yaml_get(map, key) : map;
    return value && value->type == BK_YAML_SCALAR ? value->text : fallback;
}

int64_t bk_yaml_int(const BkYaml *map, const char *key, int64_t fallback) {
    int64_t value;
    return bk_parse_number(bk_yaml_text(map, key, ""), &value) ? value : fallback;
}

int32_t bk_yaml_choice(const BkYaml *map, const char *key, const char *const *choices,
                       int32_t fallback) {
    const char *text = bk_yaml_text(map, key, "");
    for (int32_t i = 0; choices[i]; i++)
        if (g_ascii_strcasecmp(text, choices[i]) == 0)
            return i;
    return fallback;
}

bool bk_yaml_flag(const BkYaml *map, const char *key, bool fallback) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", NULL};
    return bk_yaml_choice(map, key, words, fallback) % 2 == 1;
}

BkRange bk_yaml_range(const BkYaml *map, const char *key, BkRange fallback) {
    BkRange range;
    return bk_parse_range(bk_yaml_text(map, key, ""), &range) ? range : fallback;
}

BkPlace bk_yaml_place(const BkYaml *map, const char *key) {
    const BkYaml *value = bk_yaml_get(map, key);
    if (value)
        return value->place;
    return map ? map->place : bk_at(NULL);
}

void bk_yaml_quote(GString *out, const char *text) {
    g_string_append_c(out, '"');
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c == '"' || c == '\\')
            g_string_append_c(out, '\\');
        if (g_unichar_iscntrl(c) || c == 0x2028 || c == 0x2029 || c == 0xFEFF || c == 0xFFFE ||
            c == 0xFFFF)
            g_string_append_printf(out, "\\u%04X", c);
        else
            g_string_append_unichar(out, c);
    }
    g_string_append_c(out, '"');
}
