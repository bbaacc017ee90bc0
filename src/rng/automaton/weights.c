/* Doing away with counters. If it is settled, in each state, how many times each counter will go
 * into an output, then what an edge adds to the counters can go to the output at once. */
#include "rng/automaton/building.h"

typedef struct Weigher {
    const RngGraph *graph;
    uint32_t output;
    /* By state: whether the output may yet be recorded, and each counter's factor in it. */
    bool *reaches;
    int64_t (*factors)[RNG_MAX_COUNTERS];
} Weigher;

static uint32_t counters_of(const RngGraph *graph, uint32_t state) {
    return g_array_index(graph->counter_counts, uint32_t, state);
}

/* The output as a form in the counters of `state`. False if it does not lie this way. */
static bool form_along(const Weigher *weigher, uint32_t state, const RngEdge *edge, int64_t *form) {
    uint32_t width = counters_of(weigher->graph, state) + 1;
    for (uint32_t i = 0; i < edge->record_count; i++) {
        if (edge->outputs[i] != weigher->output)
            continue;
        for (uint32_t j = 0; j < width; j++)
            form[j] = edge->forms[i * width + j];
        return true;
    }
    for (uint32_t j = 0; weigher->reaches[edge->next] && j < width; j++) {
        form[j] = 0;
        for (uint32_t i = 0; i < counters_of(weigher->graph, edge->next); i++)
            form[j] +=
                weigher->factors[edge->next][i] * edge->forms[(edge->record_count + i) * width + j];
    }
    return weigher->reaches[edge->next];
}

static bool is_usable(const int64_t *form, uint32_t counters) {
    for (uint32_t i = 1; i <= counters; i++)
        if (ABS(form[i]) > RNG_MAX_WEIGHT)
            return false;
    return form[0] >= 0;
}

static bool weigh_output(Weigher *weigher, RngWeighted *weighted) {
    const RngGraph *graph = weigher->graph;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t index = graph->edges->len; index-- > RNG_START * graph->letters;) {
            const RngEdge *edge = &g_array_index(graph->edges, RngEdge, index);
            uint32_t state = index / graph->letters;
            int64_t form[RNG_MAX_COUNTERS + 1];
            size_t size = counters_of(graph, state) * sizeof *form;
            uint16_t *weight = &bk_rng_weights_of(weighted, index)[weigher->output];
            if (!form_along(weigher, state, edge, form)) {
                bool recorded =
                    g_array_index(graph->recorded, uint64_t, state) >> weigher->output & 1;
                *weight = edge->next == RNG_END && !recorded ? RNG_ABSENT : 0;
                continue;
            }
            if (!is_usable(form, counters_of(graph, state)))
                return false;
            /* Any weight past the ceiling is as good as another. */
            *weight = (uint16_t)MIN(form[0], RNG_MAX_WEIGHT);
            if (!weigher->reaches[state]) {
                memcpy(weigher->factors[state], form + 1, size);
                changed = weigher->reaches[state] = true;
            } else if (memcmp(weigher->factors[state], form + 1, size) != 0) {
                return false;
            }
        }
    }
    return true;
}

bool bk_rng_weigh(const RngGraph *graph, RngWeighted *weighted) {
    uint32_t states = graph->counter_counts->len;
    *weighted = bk_rng_weighted_new(states, graph->letters, graph->names->len);
    for (guint i = 0; i < graph->edges->len; i++)
        weighted->next[i] = g_array_index(graph->edges, RngEdge, i).next;
    g_autofree bool *reaches = g_new(bool, states);
    g_autofree void *factors = g_new(int64_t, states *RNG_MAX_COUNTERS);
    for (uint32_t output = 0; output < weighted->outputs; output++)
        if (!weigh_output(&(Weigher){graph, output, memset(reaches, 0, states), factors}, weighted))
            return false;
    return true;
}
