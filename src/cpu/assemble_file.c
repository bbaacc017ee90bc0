#include "bunkai/code.h"
#include "cpu/assembly.h"
#include "files/stage.h"
#include "files/text.h"

bool bk_assemble(const char *source, const char *output, BkDiag *diag) {
    g_autofree char *text = bk_text_read(source, NULL, diag);
    if (!text)
        return false;
    bool ok;
    g_autoptr(BkAssembly) assembly = bk_assembly_new(&bk_cpu_z80, text, source, NULL, &ok, diag);
    BkRange extent = bk_assembly_extent(assembly);
    g_autoptr(BkData) nothing = bk_data_copy((BkSpan){});
    g_autoptr(BkLink) link = bk_link_new();
    BkSpace *space = bk_link_add_space(link, output, nothing);
    space->max_size = bk_range_size(extent);
    bk_assembly_place(assembly, space, extent.first, NULL);
    if (!bk_link_run(link, diag) || !ok)
        return false;
    if (bk_range_size(extent) == 0)
        return bk_error(diag, bk_at(source),
                        "wanted instructions or data, found none; is this the right file?");
    return bk_write_file(output, space->built, (const char *[]){source, NULL}, diag);
}
