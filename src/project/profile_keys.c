/* What a profile may say: checking it, and describing it. */
#include "base/suggest.h"
#include "bunkai/profiles.h"
#include "codec/signature.h"
#include "machine/machine.h"
#include "project/kind.h"
#include "project/patches.h"
#include "project/profile.h"

static const BkKey top_keys[] = {
    {"title", BK_KEY_TEXT, 0, "the game's name"},
    {"checked", BK_KEY_FLAG, 0, "whether the profile has been tried on the real game"},
    {"include", BK_KEY_TEXT, BK_MANY,
     "profiles to lay beneath this one; maps merge key by key, and this file wins"},
    {"files", BK_KEY_ANY, BK_NAMED, "the game's files; a name may hold `*` and `?`"},
    {"regions", BK_KEY_ANY, BK_NAMED, "nodes whose bytes are joined from several files"},
    {"machine", BK_KEY_MAP, 0, "the board that `bunkai run` runs", .keys = bk_machine_keys},
    {"bytecodes", BK_KEY_ANY, BK_NAMED, "the instruction sets of scripts"},
    {"patches", BK_KEY_MAP, BK_NAMED, "what `build --with NAME` offers", .keys = bk_patch_keys},
    {"rom_set", BK_KEY_FLAG, 0,
     "ignore files that are not listed, and build under the listed names"},
    {"parent", BK_KEY_TEXT, 0, "the set beside this one that has the files which it lacks"},
    {},
};

static const BkKey file_keys[] = {
    {"size", BK_KEY_NUMBER, 0, "bytes in the file"},
    {"sha1", BK_KEY_HEX, BK_MANY, "finds the file under any name"},
    {"crc32", BK_KEY_HEX, BK_MANY, "likewise, with `size`"},
    {"starts", BK_KEY_HEX, 0, "the bytes that the file starts with"},
    {"holds", BK_KEY_TEXT, BK_MANY, "finds an archive under any name by one of its members"},
    {"aliases", BK_KEY_TEXT, BK_MANY, "other names or patterns that the file goes by"},
    {"optional", BK_KEY_FLAG, 0, "whether the game is complete without it"},
    {"region", BK_KEY_TEXT, 0, "the region that it is a chip of"},
    {"offset", BK_KEY_NUMBER, 0, "where in the region it starts"},
    {"step", BK_KEY_NUMBER, 0, "for interleaved chips: bytes from one group to the next",
     .limits = {1, 1 << 24}},
    {"width", BK_KEY_NUMBER, 0, "bytes in such a group; 1 by default", .limits = {1, 1 << 24}},
    {},
};

static const BkKey region_keys[] = {
    {"size", BK_KEY_NUMBER, 0, "bytes in the region; by default it ends with its last chip"},
    {"fill", BK_KEY_NUMBER, 0, "the byte where there is no chip; 0 by default", .limits = {0, 255}},
    {},
};

static const BkKey node_keys[] = {
    {"kind", BK_KEY_TEXT, 0, "what the bytes are; without it they are recognised, or else raw"},
    {"parts", BK_KEY_ANY, BK_NAMED, "cuts the bytes into parts, each described like a node"},
    {"load", BK_KEY_NUMBER, 0, "the address of the first byte; parts inherit the mapping"},
    {"max_size", BK_KEY_NUMBER, 0, "how large a file or member may grow"},
    {"exact", BK_KEY_FLAG, 0, "apply this only if every hash in the profile matches"},
    {"tentative", BK_KEY_FLAG, 0, "if the bytes are not of this kind, warn and leave them raw"},
    {"notes", BK_KEY_TEXT, 0, "lines as in a notes file, without the node's path"},
    {"exact_notes", BK_KEY_TEXT, 0, "more of them, applied only if every hash matches"},
    {},
};

static const BkKey part_keys[] = {
    {"at", BK_KEY_RANGE, 0, "offsets in the parent; one number means from there on"},
    {"find", BK_KEY_TEXT, 0,
     "a signature that occurs once, as hex with `??` for any byte; the part is those bytes, or "
     "`at` and `at_pointer` count from their start. With `tentative`, it may be missing"},
    {"at_pointer", BK_KEY_NUMBER, 0,
     "instead, the offset of a little-endian word that holds its address"},
    {"overlay", BK_KEY_FLAG, 0, "whether it may share bytes with other parts"},
    {},
};

static const BkKey container_keys[] = {
    {"members", BK_KEY_ANY, BK_NAMED,
     "describes children like nodes; names may hold `*` and `?`, and the first match applies"},
    {},
};

static const BkKey no_keys[] = {{}};

const BkKind *bk_profile_kind(const BkYaml *spec) {
    const char *name = bk_yaml_text(spec, "kind", NULL);
    if (name)
        return bk_kind_find(name);
    return bk_yaml_get(spec, "parts") ? &bk_kind_parts : NULL;
}

bool bk_profile_applies(const BkYaml *spec, bool exact) {
    return exact || !bk_yaml_flag(spec, "exact", false);
}

static bool refuse_kind(const BkYaml *spec, BkDiag *diag) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const BkKind *const *kind = bk_kinds; *kind; kind++)
        g_ptr_array_add(names, (char *)(*kind)->name);
    g_ptr_array_add(names, NULL);
    const char *given = bk_yaml_text(spec, "kind", "");
    g_autofree char *advice = bk_suggest(given, (const char *const *)names->pdata);
    return bk_error(diag, bk_yaml_place(spec, "kind"), "unknown kind '%s'; %s", given, advice);
}

static bool check_nodes(const BkYaml *specs, const BkKey *own_keys, GPtrArray *files, BkDiag *diag);

static bool check_node(const BkYaml *spec, const BkKey *own_keys, GPtrArray *files, BkDiag *diag) {
    const BkKind *kind = bk_profile_kind(spec);
    if (!kind && bk_yaml_get(spec, "kind"))
        return refuse_kind(spec, diag);
    g_autoptr(GArray) signature =
        bk_signature_parse(bk_yaml_text(spec, "find", ""), bk_yaml_place(spec, "find"), diag);
    if (!signature)
        return false;
    if (bk_yaml_get(spec, "parts") && kind != &bk_kind_parts && !(kind->flags & BK_KIND_EXECUTABLE))
        return bk_error(diag, bk_yaml_place(spec, "kind"),
                        "a node with 'parts' has no kind of its own, unless it is an executable; "
                        "give the kind to a part");
    bool has_members = !kind || (kind->flags & BK_KIND_CONTAINER);
    const BkKey *tables[] = {node_keys, own_keys, has_members ? container_keys : no_keys,
                             kind ? kind->keys : NULL, NULL};
    bool ok = bk_schema_check(spec, tables, files, diag);
    ok &= check_nodes(bk_yaml_get(spec, "parts"), part_keys, files, diag);
    ok &= check_nodes(bk_yaml_get(spec, "members"), no_keys, files, diag);
    return ok;
}

static bool check_nodes(const BkYaml *specs, const BkKey *own_keys, GPtrArray *files,
                        BkDiag *diag) {
    bool ok = true;
    for (size_t i = 0; specs && specs->type == BK_YAML_MAP && i < specs->count; i++)
        ok &= check_node(specs->items[i], own_keys, files, diag);
    return ok;
}

static bool check_chips(const BkYaml *files, const BkYaml *regions, BkDiag *diag) {
    bool ok = true;
    for (size_t i = 0; files && i < files->count; i++) {
        const BkYaml *chip = files->items[i], *region = bk_yaml_get(chip, "region");
        if (region && !bk_yaml_get(regions, region->text))
            ok = bk_error(diag, region->place, "there is no region '%s'; add it under 'regions'",
                          region->text);
        else if (region && (bk_profile_kind(chip) || strpbrk(chip->key, "*?")))
            ok = bk_error(diag, chip->place,
                          "a chip is one file with no kind or parts; give those to its region");
    }
    return ok;
}

bool bk_profile_check(const BkYaml *root, GPtrArray *files, BkDiag *diag) {
    bool ok = bk_schema_check(root, (const BkKey *[]){top_keys, NULL}, files, diag);
    const BkYaml *listed = bk_yaml_get(root, "files"), *regions = bk_yaml_get(root, "regions");
    ok &= check_nodes(listed, file_keys, files, diag);
    ok &= check_nodes(regions, region_keys, files, diag);
    return ok && check_chips(listed, regions, diag);
}

static void describe(GString *out, const char *heading, const BkKey *keys) {
    g_string_append_printf(out, "\n## %s\n\n", heading);
    bk_schema_describe(keys, out);
}

static void describe_kind(GString *out, const BkKind *kind) {
    g_string_append_printf(out, "\n## Kind `%s`\n\n%s\n", kind->name, kind->summary);
    if (kind->keys)
        bk_schema_describe(kind->keys, g_string_append_c(out, '\n'));
    if (kind->section)
        g_string_append_printf(out, "\nEach entry of `%s` has:\n\n", kind->section);
    if (kind->section)
        bk_schema_describe(kind->section_keys, out);
    if (kind->facts)
        g_string_append(out, "\n| Note | Meaning |\n|---|---|\n");
    for (const BkFact *fact = kind->facts; fact && fact->name; fact++)
        g_string_append_printf(out, "| `%s %s%s` | %s |\n", fact->takes_range ? "A..B" : "A",
                               fact->name, fact->takes_text ? " TEXT" : "", fact->help);
}

char *bk_profile_reference(void) {
    GString *out = g_string_new("# Profile keys\n\nThis page is the output of `bunkai profiles "
                                "--keys`. [Profiles](profiles.md) explains how to write one.\n");
    describe(out, "At the top", top_keys);
    describe(out, "Every node", node_keys);
    describe(out, "Files", file_keys);
    describe(out, "Regions", region_keys);
    describe(out, "Parts", part_keys);
    describe(out, "Containers", container_keys);
    for (const BkKind *const *kind = bk_kinds; *kind; kind++)
        describe_kind(out, *kind);
    return g_string_free(out, FALSE);
}
