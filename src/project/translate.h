/* What every kind does to a translation before it encodes it. */
#pragma once

#include "project/charset_option.h"

/* clang-format off */
#define BK_TRANSLATION_KEYS                                                                        \
    {"substitute", BK_KEY_TEXT, BK_NAMED, "text to replace in translations, such as `\"é\": e`"},  \
    {"optional_tags", BK_KEY_TEXT, BK_MANY, "tags that a translation may leave out"}
/* clang-format on */

/* Owned: the translation with the substitutions of `options` made. NULL if it has lost a control
 * tag of `original`; tags for white space and line breaks may go. */
char *bk_translation_prepare(const BkTranslation *translation, const char *original,
                             const BkYaml *options, BkCharset *charset, BkDiag *diag);
