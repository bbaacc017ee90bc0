#include "analysis/pairing/sketch.h"

#include "base/order.h"

BkSketch *bk_sketch_new(void) {
    BkSketch *sketch = g_new0(BkSketch, 1);
    sketch->lines = g_array_new(FALSE, FALSE, sizeof(BkSketchLine));
    sketch->targets = g_array_new(FALSE, FALSE, sizeof(BkSketchTarget));
    sketch->fields = g_array_new(FALSE, FALSE, sizeof(BkSketchField));
    return sketch;
}

void bk_sketch_free(BkSketch *sketch) {
    if (!sketch)
        return;
    g_array_unref(sketch->lines);
    g_array_unref(sketch->targets);
    g_array_unref(sketch->fields);
    g_free(sketch);
}

void bk_sketch_add(BkSketch *sketch, BkSketchLine line) {
    line.first_target = sketch->targets->len;
    g_array_append_val(sketch->lines, line);
}

void bk_sketch_add_target(BkSketch *sketch, uint32_t address, bool certain) {
    bk_sketch_add_number(sketch, (BkSketchTarget){address, .certain = certain, .value = address});
}

void bk_sketch_add_number(BkSketch *sketch, BkSketchTarget target) {
    target.line = BK_UNMATCHED;
    g_array_append_val(sketch->targets, target);
}

void bk_sketch_add_field(BkSketch *sketch, BkSketchField field) {
    g_array_append_val(sketch->fields, field);
}

void bk_sketch_add_bytes(BkSketch *sketch, uint32_t address, BkSpan bytes, bool starts_block) {
    for (uint32_t i = 0; i < bytes.size; i++)
        bk_sketch_add(sketch, (BkSketchLine){bytes.data[i], bytes.data[i], address + i, 1,
                                             .type = BK_SKETCH_BYTE,
                                             .starts_routine = starts_block && i == 0});
}

static int64_t last_address_of(const void *item) {
    const BkSketchLine *line = item;
    return (int64_t)line->address + line->size - 1;
}

uint32_t bk_sketch_seek(const BkSketch *sketch, int64_t address) {
    return bk_first_at_least(sketch->lines, sizeof(BkSketchLine), last_address_of, address);
}

uint32_t bk_sketch_find(const BkSketch *sketch, int64_t address) {
    uint32_t index = bk_sketch_seek(sketch, address);
    return index < sketch->lines->len && bk_sketch_line(sketch, index)->address <= address
               ? index
               : BK_UNMATCHED;
}

void bk_sketch_finish(BkSketch *sketch) {
    if (sketch->lines->len)
        g_array_index(sketch->lines, BkSketchLine, 0).starts_routine = true;
    for (guint i = 0; i < sketch->targets->len; i++) {
        BkSketchTarget *target = &g_array_index(sketch->targets, BkSketchTarget, i);
        uint32_t line = bk_sketch_find(sketch, target->address);
        if (line != BK_UNMATCHED && bk_sketch_line(sketch, line)->address == target->address)
            target->line = line;
    }
}
