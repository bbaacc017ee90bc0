/* Machine code in the report. */
#include "kinds/code/code.h"
#include "kinds/describers.h"

bool bk_code_describe(const BkNode *node, BkDescription *out, [[maybe_unused]] BkDiag *diag) {
    const BkCode *code = node->model;
    g_autoptr(GString) listing = bk_code_write_listing(node);
    bk_show_fact(out, "Processor", "%s", code->analysis->cpu->name);
    bk_show_listing(out, listing->str);
    return true;
}
