#include "codec/patch.h"

#include "bunkai/patch.h"
#include "files/disk.h"
#include "files/stage.h"

bool bk_patch_format_for(const char *path, BkPatchFormat *format, BkDiag *diag) {
    g_autofree char *lower = g_ascii_strdown(path, -1);
    *format = g_str_has_suffix(lower, ".ips") ? BK_PATCH_IPS : BK_PATCH_BPS;
    return *format == BK_PATCH_IPS || g_str_has_suffix(lower, ".bps") ||
           bk_error(diag, bk_at(path), "a patch's name must end in .bps or .ips");
}

BkData *bk_patch_decode(BkData *patch, BkData *old, const char *name, BkDiag *diag) {
    BkSpan bytes = bk_data_span(patch);
    if (bk_span_starts(bytes, bk_span_of_text("BPS1")))
        return bk_bps_decode(bytes, old, name, diag);
    if (bk_span_starts(bytes, bk_span_of_text("PATCH")))
        return bk_ips_decode(bytes, old, name, diag);
    bk_error(diag, bk_at(name),
             "wanted a BPS or IPS patch, which starts with BPS1 or PATCH; is "
             "it still zipped, or are the arguments swapped?");
    return NULL;
}

BkData *bk_patch_encode(BkPatchFormat format, BkData *old, BkData *changed, const char *name,
                        BkDiag *diag) {
    if (MAX(bk_data_size(old), bk_data_size(changed)) > BK_PATCH_MAX_TARGET) {
        bk_error(diag, bk_at(name), "a patched file may have 2 GiB at most");
        return NULL;
    }
    g_autoptr(BkData) patch = format == BK_PATCH_IPS ? bk_ips_encode(old, changed, name, diag)
                                                     : bk_bps_encode(old, changed);
    g_autoptr(BkData) result = patch ? bk_patch_decode(patch, old, name, diag) : NULL;
    if (result && bk_data_equal(result, changed))
        return g_steal_pointer(&patch);
    if (patch)
        bk_error(diag, bk_at(name),
                 "the patch does not give the new file; this is a fault in "
                 "bunkai, please report it");
    return NULL;
}

bool bk_patch_create(const char *old, const char *changed, const char *patch, BkDiag *diag) {
    BkPatchFormat format;
    g_autoptr(BkData) before = bk_disk_read(old, diag);
    g_autoptr(BkData) after = bk_disk_read(changed, diag);
    if (!bk_patch_format_for(patch, &format, diag) || !before || !after)
        return false;
    g_autoptr(BkData) data = bk_patch_encode(format, before, after, changed, diag);
    return data && bk_write_file(patch, data, (const char *[]){old, changed, NULL}, diag);
}

bool bk_patch_apply(const char *patch, const char *old, const char *output, BkDiag *diag) {
    g_autoptr(BkData) data = bk_disk_read(patch, diag);
    g_autoptr(BkData) before = bk_disk_read(old, diag);
    g_autoptr(BkData) after = data && before ? bk_patch_decode(data, before, patch, diag) : NULL;
    return after && bk_write_file(output, after, (const char *[]){old, patch, NULL}, diag);
}
