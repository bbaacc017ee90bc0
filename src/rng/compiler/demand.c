/* Which bits of each value can reach a result. Seeds that differ only in others give the same. */
#include "rng/compiler/program.h"

constexpr uint64_t SIGN = UINT64_C(1) << 63;

static uint64_t demand_of_operand(const RngProgram *program, const RngNode *node, size_t operand,
                                  uint64_t wanted) {
    uint64_t and_below = bk_rng_low_bits(bk_rng_bit_length(wanted));
    bool by_number = operand == 0 && bk_rng_is_constant(program, node->in[1]);
    uint64_t number = (uint64_t)bk_rng_node(program, node->in[1])->value;
    switch (node->op) {
    case RNG_ADD:
    case RNG_SUB:
    case RNG_MUL:
        return and_below;
    case RNG_AND:
        return by_number ? wanted & number : wanted;
    case RNG_OR:
    case RNG_XOR:
        return wanted;
    case RNG_SHL:
        return by_number ? wanted >> (number & 63) : operand == 0 ? and_below : UINT64_MAX;
    case RNG_SAR:
    case RNG_SHR:
        if (!by_number)
            return UINT64_MAX;
        return wanted << (number & 63) | (wanted & ~(UINT64_MAX >> (number & 63)) ? SIGN : 0);
    case RNG_EXTEND: {
        uint64_t kept = bk_rng_low_bits((uint32_t)number);
        return (wanted & kept) | (wanted & ~kept ? kept ^ kept >> 1 : 0);
    }
    case RNG_SELECT:
        return operand == 0 ? UINT64_MAX : wanted;
    case RNG_PUT:
    case RNG_KEEP:
    case RNG_STORE:
        return operand == 0 ? wanted : UINT64_MAX;
    default:
        return UINT64_MAX;
    }
}

uint32_t bk_rng_seed_bits_used(const RngProgram *program) {
    g_autofree uint64_t *wanted = g_new0(uint64_t, program->nodes->len);
    g_autofree uint64_t *of_slot = g_new0(uint64_t, program->slots->len);
    for (bool changed = true; changed;) {
        changed = false;
        for (RngId id = program->nodes->len; id-- > 1;) {
            const RngNode *node = bk_rng_node(program, id);
            if (node->op >= RNG_LOOP)
                wanted[id] = UINT64_MAX;
            else if (bk_rng_writes(node->op))
                wanted[id] = bk_rng_slot(program, node->value)->is_output ? UINT64_MAX
                                                                          : of_slot[node->value];
            for (size_t i = 0; wanted[id] && i < RNG_OPERANDS; i++)
                wanted[node->in[i]] |= demand_of_operand(program, node, i, wanted[id]);
            if ((node->op == RNG_GET || node->op == RNG_LOAD) &&
                wanted[id] & ~of_slot[node->value]) {
                of_slot[node->value] |= wanted[id];
                changed = true;
            }
        }
    }
    return MIN(bk_rng_bit_length(of_slot[RNG_SLOT_SEED]), program->routine->seed->type.bits);
}
