/* A script in the report. */
#include "kinds/describers.h"
#include "kinds/script/script.h"

bool bk_script_describe(const BkNode *node, BkDescription *out, [[maybe_unused]] BkDiag *diag) {
    const BkScript *script = node->model;
    g_autoptr(GString) listing = bk_script_write_lines(node, false);
    bk_show_fact(out, "Bytecode", "%s", bk_yaml_text(node->options, "bytecode", ""));
    bk_show_fact(out, "Entries", "%u", script->entries->len);
    bk_show_listing(out, listing->str);
    for (guint i = 0; i < script->texts->len; i++) {
        const BkScriptText *text = bk_script_text(script, i);
        if (text->id)
            bk_show_string(out, &(BkShownString){text->id, text->instruction});
    }
    return true;
}
