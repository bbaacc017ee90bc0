#include "codec/runs.h"

BkData *bk_runs_pack(BkSpan plain) {
    uint8_t *out = g_malloc(2 * plain.size);
    size_t size = 0;
    for (size_t i = 0; i < plain.size;) {
        bool repeats = i > 0 && plain.data[i] == plain.data[i - 1];
        uint8_t value = out[size++] = plain.data[i++], count = 0;
        if (!repeats)
            continue;
        for (; i < plain.size && plain.data[i] == value && count < UINT8_MAX; i++)
            count++;
        out[size++] = count;
    }
    return bk_data_take(out, size);
}

BkData *bk_runs_unpack(BkSpan packed, uint64_t size) {
    if (size > (uint64_t)packed.size * 128)
        return NULL;
    g_autofree uint8_t *out = g_malloc(size);
    size_t done = 0;
    for (size_t i = 0; i < packed.size;) {
        uint8_t value = packed.data[i++];
        bool counted = done > 0 && value == out[done - 1] && i < packed.size;
        size_t copies = 1 + (counted ? (size_t)packed.data[i++] : 0);
        if (copies > size - done)
            return NULL;
        memset(out + done, value, copies);
        done += copies;
    }
    return done == size ? bk_data_take(g_steal_pointer(&out), size) : NULL;
}
