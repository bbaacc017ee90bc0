/* An archive in the report. */
#include "kinds/archive/archive.h"
#include "kinds/describers.h"

bool bk_archive_describe(const BkNode *node, BkDescription *out, [[maybe_unused]] BkDiag *diag) {
    const BkArchive *archive = node->model;
    bk_show_fact(out, "Format", "%s", archive->format->name);
    bk_show_fact(out, "Members", "%u", archive->members->len);
    bk_show_table(out, "Members",
                  (const char *[]){"Name", "Kind", "Offset", "Bytes", "Stored in", NULL});
    for (guint i = 0; i < archive->members->len; i++) {
        const BkMember *member = bk_archive_member(archive, i);
        const BkNode *child = bk_node_child(node, i);
        bk_show_link(out, member->name, child, -1);
        if (child->taken_by)
            bk_show_cell(out, "part of %s", child->taken_by->given_name);
        else
            bk_show_cell(out, "%s", child->kind->name);
        bk_show_cell(out, "0x%" PRIX64, member->offset);
        bk_show_cell(out, "%" PRIu64, member->size);
        bk_show_cell(out, "%" PRIu64, member->stored_size);
    }
    return true;
}
