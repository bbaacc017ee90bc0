#include "base/lookalike.h"

static const struct {
    gunichar first, last;
    bool hidden;
    const char *advice;
} lookalikes[] = {
    {0x00A0, 0x00A0, true, "a no-break space; type a plain space"},
    {0x200B, 0x200B, true, "a space of no width; delete it"},
    {0x2010, 0x2015, false, "a dash; type a plain minus"},
    {0x2018, 0x201F, false, "a curly quote; type a straight one"},
    {0x202F, 0x202F, true, "a no-break space; type a plain space"},
    {0x2212, 0x2212, false, "a dash; type a plain minus"},
    {0x3000, 0x3000, true, "a full-width space; type a plain space"},
    {0xFEFF, 0xFEFF, true, "a byte-order mark inside the file; delete it"},
    {0xFF01, 0xFF5E, false, "a full-width character; type the plain one"},
};

static const typeof(*lookalikes) *find(gunichar c) {
    for (size_t i = 0; i < G_N_ELEMENTS(lookalikes) && c >= lookalikes[i].first; i++)
        if (c <= lookalikes[i].last)
            return &lookalikes[i];
    return NULL;
}

const char *bk_lookalike_advice(gunichar c) {
    return find(c) ? find(c)->advice : NULL;
}

bool bk_is_hidden_character(gunichar c) {
    return find(c) && find(c)->hidden;
}
