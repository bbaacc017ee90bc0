/* Families of opcodes by their bit fields, expanded once into a form for every opcode. */
#include "cpu/z80.h"

/* clang-format off */
const char *const bk_z80_mnemonics[] = {
    "add", "adc", "sub", "sbc", "and", "xor", "or", "cp",
    "rlc", "rrc", "rl", "rr", "sla", "sra", "sll", "srl",
    "rlca", "rrca", "rla", "rra", "daa", "cpl", "scf", "ccf",
    "ldi", "ldd", "ldir", "lddr", "cpi", "cpd", "cpir", "cpdr",
    "ini", "ind", "inir", "indr", "outi", "outd", "otir", "otdr",
    "bit", "res", "set", "ld", "inc", "dec", "push", "pop", "ex", "exx",
    "jp", "jr", "djnz", "call", "rst", "ret", "reti", "retn",
    "nop", "halt", "di", "ei", "im", "in", "out", "neg", "rrd", "rld", NULL};

const char *const bk_z80_operand_names[] = {
    "", "b", "c", "d", "e", "h", "l", "(hl)", "a", "ixh", "ixl", "iyh", "iyl", "i", "r", "f",
    "bc", "de", "hl", "sp", "af", "af'", "ix", "iy", "(bc)", "(de)", "(sp)", "(c)", "(ix)", "(iy)",
    "nz", "z", "nc", "po", "pe", "p", "m", NULL};
/* clang-format on */

/* Operands that are chosen by a field of the opcode. The low field is bits 0-2, the high one 3-5.
 */
enum {
    LOW_REGISTER = Z80_CONSTANT + 1,
    HIGH_REGISTER,
    PAIR,
    STACK_PAIR,
    CONDITION,
    NEAR_CONDITION,
    BIT_NUMBER,
    RESTART,
    MODE,
};

/* An opcode belongs to the first family whose pattern it fits. In a pattern, `m` bits are added
 * to the mnemonic, and `.` bits are for the operands or make no difference. */
typedef struct Family {
    const char *pattern;
    BkZ80Mnemonic mnemonic;
    uint8_t operands[2];
} Family;

static const Family plain_families[] = {
    {"00000000", Z80_NOP},
    {"00001000", Z80_EX, {Z80_AF, Z80_AF_SHADOW}},
    {"00010000", Z80_DJNZ, {Z80_RELATIVE}},
    {"00011000", Z80_JR, {Z80_RELATIVE}},
    {"001..000", Z80_JR, {NEAR_CONDITION, Z80_RELATIVE}},
    {"00..0001", Z80_LD, {PAIR, Z80_WORD}},
    {"00..1001", Z80_ADD, {Z80_HL, PAIR}},
    {"00000010", Z80_LD, {Z80_AT_BC, Z80_A}},
    {"00001010", Z80_LD, {Z80_A, Z80_AT_BC}},
    {"00010010", Z80_LD, {Z80_AT_DE, Z80_A}},
    {"00011010", Z80_LD, {Z80_A, Z80_AT_DE}},
    {"00100010", Z80_LD, {Z80_AT_WORD, Z80_HL}},
    {"00101010", Z80_LD, {Z80_HL, Z80_AT_WORD}},
    {"00110010", Z80_LD, {Z80_AT_WORD, Z80_A}},
    {"00111010", Z80_LD, {Z80_A, Z80_AT_WORD}},
    {"00..m011", Z80_INC, {PAIR}},
    {"00...10m", Z80_INC, {HIGH_REGISTER}},
    {"00...110", Z80_LD, {HIGH_REGISTER, Z80_BYTE}},
    {"00mmm111", Z80_RLCA},
    {"01110110", Z80_HALT},
    {"01......", Z80_LD, {HIGH_REGISTER, LOW_REGISTER}},
    {"1000m...", Z80_ADD, {Z80_A, LOW_REGISTER}},
    {"10011...", Z80_SBC, {Z80_A, LOW_REGISTER}},
    {"10mmm...", Z80_ADD, {LOW_REGISTER}},
    {"1100m110", Z80_ADD, {Z80_A, Z80_BYTE}},
    {"11011110", Z80_SBC, {Z80_A, Z80_BYTE}},
    {"11mmm110", Z80_ADD, {Z80_BYTE}},
    {"11...000", Z80_RET, {CONDITION}},
    {"11..0001", Z80_POP, {STACK_PAIR}},
    {"11..0101", Z80_PUSH, {STACK_PAIR}},
    {"11001001", Z80_RET},
    {"11011001", Z80_EXX},
    {"11101001", Z80_JP, {Z80_AT_HL}},
    {"11111001", Z80_LD, {Z80_SP, Z80_HL}},
    {"11...010", Z80_JP, {CONDITION, Z80_WORD}},
    {"11000011", Z80_JP, {Z80_WORD}},
    {"11010011", Z80_OUT, {Z80_AT_BYTE, Z80_A}},
    {"11011011", Z80_IN, {Z80_A, Z80_AT_BYTE}},
    {"11100011", Z80_EX, {Z80_AT_SP, Z80_HL}},
    {"11101011", Z80_EX, {Z80_DE, Z80_HL}},
    {"1111m011", Z80_DI},
    {"11...100", Z80_CALL, {CONDITION, Z80_WORD}},
    {"11001101", Z80_CALL, {Z80_WORD}},
    {"11...111", Z80_RST, {RESTART}},
    {"........", Z80_IDLE},
};

static const Family cb_families[] = {
    {"00mmm...", Z80_RLC, {LOW_REGISTER}},
    {"01......", Z80_BIT, {BIT_NUMBER, LOW_REGISTER}},
    {"1m......", Z80_RES, {BIT_NUMBER, LOW_REGISTER}},
};

static const Family ed_families[] = {
    {"01110000", Z80_IN, {Z80_F, Z80_AT_C}},
    {"01110001", Z80_OUT, {Z80_AT_C, Z80_CONSTANT}},
    {"01...000", Z80_IN, {HIGH_REGISTER, Z80_AT_C}},
    {"01...001", Z80_OUT, {Z80_AT_C, HIGH_REGISTER}},
    {"01..0010", Z80_SBC, {Z80_HL, PAIR}},
    {"01..1010", Z80_ADC, {Z80_HL, PAIR}},
    {"01..0011", Z80_LD, {Z80_AT_WORD, PAIR}},
    {"01..1011", Z80_LD, {PAIR, Z80_AT_WORD}},
    {"01...100", Z80_NEG},
    {"01001101", Z80_RETI},
    {"01...101", Z80_RETN},
    {"01...110", Z80_IM, {MODE}},
    {"01000111", Z80_LD, {Z80_I, Z80_A}},
    {"01001111", Z80_LD, {Z80_R, Z80_A}},
    {"01010111", Z80_LD, {Z80_A, Z80_I}},
    {"01011111", Z80_LD, {Z80_A, Z80_R}},
    {"0110m111", Z80_RRD},
    {"101mm000", Z80_LDI},
    {"101mm001", Z80_CPI},
    {"101mm010", Z80_INI},
    {"101mm011", Z80_OUTI},
    {"........", Z80_IDLE},
};

typedef enum Page { PLAIN, CB, ED, DD, FD, DD_CB, FD_CB, PAGE_COUNT } Page;

typedef struct Table {
    BkZ80Form forms[PAGE_COUNT][256];
    GHashTable *usual; /* form_key -> BkZ80Form */
} Table;

static bool fits(const char *pattern, uint8_t opcode, uint32_t *step) {
    *step = 0;
    for (uint32_t i = 0; i < 8; i++) {
        uint32_t bit = opcode >> (7 - i) & 1;
        if (pattern[i] == 'm')
            *step = *step * 2 + bit;
        else if (pattern[i] != '.' && (uint32_t)(pattern[i] - '0') != bit)
            return false;
    }
    return true;
}

static BkZ80Operand choose(uint8_t operand, uint8_t opcode, uint8_t *constant) {
    static const BkZ80Operand conditions[] = {Z80_IF_NZ, Z80_IF_Z,  Z80_IF_NC, Z80_C,
                                              Z80_IF_PO, Z80_IF_PE, Z80_IF_P,  Z80_IF_M};
    uint8_t high = opcode >> 3 & 7;
    switch (operand) {
    case LOW_REGISTER:
        return Z80_B + (opcode & 7);
    case HIGH_REGISTER:
        return Z80_B + high;
    case PAIR:
    case STACK_PAIR:
        return operand == STACK_PAIR && high >= 6 ? Z80_AF : Z80_BC + high / 2U;
    case CONDITION:
    case NEAR_CONDITION:
        return conditions[operand == CONDITION ? high : high & 3];
    case BIT_NUMBER:
    case RESTART:
        *constant = (uint8_t)(operand == RESTART ? high * 8 : high);
        return Z80_CONSTANT;
    case MODE:
        *constant = (uint8_t)(MAX(high & 3, 1) - 1);
        return Z80_CONSTANT;
    default:
        return operand;
    }
}

static BkZ80Form expand(const Family *family, uint8_t opcode) {
    uint32_t step;
    while (!fits(family->pattern, opcode, &step))
        family++;
    BkZ80Form form = {.mnemonic = family->mnemonic + step};
    for (size_t i = 0; i < 2; i++)
        form.operands[i] = choose(family->operands[i], opcode, &form.constant);
    return form;
}

static bool has(const BkZ80Form *form, BkZ80Operand operand) {
    return form->operands[0] == operand || form->operands[1] == operand ||
           form->operands[2] == operand;
}

/* A DD or FD prefix replaces (hl) if there is one, and otherwise hl and its halves. */
static BkZ80Form index_plain(BkZ80Form form, bool iy) {
    bool through_memory = has(&form, Z80_AT_HL), changed = false;
    bool ignores_prefix = form.mnemonic == Z80_EX && form.operands[0] == Z80_DE;
    for (size_t i = 0; i < 2 && !ignores_prefix; i++) {
        BkZ80Operand *operand = &form.operands[i], before = *operand;
        if (*operand == Z80_AT_HL)
            *operand = iy ? Z80_AT_IY : Z80_AT_IX;
        else if (*operand == Z80_HL)
            *operand = iy ? Z80_IY : Z80_IX;
        else if ((*operand == Z80_H || *operand == Z80_L) && !through_memory)
            *operand = (iy ? Z80_IYH : Z80_IXH) + (*operand == Z80_L ? 1U : 0U);
        changed |= *operand != before;
    }
    return changed ? form : (BkZ80Form){.mnemonic = Z80_IDLE};
}

/* These always work on memory; any other register in the opcode gets a copy of the result. */
static BkZ80Form index_cb(BkZ80Form form, bool iy) {
    size_t last = form.operands[1] ? 1 : 0;
    if (form.operands[last] != Z80_AT_HL && form.mnemonic != Z80_BIT)
        form.operands[last + 1] = form.operands[last];
    form.operands[last] = iy ? Z80_AT_IY : Z80_AT_IX;
    return form;
}

static void lay_out(BkZ80Form *form, Page page, uint8_t opcode) {
    static const uint8_t prefixes[] = {0, 0xCB, 0xED, 0xDD, 0xFD, 0xDD, 0xFD};
    uint8_t length = 0;
    if (page != PLAIN)
        form->bytes[length++] = prefixes[page];
    if (page >= DD_CB) {
        form->bytes[length++] = 0xCB;
        form->displacement_at = length++;
    }
    if (form->mnemonic != Z80_IDLE || page < DD)
        form->bytes[form->opcode_at = length++] = opcode;
    if ((page == DD || page == FD) && form->mnemonic != Z80_JP &&
        (has(form, Z80_AT_IX) || has(form, Z80_AT_IY)))
        form->displacement_at = length++;
    bool word = has(form, Z80_WORD) || has(form, Z80_AT_WORD);
    if (word || has(form, Z80_BYTE) || has(form, Z80_AT_BYTE) || has(form, Z80_RELATIVE))
        form->value_at = length;
    form->length = (uint8_t)(length + (form->value_at ? 1 + word : 0));
}

static bool is_documented(const BkZ80Form *form, Page page, uint8_t opcode) {
    for (BkZ80Operand half = Z80_IXH; half <= Z80_IYL; half++)
        if (has(form, half))
            return false;
    return form->usual && form->mnemonic != Z80_SLL && !(page >= DD_CB && (opcode & 7) != 6) &&
           !(page == ED && (opcode == 0x70 || opcode == 0x71));
}

static void *form_key(BkZ80Mnemonic mnemonic, const BkZ80Operand *operands, uint32_t constant) {
    uint32_t key = mnemonic << 6 | constant;
    for (size_t i = 0; i < Z80_MAX_OPERANDS; i++) {
        BkZ80Operand operand = operands[i] == Z80_AT_BYTE ? Z80_AT_WORD : operands[i];
        key = key << 6 | (operand == Z80_BYTE || operand == Z80_RELATIVE ? Z80_WORD : operand);
    }
    return GUINT_TO_POINTER(key);
}

static BkZ80Form make_form(const Table *table, Page page, uint8_t opcode) {
    if (page <= ED)
        return expand(page == PLAIN ? plain_families
                      : page == CB  ? cb_families
                                    : ed_families,
                      opcode);
    const BkZ80Form *plain = &table->forms[page >= DD_CB ? CB : PLAIN][opcode];
    BkZ80Form form = {plain->mnemonic, {plain->operands[0], plain->operands[1]}, plain->constant};
    return (page >= DD_CB ? index_cb : index_plain)(form, page == FD || page == FD_CB);
}

static void fill(Table *table) {
    table->usual = g_hash_table_new(NULL, NULL);
    for (Page page = PLAIN; page < PAGE_COUNT; page++) {
        for (uint32_t number = 0; number < 256; number++) {
            uint8_t opcode = (uint8_t)number;
            BkZ80Form *form = &table->forms[page][opcode];
            *form = make_form(table, page, opcode);
            lay_out(form, page, opcode);
            void *key = form_key(form->mnemonic, form->operands, form->constant);
            bool alias = page >= DD_CB && form->mnemonic == Z80_BIT && (opcode & 7) != 6;
            form->usual =
                form->mnemonic != Z80_IDLE && !alias && !g_hash_table_contains(table->usual, key);
            if (form->usual)
                g_hash_table_insert(table->usual, key, form);
            form->documented = is_documented(form, page, opcode);
        }
    }
}

/* Constant once it is filled. */
static const Table *the_table(void) {
    static Table table;
    static gsize filled;
    if (g_once_init_enter(&filled)) {
        fill(&table);
        g_once_init_leave(&filled, 1);
    }
    return &table;
}

const BkZ80Form *bk_z80_form_at(BkSpan bytes) {
    if (bytes.size == 0)
        return NULL;
    uint8_t first = bytes.data[0];
    Page page = first == 0xCB   ? CB
                : first == 0xED ? ED
                : first == 0xDD ? DD
                : first == 0xFD ? FD
                                : PLAIN;
    size_t opcode_at = page != PLAIN;
    if (page >= DD && bytes.size > 1 && bytes.data[1] == 0xCB) {
        page = page == DD ? DD_CB : FD_CB;
        opcode_at = 3;
    }
    const BkZ80Form *form =
        opcode_at < bytes.size ? &the_table()->forms[page][bytes.data[opcode_at]] : NULL;
    return form && form->length <= bytes.size ? form : NULL;
}

const BkZ80Form *bk_z80_find_form(BkZ80Mnemonic mnemonic,
                                  const BkZ80Operand operands[Z80_MAX_OPERANDS], int64_t constant) {
    if (constant < 0 || constant > 63)
        return NULL;
    return g_hash_table_lookup(the_table()->usual,
                               form_key(mnemonic, operands, (uint32_t)constant));
}
