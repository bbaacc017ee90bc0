/* Cutting a program into the lines of its listing. */
#include "kinds/code/writer.h"

enum {
    BYTES_PER_LINE = 8,
    TEXT_PER_LINE = 48,
    SHORTEST_TEXT = 5,
    SHORTEST_FILL = 16,
    /* A run this long is filler even after data, whose own tail it might otherwise be. */
    SURE_PADDING = 1024,
    TARGET_MARKS = BK_MARK_CALLED | BK_MARK_JUMPED | BK_MARK_USED | BK_MARK_ENTRY | BK_MARK_SEED,
    STYLE_MARKS = BK_MARK_TEXT | BK_MARK_PADDING,
};

typedef struct Layout {
    BkCode *code;
    const BkAnalysis *analysis;
    GHashTable *kept_lines; /* may be NULL */
    uint32_t end;           /* of the stretch of own bytes */
    bool after_code;
} Layout;

static bool is_printable(uint8_t byte) {
    return byte >= ' ' && byte <= '~';
}

/* Where data that starts at `address` must end its line. */
static uint32_t data_end(const Layout *layout, uint32_t address) {
    const uint32_t *marks = layout->analysis->marks;
    bool annotated = g_hash_table_size(layout->code->annotations) > 0;
    uint32_t end = address + 1;
    while (
        end < layout->end &&
        !(marks[end] &
          (TARGET_MARKS | BK_MARK_START | BK_MARK_POINTER | BK_MARK_BYTE_OF_ADDRESS)) &&
        !((marks[end] ^ marks[address]) & STYLE_MARKS) &&
        !((marks[end] & BK_MARK_WORD) && !(marks[address] & BK_MARK_WORD)) &&
        !(annotated && bk_code_annotation(layout->code, end)) &&
        !(layout->kept_lines && g_hash_table_contains(layout->kept_lines, GUINT_TO_POINTER(end))))
        end++;
    return end;
}

static uint32_t run_length(const uint8_t *memory, uint32_t address, uint32_t end) {
    uint32_t length = 1;
    /* pasmo counts in 16 bits. */
    while (address + length < end && length < UINT16_MAX &&
           memory[address + length] == memory[address])
        length++;
    return length;
}

/* Counts only printable runs that are mostly letters, digits and spaces, and not all alike. */
static uint32_t text_length(const uint8_t *memory, uint32_t address, uint32_t end) {
    uint32_t length = 0, wordlike = 0, changes = 0;
    for (; address + length < MIN(end, address + TEXT_PER_LINE) &&
           is_printable(memory[address + length]);
         length++) {
        wordlike += g_ascii_isalnum(memory[address + length]) || memory[address + length] == ' ';
        changes += length && memory[address + length] != memory[address + length - 1];
    }
    return length >= SHORTEST_TEXT && wordlike * 4 >= length * 3 && changes * 2 >= length ? length
                                                                                          : 0;
}

static bool is_padding(const Layout *layout, uint32_t address, uint32_t length) {
    const BkAnalysis *analysis = layout->analysis;
    uint8_t value = analysis->memory[address];
    if (bk_marked(analysis, address, BK_MARK_PADDING))
        return true;
    if ((value != 0x00 && value != 0xFF) ||
        bk_marked(analysis, address, TARGET_MARKS | BK_MARK_DATA))
        return false;
    bool before_pin =
        address + length == layout->end || bk_marked(analysis, address + length, BK_MARK_ENTRY);
    if (layout->after_code)
        return length >= SHORTEST_FILL || bk_marked(analysis, address + length, BK_MARK_ENTRY);
    return length >= (before_pin ? SHORTEST_FILL : SURE_PADDING);
}

static BkItem data_item(const Layout *layout, uint32_t address, uint32_t end) {
    const BkAnalysis *analysis = layout->analysis;
    const uint8_t *memory = analysis->memory;
    uint32_t length = 0;
    while (length < BYTES_PER_LINE && address + length + 1 < end &&
           bk_marked(analysis, address + length, BK_MARK_WORD))
        length += 2;
    if (length)
        return (BkItem){address, length, BK_ITEM_WORDS};
    length = run_length(memory, address, end);
    if (is_padding(layout, address, length))
        return (BkItem){address, length, BK_ITEM_PADDING};
    if (length >= SHORTEST_FILL)
        return (BkItem){address, length, BK_ITEM_FILL};
    length = bk_marked(analysis, address, BK_MARK_TEXT) ? 0 : text_length(memory, address, end);
    if (length || bk_marked(analysis, address, BK_MARK_TEXT)) {
        while (address + length < end && length < TEXT_PER_LINE &&
               is_printable(memory[address + length]))
            length++;
        /* The byte after the text is usually its terminator. */
        return (BkItem){address, length + (address + length < end && length < TEXT_PER_LINE),
                        BK_ITEM_TEXT};
    }
    for (length = 1; length < BYTES_PER_LINE && address + length < end; length++)
        if (run_length(memory, address + length, MIN(end, address + length + SHORTEST_FILL)) ==
                SHORTEST_FILL ||
            text_length(memory, address + length, end))
            break;
    return (BkItem){address, length, BK_ITEM_BYTES};
}

/* An instruction that swallows the start of another is cut short there, and shown as bytes. */
static BkItem code_item(Layout *layout, uint32_t address) {
    uint32_t length = 1;
    while (length < bk_analysis_length(layout->analysis, address) &&
           !bk_marked(layout->analysis, address + length, BK_MARK_START))
        length++;
    layout->after_code = !(layout->analysis->lengths[address] & BK_RUNS_ON);
    return (BkItem){address, length, BK_ITEM_INSTRUCTION};
}

static void lay_out_stretch(Layout *layout, uint32_t address) {
    uint32_t (*string_size)(const BkCode *, uint32_t) = layout->code->dialect->string_size;
    for (uint32_t end = 0; address < layout->end;) {
        BkItem item = {address, layout->analysis->cpu->address_size, BK_ITEM_POINTER};
        if (bk_marked(layout->analysis, address, BK_MARK_START)) {
            item = code_item(layout, address);
        } else if (string_size && string_size(layout->code, address)) {
            item = (BkItem){address, string_size(layout->code, address), BK_ITEM_TEXT};
            layout->after_code = false;
        } else {
            if (end <= address)
                end = data_end(layout, address);
            if (bk_marked(layout->analysis, address, BK_MARK_BYTE_OF_ADDRESS))
                item = (BkItem){address, 1, BK_ITEM_BYTE_OF_ADDRESS};
            else if (!bk_marked(layout->analysis, address, BK_MARK_POINTER))
                item = data_item(layout, address, end);
            layout->after_code = false;
        }
        g_array_append_val(layout->code->items, item);
        for (uint32_t i = 0; i < item.size; i++)
            layout->code->item_at[address++] = item.address;
    }
}

void bk_code_lay_out(const BkNode *node, BkCode *code) {
    const BkRanges *own = code->analysis->own;
    for (guint i = 0; i < own->len; i++)
        lay_out_stretch(&(Layout){code, code->analysis, bk_notes_kept_lines(node),
                                  (uint32_t)bk_ranges_at(own, i).last + 1, false},
                        (uint32_t)bk_ranges_at(own, i).first);
}
