#include "machine/memory.h"

#include "base/ranges.h"

enum { PAGE = BK_Z80_PAGE_SIZE };

static BkPage *add_page(BkMemory *memory, uint32_t index, uint8_t fill) {
    BkPage *page = g_new0(BkPage, 1);
    page->address = (uint16_t)(index * PAGE);
    page->bank = -1;
    memset(page->cpu.bytes, fill, PAGE);
    memset(page->cpu.marks, BK_Z80_READ_ONLY, PAGE);
    g_ptr_array_add(memory->pages, page);
    return page;
}

/* Copies into the part of `page` that lies in `at`, whose first address shows `offset`. */
static void load_rom(BkPage *page, const BkYaml *area, BkSpan region, size_t offset) {
    BkRange at = bk_yaml_range(area, "at", (BkRange){});
    int64_t first = MAX(at.first, page->address), last = MIN(at.last, page->address + PAGE - 1);
    uint8_t fill = (uint8_t)bk_yaml_int(area, "fill", 0);
    for (int64_t address = first; address <= last; address++) {
        size_t from = offset + (size_t)(address - at.first);
        page->cpu.bytes[address % PAGE] = from < region.size ? region.data[from] : fill;
    }
    page->region = bk_yaml_text(area, "region", NULL);
    page->offset = offset + (size_t)(page->address - at.first);
}

static void add_window(BkMemory *memory, const BkYaml *area, BkRange at, BkSpan region) {
    BkWindow window = {bk_yaml_get(area, "bank"), (uint32_t)at.first / PAGE,
                       (uint32_t)bk_range_size(at) / PAGE, (uint32_t)bk_yaml_int(area, "banks", 1)};
    window.pages = g_new(BkZ80Page *, (size_t)window.page_count * window.bank_count);
    for (uint32_t i = 0; i < window.page_count * window.bank_count; i++) {
        BkPage *page = add_page(memory, window.first_page + i % window.page_count, 0);
        page->bank = (int32_t)(i / window.page_count);
        load_rom(page, area, region,
                 (size_t)(bk_yaml_int(area, "offset", 0) + page->bank * bk_range_size(at)));
        window.pages[i] = &page->cpu;
    }
    g_array_append_val(memory->windows, window);
    bk_memory_select_bank(memory, &window, 0);
}

static void make_ram(BkMemory *memory, const BkYaml *area, BkRange at) {
    bool is_video = bk_yaml_flag(area, "video", false), is_loaded = bk_yaml_get(area, "region");
    for (int64_t address = at.first; address <= at.last; address++) {
        BkPage *page = bk_memory_page(memory, (uint16_t)address);
        page->is_ram = true;
        page->is_video |= is_video;
        page->cpu.marks[address % PAGE] = 0;
        if (!is_loaded)
            page->cpu.bytes[address % PAGE] = 0;
    }
}

static void add_mirrors(BkMemory *memory, BkRange at, uint32_t mirror) {
    for (uint32_t bits = 0; bk_next_mirror(&bits, mirror);)
        for (int64_t index = at.first / PAGE; index <= at.last / PAGE; index++)
            bk_z80_core_map(memory->core, (uint8_t)(index | bits / PAGE),
                            bk_z80_core_page(memory->core, (uint16_t)(index * PAGE)));
}

static bool check_area(const BkYaml *area, BkRange at, uint32_t mirror, BkDiag *diag) {
    bool is_banked = bk_yaml_get(area, "bank");
    if (mirror % PAGE || (mirror & (at.first | at.last)))
        return bk_error(diag, bk_yaml_place(area, "mirror"),
                        "the mirror of memory wants address bits from 8 up that 'at' leaves at 0");
    if (is_banked && (at.first % PAGE || (at.last + 1) % PAGE))
        return bk_error(diag, bk_yaml_place(area, "at"),
                        "a banked window must start and end on a multiple of 0x100");
    if (is_banked && (mirror || !bk_yaml_get(area, "region") || !bk_yaml_get(area, "banks") ||
                      bk_yaml_get(area, "writable")))
        return bk_error(
            diag, area->place,
            "a banked window wants 'region' and 'banks', and no 'mirror' or 'writable'");
    return true;
}

static bool add_area(BkMemory *memory, const BkYaml *area, const BkRegions *regions, BkDiag *diag) {
    BkRange at = bk_yaml_range(area, "at", (BkRange){});
    uint32_t mirror = (uint32_t)bk_yaml_int(area, "mirror", 0);
    const BkYaml *name = bk_yaml_get(area, "region");
    if (!check_area(area, at, mirror, diag))
        return false;
    BkData *region = name ? regions->find(regions->user, name->text, name->place, diag) : NULL;
    if (name && !region)
        return false;
    if (bk_yaml_get(area, "bank")) {
        add_window(memory, area, at, bk_data_span(region));
        return true;
    }
    for (int64_t index = at.first / PAGE; region && index <= at.last / PAGE; index++)
        load_rom(bk_memory_page(memory, (uint16_t)(index * PAGE)), area, bk_data_span(region),
                 (size_t)bk_yaml_int(area, "offset", 0));
    if (bk_yaml_flag(area, "writable", !region))
        make_ram(memory, area, at);
    add_mirrors(memory, at, mirror);
    return true;
}

BkMemory *bk_memory_new(const BkYaml *spec, const BkRegions *regions, BkZ80Core *core,
                        BkDiag *diag) {
    BkMemory *memory = g_new0(BkMemory, 1);
    memory->core = core;
    memory->pages = g_ptr_array_new_with_free_func(g_free);
    memory->windows = g_array_new(FALSE, FALSE, sizeof(BkWindow));
    uint8_t unmapped = (uint8_t)bk_yaml_int(spec, "unmapped", 0xFF);
    for (uint32_t index = 0; index < BK_Z80_PAGES; index++)
        bk_z80_core_map(core, (uint8_t)index, &add_page(memory, index, unmapped)->cpu);
    const BkYaml *areas = bk_yaml_get(spec, "memory");
    bool ok = true;
    for (size_t i = 0; i < areas->count; i++)
        ok &= add_area(memory, areas->items[i], regions, diag);
    if (!ok)
        g_clear_pointer(&memory, bk_memory_free);
    return memory;
}

void bk_memory_free(BkMemory *memory) {
    if (!memory)
        return;
    for (guint i = 0; i < memory->windows->len; i++)
        g_free(g_array_index(memory->windows, BkWindow, i).pages);
    g_array_unref(memory->windows);
    g_ptr_array_unref(memory->pages);
    g_free(memory);
}

void bk_memory_select_bank(BkMemory *memory, const BkWindow *window, uint32_t bank) {
    size_t first = (size_t)(bank % window->bank_count) * window->page_count;
    bk_z80_core_map_many(memory->core, window->first_page, window->pages + first,
                         window->page_count);
}

void bk_memory_mark(BkMemory *memory, uint16_t address, uint8_t marks) {
    bk_memory_page(memory, address)->cpu.marks[address % PAGE] |= marks;
    for (guint i = 0; i < memory->windows->len; i++) {
        const BkWindow *window = &g_array_index(memory->windows, BkWindow, i);
        uint32_t index = address / PAGE - window->first_page;
        for (uint32_t bank = 0; index < window->page_count && bank < window->bank_count; bank++)
            window->pages[bank * window->page_count + index]->marks[address % PAGE] |= marks;
    }
}

void bk_memory_record_uses(BkMemory *memory) {
    for (guint i = 0; i < memory->pages->len; i++) {
        BkPage *page = memory->pages->pdata[i];
        for (uint32_t offset = 0; offset < PAGE; offset++)
            page->cpu.marks[offset] |= BK_MARK_FIRST_READ | BK_MARK_FIRST_WRITE;
    }
}
