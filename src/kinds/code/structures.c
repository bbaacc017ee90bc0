#include "kinds/code/structures.h"

#include "base/number.h"
#include "cpu/z80.h"

typedef struct Field {
    const char *name, *symbol; /* "state" and "object_state" */
    BkRange offsets;
    BkPlace place;
} Field;

typedef struct Record {
    const char *name;
    int64_t size;
    GArray *fields; /* Field; later ones override earlier ones */
} Record;

/* Addresses to which a record type applies. */
typedef struct Span {
    BkRange range;
    const Record *record;
} Span;

typedef enum Role { ROLE_IX, ROLE_IY, ROLE_ARRAY, ROLE_COUNT } Role;
static const char *const role_facts[ROLE_COUNT] = {"ix", "iy", "array"};

struct BkStructures {
    BkArena *arena;
    GPtrArray *records;        /* Record */
    GArray *spans[ROLE_COUNT]; /* Span; later ones override earlier ones */
};

static bool is_word(const char *text) {
    return (g_ascii_isalpha(*text) || *text == '_') &&
           !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")];
}

static char *text_of(BkStructures *structures, const BkNote *note) {
    return g_strstrip(bk_arena_text(structures->arena, note->text, strcspn(note->text, "#")));
}

static Record *find_record(const BkStructures *structures, const char *name) {
    for (guint i = 0; i < structures->records->len; i++)
        if (strcmp(((Record *)structures->records->pdata[i])->name, name) == 0)
            return structures->records->pdata[i];
    return NULL;
}

static Record *need_record(const BkStructures *structures, const char *name, const BkNote *note,
                           BkDiag *diag) {
    Record *record = find_record(structures, name);
    if (!record)
        bk_error(
            diag, note->place,
            "there is no record type '%s'; declare it with its offsets, as in: 0..15 record %s",
            name, name);
    return record;
}

static bool read_record(BkStructures *structures, const BkNote *note, BkDiag *diag) {
    const char *name = text_of(structures, note);
    if (!is_word(name) || note->range.first != 0)
        return bk_error(diag, note->place,
                        "'record' wants offsets from 0 and a name of letters, digits and _, as "
                        "in: 0..15 record object");
    Record *record = find_record(structures, name);
    if (!record) {
        record = bk_arena_alloc(structures->arena, sizeof *record);
        *record = (Record){name, 0, g_array_new(FALSE, FALSE, sizeof(Field))};
        g_ptr_array_add(structures->records, record);
    }
    record->size = bk_range_size(note->range);
    return true;
}

static bool read_field(BkStructures *structures, const BkNote *note, BkDiag *diag) {
    char *type = text_of(structures, note), *name = strchr(type, '.');
    if (!name || !is_word(name + 1))
        return bk_error(diag, note->place,
                        "'field' wants TYPE.NAME, as in object.state; found '%s'", type);
    *name++ = '\0';
    Record *record = need_record(structures, type, note, diag);
    if (!record)
        return false;
    if (note->range.first < 0 || note->range.last >= record->size)
        return bk_error(diag, note->place,
                        "the offsets of '%s' run from 0 to %" PRId64 "; correct this field's, or "
                        "make the record longer",
                        type, record->size - 1);
    for (guint i = record->fields->len; i-- > 0;) {
        const Field *old = &g_array_index(record->fields, Field, i);
        if (old->offsets.first == note->range.first || strcmp(old->name, name) == 0)
            g_array_remove_index(record->fields, i);
    }
    g_array_append_val(record->fields,
                       ((Field){name, bk_arena_printf(structures->arena, "%s_%s", type, name),
                                note->range, note->place}));
    return true;
}

static bool read_use(BkStructures *structures, const BkNote *note, BkDiag *diag) {
    if (strcmp(note->fact, "field") == 0)
        return read_field(structures, note, diag);
    for (size_t role = 0; role < ROLE_COUNT; role++) {
        if (strcmp(note->fact, role_facts[role]) != 0)
            continue;
        Span span = {note->range, need_record(structures, text_of(structures, note), note, diag)};
        if (!span.record)
            return false;
        g_array_append_val(structures->spans[role], span);
    }
    return true;
}

BkStructures *bk_structures_read(const BkNode *node, BkDiag *diag) {
    BkStructures *structures = g_new(BkStructures, 1);
    *structures = (BkStructures){bk_arena_new(), g_ptr_array_new()};
    for (size_t role = 0; role < ROLE_COUNT; role++)
        structures->spans[role] = g_array_new(FALSE, FALSE, sizeof(Span));
    bool ok = true;
    for (guint i = 0; i < node->notes->len; i++)
        if (strcmp(((const BkNote *)node->notes->pdata[i])->fact, "record") == 0)
            ok &= read_record(structures, node->notes->pdata[i], diag);
    for (guint i = 0; ok && i < node->notes->len; i++)
        ok = read_use(structures, node->notes->pdata[i], diag);
    if (!ok)
        g_clear_pointer(&structures, bk_structures_free);
    return structures;
}

void bk_structures_free(BkStructures *structures) {
    if (!structures)
        return;
    for (guint i = 0; i < structures->records->len; i++)
        g_array_unref(((Record *)structures->records->pdata[i])->fields);
    for (size_t role = 0; role < ROLE_COUNT; role++)
        g_array_unref(structures->spans[role]);
    g_ptr_array_unref(structures->records);
    bk_arena_free(structures->arena);
    g_free(structures);
}

static const Span *span_at(const BkStructures *structures, Role role, uint32_t address) {
    for (guint i = structures->spans[role]->len; i-- > 0;)
        if (bk_range_holds(g_array_index(structures->spans[role], Span, i).range, address))
            return &g_array_index(structures->spans[role], Span, i);
    return NULL;
}

static const Field *field_at(const Record *record, int64_t offset) {
    for (guint i = record->fields->len; i-- > 0;)
        if (bk_range_holds(g_array_index(record->fields, Field, i).offsets, offset))
            return &g_array_index(record->fields, Field, i);
    return NULL;
}

bool bk_structures_spell_displacement(const BkStructures *structures, const BkAnalysis *analysis,
                                      const BkInstruction *instruction, GString *out) {
    const BkZ80Form *form = instruction->form;
    if (!form->displacement_at)
        return false;
    bool is_iy = form->operands[0] == Z80_AT_IY || form->operands[1] == Z80_AT_IY;
    const Span *span = span_at(structures, is_iy ? ROLE_IY : ROLE_IX, instruction->address);
    int64_t offset =
        bk_sign_extend(analysis->memory[instruction->address + form->displacement_at], 8);
    const Field *field = span ? field_at(span->record, offset) : NULL;
    if (!field)
        return false;
    g_string_append(out, field->symbol);
    if (offset > field->offsets.first)
        bk_append_decimal(g_string_append_c(out, '+'), offset - field->offsets.first);
    return true;
}

int64_t bk_structures_array_at(const BkStructures *structures, uint32_t address) {
    const Span *span = span_at(structures, ROLE_ARRAY, address);
    return span ? span->range.first : -1;
}

void bk_structures_append_element(const BkStructures *structures, uint32_t address, GString *out) {
    const Span *span = span_at(structures, ROLE_ARRAY, address);
    int64_t size = span->record->size, offset = (address - span->range.first) % size;
    const Field *field = field_at(span->record, offset);
    if (bk_range_size(span->range) > size)
        bk_append_decimal(g_string_append_c(out, '_'), (address - span->range.first) / size);
    if (field)
        g_string_append(g_string_append_c(out, '_'), field->name);
    offset -= field ? field->offsets.first : 0;
    if (offset)
        bk_append_decimal(g_string_append(out, "_plus"), offset);
}

bool bk_structures_check_names(const BkStructures *structures, GHashTable *labels, BkDiag *diag) {
    g_autoptr(GHashTable) symbols = g_hash_table_new(g_str_hash, g_str_equal);
    bool ok = true;
    for (guint i = 0; i < structures->records->len; i++) {
        const GArray *fields = ((const Record *)structures->records->pdata[i])->fields;
        for (guint j = 0; j < fields->len; j++) {
            const Field *field = &g_array_index(fields, Field, j);
            if (g_hash_table_contains(labels, field->symbol) ||
                !g_hash_table_add(symbols, (char *)field->symbol))
                ok = bk_error(diag, field->place,
                              "this field is written '%s', and so is something else; rename one "
                              "of them",
                              field->symbol);
        }
    }
    return ok;
}

void bk_structures_write_equates(const BkStructures *structures, GString *out) {
    for (guint i = 0; i < structures->records->len; i++) {
        const GArray *fields = ((const Record *)structures->records->pdata[i])->fields;
        for (guint j = 0; j < fields->len; j++)
            g_string_append_printf(
                out, "%s: equ %" PRId64 "\n%s", g_array_index(fields, Field, j).symbol,
                g_array_index(fields, Field, j).offsets.first, j + 1 == fields->len ? "\n" : "");
    }
}
