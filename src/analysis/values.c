#include "analysis/values.h"

static size_t ring_index(int32_t depth) {
    return (size_t)((depth % BK_STACK_SIZE + BK_STACK_SIZE) % BK_STACK_SIZE);
}

static void push_byte(BkState *state, BkByte byte) {
    state->shallow = MAX(MIN(state->shallow, state->depth), state->depth + 1 - BK_STACK_SIZE);
    state->stack[ring_index(++state->depth)] = byte;
}

void bk_state_push(BkState *state, BkWord word) {
    push_byte(state, word.high);
    push_byte(state, word.low);
}

static BkByte byte_at(const BkState *state, int32_t depth, uint32_t address, uint32_t slot) {
    return depth > state->shallow ? state->stack[ring_index(depth)] : bk_unknown(address, slot);
}

BkWord bk_state_peek(const BkState *state, uint32_t address) {
    return (BkWord){byte_at(state, state->depth, address, BK_SLOT_CALLER),
                    byte_at(state, state->depth - 1, address, BK_SLOT_CALLER_HIGH)};
}

BkWord bk_state_pop(BkState *state, uint32_t address) {
    BkWord word = bk_state_peek(state, address);
    state->depth -= 2;
    return word;
}

void bk_state_clobber(BkState *state, uint32_t address, uint32_t kept) {
    for (uint32_t i = 0; i < BK_REGISTER_COUNT; i++)
        if (!(kept >> i & 1) && !(state->registers[i].tags & BK_TAG_RETURN))
            state->registers[i] = bk_unknown(address, i);
    memset(state->remembered_keys, 0, sizeof state->remembered_keys);
}

/* Paths that differ only by a carry into a byte, as after `jr nc` and `inc h`, still agree on what
 * it depends on; a replay works out the rest. */
static BkByte join_bytes(BkByte a, BkByte b, BkByte fresh) {
    if (memcmp(&a, &b, sizeof a) == 0)
        return a;
    bool same_origin = (a.tags & b.tags & BK_TAGS_OF_ORIGIN) &&
                       (a.origin == b.origin || (a.tags & b.tags & BK_TAG_INDEXED));
    if (same_origin && ABS(a.value - b.value) <= 1 && !((a.tags | b.tags) & BK_TAG_OPAQUE))
        return a.value <= b.value && (a.tags & BK_TAG_MOVED) <= (b.tags & BK_TAG_MOVED) ? a : b;
    return (a.tags & b.tags & BK_TAG_INDEXED) && a.unknowns[0] == b.unknowns[0] ? a : fresh;
}

void bk_state_join(BkState *state, const BkState *other, uint32_t address) {
    for (uint32_t i = 0; i < BK_REGISTER_COUNT; i++)
        state->registers[i] =
            join_bytes(state->registers[i], other->registers[i], bk_unknown(address, i));
    state->shallow =
        state->depth == other->depth ? MAX(state->shallow, other->shallow) : state->depth;
    for (int32_t depth = state->depth; depth > state->shallow; depth--)
        state->stack[ring_index(depth)] =
            join_bytes(state->stack[ring_index(depth)], other->stack[ring_index(depth)],
                       (BkByte){.tags = BK_TAG_OPAQUE});
    memset(state->remembered_keys, 0, sizeof state->remembered_keys);
}

static bool any_mentions(const BkByte *bytes, size_t count, uint32_t unknown) {
    for (size_t i = 0; i < count; i++)
        if (bytes[i].unknowns[0] == unknown || bytes[i].unknowns[1] == unknown)
            return true;
    return false;
}

bool bk_state_mentions(const BkState *state, uint32_t unknown) {
    return any_mentions(state->registers, BK_REGISTER_COUNT, unknown) ||
           any_mentions(state->stack, BK_STACK_SIZE, unknown) ||
           any_mentions(state->remembered, BK_REMEMBERED, unknown);
}

void bk_state_set(BkState *state, uint32_t unknown, uint8_t value) {
    for (size_t i = 0; i < BK_REGISTER_COUNT; i++)
        if (state->registers[i].unknowns[0] == unknown &&
            (state->registers[i].tags & BK_TAG_PRISTINE))
            state->registers[i] = (BkByte){.value = value, .tags = BK_TAG_VARIED};
}
