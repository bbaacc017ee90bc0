/* Watchpoints and breakpoints on a machine, and the tally of their hits. */
#pragma once

#include "bunkai/run.h"
#include "machine/formula.h"
#include "machine/machine.h"

typedef struct BkProbes BkProbes;

/* Borrows the machine. `on_hit` may be NULL. The caller passes the machine's hooks on. */
BkProbes *bk_probes_new(BkMachine *machine, void (*on_hit)(void *user, const BkHit *hit),
                        void *user);
void bk_probes_free(BkProbes *probes);
/* Before the machine runs. `names` gives a condition the names that are not the CPU's. */
bool bk_probes_add(BkProbes *probes, const BkProbe *given, BkRange addresses,
                   const BkFormulaScope *names, BkPlace place, BkDiag *diag);

void bk_probes_access(BkProbes *probes, BkZ80Access access);
BkZ80Verdict bk_probes_fetch(BkProbes *probes);

/* The hit that stopped the machine, or NULL. */
const BkHit *bk_probes_stop(const BkProbes *probes);
/* Owned: a BkWatch for each instruction that hit a probe that does not stop, in order. */
GArray *bk_probes_tally(const BkProbes *probes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkProbes, bk_probes_free)
