/* Choosing how to run a sweep. */
#include "rng/sweep/plan.h"

#include "rng/compiler/lower.h"

/* Parameters become constants while that costs little beside the sweep. */
enum { MAX_VARIANTS = 256, MAX_VARIANT_NODES = 200000, MIN_SEEDS_TO_SPECIALISE = 4096 };

static void free_program(void *program) {
    bk_rng_program_free(program);
}

static gboolean same_program(const void *a, const void *b) {
    return bk_rng_programs_equal(a, b);
}

/* `seen` holds the careful program of each variant: only it shows all that decides a hang. */
static bool add_variant(RngPlan *plan, const BkRoutine *routine, const uint32_t *combination,
                        GPtrArray *seen, BkDiag *diag) {
    int64_t arguments[RNG_MAX_PARAMETERS];
    bk_rng_arguments(plan->scope, combination ? *combination : 0, arguments);
    RngLowerOptions options = {combination ? arguments : NULL, plan->scope->max_steps};
    g_autoptr(RngProgram) careful = bk_rng_lower(routine, options, diag);
    if (!careful)
        return false;
    guint index = seen->len;
    if (!g_ptr_array_find_with_equal_func(seen, careful, same_program, &index)) {
        options.max_steps = 0;
        g_autoptr(RngProgram) quick = bk_rng_lower(routine, options, diag);
        if (!quick)
            return false;
        RngVariant variant = {bk_rng_kernel_new(quick, plan->avx2),
                              bk_rng_kernel_new(careful, plan->avx2),
                              combination ? g_array_new(FALSE, FALSE, sizeof(uint32_t)) : NULL};
        g_array_append_val(plan->variants, variant);
        plan->seed_bits_used = MAX(plan->seed_bits_used, bk_rng_seed_bits_used(careful));
        g_ptr_array_add(seen, g_steal_pointer(&careful));
    }
    if (combination)
        g_array_append_vals(bk_rng_variant(plan, index)->combinations, combination, 1);
    return true;
}

static void clear_variant(void *item) {
    RngVariant *variant = item;
    bk_rng_kernel_free(variant->quick);
    bk_rng_kernel_free(variant->careful);
    g_clear_pointer(&variant->combinations, g_array_unref);
}

static RngAutomaton *try_automaton(const RngPlan *plan, const BkRoutine *routine,
                                   RngWide seed_count) {
    uint32_t depth = 0;
    for (guint i = 0; i < plan->variants->len; i++)
        depth += bk_rng_variant(plan, i)->quick->depth;
    if (!depth)
        return NULL;
    g_autofree RngArguments *arguments = g_new(RngArguments, plan->variants->len);
    for (guint i = 0; i < plan->variants->len; i++)
        bk_rng_arguments(plan->scope,
                         g_array_index(bk_rng_variant(plan, i)->combinations, uint32_t, 0),
                         arguments[i].values);
    uint64_t trials = (uint64_t)MIN(seed_count, UINT32_MAX) * plan->variants->len;
    return bk_rng_automaton_new(routine, arguments, plan->variants->len, plan->scope->max_steps,
                                trials, plan->avx2);
}

RngPlan *bk_rng_plan_new(const BkRoutine *routine, const RngScope *scope, RngWide seed_count,
                         const BkSweepOptions *options, BkDiag *diag) {
    g_autoptr(RngPlan) plan = g_new(RngPlan, 1);
    *plan = (RngPlan){scope, g_array_new(FALSE, FALSE, sizeof(RngVariant)),
                      .avx2 = !options->portable && bk_rng_has_avx2()};
    g_array_set_clear_func(plan->variants, clear_variant);
    g_autoptr(GPtrArray) seen = g_ptr_array_new_with_free_func(free_program);
    bool specialise = scope->combinations == 1 || (scope->combinations <= MAX_VARIANTS &&
                                                   seed_count >= MIN_SEEDS_TO_SPECIALISE);
    uint64_t nodes = 0;
    for (uint32_t combination = 0; specialise && combination < scope->combinations; combination++) {
        if (!add_variant(plan, routine, &combination, seen, diag))
            return NULL;
        nodes += ((RngProgram *)seen->pdata[seen->len - 1])->nodes->len;
        specialise = nodes <= MAX_VARIANT_NODES || combination + 1 == scope->combinations;
    }
    if (!specialise) {
        g_array_set_size(plan->variants, 0);
        g_ptr_array_set_size(seen, 0);
        if (!add_variant(plan, routine, NULL, seen, diag))
            return NULL;
    } else if (!options->no_automaton && seed_count >= MIN_SEEDS_TO_SPECIALISE) {
        plan->automaton = try_automaton(plan, routine, seed_count);
    }
    return g_steal_pointer(&plan);
}

void bk_rng_plan_free(RngPlan *plan) {
    if (!plan)
        return;
    g_array_unref(plan->variants);
    bk_rng_automaton_free(plan->automaton);
    g_free(plan);
}
