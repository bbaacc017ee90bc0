/* From 64-bit values to 32-bit lanes. Each gets both words and a mask; ranges then decide which
 * of them anything needs. */
#include "rng/vector/lanes.h"

typedef struct Splitter {
    const RngProgram *program;
    RngProgram *lanes;
    RngWords *words;
    GArray *loops; /* RngId of each open RNG_LOOP */
} Splitter;

static RngId any_of(RngProgram *lanes, RngId a, RngId b, RngId c) {
    return bk_rng_lane_op(lanes, RNG_OR, bk_rng_lane_op(lanes, RNG_OR, a, b), c);
}

static RngWords add(RngProgram *lanes, RngOp op, RngWords a, RngWords b) {
    RngId low = bk_rng_lane_op(lanes, op, a.low, b.low);
    RngId carry = op == RNG_ADD ? bk_rng_lane_below(lanes, low, b.low)
                                : bk_rng_lane_below(lanes, a.low, b.low);
    return (RngWords){low, bk_rng_lane_op(lanes, op == RNG_ADD ? RNG_SUB : RNG_ADD,
                                          bk_rng_lane_op(lanes, op, a.high, b.high), carry)};
}

static RngWords multiply(RngProgram *lanes, RngWords a, RngWords b) {
    RngId crossed = bk_rng_lane_op(lanes, RNG_MUL, a.low, b.high);
    crossed =
        bk_rng_lane_op(lanes, RNG_ADD, crossed, bk_rng_lane_op(lanes, RNG_MUL, a.high, b.low));
    RngId high =
        bk_rng_lane_op(lanes, RNG_ADD, crossed, bk_rng_lane_op(lanes, RNG_MUL_HIGH, a.low, b.low));
    return (RngWords){bk_rng_lane_op(lanes, RNG_MUL, a.low, b.low), high};
}

static RngWords shift(RngProgram *lanes, RngOp op, RngWords a, RngWords count) {
    RngId by = count.low, back = bk_rng_lane_op(lanes, RNG_SUB, bk_rng_word(lanes, 32), by);
    RngId beyond = bk_rng_lane_op_with(lanes, RNG_SUB, by, 32);
    if (op == RNG_SHL)
        return (RngWords){bk_rng_lane_op(lanes, op, a.low, by),
                          any_of(lanes, bk_rng_lane_op(lanes, op, a.high, by),
                                 bk_rng_lane_op(lanes, RNG_SHR, a.low, back),
                                 bk_rng_lane_op(lanes, op, a.low, beyond))};
    RngId high = bk_rng_lane_op(lanes, op, a.high, by);
    if (op == RNG_SAR && bk_rng_within(a.range, RNG_I32))
        return (RngWords){bk_rng_lane_op(lanes, op, a.low, by), high};
    RngId far =
        bk_rng_lane_op(lanes, RNG_AND, bk_rng_lane_op(lanes, RNG_LT, bk_rng_word(lanes, 31), by),
                       bk_rng_lane_op(lanes, op, a.high, beyond));
    return (RngWords){any_of(lanes, bk_rng_lane_op(lanes, RNG_SHR, a.low, by),
                             bk_rng_lane_op(lanes, RNG_SHL, a.high, back), far),
                      high};
}

static RngId compare(RngProgram *lanes, RngOp op, RngWords a, RngWords b) {
    bool is_signed = bk_rng_within(a.range, RNG_I32) && bk_rng_within(b.range, RNG_I32);
    bool is_narrow =
        is_signed || (bk_rng_within(a.range, RNG_U32) && bk_rng_within(b.range, RNG_U32));
    RngId low = op == RNG_EQ || (op == RNG_LT && is_signed)
                    ? bk_rng_lane_op(lanes, op, a.low, b.low)
                    : bk_rng_lane_below(lanes, a.low, b.low);
    if (is_narrow)
        return low;
    low = bk_rng_lane_op(lanes, RNG_AND, low, bk_rng_lane_op(lanes, RNG_EQ, a.high, b.high));
    if (op == RNG_EQ)
        return low;
    return bk_rng_lane_op(lanes, RNG_OR, low,
                          op == RNG_LT ? bk_rng_lane_op(lanes, op, a.high, b.high)
                                       : bk_rng_lane_below(lanes, a.high, b.high));
}

static RngWords bitwise(RngProgram *lanes, RngOp op, RngWords a, RngWords b) {
    if (a.mask && b.mask)
        return (RngWords){.mask = bk_rng_lane_op(lanes, op, a.mask, b.mask)};
    return (RngWords){bk_rng_lane_op(lanes, op, a.low, b.low),
                      bk_rng_lane_op(lanes, op, a.high, b.high)};
}

static RngWords choose(RngProgram *lanes, RngId mask, RngWords yes, RngWords no) {
    if (yes.mask && no.mask)
        return (RngWords){.mask = bk_rng_lane_select(lanes, mask, yes.mask, no.mask)};
    return (RngWords){bk_rng_lane_select(lanes, mask, yes.low, no.low),
                      bk_rng_lane_select(lanes, mask, yes.high, no.high)};
}

static RngWords extend(RngProgram *lanes, RngId low, int64_t bits) {
    uint32_t spare = 32 - (uint32_t)bits;
    return (RngWords){bk_rng_lane_op_with(lanes, RNG_SAR,
                                          bk_rng_lane_op_with(lanes, RNG_SHL, low, spare), spare)};
}

static bool holds_mask(const RngSlot *slot) {
    return slot->length == 1 && bk_rng_is_truth(slot->range);
}

/* Trials that are not taking part may hold any index. */
static RngId clamp(RngProgram *lanes, RngId index, uint32_t length) {
    return bk_rng_lane_op_with(lanes, RNG_UMIN, index, length - 1);
}

static RngWords fetch(const Splitter *splitter, const RngNode *node, RngId index) {
    RngProgram *lanes = splitter->lanes;
    if (node->op == RNG_TABLE) {
        uint32_t length = bk_rng_variable(lanes->routine, (size_t)node->value)->length;
        index = length > RNG_SHORT_TABLE ? clamp(lanes, index, length) : index;
    } else if (node->op == RNG_LOAD) {
        index = clamp(lanes, index, bk_rng_slot(splitter->program, node->value)->length);
    }
    RngId low = bk_rng_add(lanes, (RngNode){node->op, {index}, node->value * 2});
    if (node->op == RNG_GET && holds_mask(bk_rng_slot(splitter->program, node->value)))
        return (RngWords){.mask = low};
    return (RngWords){low, bk_rng_add(lanes, (RngNode){node->op, {index}, node->value * 2 + 1})};
}

static void write_slot(const Splitter *splitter, const RngNode *node, const RngWords *in) {
    const RngSlot *slot = bk_rng_slot(splitter->program, node->value);
    RngId index = node->op == RNG_STORE ? clamp(splitter->lanes, in[2].low, slot->length) : 0;
    RngId words[] = {holds_mask(slot) ? in[0].mask : in[0].low, in[0].high};
    for (int64_t word = 0; word < 2; word++)
        bk_rng_add(splitter->lanes,
                   (RngNode){node->op, {words[word], in[1].mask, index}, node->value * 2 + word});
}

/* A constant has no column for the tally to read. */
static RngId in_column(RngProgram *lanes, RngId word) {
    if (!bk_rng_is_constant(lanes, word))
        return word;
    uint32_t slot = bk_rng_add_slot(lanes, RNG_ANY, 1);
    bk_rng_put(lanes, slot, word);
    return bk_rng_get(lanes, slot);
}

static void record(RngProgram *lanes, int64_t name, RngId mask, RngWords value) {
    RngNode node = {RNG_RECORD, {mask, value.low}, name};
    if (!bk_rng_within(value.range, RNG_I32) && bk_rng_within(value.range, RNG_U32)) {
        node.in[1] = bk_rng_lane_op_with(lanes, RNG_XOR, value.low, RNG_SIGN_BIT);
        node.in[3] = bk_rng_word(lanes, RNG_SIGN_BIT);
    } else if (!bk_rng_within(value.range, RNG_I32)) {
        node.in[2] = in_column(lanes, value.high);
    }
    node.in[1] = in_column(lanes, node.in[1]);
    if (!bk_rng_is(lanes, mask, 0))
        bk_rng_add(lanes, node);
}

static void split_effect(Splitter *splitter, const RngNode *node, const RngWords *in) {
    RngProgram *lanes = splitter->lanes;
    GArray *loops = splitter->loops;
    if (bk_rng_writes(node->op)) {
        write_slot(splitter, node, in);
    } else if (node->op == RNG_RECORD) {
        record(lanes, node->value, in[0].mask, in[1]);
    } else if (node->op == RNG_FAULT) {
        bk_rng_add(lanes, (RngNode){RNG_KEEP, {in[0].mask, in[0].mask}, RNG_SLOT_FAULTED * 2});
    } else if (node->op == RNG_LOOP) {
        g_array_append_val(loops, (RngId){bk_rng_add(lanes, (RngNode){RNG_LOOP, {in[0].mask}})});
    } else {
        bk_rng_add(lanes, (RngNode){RNG_REPEAT, {in[0].mask}, node->value});
        bk_rng_close_scope(lanes, g_array_index(loops, RngId, loops->len - 1));
        g_array_set_size(loops, loops->len - 1);
    }
}

static RngWords split_value(const Splitter *splitter, const RngNode *node, const RngWords *in) {
    RngProgram *lanes = splitter->lanes;
    switch (node->op) {
    case RNG_CONST:
        return (RngWords){bk_rng_word(lanes, (uint32_t)node->value),
                          bk_rng_word(lanes, (uint32_t)((uint64_t)node->value >> 32))};
    case RNG_ADD:
    case RNG_SUB:
        return add(lanes, node->op, in[0], in[1]);
    case RNG_MUL:
        return multiply(lanes, in[0], in[1]);
    case RNG_AND:
    case RNG_OR:
    case RNG_XOR:
        return bitwise(lanes, node->op, in[0], in[1]);
    case RNG_SHL:
    case RNG_SAR:
    case RNG_SHR:
        return shift(lanes, node->op, in[0], in[1]);
    case RNG_EQ:
    case RNG_LT:
    case RNG_ULT:
        return (RngWords){.mask = compare(lanes, node->op, in[0], in[1])};
    case RNG_EXTEND:
        return extend(lanes, in[0].low, in[1].range.first);
    case RNG_SELECT:
        return choose(lanes, in[0].mask, in[1], in[2]);
    case RNG_TABLE:
    case RNG_GET:
    case RNG_LOAD:
        return fetch(splitter, node, in[0].low);
    default:
        return bk_rng_lane_divide(lanes, node->op, in[0], in[1]);
    }
}

static RngWords complete(RngProgram *lanes, RngWords words, BkRange range) {
    RngId zero = bk_rng_word(lanes, 0);
    if (words.mask)
        words.low = bk_rng_lane_op(lanes, RNG_SUB, zero, words.mask);
    else if (bk_rng_is_truth(range))
        words.mask = bk_rng_lane_op(lanes, RNG_SUB, zero, words.low);
    if (bk_rng_within(range, RNG_U32))
        words.high = zero;
    else if (bk_rng_within(range, RNG_I32))
        words.high = bk_rng_lane_op_with(lanes, RNG_SAR, words.low, 31);
    words.range = range;
    return words;
}

RngProgram *bk_rng_to_lanes(const RngProgram *program) {
    RngProgram *lanes = bk_rng_program_new(program->routine);
    g_autofree RngWords *words = g_new0(RngWords, program->nodes->len);
    g_autoptr(GArray) loops = g_array_new(FALSE, FALSE, sizeof(RngId));
    Splitter splitter = {program, lanes, words, loops};
    lanes->steps = program->steps;
    for (guint i = 0; i < program->slots->len * 2; i++)
        g_array_append_vals(lanes->slots, bk_rng_slot(program, i / 2), 1);
    for (guint i = 0; i < program->slots->len; i++)
        bk_rng_slot(lanes, i * 2 + 1)->is_output &=
            !bk_rng_within(bk_rng_slot(program, i)->range, RNG_U32);
    if (bk_rng_contains(program, RNG_FAULT))
        bk_rng_put(lanes, RNG_SLOT_FAULTED * 2, bk_rng_word(lanes, 0));
    for (RngId id = 1; id < program->nodes->len; id++) {
        const RngNode *node = bk_rng_node(program, id);
        RngWords in[] = {words[node->in[0]], words[node->in[1]], words[node->in[2]]};
        if (node->op >= RNG_PUT)
            split_effect(&splitter, node, in);
        else
            words[id] = complete(lanes, split_value(&splitter, node, in), node->range);
    }
    bk_rng_prune(lanes);
    return lanes;
}
