/* Which original bytes each statement of an edited listing stands for. Marks say so where they
 * survive; between them, statements are matched by their bytes. */
#include "kinds/code/code.h"

enum { NEW = -1, LOOKAHEAD = 32 };

typedef struct Tracer {
    const BkNode *node;
    const BkCode *original, *edited;
    const BkStatement *lines;
    guint count;
    int64_t *origins; /* by statement: its original address, or NEW */
    bool *claimed;    /* by address: some statement starts from it */
} Tracer;

static int64_t new_address(const Tracer *tracer, guint index) {
    const BkStatement *line = &tracer->lines[index];
    return bk_assembly_section(tracer->edited->assembly, line->section)->address + line->at;
}

static bool is_free(const Tracer *tracer, int64_t address) {
    return bk_marked(tracer->original->analysis, address, BK_MARK_OWN) && !tracer->claimed[address];
}

static void claim(Tracer *tracer, guint index, int64_t address) {
    tracer->origins[index] = address;
    tracer->claimed[address] = true;
}

static void claim_marks(Tracer *tracer) {
    for (guint i = 0; i < tracer->count; i++) {
        int64_t mark = bk_listing_mark(tracer->lines[i].comment);
        tracer->origins[i] = NEW;
        if (is_free(tracer, mark))
            claim(tracer, i, mark);
    }
}

static bool resembles(const Tracer *tracer, guint index, uint32_t address) {
    const BkAnalysis *analysis = tracer->original->analysis;
    const BkStatement *line = &tracer->lines[index];
    BkInstruction instruction;
    if (line->form)
        return bk_analysis_decode(analysis, address, &instruction) &&
               instruction.form == line->form;
    const uint8_t *bytes =
        bk_data_span(tracer->edited->trial).data + new_address(tracer, index) - tracer->node->load;
    if (line->elastic)
        return line->size == 0 || *bytes == analysis->memory[address];
    if (line->size == 2 && bk_marked(analysis, address, BK_MARK_POINTER))
        return true;
    return address + line->size <= analysis->end &&
           memcmp(bytes, analysis->memory + address, line->size) == 0;
}

/* Skipping original lines is believed only if the next statement fits there too. */
static int64_t find_lookalike(const Tracer *tracer, guint index, int64_t from) {
    for (int64_t address = from; address < from + LOOKAHEAD && is_free(tracer, address);
         address++) {
        if (tracer->original->item_at[address] != address ||
            !resembles(tracer, index, (uint32_t)address))
            continue;
        int64_t next = address + tracer->lines[index].size;
        if (address == from || !is_free(tracer, next) ||
            (index + 1 < tracer->count && resembles(tracer, index + 1, (uint32_t)next)))
            return address;
    }
    return NEW;
}

static void claim_lookalikes(Tracer *tracer) {
    int64_t next = NEW;
    for (guint i = 0; i < tracer->count; i++) {
        if (i == 0 || tracer->lines[i].section != tracer->lines[i - 1].section)
            next = new_address(tracer, i);
        int64_t found = tracer->origins[i] == NEW ? find_lookalike(tracer, i, next) : NEW;
        if (found != NEW)
            claim(tracer, i, found);
        if (tracer->origins[i] != NEW)
            next = (tracer->lines[i].elastic ? new_address(tracer, i) : tracer->origins[i]) +
                   tracer->lines[i].size;
    }
}

static void carry(const Tracer *tracer, BkSpace *space, const BkFragment *fragment, BkRange old,
                  int64_t now) {
    int64_t load = tracer->node->load;
    bk_space_carry(space, (BkRange){old.first - load, old.last - load}, fragment,
                   now - load - fragment->offset);
}

/* Carries the original bytes from `old`, which no other statement claims, to statements
 * first..end. If their number differs from what stands there now, only `sure` of them count. */
static void carry_stretch(const Tracer *tracer, BkSpace *space, const BkFragment *fragment,
                          guint first, guint end, int64_t old, int64_t sure) {
    int64_t size = 1, now = new_address(tracer, first);
    while (is_free(tracer, old + size))
        size++;
    int64_t new_size = new_address(tracer, end - 1) + tracer->lines[end - 1].size - now;
    if (tracer->lines[first].elastic && tracer->origins[first] != NEW) {
        BkRange kept = {MAX(old, now), MIN(old + size, now + tracer->lines[first].size) - 1};
        carry(tracer, space, fragment, kept, kept.first);
    } else {
        /* One byte more stands for lines that were replaced: a jump to them lands on what did. */
        bool replaced = size > sure && new_size > sure;
        carry(tracer, space, fragment,
              bk_range_sized(old, size == new_size ? size : MIN(size, sure + replaced)), now);
    }
}

static void carry_all(Tracer *tracer, BkSpace *space, BkFragment *const *fragments) {
    for (guint i = 0, end; i < tracer->count; i = end) {
        const BkStatement *line = &tracer->lines[i];
        for (end = i + 1; end < tracer->count && tracer->origins[end] == NEW &&
                          tracer->lines[end].section == line->section;)
            end++;
        if (tracer->origins[i] != NEW)
            carry_stretch(tracer, space, fragments[line->section], i, end, tracer->origins[i],
                          line->size);
        else if (is_free(tracer, new_address(tracer, i)) &&
                 !bk_marked(tracer->original->analysis, new_address(tracer, i) - 1, BK_MARK_OWN))
            carry_stretch(tracer, space, fragments[line->section], i, end, new_address(tracer, i),
                          0);
    }
}

static bool runs_on(const Tracer *tracer, guint index) {
    int64_t address = new_address(tracer, index);
    BkSpan bytes = bk_span_cut(bk_data_span(tracer->edited->trial),
                               (size_t)(address - tracer->node->load), tracer->lines[index].size);
    BkInstruction instruction;
    return tracer->lines[index].form &&
           tracer->edited->assembly->cpu->decode(bytes, (uint32_t)address, &instruction) &&
           bk_falls_through(&instruction);
}

/* Which of statements first..last has the label of the last; only that one is original. A label
 * that was renamed is taken to be the first of the code that runs into it. */
static guint find_label(const Tracer *tracer, guint first, guint last) {
    const char *name = tracer->original->names[tracer->origins[last]];
    const BkSymbol *old = name ? bk_symbols_find(tracer->edited->assembly->symbols, name) : NULL;
    if (!name || (old && !old->is_label))
        return last;
    for (guint i = first; old && i <= last; i++)
        if (old->value->value == new_address(tracer, i))
            return i;
    guint found = last;
    for (guint i = last;
         !tracer->lines[last].labelled && i-- > first && (found == last || runs_on(tracer, i));)
        if (tracer->lines[i].labelled)
            found = i;
    return found;
}

static void land(const Tracer *tracer, BkSpace *space, const BkFragment *fragment, int64_t old,
                 int64_t now) {
    int64_t load = tracer->node->load;
    bk_space_land(space, old - load, fragment, now - load - fragment->offset);
}

/* Pointers from outside the listing follow a label when code is inserted beneath it. */
static void land_on_labels(const Tracer *tracer, BkSpace *space, BkFragment *const *fragments) {
    for (guint i = 0, first = 0; i < tracer->count; i++) {
        if (tracer->lines[i].section != tracer->lines[first].section)
            first = i;
        if (tracer->origins[i] == NEW)
            continue;
        guint labelled = first < i ? find_label(tracer, first, i) : i;
        if (labelled != i)
            land(tracer, space, fragments[tracer->lines[i].section], tracer->origins[i],
                 new_address(tracer, labelled));
        first = i + 1;
    }
}

static const BkSymbol *moved_label(const Tracer *tracer, int64_t address) {
    return g_hash_table_lookup(tracer->edited->moved_labels, GUINT_TO_POINTER(address));
}

/* The original address of a statement, or that of the line which it replaces; else NEW. */
static int64_t place_taken(const Tracer *tracer, guint index) {
    if (tracer->origins[index] != NEW || index == 0 || tracer->origins[index - 1] == NEW)
        return tracer->origins[index];
    int64_t next = tracer->origins[index - 1] + tracer->lines[index - 1].size;
    return is_free(tracer, next) ? next : NEW;
}

/* With another label in its old place, pointers might be meant for either. */
static bool check_old_places(const Tracer *tracer, BkDiag *diag) {
    bool ok = true;
    for (guint i = 0, first = 0; i < tracer->count; i++) {
        int64_t old = place_taken(tracer, i);
        const BkSymbol *label = moved_label(tracer, old);
        guint head = label && tracer->origins[i] != NEW ? find_label(tracer, first, i) : i;
        if (label && tracer->lines[head].labelled &&
            label->value->value != new_address(tracer, head))
            ok = bk_error(diag, label->place,
                          "other parts point at '%s', which was 0x%04" PRIX64
                          "; it has moved here, but line %" PRIu32 " has another label in its "
                          "place. Remove that one to make them follow, or rename this one to "
                          "leave them",
                          label->name, old, tracer->lines[head].place.line);
        first = tracer->origins[i] == NEW ? first : i + 1;
    }
    return ok;
}

/* Sections are pinned, so any of them serves to count from. */
static void follow_moved_labels(const Tracer *tracer, BkSpace *space,
                                BkFragment *const *fragments) {
    GHashTableIter labels;
    g_hash_table_iter_init(&labels, tracer->edited->moved_labels);
    for (void *old, *label; g_hash_table_iter_next(&labels, &old, &label);) {
        int64_t now = ((const BkSymbol *)label)->value->value;
        land(tracer, space, fragments[0], GPOINTER_TO_UINT(old), now);
    }
}

bool bk_code_trace_origins(const BkNode *node, BkSpace *space, BkFragment *const *fragments,
                           BkDiag *diag) {
    const BkCode *original = node->model, *edited = node->imported;
    const GArray *statements = edited->assembly->statements;
    g_autofree int64_t *origins = g_new(int64_t, statements->len + 1);
    g_autofree bool *claimed = g_new0(bool, original->analysis->end);
    Tracer tracer = {node,    original, edited, (const void *)statements->data, statements->len,
                     origins, claimed};
    claim_marks(&tracer);
    claim_lookalikes(&tracer);
    for (guint i = 0; i < node->extents->len; i++)
        bk_space_vacate(space, bk_ranges_at(node->extents, i));
    carry_all(&tracer, space, fragments);
    land_on_labels(&tracer, space, fragments);
    if (!edited->moved_labels)
        return true;
    follow_moved_labels(&tracer, space, fragments);
    return check_old_places(&tracer, diag);
}
