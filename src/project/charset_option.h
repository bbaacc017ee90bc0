/* The keys `encoding` and `table`, for every kind that holds text. */
#pragma once

#include "codec/charset.h"
#include "project/kind.h"

/* clang-format off */
#define BK_CHARSET_KEYS                                                                            \
    {"encoding", BK_KEY_TEXT, 0, "the text's encoding, such as `cp932`; `ascii` by default"},      \
    {"table", BK_KEY_FILE, 0, "a .tbl file to use instead of an encoding"},                        \
    {"table_encoding", BK_KEY_TEXT, 0, "the encoding of that file, if it is not UTF-8"}
/* clang-format on */

/* From the map `options`, which belongs to the node's profile. Not to be shared between threads. */
BkCharset *bk_node_charset(const BkNode *node, const BkYaml *options, BkDiag *diag);
