/* Bytes that nothing describes, and bytes that the profile gives away. The model is a BkData. */
#include "kinds/raw.h"

#include "project/describe.h"

/* A whole file keeps its own name, so that its own editor opens it. */
static const char *suffix_of(const BkNode *node) {
    return node->is_part ? ".bin" : "";
}

void *bk_raw_decode(BkNode *node, [[maybe_unused]] BkDiag *diag) {
    return bk_data_ref(node->data);
}

void bk_raw_free(void *model) {
    bk_data_unref(model);
}

bool bk_raw_export(const BkNode *node, BkExport *out, BkDiag *diag) {
    return bk_export_file(out, suffix_of(node), BK_FILE_BINARY, bk_data_ref(node->model), diag);
}

void *bk_raw_import(const BkNode *node, BkImport *in, BkDiag *diag) {
    g_autoptr(BkData) data = bk_import_data(in, suffix_of(node), diag);
    if (data && node->is_part && bk_data_size(data) != bk_data_size(node->data)) {
        bk_error(diag, bk_at(bk_import_name(in, suffix_of(node))),
                 "wanted %zu bytes, found %zu; what lies between other parts must keep its size",
                 bk_data_size(node->data), bk_data_size(data));
        return NULL;
    }
    return g_steal_pointer(&data);
}

bool bk_raw_equal(const void *a, const void *b) {
    return bk_data_equal((BkData *)a, (BkData *)b);
}

bool bk_raw_encode([[maybe_unused]] const BkNode *node, const void *model, BkEncoder *encoder,
                   BkDiag *diag) {
    return bk_encoder_put(encoder, bk_data_ref((BkData *)model), diag);
}

/* The linker may re-point a pointer among these bytes, so only the edited ones must be there. */
static bool raw_recheck(const BkNode *node, const void *model, BkEncoder *encoder,
                        [[maybe_unused]] BkDiag *diag) {
    BkData *built = bk_node_output(encoder->host, NULL);
    if (!node->is_part)
        return bk_data_equal(built, (BkData *)model);
    BkSpan old = bk_data_span(node->data), wanted = bk_data_span((BkData *)model);
    const uint8_t *found = bk_data_span(built).data + node->at.first;
    for (size_t i = 0; i < wanted.size; i++)
        if (wanted.data[i] != old.data[i] && wanted.data[i] != found[i])
            return false;
    return true;
}

bool bk_raw_describe(const BkNode *node, BkDescription *out, [[maybe_unused]] BkDiag *diag) {
    bk_show_bytes(out, node->data, node->at.first + node->load);
    return true;
}

const BkKind bk_kind_raw = {
    .name = "raw",
    .summary = "Bytes as they are. A whole file may change its size; a part may not.",
    .flags = BK_KIND_OPAQUE,
    .decode = bk_raw_decode,
    .free_model = bk_raw_free,
    .export = bk_raw_export,
    .import = bk_raw_import,
    .equal = bk_raw_equal,
    .encode = bk_raw_encode,
    .recheck = raw_recheck,
    .describe = bk_raw_describe,
};

const BkKind bk_kind_free = {
    .name = "free",
    .summary = "A part that the game never reads. Text that has grown moves into it, and code may "
               "be put there with `org`.",
    .flags = BK_KIND_OPAQUE,
    .describe = bk_raw_describe,
};
