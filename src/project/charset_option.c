#include "project/charset_option.h"

#include "files/text.h"

BkCharset *bk_node_charset(const BkNode *node, const BkYaml *options, BkDiag *diag) {
    const char *table = bk_yaml_text(options, "table", NULL);
    BkPlace place = bk_yaml_place(options, "encoding");
    if (!table)
        return bk_charset_for_encoding(bk_yaml_text(options, "encoding", "ascii"), place, diag);
    if (bk_yaml_get(options, "encoding")) {
        bk_error(diag, place,
                 "give 'encoding' or 'table', not both; for the table file's own "
                 "encoding, use 'table_encoding'");
        return NULL;
    }
    g_autofree char *text =
        bk_text_decode(bk_data_span(bk_node_profile_file(node, table)),
                       bk_yaml_text(options, "table_encoding", NULL), table, diag);
    return text ? bk_charset_for_table(text, table, diag) : NULL;
}
