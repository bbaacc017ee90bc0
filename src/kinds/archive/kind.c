/* The kinds `archive` and `tfpk`. The model is a BkArchive, and the children are the members. */
#include "base/suggest.h"
#include "kinds/archive/archive.h"
#include "kinds/describers.h"

/* Those with a signature come first. */
static const BkArchiveFormat *const formats[] = {
    &bk_format_pbg3, &bk_format_pbg4,       &bk_format_pbgz,   &bk_format_tha1,
    &bk_format_tfpk, &bk_format_cga,        &bk_format_tf_a,   &bk_format_tf_a_long,
    &bk_format_tf_b, &bk_format_tf_b_plain, &bk_format_pc98_a, &bk_format_pc98_b,
};

static const char *const format_names[] = {"pbg3",   "pbg4",   "pbgz",      "tha1", "tfpk",
                                           "cga",    "tf-a",   "tf-a-long", "tf-b", "tf-b-plain",
                                           "pc98-a", "pc98-b", NULL};

static const BkKey keys[] = {
    {"format", BK_KEY_CHOICE, 0, "for `archive create`; an existing file's is recognised",
     .choices = format_names},
    {"keys", BK_KEY_FILE, 0,
     "the format's keys and names; by default the bundled keys/FORMAT.yaml"},
    {"variant", BK_KEY_TEXT, 0, "which of those keys to use, where the contents do not tell"},
    {"names", BK_KEY_TEXT, BK_MANY, "more names for members that are stored by hash"},
    {},
};

const BkArchiveFormat *bk_archive_probe(BkSpan file) {
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (formats[i]->probe(formats[i], file))
            return formats[i];
    return NULL;
}

const BkArchiveFormat *bk_archive_format_named(const char *name, BkDiag *diag) {
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strcasecmp(formats[i]->name, name) == 0)
            return formats[i];
    g_autofree char *advice = bk_suggest(name, format_names);
    bk_error(diag, bk_at(NULL), "there is no archive format '%s'; %s", name, advice);
    return NULL;
}

static bool recognise_signed(const BkNode *node) {
    return bk_format_tfpk.probe(&bk_format_tfpk, bk_data_span(node->data));
}

static bool recognise_writable(const BkNode *node) {
    return !recognise_signed(node) && bk_archive_probe(bk_data_span(node->data));
}

static void *decode(BkNode *node, BkDiag *diag) {
    const BkArchiveFormat *format = bk_archive_probe(bk_data_span(node->data));
    if (!format) {
        g_autofree char *known = g_strjoinv(", ", (char **)format_names);
        bk_error(diag, bk_at(node->path),
                 "wanted an archive (%s), found none of them; if it is one, it is cut short or "
                 "damaged",
                 known);
        return NULL;
    }
    BkArchive *archive = bk_archive_read(format, node, diag);
    for (guint i = 0; archive && i < archive->members->len; i++)
        bk_node_add_child(node, bk_archive_member(archive, i)->name, NULL);
    return archive;
}

static BkData *extract(const BkNode *node, const BkNode *child, BkDiag *diag) {
    const BkArchive *archive = node->model;
    return bk_shelf_put(archive->shelf, bk_archive_member(archive, child->index)->shelf_offset,
                        bk_archive_unpack_member(archive, child->index, diag));
}

static void free_model(void *model) {
    bk_archive_free(model);
}

static bool encode(const BkNode *node, const void *model, BkEncoder *encoder, BkDiag *diag) {
    g_autofree BkData **contents = g_new0(BkData *, node->children->len);
    for (guint i = 0; i < node->children->len; i++) {
        BkNode *child = bk_node_child(node, i);
        if ((child->built || encoder->forced) && !(contents[i] = bk_node_output(child, diag)))
            return false;
    }
    return bk_encoder_put(encoder, bk_archive_write(model, contents, bk_node_work(node), diag),
                          diag);
}

const BkKind bk_kind_archive = {
    .name = "archive",
    .summary = "An archive of the Touhou or Seihou games. Format and keys are recognised from its "
               "contents; members that are not edited keep their packed bytes.",
    .flags = BK_KIND_CONTAINER,
    .keys = keys,
    .recognise = recognise_writable,
    .decode = decode,
    .extract = extract,
    .free_model = free_model,
    .encode = encode,
    .describe = bk_archive_describe,
};

const BkKind bk_kind_tfpk = {
    .name = "tfpk",
    .summary = "A signed archive, which can be read but not written.",
    .flags = BK_KIND_CONTAINER,
    .keys = keys,
    .recognise = recognise_signed,
    .decode = decode,
    .extract = extract,
    .free_model = free_model,
    .describe = bk_archive_describe,
};
