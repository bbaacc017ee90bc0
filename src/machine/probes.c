#include "machine/probes.h"

#include "base/order.h"
#include "machine/registers.h"

typedef struct Tally Tally;
struct Tally {
    BkWatch watch;
    Tally *next; /* of the same pc */
};

typedef struct Probe {
    uint32_t access;
    bool stops;
    const BkExpr *condition;
    uint8_t covers[BK_Z80_SPACE / 8]; /* a bit for each address that mirrors no other */
} Probe;

typedef enum Fact {
    FACT_VALUE,
    FACT_OLD,
    FACT_ADDRESS,
    FACT_PC,
    FACT_FRAME,
    FACT_BANK,
    FACTS
} Fact;
static const char *const fact_names[FACTS] = {"value", "old", "address", "pc", "frame", "bank"};

struct BkProbes {
    BkMachine *machine;
    void (*on_hit)(void *user, const BkHit *hit);
    void *user;
    const BkFormulaScope *names; /* while a condition is being read */
    GPtrArray *list;             /* Probe */
    GPtrArray *tallies;
    int64_t facts[FACTS], registers[BK_REGISTER_FIELDS];
    bool needs_registers, stopped;
    BkHit stop;
    Tally *by_pc[BK_Z80_SPACE];
};

BkProbes *bk_probes_new(BkMachine *machine, void (*on_hit)(void *user, const BkHit *hit),
                        void *user) {
    BkProbes *probes = g_new0(BkProbes, 1);
    probes->machine = machine;
    probes->on_hit = on_hit;
    probes->user = user;
    probes->list = g_ptr_array_new_with_free_func(g_free);
    probes->tallies = g_ptr_array_new_with_free_func(g_free);
    return probes;
}

void bk_probes_free(BkProbes *probes) {
    if (!probes)
        return;
    g_ptr_array_unref(probes->list);
    g_ptr_array_unref(probes->tallies);
    g_free(probes);
}

static const int64_t *find_name(void *user, const char *name) {
    BkProbes *probes = user;
    for (Fact fact = 0; fact < FACTS; fact++)
        if (strcmp(fact_names[fact], name) == 0)
            return &probes->facts[fact];
    const BkRegisterField *field = bk_register_find(name);
    probes->needs_registers |= field != NULL;
    return field ? &probes->registers[field - bk_register_fields]
                 : probes->names->find(probes->names->user, name);
}

bool bk_probes_add(BkProbes *probes, const BkProbe *given, BkRange addresses,
                   const BkFormulaScope *names, BkPlace place, BkDiag *diag) {
    BkMemory *memory = probes->machine->memory;
    Probe *probe = g_new0(Probe, 1);
    probe->access = given->access;
    probe->stops = given->stops;
    g_ptr_array_add(probes->list, probe);
    uint8_t marks = (given->access & BK_PROBE_READ ? BK_MARK_WATCH_READ : 0) |
                    (given->access & BK_PROBE_WRITE ? BK_MARK_WATCH_WRITE : 0);
    for (int64_t address = addresses.first; address <= addresses.last; address++) {
        uint16_t lowest = bk_memory_lowest(memory, (uint16_t)address);
        probe->covers[lowest / 8] |= (uint8_t)(1 << lowest % 8);
        bk_memory_mark(memory, lowest, marks);
    }
    probes->names = names;
    BkFormulaScope scope = {
        names->arena, find_name, probes,
        "value, old, address, pc, frame, bank, a register, or a project's name"};
    return !given->condition ||
           (probe->condition = bk_formula_parse(given->condition, &scope, place, diag));
}

static bool holds(BkProbes *probes, const BkExpr *condition, const BkHit *hit) {
    const BkMachine *machine = probes->machine;
    probes->facts[FACT_VALUE] = hit->value;
    probes->facts[FACT_OLD] = bk_z80_core_peek(machine->core, hit->address);
    probes->facts[FACT_ADDRESS] = hit->address;
    probes->facts[FACT_PC] = hit->pc;
    probes->facts[FACT_FRAME] = hit->frame;
    probes->facts[FACT_BANK] = hit->bank;
    for (size_t i = 0; probes->needs_registers && i < BK_REGISTER_FIELDS; i++)
        probes->registers[i] = bk_register_get(machine->cpu, &bk_register_fields[i]);
    return bk_formula_value(condition, machine->core) != 0;
}

static BkWatch *watch_for(BkProbes *probes, const BkHit *hit) {
    for (Tally *tally = probes->by_pc[hit->pc]; tally; tally = tally->next) {
        const BkHit *first = &tally->watch.first;
        if (first->probe == hit->probe && first->access == hit->access && first->bank == hit->bank)
            return &tally->watch;
    }
    Tally *tally = g_new(Tally, 1);
    *tally = (Tally){{*hit, hit->address, hit->address}, probes->by_pc[hit->pc]};
    probes->by_pc[hit->pc] = tally;
    g_ptr_array_add(probes->tallies, tally);
    return &tally->watch;
}

static void record(BkProbes *probes, const Probe *probe, const BkHit *hit) {
    if (probe->stops) {
        if (!probes->stopped)
            probes->stop = *hit;
        probes->stopped = true;
        bk_z80_core_stop(probes->machine->core);
        return;
    }
    BkWatch *watch = watch_for(probes, hit);
    watch->hits++;
    watch->hits_by_value[hit->value]++;
    watch->lowest = MIN(watch->lowest, hit->address);
    watch->highest = MAX(watch->highest, hit->address);
    watch->last_frame = hit->frame;
    if (probes->on_hit)
        probes->on_hit(probes->user, hit);
}

/* Returns whether any probe covers the access, whatever its condition. */
static bool offer(BkProbes *probes, BkProbeAccess access, uint16_t pc, uint16_t address,
                  uint8_t value) {
    const BkMachine *machine = probes->machine;
    uint16_t lowest = bk_memory_lowest(machine->memory, address);
    BkHit hit = {
        0, machine->frame, access, pc, lowest, bk_memory_page(machine->memory, pc)->bank, value};
    bool covered = false;
    for (; hit.probe < probes->list->len; hit.probe++) {
        const Probe *probe = probes->list->pdata[hit.probe];
        if (!(probe->access & access) || !(probe->covers[lowest / 8] >> lowest % 8 & 1))
            continue;
        covered = true;
        if (!probe->condition || holds(probes, probe->condition, &hit))
            record(probes, probe, &hit);
    }
    return covered;
}

void bk_probes_access(BkProbes *probes, BkZ80Access access) {
    offer(probes, access.is_write ? BK_PROBE_WRITE : BK_PROBE_READ, access.pc, access.address,
          access.value);
}

BkZ80Verdict bk_probes_fetch(BkProbes *probes) {
    uint16_t pc = probes->machine->cpu->pc;
    if (!offer(probes, BK_PROBE_EXECUTE, pc, pc, bk_z80_core_peek(probes->machine->core, pc)))
        return BK_Z80_RUN_FREELY;
    return probes->stopped ? BK_Z80_STOP_BEFORE : BK_Z80_RUN_ONCE;
}

const BkHit *bk_probes_stop(const BkProbes *probes) {
    return probes->stopped ? &probes->stop : NULL;
}

static int64_t rank(const BkWatch *watch) {
    const BkHit *hit = &watch->first;
    return (((int64_t)hit->probe * 512 + hit->bank + 1) * BK_Z80_SPACE + hit->pc) * 8 + hit->access;
}

static int compare_watches(const void *a, const void *b) {
    return BK_ORDER(rank(a), rank(b));
}

GArray *bk_probes_tally(const BkProbes *probes) {
    GArray *watches = g_array_sized_new(FALSE, FALSE, sizeof(BkWatch), probes->tallies->len);
    for (guint i = 0; i < probes->tallies->len; i++)
        g_array_append_val(watches, ((const Tally *)probes->tallies->pdata[i])->watch);
    g_array_sort(watches, compare_watches);
    return watches;
}
