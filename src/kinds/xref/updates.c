/* Following a value that was read from a variable, to see whether anything else comes of it. */
#include "cpu/z80.h"
#include "kinds/xref/xref.h"

enum { MAX_STEPS = 400, MAX_DEPTH = 4, MAX_ARM = 16 };

/* One bit for each 8-bit register, at its BkZ80Operand, and these for the flags. */
typedef uint32_t Registers;
enum { CARRY = 1 << 0, OTHER_FLAGS = 1 << Z80_F, FLAGS = CARRY | OTHER_FLAGS };

typedef struct Effect {
    Registers reads, writes;
    Registers addresses; /* those that say where in memory */
    bool stores;
    bool escapes; /* it does something that is not followed here */
} Effect;

typedef struct Point {
    uint32_t address;
    Registers tainted;
    uint32_t depth, returns[MAX_DEPTH];
} Point;

typedef struct Trail {
    const BkReferrer *referrer;
    const BkAnalysis *analysis;
    BkRange variable;
    Point points[MAX_STEPS];
    size_t count;
} Trail;

static Registers registers_of(BkZ80Operand operand) {
    switch (operand) {
    case Z80_BC:
    case Z80_AT_BC:
        return 1 << Z80_B | 1 << Z80_C;
    case Z80_DE:
    case Z80_AT_DE:
        return 1 << Z80_D | 1 << Z80_E;
    case Z80_HL:
    case Z80_AT_HL:
        return 1 << Z80_H | 1 << Z80_L;
    case Z80_IX:
    case Z80_AT_IX:
        return 1 << Z80_IXH | 1 << Z80_IXL;
    case Z80_IY:
    case Z80_AT_IY:
        return 1 << Z80_IYH | 1 << Z80_IYL;
    case Z80_AF:
        return 1 << Z80_A | FLAGS;
    default:
        return operand >= Z80_B && operand <= Z80_IYL ? 1U << operand : 0;
    }
}

static void touch(Effect *effect, BkZ80Operand operand, bool reads, bool writes) {
    if (operand == Z80_AT_HL || operand == Z80_AT_WORD ||
        (operand >= Z80_AT_BC && operand <= Z80_AT_IY)) {
        effect->addresses |= registers_of(operand);
        effect->stores |= writes;
        return;
    }
    effect->reads |= reads ? registers_of(operand) : 0;
    effect->writes |= writes ? registers_of(operand) : 0;
    effect->escapes |= writes && !registers_of(operand);
}

static Effect arithmetic_effect(const BkZ80Form *form) {
    BkZ80Mnemonic mnemonic = form->mnemonic;
    BkZ80Operand left = form->operands[1] ? form->operands[0] : Z80_A,
                 right = form->operands[form->operands[1] ? 1 : 0];
    bool clears = left == right && (mnemonic == Z80_XOR || mnemonic == Z80_SUB);
    Effect effect = {.reads = mnemonic == Z80_ADC || mnemonic == Z80_SBC ? CARRY : 0,
                     .writes = mnemonic == Z80_ADD && left != Z80_A ? CARRY : FLAGS};
    touch(&effect, left, !clears, mnemonic != Z80_CP);
    touch(&effect, right, !clears, false);
    return effect;
}

/* Of an instruction that does not change the flow. */
static Effect effect_of(const BkZ80Form *form) {
    BkZ80Mnemonic mnemonic = form->mnemonic;
    BkZ80Operand first = form->operands[0], second = form->operands[1];
    Effect effect = {};
    if (mnemonic <= Z80_CP)
        return arithmetic_effect(form);
    if (mnemonic <= Z80_SRL) {
        effect = (Effect){mnemonic == Z80_RL || mnemonic == Z80_RR ? CARRY : 0, FLAGS};
        touch(&effect, first, true, true);
    } else if (mnemonic <= Z80_CPL || mnemonic == Z80_NEG) {
        effect = (Effect){mnemonic >= Z80_RLA && mnemonic <= Z80_DAA ? CARRY : 0,
                          mnemonic == Z80_CPL   ? 0
                          : mnemonic <= Z80_RRA ? CARRY
                                                : FLAGS};
        touch(&effect, Z80_A, true, true);
    } else if (mnemonic == Z80_SCF || mnemonic == Z80_CCF) {
        effect = (Effect){mnemonic == Z80_CCF ? CARRY : 0, CARRY};
    } else if (mnemonic >= Z80_BIT && mnemonic <= Z80_SET) {
        effect.writes = mnemonic == Z80_BIT ? OTHER_FLAGS : 0;
        touch(&effect, second, true, mnemonic != Z80_BIT);
    } else if (mnemonic == Z80_LD || mnemonic == Z80_POP) {
        touch(&effect, first, false, true);
        touch(&effect, second, true, false);
    } else if (mnemonic == Z80_INC || mnemonic == Z80_DEC) {
        effect.writes = first >= Z80_BC && first <= Z80_IY ? 0 : OTHER_FLAGS;
        touch(&effect, first, true, true);
    } else {
        bool is_inert = mnemonic >= Z80_NOP && mnemonic <= Z80_IM;
        effect = (Effect){mnemonic == Z80_PUSH ? registers_of(first)
                          : is_inert           ? 0
                                               : ~(Registers)FLAGS,
                          .escapes = mnemonic != Z80_NOP};
    }
    return effect;
}

static bool stores_variable(const Trail *trail, uint32_t address) {
    BkLinks links = bk_links_from(trail->referrer, address);
    bool found = false;
    for (const BkLink *link = links.first; link < links.end; link++) {
        if (link->access != BK_ACCESS_WRITE)
            continue;
        if (link->way == BK_WAY_INDEXED || !bk_range_holds(trail->variable, link->target))
            return false;
        found = true;
    }
    return found;
}

/* The functions below return false once the value matters, or may. */

static bool go_to(Trail *trail, Point point, uint32_t address) {
    point.address = address;
    for (size_t i = 0; i < trail->count; i++)
        if (memcmp(&trail->points[i], &point, sizeof point) == 0)
            return true;
    if (point.tainted && trail->count < MAX_STEPS)
        trail->points[trail->count++] = point;
    return trail->count < MAX_STEPS;
}

/* `forced`: the instruction reads the variable, or runs only for some of its values. */
static bool apply(const Trail *trail, const BkInstruction *instruction, bool forced,
                  Registers *tainted) {
    Effect effect = effect_of(instruction->form);
    bool derived = forced || (effect.reads & *tainted);
    if ((effect.addresses & *tainted) ||
        (derived &&
         (effect.escapes || (effect.stores && !stores_variable(trail, instruction->address)))))
        return false;
    *tainted = derived ? *tainted | effect.writes : *tainted & ~effect.writes;
    return true;
}

/* Goes on after every call that leads to `address`. What a table enters returns no value. */
static bool return_to_callers(Trail *trail, Point point) {
    uint32_t addresses[MAX_STEPS] = {point.address};
    for (size_t i = 0, count = 1; i < count; i++) {
        BkLinks links = bk_links_to(trail->referrer, bk_one_address(addresses[i]));
        for (const BkLink *link = links.first; link <= links.end; link++) {
            int64_t from = link == links.end ? bk_xref_falls_from(trail->analysis, addresses[i])
                           : link->way == BK_WAY_DIRECT && link->access <= BK_ACCESS_CALL
                               ? (int64_t)link->from
                               : -1;
            BkInstruction call;
            if (from >= 0 && link < links.end && link->access == BK_ACCESS_CALL) {
                if (!bk_analysis_decode(trail->analysis, link->from, &call) ||
                    !go_to(trail, point, link->from + call.length))
                    return false;
                continue;
            }
            for (size_t known = 0; known < count && from >= 0; known++)
                from = addresses[known] == from ? -1 : from;
            if (from >= 0 && count == MAX_STEPS)
                return false;
            if (from >= 0)
                addresses[count++] = (uint32_t)from;
        }
    }
    return true;
}

static bool leave(Trail *trail, Point point) {
    if (!point.depth)
        return return_to_callers(trail, point);
    uint32_t back = point.returns[--point.depth];
    point.returns[point.depth] = 0;
    return go_to(trail, point, back);
}

/* A branch on the value is harmless if all that it skips is an update, as of a count that stops at
 * a limit. */
static bool skip_update(Trail *trail, Point point, const BkInstruction *branch) {
    BkInstruction step = *branch;
    for (size_t i = 0; i < MAX_ARM && branch->flow != BK_FLOW_CALL; i++) {
        uint32_t address = step.address + step.length;
        if (branch->flow == BK_FLOW_JUMP && address == branch->operand)
            return go_to(trail, point, address);
        if (!bk_analysis_decode(trail->analysis, address, &step))
            return false;
        if (step.flow == BK_FLOW_RETURN && branch->flow == BK_FLOW_RETURN && !step.conditional)
            return leave(trail, point);
        Registers after = 0;
        if (step.flow != BK_FLOW_NEXT || !apply(trail, &step, true, &after))
            return false;
        point.tainted |= after;
    }
    return false;
}

static bool transfer(Trail *trail, Point point, const BkInstruction *instruction) {
    const BkZ80Form *form = instruction->form;
    BkZ80Operand condition = form->operands[0];
    uint32_t next = instruction->address + instruction->length;
    Registers tested = form->mnemonic == Z80_DJNZ                     ? 1 << Z80_B
                       : condition == Z80_C || condition == Z80_IF_NC ? CARRY
                                                                      : OTHER_FLAGS;
    if (instruction->conditional && (point.tainted & tested))
        return skip_update(trail, point, instruction);
    if (instruction->conditional && !go_to(trail, point, next))
        return false;
    if (instruction->flow == BK_FLOW_RETURN)
        return leave(trail, point);
    if (instruction->flow == BK_FLOW_INDIRECT ||
        (instruction->flow == BK_FLOW_CALL && point.depth == MAX_DEPTH))
        return false;
    if (instruction->flow == BK_FLOW_CALL)
        point.returns[point.depth++] = next;
    return go_to(trail, point, instruction->operand);
}

bool bk_xref_only_updates(const BkReferrer *referrer, const BkLink *read) {
    g_autofree Trail *trail = g_new(Trail, 1);
    trail->referrer = referrer;
    trail->analysis = referrer->code->analysis;
    trail->variable = bk_range_sized(read->target, read->size);
    trail->points[0] = (Point){read->from};
    trail->count = 1;
    for (size_t i = 0; i < trail->count; i++) {
        Point point = trail->points[i];
        BkInstruction instruction;
        if (!bk_marked(trail->analysis, point.address, BK_MARK_START) ||
            !bk_analysis_decode(trail->analysis, point.address, &instruction))
            return false;
        bool harmless = instruction.flow != BK_FLOW_NEXT
                            ? transfer(trail, point, &instruction)
                            : apply(trail, &instruction, i == 0, &point.tainted) &&
                                  go_to(trail, point, point.address + instruction.length);
        if (!harmless)
            return false;
    }
    return true;
}
