/* The kinds `bfnt`, `pi` and `cdg`. */
#include "kinds/bitmap/bitmap.h"

#define COLUMNS_KEY                                                                              \
    {                                                                                            \
        "columns",           BK_KEY_NUMBER, 0, "pictures in a row; 16, or 1 if there are fewer", \
        .limits = {1, 4096},                                                                     \
    }
#define PALETTE_KEY \
    {"palette", BK_KEY_TEXT, BK_MANY, "colours such as `0xFF8000`, if the file stores none"}
#define BY_INDEX_KEY \
    {"by_index", BK_KEY_FLAG, 0, "read an indexed PNG by its indices, ignoring its colours"}
#define RECOLOUR_KEY {"recolour", BK_KEY_FLAG, 0, "store the PNG's colours as the file's palette"}

static const BkKey bfnt_keys[] = {COLUMNS_KEY, PALETTE_KEY, BY_INDEX_KEY, RECOLOUR_KEY, {}};
static const BkKey cdg_keys[] = {COLUMNS_KEY, PALETTE_KEY, BY_INDEX_KEY, {}};
static const BkKey pi_keys[] = {
    PALETTE_KEY,  BY_INDEX_KEY,
    RECOLOUR_KEY, {"resize", BK_KEY_FLAG, 0, "take a PNG of another size"},
    {},
};

static bool has_head(const BkNode *node, const BkBitmapFormat *format) {
    BkBitmap bitmap;
    return bk_bitmap_read_head(&bitmap, format, bk_data_span(node->data));
}

static bool recognise_bfnt(const BkNode *node) {
    return has_head(node, &bk_bitmap_bfnt);
}

static bool recognise_cdg(const BkNode *node) {
    return has_head(node, &bk_bitmap_cdg);
}

static bool recognise_pi(const BkNode *node) {
    return has_head(node, &bk_bitmap_pi);
}

static void *decode_bfnt(BkNode *node, BkDiag *diag) {
    return bk_bitmap_decode(node, &bk_bitmap_bfnt, diag);
}

static void *decode_cdg(BkNode *node, BkDiag *diag) {
    return bk_bitmap_decode(node, &bk_bitmap_cdg, diag);
}

static void *decode_pi(BkNode *node, BkDiag *diag) {
    return bk_bitmap_decode(node, &bk_bitmap_pi, diag);
}

#define BITMAP_OPERATIONS                                                                 \
    .free_model = bk_bitmap_free, .export = bk_bitmap_export, .import = bk_bitmap_import, \
    .equal = bk_bitmap_equal, .encode = bk_bitmap_encode, .describe = bk_bitmap_describe

const BkKind bk_kind_bfnt = {
    .name = "bfnt",
    .summary = "A PC-98 font or set of sprites (.BFT), as an indexed PNG.",
    .keys = bfnt_keys,
    .recognise = recognise_bfnt,
    .decode = decode_bfnt,
    BITMAP_OPERATIONS,
};

const BkKind bk_kind_cdg = {
    .name = "cdg",
    .summary = "Planar pictures of TH03 to TH05 (.CDG, .CD2), as an indexed PNG in which index 16 "
               "is the mask.",
    .keys = cdg_keys,
    .recognise = recognise_cdg,
    .decode = decode_cdg,
    BITMAP_OPERATIONS,
};

const BkKind bk_kind_pi = {
    .name = "pi",
    .summary = "A PC-98 picture of 16 or 256 colours (.PI), as an indexed PNG.",
    .keys = pi_keys,
    .recognise = recognise_pi,
    .decode = decode_pi,
    BITMAP_OPERATIONS,
};
