#include "gfx/outputs.h"

#include "base/number.h"
#include "files/png.h"
#include "files/stage.h"

enum { BYTES_A_LINE = 16 };

struct BkOutputs {
    const BkDestination *to;
    const char *byte_directive;
    char *name;
    GHashTable *files; /* suffix -> BkData */
    GString *source, *header;
};

/* Owned. */
static char *as_identifier(const char *text) {
    char *name = g_strconcat(g_ascii_isalpha(*text) ? "" : "gfx_", text, NULL);
    return g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
}

BkOutputs *bk_outputs_new(const BkDestination *to, const BkTarget *target, const char *name) {
    BkOutputs *outputs = g_new(BkOutputs, 1);
    *outputs = (BkOutputs){to,
                           bk_yaml_text(target->spec, "byte_directive", "db"),
                           as_identifier(to->name ? to->name : name),
                           bk_data_table_new(),
                           g_string_new(NULL),
                           g_string_new("#pragma once\n\n#include <stdint.h>\n\n")};
    if (to->format == BK_AS_C)
        g_string_printf(outputs->source, "#include \"%s.gfx.h\"\n", outputs->name);
    return outputs;
}

void bk_outputs_free(BkOutputs *outputs) {
    if (!outputs)
        return;
    g_free(outputs->name);
    g_hash_table_unref(outputs->files);
    g_string_free(outputs->source, TRUE);
    g_string_free(outputs->header, TRUE);
    g_free(outputs);
}

void bk_outputs_add_file(BkOutputs *outputs, const char *suffix, BkData *data) {
    g_hash_table_insert(outputs->files, g_strdup(suffix), data);
}

static void write_c(const BkOutputs *outputs, const char *symbol, BkSpan bytes, uint32_t size,
                    BkEndian endian) {
    g_autofree char *declaration = g_strdup_printf(
        "const uint%" PRIu32 "_t %s[%zu]", size == 3 ? 32 : size * 8, symbol, bytes.size / size);
    g_string_append_printf(outputs->header, "extern %s;\n", declaration);
    g_string_append_printf(outputs->source, "\n%s = {", declaration);
    for (size_t at = 0; at < bytes.size; at += size) {
        g_string_append(outputs->source, at % BYTES_A_LINE < size ? "\n    0x" : " 0x");
        bk_append_hex(outputs->source, bk_load(bytes.data + at, size, endian), size * 2);
        g_string_append_c(outputs->source, ',');
    }
    g_string_append(outputs->source, "\n};\n");
}

/* In decimal, since assemblers do not agree on how to write hex. */
static void write_assembly(const BkOutputs *outputs, const char *symbol, BkSpan bytes) {
    g_string_append_printf(outputs->source, "%s:", symbol);
    for (size_t at = 0; at < bytes.size; at++) {
        if (at % BYTES_A_LINE)
            g_string_append_c(outputs->source, ',');
        else
            g_string_append_printf(outputs->source, "\n\t%s ", outputs->byte_directive);
        bk_append_decimal(outputs->source, bytes.data[at]);
    }
    g_string_append(outputs->source, "\n\n");
}

void bk_outputs_add_table(BkOutputs *outputs, const char *part, GByteArray *bytes, uint32_t size,
                          BkEndian endian) {
    g_autoptr(BkData) data = bk_data_take_array(bytes);
    g_autofree char *joined = g_strconcat(outputs->name, "_", part, NULL);
    g_autofree char *symbol = as_identifier(joined);
    g_autofree char *suffix = g_strconcat(".", part, ".bin", NULL);
    if (outputs->to->format == BK_AS_C)
        write_c(outputs, symbol, bk_data_span(data), size, endian);
    else if (outputs->to->format == BK_AS_ASSEMBLY)
        write_assembly(outputs, symbol, bk_data_span(data));
    else
        bk_outputs_add_file(outputs, suffix, g_steal_pointer(&data));
}

static void add_text(BkOutputs *outputs, const char *suffix, const GString *text) {
    bk_outputs_add_file(outputs, suffix, bk_data_copy(bk_span_of_text(text->str)));
}

bool bk_outputs_write(BkOutputs *outputs, const char *const *inputs, BkDiag *diag) {
    BkDataFormat format = outputs->to->format;
    if (format != BK_AS_BINARY)
        add_text(outputs, format == BK_AS_C ? ".c" : ".asm", outputs->source);
    if (format == BK_AS_C)
        add_text(outputs, ".h", outputs->header);
    g_autoptr(BkStage) stage = bk_stage_new(outputs->to->folder);
    GHashTableIter files;
    g_hash_table_iter_init(&files, outputs->files);
    for (void *suffix, *data; g_hash_table_iter_next(&files, &suffix, &data);) {
        /* A name such as main must not cost anyone their own main.c. */
        bool is_source = !strchr((char *)suffix + 1, '.');
        g_autofree char *name = g_strconcat(outputs->name, is_source ? ".gfx" : "", suffix, NULL);
        g_autofree char *path = g_build_filename(outputs->to->folder, name, NULL);
        if (!bk_check_output(path, inputs, diag) ||
            !bk_stage_put(stage, name, data, BK_REPRODUCIBLE, diag))
            return false;
    }
    return bk_stage_commit(stage, diag);
}

bool bk_gfx_save(const char *path, BkPicture *picture, const char *const *inputs, BkDiag *diag) {
    bk_picture_index(picture);
    return bk_png_write(path, picture, inputs, diag);
}
