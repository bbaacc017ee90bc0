/* Names for labels and variables, and ids and comments for the strings. */
#include "base/number.h"
#include "kinds/script/script.h"

static bool is_named(const BkScript *script, int64_t address) {
    return g_hash_table_contains(script->names, GUINT_TO_POINTER(address));
}

static void name_address(BkScript *script, int64_t address, GString *name) {
    const BkScriptInstruction *holder =
        address < BK_VARIABLE_STEP ? bk_script_find(script, address) : NULL;
    address = holder ? holder->offset : address;
    if (address < 0 || is_named(script, address))
        return;
    guint entry =
        GPOINTER_TO_UINT(g_hash_table_lookup(script->entry_at, GUINT_TO_POINTER(address)));
    if (address >= BK_VARIABLE_STEP)
        bk_append_decimal(
            g_string_assign(name, script->bytecode->banks->pdata[address / BK_VARIABLE_STEP - 1]),
            address % BK_VARIABLE_STEP);
    else if (entry)
        bk_append_decimal(
            g_string_append_c(
                g_string_assign(name, bk_yaml_text(script->bytecode->table, "prefix", "script")),
                '_'),
            entry - 1);
    else
        bk_append_hex(g_string_assign(name, "loc_"), (uint64_t)address, 4);
    g_hash_table_insert(script->names, GUINT_TO_POINTER(address),
                        bk_arena_text(script->arena, name->str, name->len));
}

static bool can_be_named(const BkScript *script, int64_t address) {
    const BkScriptInstruction *holder = bk_script_find(script, address);
    return address >= BK_VARIABLE_STEP ? address / BK_VARIABLE_STEP <= script->bytecode->banks->len
                                       : holder && holder->offset == address;
}

static bool apply_noted_names(BkScript *script, BkDiag *diag) {
    GHashTableIter notes;
    g_hash_table_iter_init(&notes, script->annotations);
    bool ok = true;
    for (void *address, *value; g_hash_table_iter_next(&notes, &address, &value);) {
        const BkAnnotation *annotation = value;
        if (!annotation->name)
            continue;
        if (*annotation->name == '.')
            ok = bk_error(diag, annotation->name_place,
                          "a script's labels cannot be local; drop the dot from '%s'",
                          annotation->name);
        else if (can_be_named(script, GPOINTER_TO_UINT(address)))
            g_hash_table_insert(script->names, address, (char *)annotation->name);
        else
            bk_warn(diag, annotation->name_place,
                    "no instruction or variable starts here, so the name has no effect");
    }
    return ok;
}

static bool check_distinct(const BkScript *script, BkDiag *diag) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < script->bytecode->banks->len; i++)
        g_hash_table_insert(seen, script->bytecode->banks->pdata[i], GUINT_TO_POINTER(UINT32_MAX));
    GHashTableIter names;
    g_hash_table_iter_init(&names, script->names);
    for (void *address, *name, *other; g_hash_table_iter_next(&names, &address, &name);) {
        if (g_hash_table_lookup_extended(seen, name, NULL, &other)) {
            const BkAnnotation *annotation = g_hash_table_lookup(script->annotations, address);
            annotation = annotation && annotation->name
                             ? annotation
                             : g_hash_table_lookup(script->annotations, other);
            return bk_error(diag, annotation ? annotation->name_place : bk_at(NULL),
                            "two things are called '%s'; rename one of them", (const char *)name);
        }
        g_hash_table_insert(seen, name, address);
    }
    return true;
}

/* The entry that an instruction starts, or `scene`. */
static int64_t scene_at(const BkScript *script, uint32_t offset, int64_t scene) {
    guint entry = GPOINTER_TO_UINT(g_hash_table_lookup(script->entry_at, GUINT_TO_POINTER(offset)));
    return entry ? (int64_t)entry - 1 : scene;
}

static guint texts_end(const BkScript *script, guint instruction) {
    return instruction + 1 < script->instructions->len
               ? bk_script_instruction(script, instruction + 1)->first_text
               : script->texts->len;
}

/* Ids count within a scene, so a change to one scene leaves the others' as they are. */
static void give_ids(BkScript *script) {
    int64_t scene = -1;
    for (guint i = 0, count = 0; i < script->instructions->len; i++) {
        const BkScriptInstruction *instruction = bk_script_instruction(script, i);
        int64_t now = scene_at(script, instruction->offset, scene);
        count = now == scene ? count : 0;
        scene = now;
        for (guint j = instruction->first_text; j < texts_end(script, i); j++)
            if (bk_script_text(script, j)->type->translated)
                bk_script_text(script, j)->id =
                    scene < 0 ? bk_arena_printf(script->arena, "%u", count++)
                              : bk_arena_printf(script->arena, "%" PRId64 ".%u", scene, count++);
    }
}

bool bk_script_name_things(BkScript *script, BkDiag *diag) {
    script->names = g_hash_table_new(NULL, NULL);
    bool ok = apply_noted_names(script, diag);
    g_autoptr(GString) name = g_string_new(NULL);
    for (guint i = 0; i < script->entries->len; i++)
        name_address(script, bk_script_entry(script, i)->target, name);
    for (guint i = 0; i < script->uses->len; i++)
        name_address(script, g_array_index(script->uses, BkScriptUse, i).target, name);
    give_ids(script);
    return ok && (g_hash_table_size(script->annotations) == 0 || check_distinct(script, diag));
}

static void offer(const BkScript *script, const BkScriptText *text, const char *scene,
                  const char *portrait, BkStrings *out) {
    g_autoptr(GString) comment = g_string_new(NULL);
    if (scene)
        g_string_append_printf(comment, "Scene: %s\n", scene);
    if (portrait)
        g_string_append_printf(comment, "Portrait: %s\n", portrait);
    bk_script_string_describe(text->type, comment);
    g_autofree char *tagged = bk_charset_tag_edges(script->charset, text->text);
    bk_strings_add(out, text->id, tagged, comment->str);
}

void bk_script_offer_strings(const BkNode *node, BkStrings *out) {
    const BkScript *script = node->model;
    const BkYaml *speaker = bk_yaml_get(script->bytecode->options, "speaker");
    const char *loader = bk_yaml_text(speaker, "opcode", ""),
               *starts = bk_yaml_text(speaker, "starts", "");
    const BkOpcode *loads_portrait = bk_bytecode_find(script->bytecode, loader, strlen(loader));
    const char *scene = NULL, *portrait = NULL;
    for (guint i = 0; i < script->instructions->len; i++) {
        const BkScriptInstruction *instruction = bk_script_instruction(script, i);
        if (scene_at(script, instruction->offset, -1) >= 0) {
            scene = g_hash_table_lookup(script->names, GUINT_TO_POINTER(instruction->offset));
            portrait = NULL;
        }
        for (guint j = instruction->first_text; j < texts_end(script, i); j++) {
            const BkScriptText *text = bk_script_text(script, j);
            if (text->id)
                offer(script, text, scene, portrait, out);
            else if (instruction->opcode == loads_portrait &&
                     g_ascii_strncasecmp(text->text, starts, strlen(starts)) == 0)
                portrait = text->text;
        }
    }
}
