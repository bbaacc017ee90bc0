/* Cutting a node's bytes into the parts that the profile names. What none claims becomes raw. */
#include "codec/signature.h"
#include "project/region.h"

const BkKind bk_kind_parts = {
    .name = "parts",
    .summary =
        "Bytes cut into named parts. Implied by the key `parts`; what no part claims is raw.",
};

static BkNode *add_part(BkNode *host, const char *name, BkRange at, const BkKind *kind) {
    BkNode *part = bk_node_add_child(
        host, name, bk_data_slice(host->data, (size_t)at.first, (size_t)bk_range_size(at)));
    part->is_part = true;
    part->at = at;
    part->kind = kind;
    part->load = host->load;
    return part;
}

/* How often the part's signature occurs, and where. Without one, that is once, over the host. */
static size_t find_signature(const BkYaml *spec, BkSpan host, BkRange *found) {
    *found = bk_range_sized(0, (int64_t)host.size);
    if (!bk_yaml_get(spec, "find"))
        return 1;
    g_autoptr(GArray) signature =
        bk_signature_parse(bk_yaml_text(spec, "find", ""), spec->place, NULL);
    size_t at = 0, count = signature ? bk_signature_find(signature, host, &at) : 0;
    *found = bk_range_sized((int64_t)at, signature ? signature->len : 0);
    return count;
}

bool bk_part_locate(const BkYaml *spec, BkSpan host, int64_t load, BkRange *at) {
    if (find_signature(spec, host, at) != 1)
        return false;
    if (!bk_yaml_get(spec, "at") && !bk_yaml_get(spec, "at_pointer"))
        return at->first <= at->last;
    int64_t origin = at->first;
    *at = bk_yaml_range(spec, "at", (BkRange){0, 0});
    *at = (BkRange){origin + at->first, origin + at->last};
    if (bk_yaml_get(spec, "at_pointer")) {
        BkReader pointer = {host, (size_t)(origin + bk_yaml_int(spec, "at_pointer", 0))};
        at->first = (int64_t)bk_read_uint(&pointer, 2, BK_LITTLE) - load;
        if (pointer.overrun)
            return false;
    }
    if (!strstr(bk_yaml_text(spec, "at", ""), ".."))
        at->last = (int64_t)host.size - 1;
    return 0 <= at->first && at->first <= at->last && at->last < (int64_t)host.size;
}

static bool report_signature(const BkNode *host, const BkYaml *spec, size_t count, BkDiag *diag) {
    bool may_be_absent = bk_yaml_flag(spec, "tentative", false);
    g_autofree char *text = g_strdup_printf(
        "the signature of '%s' must occur once in %s, and occurs %zu times; %s", spec->key,
        host->path, count,
        count ? "make it longer" : "the file may be packed, changed or another version");
    if (!may_be_absent)
        return bk_error(diag, bk_yaml_place(spec, "find"), "%s", text);
    bk_warn(diag, bk_yaml_place(spec, "find"), "left out: %s", text);
    return true;
}

static bool add_described_part(BkNode *host, const BkYaml *spec, BkDiag *diag) {
    int64_t size = (int64_t)bk_data_size(host->data);
    const char *key = bk_yaml_get(spec, "at_pointer") ? "at_pointer" : "at";
    BkRange at;
    bool located = bk_part_locate(spec, bk_data_span(host->data), host->load, &at);
    size_t count = located ? 1 : find_signature(spec, bk_data_span(host->data), &at);
    if (count != 1)
        return report_signature(host, spec, count, diag);
    if (!located)
        return bk_error(diag, bk_yaml_place(spec, key),
                        "'%s' must lie within 0x0..0x%" PRIX64 ", the offsets of %s; found %s: %s",
                        spec->key, MAX(size - 1, 0), host->path, key, bk_yaml_text(spec, key, "0"));
    const BkKind *kind = bk_profile_kind(spec);
    BkNode *part = add_part(host, spec->key, at, kind ? kind : &bk_kind_raw);
    part->options = spec;
    if (bk_yaml_get(spec, "load"))
        part->load = bk_yaml_int(spec, "load", 0) - at.first;
    /* Its own parts and members count from its first byte. */
    if (part->kind == &bk_kind_parts)
        part->load += at.first;
    return true;
}

static bool report_overlap(const BkNode *host, const BkNode *part, int64_t offset, BkDiag *diag) {
    const char *other = "another part";
    for (guint i = 0; i < host->children->len; i++)
        if (bk_node_child(host, i) != part &&
            bk_ranges_hold(bk_node_child(host, i)->extents, offset))
            other = bk_node_child(host, i)->name;
    return bk_error(diag, part->options->place,
                    "'%s' and '%s' both claim offset 0x%04" PRIX64
                    "; correct 'at', or say 'overlay: true' if they are views of the same bytes",
                    part->name, other, offset);
}

static bool open_claiming_part(BkNode *part, BkRanges *claimed, BkRanges *exclusive, BkDiag *diag) {
    if (!bk_node_open(part, diag))
        return false;
    if (part->kind == &bk_kind_parts)
        bk_node_claim(part, part->at);
    bk_ranges_add_all(claimed, part->extents);
    if (bk_yaml_flag(part->options, "overlay", false))
        return true;
    for (guint i = 0; i < part->extents->len; i++) {
        BkRange extent = bk_ranges_at(part->extents, i);
        const BkRange *clash = bk_ranges_find(exclusive, extent);
        if (clash)
            return report_overlap(part->parent, part, MAX(clash->first, extent.first), diag);
    }
    bk_ranges_add_all(exclusive, part->extents);
    return true;
}

/* Filling parts all get their extents before any is opened, since they look at each other. */
static bool open_filling_parts(BkNode *host, BkRanges *claimed, BkDiag *diag) {
    g_autoptr(GPtrArray) fillers = g_ptr_array_new();
    for (int bounded = 1; bounded >= 0; bounded--) {
        for (guint i = 0; i < host->children->len; i++) {
            BkNode *part = bk_node_child(host, i);
            if (!(part->kind->flags & BK_KIND_FILLS) ||
                (bk_yaml_get(part->options, "at") || bk_yaml_get(part->options, "find")) != bounded)
                continue;
            bk_node_claim(part, part->at);
            bk_ranges_remove_all(part->extents, claimed);
            bk_ranges_add_all(claimed, part->extents);
            g_ptr_array_add(fillers, part);
        }
    }
    bool ok = true;
    for (guint i = 0; i < fillers->len; i++)
        ok &= bk_node_open(fillers->pdata[i], diag);
    return ok;
}

static bool add_raw_parts(BkNode *host, const BkRanges *claimed, BkDiag *diag) {
    g_autoptr(BkRanges) rest = bk_ranges_new();
    if (bk_node_is_region(host))
        bk_ranges_add_all(rest, host->extents);
    else
        bk_ranges_add(rest, bk_range_sized(0, (int64_t)bk_data_size(host->data)));
    bk_ranges_remove_all(rest, claimed);
    for (guint i = 0; i < rest->len; i++) {
        g_autofree char *name = g_strdup_printf("raw_%04" PRIX64, bk_ranges_at(rest, i).first);
        add_part(host, name, bk_ranges_at(rest, i), &bk_kind_raw);
    }
    bk_node_name_children(host);
    bool ok = true;
    for (guint i = 0; i < host->children->len; i++)
        ok &= bk_node_open(bk_node_child(host, i), diag);
    return ok;
}

bool bk_parts_open(BkNode *host, BkDiag *diag) {
    const BkYaml *specs = bk_yaml_get(host->options, "parts");
    bool ok = true;
    for (size_t i = 0; specs && i < specs->count; i++)
        if (bk_profile_applies(specs->items[i], host->tree->exact))
            ok &= add_described_part(host, specs->items[i], diag);
    bk_node_name_children(host);
    g_autoptr(BkRanges) claimed = bk_ranges_new();
    g_autoptr(BkRanges) exclusive = bk_ranges_new();
    for (guint i = 0; i < host->children->len; i++)
        if (!(bk_node_child(host, i)->kind->flags & BK_KIND_FILLS))
            ok &= open_claiming_part(bk_node_child(host, i), claimed, exclusive, diag);
    return ok && open_filling_parts(host, claimed, diag) &&
           (host->kind != &bk_kind_parts || add_raw_parts(host, claimed, diag));
}
