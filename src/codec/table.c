/* Text through a table: longest match to decode, shortest path to encode. */
#include "codec/table.h"

static const BkTableEntry *longest_entry(const BkTable *table, BkSpan bytes) {
    for (size_t size = MIN(table->longest_code[bytes.data[0]], bytes.size); size > 0; size--) {
        const BkTableEntry *entry =
            g_hash_table_lookup(table->by_code, &(BkSpan){bytes.data, size});
        if (entry && size + entry->parameters <= bytes.size)
            return entry;
    }
    return NULL;
}

size_t bk_table_code_size(const BkTable *table, BkSpan bytes) {
    const BkTableEntry *entry = longest_entry(table, bytes);
    return entry ? entry->code.size : 1;
}

static void append_entry(const BkTableEntry *entry, BkSpan bytes, GString *out) {
    /* After a tag that swallows a line break, or a '<', some text would read as something else. */
    bool misleads = *entry->text == '$' && out->len && out->str[out->len - 1] == '<';
    if (entry->encodes && !misleads)
        g_string_append(out, entry->text);
    else
        bk_append_raw_tags(out, entry->code);
    bk_append_raw_tags(out, bk_span_cut(bytes, entry->code.size, entry->parameters));
    if (entry->breaks && entry->encodes && !misleads && !entry->parameters)
        g_string_append_c(out, '\n');
}

size_t bk_table_decode(const BkTable *table, BkSpan bytes, const BkSpan *end, GString *out) {
    size_t last_break = 0, used = 0;
    for (size_t at = 0; at < bytes.size && !used;) {
        BkSpan rest = bk_span_cut(bytes, at, bytes.size - at);
        const BkTableEntry *entry = longest_entry(table, rest);
        if (end && end->size && bk_span_starts(rest, *end) &&
            (!entry || entry->code.size <= end->size)) {
            used = at + end->size;
            break;
        }
        if (entry)
            append_entry(entry, rest, out);
        else
            bk_append_raw_tags(out, bk_span_cut(rest, 0, 1));
        last_break = entry && entry->breaks ? out->len : last_break;
        at += entry ? entry->code.size + entry->parameters : 1;
        used = end && entry && entry->ends ? at : 0;
    }
    if (last_break && last_break == out->len && out->str[out->len - 1] == '\n')
        g_string_truncate(out, out->len - 1);
    return used;
}

/* The cheapest way to encode the text from one position to its end. */
typedef struct Step {
    uint32_t cost, length;
    const BkTableEntry *entry; /* NULL for a raw tag */
} Step;

constexpr uint32_t NO_WAY = UINT32_MAX;

static size_t count_raw_tags(const char *text, size_t most) {
    size_t count = 0;
    while (count < most && bk_charset_raw_tag(text + count * BK_RAW_TAG_LENGTH) >= 0)
        count++;
    return count;
}

static Step best_step(const BkTable *table, const char *text, size_t left, const Step *later) {
    if (bk_charset_raw_tag(text) >= 0 && later[BK_RAW_TAG_LENGTH].cost != NO_WAY)
        return (Step){later[BK_RAW_TAG_LENGTH].cost + 1, BK_RAW_TAG_LENGTH, NULL};
    Step best = {NO_WAY, 0, NULL};
    size_t tag = bk_charset_tag_length(text);
    for (size_t size = MIN(table->longest_text[(uint8_t)*text], left); size > 0; size--) {
        const BkTableEntry *entry =
            g_hash_table_lookup(table->by_text, &(BkSpan){(const uint8_t *)text, size});
        if (!entry || count_raw_tags(text + size, entry->parameters) < entry->parameters)
            continue;
        size_t length = size + (entry->breaks && !entry->parameters && text[size] == '\n');
        if (later[length].cost != NO_WAY && later[length].cost + entry->code.size < best.cost)
            best = (Step){later[length].cost + (uint32_t)entry->code.size, (uint32_t)length, entry};
        /* A control is never spelled out in letters. */
        if (size == tag)
            break;
    }
    return best;
}

static bool report_gap(const BkTable *table, const char *at, BkPlace place, BkDiag *diag) {
    size_t tag = bk_charset_tag_length(at);
    if (!tag)
        return bk_charset_refuse(g_utf8_get_char(at), place, diag);
    const BkTableEntry *entry =
        g_hash_table_lookup(table->by_text, &(BkSpan){(const uint8_t *)at, tag});
    if (entry)
        return bk_error(diag, place, "%s wants %" PRIu32 " tags such as <$01> after it",
                        entry->text, entry->parameters);
    return bk_error(diag, place, "the table has no tag %.*s; check its spelling", (int)tag, at);
}

/* Walks forward, and skips what nothing covers, so that every fault is named. */
static bool report_gaps(const BkTable *table, const char *text, size_t size, BkPlace place,
                        BkDiag *diag) {
    g_autofree Step *free_ride = g_new0(Step, size + 1);
    for (size_t at = 0; at < size;) {
        Step step = best_step(table, text + at, size - at, free_ride);
        size_t tag = bk_charset_tag_length(text + at);
        if (step.cost == NO_WAY) {
            report_gap(table, text + at, place, diag);
            step.length = (uint32_t)(tag ? tag : (size_t)g_utf8_skip[(uint8_t)text[at]]);
        }
        at += step.length;
    }
    return false;
}

bool bk_table_encode(const BkTable *table, const char *text, GByteArray *out, BkPlace place,
                     BkDiag *diag) {
    size_t size = strlen(text);
    g_autofree Step *steps = g_new0(Step, size + 1);
    for (size_t at = size; at-- > 0;)
        steps[at] = best_step(table, text + at, size - at, steps + at);
    if (steps[0].cost == NO_WAY)
        return report_gaps(table, text, size, place, diag);
    for (size_t at = 0; at < size; at += steps[at].length) {
        if (steps[at].entry)
            bk_write_span(out, steps[at].entry->code);
        else
            bk_write_fill(out, (uint8_t)bk_charset_raw_tag(text + at), 1);
    }
    return true;
}
