/* The optimisations that speed depends on apply, which results alone cannot show. */
#include "rng/sweep/plan.h"

static void check_story(const void *name) {
    g_autofree char *path = g_test_build_filename(G_TEST_DIST, name, NULL);
    g_autoptr(BkRoutine) routine = bk_routine_read(path, NULL);
    g_assert_nonnull(routine);
    BkSweepOptions options = {.trials.parameters = (const char *[]){"player=0..8", NULL}};
    RngScope scope;
    g_assert_true(bk_rng_read_scope(routine, &options.trials, NULL, &scope, NULL));
    g_autoptr(RngPlan) plan = bk_rng_plan_new(routine, &scope, scope.seed_count, &options, NULL);
    g_assert_cmpuint(plan->seed_bits_used, ==, 31);
    g_assert_cmpuint(plan->variants->len, ==, 7);
    g_assert_nonnull(plan->automaton);
    g_assert_cmpuint(plan->automaton->groups->len, ==, 1);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/sweep/flags", "../examples/rng/th03_story.c", check_story);
    g_test_add_data_func("/sweep/mask", "../tests/data/rng/story_mask.c", check_story);
    g_test_add_data_func("/sweep/search", "../tests/data/rng/story_search.c", check_story);
    g_test_add_data_func("/sweep/difference", "../tests/data/rng/story_difference.c", check_story);
    return g_test_run();
}
