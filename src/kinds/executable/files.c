/* An executable's two files: its bytes, which may be edited, and its listing, which may only be
 * annotated. */
#include "kinds/executable/program.h"
#include "kinds/listing/outline.h"

/* It keeps its own name, unless its parts need that for their folder. */
static const char *suffix_of(const BkNode *node) {
    return bk_yaml_get(node->options, "parts") ? ".bin" : "";
}

bool bk_program_export(const BkNode *node, BkExport *out, BkDiag *diag) {
    return bk_export_file(out, suffix_of(node), BK_FILE_BINARY, bk_data_ref(node->data), diag) &&
           bk_export_file(out, BK_CODE_SUFFIX, BK_FILE_TEXT,
                          bk_data_take_string(bk_program_write_listing(node)), diag);
}

static void keep_typed_names(BkCode *code, const BkOutline *outline) {
    code->typed_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter names;
    g_hash_table_iter_init(&names, outline->addresses);
    for (void *name, *address; g_hash_table_iter_next(&names, &name, &address);)
        g_hash_table_insert(code->typed_names, g_strdup(name), address);
}

static bool read_listing(const BkNode *node, BkImport *in, BkCode *code, BkDiag *diag) {
    g_autofree char *text = bk_import_text(in, BK_CODE_SUFFIX, diag);
    g_autofree char *generated = text ? bk_import_base_text(in, BK_CODE_SUFFIX) : NULL;
    if (!text)
        return false;
    if (!generated)
        generated = g_string_free(bk_program_write_listing(node), FALSE);
    g_autoptr(BkOutline) base = bk_outline_new(generated, NULL);
    g_autoptr(BkOutline) mine = bk_outline_new(text, base);
    keep_typed_names(code, mine);
    const BkLine *original;
    uint32_t line = bk_outline_first_edit(mine, base, &original);
    if (!line)
        return true;
    const BkExecutable *executable = ((const BkProgramFile *)node->model)->executable;
    int64_t offset = original ? bk_executable_offset(executable, original->address) : -1;
    g_autofree char *statement = g_strstrip(g_strdup(original ? original->text : ""));
    g_autofree char *wanted =
        !original    ? g_strdup("no more statements")
        : offset < 0 ? g_strdup_printf("'%s'", statement)
                     : g_strdup_printf("'%.80s' (file offset 0x%" PRIX64 ")", statement, offset);
    return bk_error(
        diag, bk_at_line(bk_import_name(in, BK_CODE_SUFFIX), line),
        "an x86 listing is for reading, and only its labels and comments may change; "
        "wanted %s here. Undo the edit; put the new bytes in a named patch under "
        "'patches' in the profile and build --with NAME, or translate text in the PO file",
        wanted);
}

void *bk_program_import(const BkNode *node, BkImport *in, BkDiag *diag) {
    BkProgramFile *program = g_new0(BkProgramFile, 1);
    program->file = bk_import_touched(in, suffix_of(node))
                        ? bk_import_data(in, suffix_of(node), diag)
                        : bk_data_ref(node->data);
    bool ok =
        !bk_import_touched(in, BK_CODE_SUFFIX) || read_listing(node, in, &program->code, diag);
    if (!ok || !program->file)
        g_clear_pointer(&program, bk_program_free);
    return program;
}

static const BkNode *edited_part(const BkNode *node) {
    for (guint i = 0; i < node->children->len; i++)
        if (bk_node_child(node, i)->edited || bk_node_child(node, i)->built)
            return bk_node_child(node, i);
    return NULL;
}

bool bk_program_encode(const BkNode *node, const void *model, BkEncoder *encoder, BkDiag *diag) {
    BkSpan bytes = bk_data_span(((const BkProgramFile *)model)->file);
    BkSpace *space = bk_encoder_space(encoder);
    const BkNode *part = edited_part(node);
    if (bytes.size == bk_data_size(node->data)) {
        bk_space_put(space, 0, bytes, bk_at(node->path));
        return true;
    }
    if (part)
        return bk_error(diag, bk_at(node->path),
                        "this was replaced by a file of another size, in which %s may lie "
                        "elsewhere; undo one of the two edits, or unpack the new file as a game of "
                        "its own",
                        part->path);
    space->size = (int64_t)bytes.size;
    space->max_size = MAX(space->max_size, space->size);
    bk_write_span(bk_space_add_fragment(space, 0, bk_at(node->path), "this file")->bytes, bytes);
    return true;
}

bool bk_program_recheck(const BkNode *node, const void *model, BkEncoder *encoder, BkDiag *diag) {
    BkSpan old = bk_data_span(node->data),
           wanted = bk_data_span(((const BkProgramFile *)model)->file),
           built = bk_data_span(bk_encoder_space(encoder)->built);
    for (size_t i = 0; i < wanted.size; i++)
        if ((i >= old.size || wanted.data[i] != old.data[i]) &&
            (i >= built.size || wanted.data[i] != built.data[i]))
            return bk_error(diag, bk_at_offset(node->path, i),
                            "this byte was edited, and one of the parts or strings changes it too; "
                            "undo one of the two edits");
    return true;
}
