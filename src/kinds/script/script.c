/* Any bytecode that a profile describes, as a listing and as entries of the catalogue. */
#include "kinds/script/script.h"

#include "kinds/describers.h"

static const BkKey keys[] = {
    {"bytecode", BK_KEY_TEXT, BK_REQUIRED, "its name in the profile's `bytecodes`"},
    {"max_entries", BK_KEY_NUMBER, 0, "how many entries the game's table can hold"},
    BK_CHARSET_KEYS,
    BK_TRANSLATION_KEYS,
    {},
};

static const BkFact facts[] = {
    BK_LISTING_FACTS,
    {"settled", true, false, "the bytes here that were not understood hold no jumps"},
    {},
};

static void script_free(void *model) {
    BkScript *script = model;
    g_clear_pointer(&script->annotations, g_hash_table_unref);
    g_clear_pointer(&script->names, g_hash_table_unref);
    g_clear_pointer(&script->layout, g_array_unref);
    bk_script_forget(script);
    bk_bytecode_free(script->bytecode);
    bk_charset_free(script->charset);
    bk_data_unref(script->built);
    bk_data_unref(script->built_table);
    g_free(script->listing);
    g_free(script);
}

static bool fits_well_enough(const BkNode *node, const BkScript *script, BkDiag *diag) {
    size_t unknown = 0;
    for (guint i = 0; i < script->instructions->len; i++)
        unknown +=
            bk_script_instruction(script, i)->opcode ? 0 : bk_script_instruction(script, i)->size;
    return !bk_yaml_flag(node->options, "tentative", false) ||
           unknown * 4 <= script->bytes.size - script->code_start ||
           bk_error(diag, bk_at(node->path), "much of it is not in the bytecode '%s'",
                    bk_yaml_text(node->options, "bytecode", ""));
}

static bool read_script(BkNode *node, BkScript *script, BkDiag *diag) {
    if (!(script->bytecode = bk_bytecode_load(node, diag)) ||
        !(script->charset = bk_node_charset(node, node->options, diag)))
        return false;
    const char *file = bk_yaml_text(script->bytecode->table, "file", NULL);
    if (file && !(script->table_node = bk_node_take(node, file, true, diag)))
        return false;
    script->bytes = bk_data_span(node->data);
    script->table_bytes = file ? bk_data_span(script->table_node->data) : script->bytes;
    return bk_script_sweep(script, node->path, diag) && fits_well_enough(node, script, diag) &&
           (script->annotations = bk_listing_annotations(node, script->arena, NULL, diag)) &&
           bk_script_name_things(script, diag);
}

static void *script_decode(BkNode *node, BkDiag *diag) {
    BkScript *script = g_new0(BkScript, 1);
    script->unchanged = true;
    if (!read_script(node, script, diag))
        g_clear_pointer(&script, script_free);
    return script;
}

static bool script_export(const BkNode *node, BkExport *out, BkDiag *diag) {
    return bk_export_file(out, BK_SCRIPT_SUFFIX, BK_FILE_TEXT,
                          bk_data_take_string(bk_script_write_listing(node)), diag);
}

static void *script_import(const BkNode *node, BkImport *in, BkDiag *diag) {
    const BkScript *original = node->model;
    BkScript *script = g_new(BkScript, 1);
    *script = (BkScript){.listing = bk_import_text(in, BK_SCRIPT_SUFFIX, diag),
                         .listing_name = bk_import_name(in, BK_SCRIPT_SUFFIX),
                         .folder = bk_import_folder(in),
                         .layout = g_array_new(FALSE, FALSE, sizeof(BkScriptInstruction))};
    if (!script->listing || !bk_script_assemble(node, script, false, diag)) {
        script_free(script);
        return NULL;
    }
    script->unchanged =
        bk_data_equal(script->built, node->data) &&
        (!script->built_table || bk_data_equal(script->built_table, original->table_node->data));
    return script;
}

static bool script_equal(const void *a, const void *b) {
    return ((const BkScript *)a)->unchanged && ((const BkScript *)b)->unchanged;
}

static bool script_encode(const BkNode *node, const void *model, BkEncoder *encoder, BkDiag *diag) {
    const BkScript *original = node->model, *script = model;
    /* Only a table file makes the import reuse original bytes. */
    if (encoder->forced && bk_yaml_get(node->options, "table") &&
        !bk_script_assemble(node, node->imported, true, diag))
        return false;
    if (script->built_table)
        bk_encoder_put_taken(original->table_node, bk_data_ref(script->built_table));
    return bk_encoder_put(encoder, bk_data_ref(script->built), diag);
}

/* After data, the sweep may be out of step until the next entry, so only what it decodes counts. */
static bool same_instructions(const BkScript *again, const GArray *layout) {
    bool after_data = false;
    for (guint i = 0; i < layout->len; i++) {
        const BkScriptInstruction *wanted = &g_array_index(layout, BkScriptInstruction, i);
        const BkScriptInstruction *found = bk_script_find(again, wanted->offset);
        bool same = found && found->offset == wanted->offset && found->size == wanted->size &&
                    found->opcode == wanted->opcode;
        after_data = !wanted->opcode || (after_data && !same);
        if (!same && !after_data)
            return false;
    }
    return true;
}

static bool script_recheck(const BkNode *node, const void *model,
                           [[maybe_unused]] BkEncoder *encoder, BkDiag *diag) {
    const BkScript *original = node->model, *script = model;
    BkScript again = {.bytecode = original->bytecode,
                      .charset = original->charset,
                      .bytes = bk_data_span(script->built)};
    again.table_bytes = script->built_table ? bk_data_span(script->built_table) : again.bytes;
    bool same =
        bk_script_sweep(&again, node->path, NULL) && same_instructions(&again, script->layout);
    bk_script_forget(&again);
    return same || bk_error(diag, bk_at(script->listing_name),
                            "the game would not read this as it is written; does a list hold the "
                            "value that ends it, or is an 'open' text followed by no instruction?");
}

static void script_measure(const BkNode *node, BkProgress *progress) {
    const BkScript *script = node->model;
    progress->labels += g_hash_table_size(script->names);
    GHashTableIter notes;
    g_hash_table_iter_init(&notes, script->annotations);
    for (void *address, *value; g_hash_table_iter_next(&notes, &address, &value);) {
        const BkAnnotation *annotation = value;
        progress->named_labels += annotation->name && g_hash_table_contains(script->names, address);
        progress->comments += annotation->comment || annotation->above;
    }
}

const BkKind bk_kind_script = {
    .name = "script",
    .summary = "A bytecode, as a listing, with its dialogue in the project's PO file.",
    .flags = BK_KIND_TAKES_OTHERS,
    .keys = keys,
    .section = "bytecodes",
    .section_keys = bk_bytecode_keys,
    .facts = facts,
    .decode = script_decode,
    .free_model = script_free,
    .export = script_export,
    .strings = bk_script_offer_strings,
    .import = script_import,
    .equal = script_equal,
    .harvest = bk_listing_harvest,
    .merge = bk_listing_merge,
    .encode = script_encode,
    .recheck = script_recheck,
    .measure = script_measure,
    .sketch = bk_script_sketch,
    .describe = bk_script_describe,
};
