#include "files/schema.h"

#include "base/bytes.h"
#include "base/ranges.h"
#include "base/suggest.h"
#include "files/names.h"

static const char *const flag_words[] = {"true", "false", "yes", "no", "on", "off", NULL};

static const char *const type_names[] = {
    [BK_KEY_TEXT] = "text",          [BK_KEY_NUMBER] = "number", [BK_KEY_RANGE] = "range",
    [BK_KEY_FLAG] = "true or false", [BK_KEY_CHOICE] = "word",   [BK_KEY_HEX] = "hex bytes",
    [BK_KEY_FILE] = "file",          [BK_KEY_MAP] = "map",       [BK_KEY_ANY] = "see text",
};

static bool check_choice(const BkYaml *value, const char *name, const char *const *choices,
                         BkDiag *diag) {
    if (bk_yaml_choice(value, NULL, choices, -1) >= 0)
        return true;
    g_autofree char *advice = bk_suggest(value->text, choices);
    return bk_error(diag, value->place, "'%s' cannot be '%s'; %s", name, value->text, advice);
}

static bool check_numbers(const BkYaml *value, const BkKey *key, BkDiag *diag) {
    BkRange found;
    bool is_range = key->type == BK_KEY_RANGE;
    if (!bk_parse_range(value->text, &found) || (!is_range && strstr(value->text, "..")))
        return bk_error(diag, value->place, "'%s' wants %s, found '%s'", key->name,
                        is_range ? "a number or a rising range such as 0x100..0x1FF"
                                 : "a number such as 31, 0x1F, $1F or 1Fh",
                        value->text);
    BkRange limits = key->limits;
    if (!limits.first && !limits.last)
        limits.last = INT64_C(1) << 40;
    if (bk_range_holds(limits, found.first) && bk_range_holds(limits, found.last))
        return true;
    return bk_error(diag, value->place, "'%s' must be from %" PRId64 " to %" PRId64 ", found %s",
                    key->name, limits.first, limits.last, value->text);
}

static bool check_scalar(const BkYaml *value, const BkKey *key, GPtrArray *files, BkDiag *diag) {
    switch (key->type) {
    case BK_KEY_NUMBER:
    case BK_KEY_RANGE:
        return check_numbers(value, key, diag);
    case BK_KEY_FLAG:
        return check_choice(value, key->name, flag_words, diag);
    case BK_KEY_CHOICE:
    case BK_KEY_MAP:
        return check_choice(value, key->name, key->choices, diag);
    case BK_KEY_HEX: {
        g_autoptr(GByteArray) bytes = g_byte_array_new();
        return bk_write_hex(bytes, value->text) ||
               bk_error(diag, value->place, "'%s' wants bytes such as \"4D 5A\", found '%s'",
                        key->name, value->text);
    }
    case BK_KEY_FILE:
        if (!bk_name_is_contained(value->text))
            return bk_error(diag, value->place,
                            "'%s' leads outside the profile's folder; put the file beside it",
                            value->text);
        if (files)
            g_ptr_array_add(files, (BkYaml *)value);
        return true;
    default:
        return true;
    }
}

static bool check_one(const BkYaml *value, const BkKey *key, GPtrArray *files, BkDiag *diag) {
    if (key->type == BK_KEY_ANY)
        return true;
    if (key->type == BK_KEY_MAP && !(key->choices && value->type == BK_YAML_SCALAR))
        return bk_schema_check(value, (const BkKey *[]){key->keys, NULL}, files, diag);
    if (value->type != BK_YAML_SCALAR)
        return bk_error(diag, value->place, "'%s' wants one value (%s), found a %s", key->name,
                        type_names[key->type], value->type == BK_YAML_MAP ? "map" : "list");
    return check_scalar(value, key, files, diag);
}

static bool check_value(const BkYaml *value, const BkKey *key, GPtrArray *files, BkDiag *diag) {
    if ((key->flags & BK_NAMED) && value->type != BK_YAML_MAP)
        return bk_error(diag, value->place, "'%s' wants 'name: value' lines beneath it", key->name);
    if (!(key->flags & BK_NAMED) && !((key->flags & BK_MANY) && value->type == BK_YAML_LIST))
        return check_one(value, key, files, diag);
    bool ok = true;
    for (size_t i = 0; i < value->count; i++)
        ok &= check_one(value->items[i], key, files, diag);
    return ok;
}

bool bk_schema_check(const BkYaml *map, const BkKey *const *tables, GPtrArray *files,
                     BkDiag *diag) {
    if (map->type != BK_YAML_MAP)
        return bk_error(diag, map->place, "wanted 'key: value' pairs, found %s",
                        map->type == BK_YAML_LIST ? "a list" : "plain text");
    bool ok = true;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (; *tables; tables++) {
        for (const BkKey *key = *tables; key->name; key++) {
            const BkYaml *value = bk_yaml_get(map, key->name);
            g_ptr_array_add(names, (char *)key->name);
            if (value)
                ok &= check_value(value, key, files, diag);
            else if (key->flags & BK_REQUIRED)
                ok =
                    bk_error(diag, map->place, "the key '%s' is missing: %s", key->name, key->help);
        }
    }
    g_ptr_array_add(names, NULL);
    const char *const *known = (const char *const *)names->pdata;
    for (size_t i = 0; i < map->count; i++) {
        const BkYaml *value = map->items[i];
        if (g_strv_contains(known, value->key))
            continue;
        g_autofree char *advice = bk_suggest(value->key, known);
        ok = bk_error(diag, value->place, "unknown key '%s'; %s", value->key, advice);
    }
    return ok;
}

static void describe_rows(const BkKey *keys, const char *prefix, GString *out) {
    for (const BkKey *key = keys; key->name; key++) {
        g_string_append_printf(out, "| `%s%s` | %s", prefix, key->name,
                               key->flags & BK_NAMED ? "names, each with: " : "");
        if (key->type != BK_KEY_CHOICE)
            g_string_append(out, type_names[key->type]);
        for (size_t i = 0; key->choices && key->choices[i]; i++)
            g_string_append_printf(out, "%s`%s`", i || key->type != BK_KEY_CHOICE ? ", " : "",
                                   key->choices[i]);
        g_string_append_printf(out, "%s%s | %s |\n", key->flags & BK_MANY ? ", or a list" : "",
                               key->flags & BK_REQUIRED ? " (required)" : "", key->help);
        if (key->keys) {
            g_autofree char *deeper =
                g_strconcat(prefix, key->name, key->flags & BK_NAMED ? ".NAME." : ".", NULL);
            describe_rows(key->keys, deeper, out);
        }
    }
}

void bk_schema_describe(const BkKey *keys, GString *out) {
    g_string_append(out, "| Key | Value | Meaning |\n|---|---|---|\n");
    describe_rows(keys, "", out);
}
