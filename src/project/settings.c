#include "project/settings.h"

#include "files/schema.h"
#include "files/text.h"

static const BkKey pin_keys[] = {
    {"name", BK_KEY_TEXT, BK_REQUIRED, "the file's name"},
    {"size", BK_KEY_NUMBER, BK_REQUIRED, "its size"},
    {"hash", BK_KEY_HEX, BK_REQUIRED, "its XXH3-128"},
    {},
};

static const BkKey keys[] = {
    {"format", BK_KEY_NUMBER, BK_REQUIRED, "the version of the project's format",
     .limits = {1, 9999}},
    {"game", BK_KEY_TEXT, BK_REQUIRED, "where the original is"},
    {"bundled_profile", BK_KEY_TEXT, 0, "what profile.yaml was copied from"},
    {"profile_file", BK_KEY_TEXT, 0, "likewise"},
    {"originals", BK_KEY_MAP, BK_REQUIRED | BK_MANY, "the game's files", .keys = pin_keys},
    {},
};

BkSettings *bk_settings_new(void) {
    BkSettings *settings = g_new0(BkSettings, 1);
    settings->arena = bk_arena_new();
    settings->pins = g_array_new(FALSE, FALSE, sizeof(BkPin));
    return settings;
}

void bk_settings_free(BkSettings *settings) {
    if (!settings)
        return;
    bk_arena_free(settings->arena);
    g_array_unref(settings->pins);
    g_free(settings);
}

static bool fill(BkSettings *settings, const BkYaml *root, BkDiag *diag) {
    int64_t format = bk_yaml_int(root, "format", 0);
    if (format > BK_PROJECT_FORMAT)
        return bk_error(diag, bk_yaml_place(root, "format"),
                        "this project has format %" PRId64 ", and this bunkai reads up to %d; "
                        "install a newer bunkai",
                        format, BK_PROJECT_FORMAT);
    if (!bk_schema_check(root, (const BkKey *[]){keys, NULL}, NULL, diag))
        return false;
    settings->game = bk_yaml_text(root, "game", NULL);
    settings->bundled_profile = bk_yaml_text(root, "bundled_profile", NULL);
    settings->profile_file = bk_yaml_text(root, "profile_file", NULL);
    const BkYaml *originals = bk_yaml_get(root, "originals");
    for (size_t i = 0; i < bk_yaml_length(originals); i++) {
        const BkYaml *item = bk_yaml_item(originals, i);
        BkPin pin = {bk_yaml_text(item, "name", ""), (size_t)bk_yaml_int(item, "size", 0), {""}};
        g_strlcpy(pin.hash.hex, bk_yaml_text(item, "hash", ""), sizeof pin.hash.hex);
        g_array_append_val(settings->pins, pin);
    }
    return settings->pins->len || bk_error(diag, originals->place, "wanted at least one original");
}

BkSettings *bk_settings_read(const char *path, BkDiag *diag) {
    BkSettings *settings = bk_settings_new();
    g_autofree char *text = bk_text_read(path, NULL, diag);
    const BkYaml *root = text ? bk_yaml_parse(settings->arena, text, path, diag) : NULL;
    if (!root || !fill(settings, root, diag))
        g_clear_pointer(&settings, bk_settings_free);
    return settings;
}

static void write_text(GString *out, const char *key, const char *value) {
    if (!value)
        return;
    g_autofree char *valid = g_utf8_make_valid(value, -1);
    bk_yaml_quote(g_string_append(g_string_append(out, key), ": "), valid);
    g_string_append_c(out, '\n');
}

BkData *bk_settings_write(const BkSettings *settings) {
    GString *out = g_string_new("# Written by bunkai unpack. Paths are relative to this folder.\n");
    g_string_append_printf(out, "format: %d\n", BK_PROJECT_FORMAT);
    write_text(out, "game", settings->game);
    write_text(out, "bundled_profile", settings->bundled_profile);
    write_text(out, "profile_file", settings->profile_file);
    g_string_append(out, "originals:\n");
    for (guint i = 0; i < settings->pins->len; i++) {
        const BkPin *pin = &g_array_index(settings->pins, BkPin, i);
        bk_yaml_quote(g_string_append(out, "  - {name: "), pin->name);
        g_string_append_printf(out, ", size: %zu, hash: \"%s\"}\n", pin->size, pin->hash.hex);
    }
    return bk_data_take_string(out);
}
