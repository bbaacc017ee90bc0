/* Building nodes, simplified as far as constants and ranges allow. */
#include "rng/compiler/program.h"

RngId bk_rng_op_with(RngProgram *program, RngOp op, RngId a, int64_t number) {
    return bk_rng_op(program, op, a, bk_rng_constant(program, number));
}

RngId bk_rng_not(RngProgram *program, RngId truth) {
    return bk_rng_op_with(program, RNG_XOR, truth, 1);
}

RngId bk_rng_wrap(RngProgram *program, RngId value, RngType type) {
    return type.is_signed
               ? bk_rng_op_with(program, RNG_EXTEND, value, type.bits)
               : bk_rng_op_with(program, RNG_AND, value, (int64_t)bk_rng_low_bits(type.bits));
}

/* The x of x ^ number, or 0. */
static RngId flipped(const RngProgram *program, RngId id, int64_t number) {
    const RngNode *node = bk_rng_node(program, id);
    return node->op == RNG_XOR && bk_rng_is(program, node->in[1], number) ? node->in[0] : 0;
}

static bool is_power_of_two(int64_t number) {
    return number > 0 && (number & (number - 1)) == 0;
}

static bool changes_nothing(RngOp op, BkRange range, int64_t number) {
    switch (op) {
    case RNG_MUL:
    case RNG_DIV:
    case RNG_UDIV:
        return number == 1;
    case RNG_MOD:
        return range.first >= 0 && range.last < number;
    case RNG_AND: {
        uint64_t possible = bk_rng_low_bits(bk_rng_bit_length((uint64_t)range.last));
        return (~(uint64_t)number & (range.first < 0 ? UINT64_MAX : possible)) == 0;
    }
    case RNG_EXTEND:
        return bk_rng_within(range, bk_rng_type_range((RngType){(uint8_t)number, true}));
    default:
        return number == 0 && (op == RNG_ADD || (op >= RNG_OR && op <= RNG_SHR));
    }
}

/* These return 0 if they find nothing simpler. */
static RngId fold_with_number(RngProgram *program, RngOp op, RngId a, int64_t number) {
    RngNode left = *bk_rng_node(program, a);
    if (changes_nothing(op, left.range, number))
        return a;
    if (op == RNG_SUB)
        return bk_rng_op_with(program, RNG_ADD, a, bk_rng_apply(RNG_SUB, 0, number));
    if (op == RNG_EQ && bk_rng_is_truth(left.range) && (number == 0 || number == 1))
        return number ? a : bk_rng_not(program, a);
    bool is_unsigned = op == RNG_UDIV || op == RNG_UMOD || left.range.first >= 0;
    if (bk_rng_is_division(op) && is_unsigned && is_power_of_two(number))
        return op == RNG_MOD || op == RNG_UMOD
                   ? bk_rng_op_with(program, RNG_AND, a, number - 1)
                   : bk_rng_op_with(program, RNG_SHR, a, __builtin_ctzll((uint64_t)number));
    if (op == left.op && op != RNG_EQ && bk_rng_commutes(op) &&
        bk_rng_is_constant(program, left.in[1]))
        return bk_rng_op_with(program, op, left.in[0],
                              bk_rng_apply(op, bk_rng_node(program, left.in[1])->value, number));
    return 0;
}

static RngId complement(RngProgram *program, RngId id) {
    if (bk_rng_is_constant(program, id))
        return bk_rng_constant(program, ~bk_rng_node(program, id)->value);
    return flipped(program, id, -1);
}

static RngId fold_pair(RngProgram *program, RngOp op, RngId a, RngId b) {
    if (a == b && (op == RNG_AND || op == RNG_OR))
        return a;
    if (a == b && (op == RNG_SUB || op == RNG_XOR || (op >= RNG_EQ && op <= RNG_ULT)))
        return bk_rng_constant(program, op == RNG_EQ);
    if (op == RNG_LT || op == RNG_ULT) {
        RngId plain_a = complement(program, a), plain_b = complement(program, b);
        if (plain_a && plain_b)
            return bk_rng_op(program, op, plain_b, plain_a);
    }
    bool opposed = flipped(program, a, 1) == b || flipped(program, b, 1) == a;
    if (opposed && (op == RNG_AND || op == RNG_OR) && bk_rng_is_truth(bk_rng_range(program, a)))
        return bk_rng_constant(program, op == RNG_OR);
    return 0;
}

static RngOp signed_form(RngOp op) {
    static const RngOp pairs[][2] = {
        {RNG_UDIV, RNG_DIV}, {RNG_UMOD, RNG_MOD}, {RNG_SHR, RNG_SAR}, {RNG_ULT, RNG_LT}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (op == pairs[i][0])
            return pairs[i][1];
    return op;
}

static RngId add_ranged(RngProgram *program, RngNode node) {
    return node.range.first == node.range.last ? bk_rng_constant(program, node.range.first)
                                               : bk_rng_add(program, node);
}

RngId bk_rng_op(RngProgram *program, RngOp op, RngId a, RngId b) {
    BkRange left = bk_rng_range(program, a), right = bk_rng_range(program, b);
    bool a_known = bk_rng_is_constant(program, a), b_known = bk_rng_is_constant(program, b);
    if (a_known && b_known)
        return bk_rng_constant(program, bk_rng_apply(op, left.first, right.first));
    if (bk_rng_commutes(op) && !b_known && (a_known || a > b))
        return bk_rng_op(program, op, b, a);
    if (left.first >= 0 && right.first >= 0)
        op = signed_form(op);
    RngId simpler = b_known ? fold_with_number(program, op, a, right.first) : 0;
    if (simpler || (simpler = fold_pair(program, op, a, b)))
        return simpler;
    return add_ranged(program,
                      (RngNode){op, {a, b}, .range = bk_rng_result_range(op, left, right)});
}

/* What `id` is when `condition` has the given truth. */
static RngId given(RngProgram *program, RngId id, RngId condition, bool truth) {
    const RngNode *node = bk_rng_node(program, id);
    if (node->op == RNG_SELECT && node->in[0] == condition)
        return node->in[truth ? 1 : 2];
    return id == condition ? bk_rng_constant(program, truth) : id;
}

/* The range of `id` when `condition` has the given truth: this bounds clamped values. */
static BkRange range_given(const RngProgram *program, RngId id, RngId condition, bool truth) {
    const RngNode *test = bk_rng_node(program, condition);
    BkRange range = bk_rng_range(program, id);
    if (test->op != RNG_LT || (id != test->in[0] && id != test->in[1]))
        return range;
    BkRange other = bk_rng_range(program, test->in[id == test->in[0]]);
    if ((id == test->in[0]) == truth)
        range.last = MIN(range.last, other.last - truth);
    else
        range.first = MAX(range.first, other.first + truth);
    return range;
}

RngId bk_rng_select(RngProgram *program, RngId condition, RngId yes, RngId no) {
    if (yes == no || bk_rng_is_constant(program, condition))
        return bk_rng_is(program, condition, 0) ? no : yes;
    if (flipped(program, condition, 1))
        return bk_rng_select(program, flipped(program, condition, 1), no, yes);
    yes = given(program, yes, condition, true);
    no = given(program, no, condition, false);
    if (bk_rng_is_truth(bk_rng_range(program, yes)) && bk_rng_is_truth(bk_rng_range(program, no))) {
        RngId opposite = bk_rng_not(program, condition);
        if (bk_rng_is_constant(program, no))
            return bk_rng_is(program, no, 0) ? bk_rng_op(program, RNG_AND, condition, yes)
                                             : bk_rng_op(program, RNG_OR, opposite, yes);
        if (bk_rng_is_constant(program, yes))
            return bk_rng_is(program, yes, 0) ? bk_rng_op(program, RNG_AND, opposite, no)
                                              : bk_rng_op(program, RNG_OR, condition, no);
    }
    BkRange a = range_given(program, yes, condition, true);
    BkRange b = range_given(program, no, condition, false);
    return add_ranged(program, (RngNode){RNG_SELECT,
                                         {condition, yes, no},
                                         .range = {MIN(a.first, b.first), MAX(a.last, b.last)}});
}

RngId bk_rng_look_up(RngProgram *program, const RngVariable *table, RngId index) {
    BkRange indices = bk_rng_range(program, index), range = {INT64_MAX, INT64_MIN};
    int64_t last = table->length - 1;
    for (int64_t i = CLAMP(indices.first, 0, last); i <= CLAMP(indices.last, 0, last); i++)
        range = (BkRange){MIN(range.first, table->initial[i]), MAX(range.last, table->initial[i])};
    return add_ranged(program, (RngNode){RNG_TABLE, {index}, table->index, range});
}

static RngId transplant_node(RngProgram *to, RngNode node, const RngId *in) {
    if (node.op == RNG_TABLE)
        return bk_rng_look_up(to, bk_rng_variable(to->routine, (size_t)node.value), in[0]);
    return node.op == RNG_SELECT ? bk_rng_select(to, in[0], in[1], in[2])
                                 : bk_rng_op(to, node.op, in[0], in[1]);
}

RngId bk_rng_transplant(RngProgram *to, const RngProgram *from, RngId id, RngId leaf,
                        RngId replacement) {
    if (bk_rng_is_constant(from, id))
        return bk_rng_constant(to, bk_rng_node(from, id)->value);
    if (id < leaf)
        return 0;
    g_autofree RngId *copies = g_new0(RngId, id - leaf + 1);
    copies[0] = replacement;
    for (RngId next = leaf + 1; next <= id; next++) {
        RngNode node = *bk_rng_node(from, next);
        RngId in[RNG_OPERANDS] = {};
        bool possible = bk_rng_is_pure(node.op) && node.op != RNG_CONST;
        for (size_t i = 0; possible && i < RNG_OPERANDS && node.in[i]; i++) {
            if (bk_rng_is_constant(from, node.in[i]))
                in[i] = bk_rng_constant(to, bk_rng_node(from, node.in[i])->value);
            else if (node.in[i] >= leaf)
                in[i] = copies[node.in[i] - leaf];
            possible = in[i] != 0;
        }
        if (possible)
            copies[next - leaf] = transplant_node(to, node, in);
    }
    return copies[id - leaf];
}
