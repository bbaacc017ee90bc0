/* Choosing a bundled profile for a game. */
#include "project/evidence.h"
#include "project/match.h"
#include "project/volumes.h"

/* What a profile's files have to do with a game's. */
typedef struct Fit {
    uint32_t wanted, found; /* of the files that are not optional */
    uint32_t named;         /* of those, the ones that are there with another hash */
    uint32_t score;
} Fit;

enum { WHOLE = 1 << 24 };

static BkEvidence best_evidence(BkDigests *digests, const BkGame *game, const BkYaml *spec) {
    BkEvidence best = BK_NO_MATCH;
    for (guint i = 0; i < game->files->len && best != BK_BY_HASH; i++) {
        BkEvidence evidence =
            bk_weigh_file(digests, spec, game->files->pdata[i], bk_spec_has_hash(spec));
        best = MAX(best, evidence);
    }
    return best;
}

static Fit measure_fit(BkDigests *digests, const BkGame *game, const BkGame *inner,
                       const BkYaml *root) {
    const BkYaml *specs = bk_yaml_get(root, "files");
    bool is_set = bk_yaml_flag(root, "rom_set", false);
    Fit fit = {};
    for (size_t i = 0; specs && i < specs->count && (is_set || fit.found == fit.wanted); i++) {
        const BkYaml *spec = specs->items[i];
        BkEvidence needed = bk_spec_has_hash(spec) ? BK_BY_CRC : BK_BY_NAME;
        BkEvidence evidence = best_evidence(digests, game, spec);
        if (evidence < needed && !is_set)
            evidence = best_evidence(digests, inner, spec);
        bool required = !bk_yaml_flag(spec, "optional", false);
        fit.wanted += required;
        fit.found += required && evidence >= needed;
        fit.named += required && evidence < needed && evidence == BK_BY_NAME;
        fit.score += evidence >= needed ? evidence : is_set && evidence == BK_BY_NAME;
    }
    /* A ROM set is still itself with a chip missing, or with just a clone's own chips. */
    bool mostly = is_set && fit.found > 1 && fit.found * 2 > MIN(fit.wanted, game->files->len);
    if (fit.found == fit.wanted && fit.score)
        fit.score += WHOLE;
    else if (!mostly)
        fit.score = 0;
    return fit;
}

static BkProfile *read_bundled(const char *name) {
    g_autofree char *file = g_strconcat(name, ".yaml", NULL);
    return bk_profile_read(&(BkProfileSource){}, file, NULL);
}

static bool is_called(const BkGame *game, const char *name) {
    g_autofree char *stem = g_path_get_basename(game->path);
    stem[strcspn(stem, ".")] = '\0';
    return g_ascii_strcasecmp(stem, name) == 0;
}

char *bk_match_recognise(BkGame *game, BkDiag *diag) {
    g_autoptr(BkDigests) digests = bk_digests_new();
    g_autoptr(BkGame) inner = bk_volumes_list(game);
    g_auto(GStrv) names = bk_profile_bundled_names();
    g_autoptr(GString) fitting = g_string_new(NULL);
    g_autoptr(GString) lookalikes = g_string_new(NULL);
    const char *best = NULL;
    uint32_t best_score = 0, count = 0;
    for (char **name = names; *name; name++) {
        g_autoptr(BkProfile) profile = read_bundled(*name);
        Fit fit = measure_fit(digests, game, inner, profile ? profile->root : NULL);
        if (fit.score >= WHOLE)
            g_string_append_printf(fitting, "%s%s", count++ ? ", " : "", *name);
        if (fit.named > 1 && fit.named + fit.found == fit.wanted)
            g_string_append_printf(lookalikes, "%s--profile %s", lookalikes->len ? " or " : "",
                                   *name);
        if (fit.score > best_score || (best && fit.score == best_score && is_called(game, *name))) {
            best_score = fit.score;
            best = *name;
        }
    }
    if (count > 1)
        bk_note(diag, bk_at(game->path), "this fits %s; taking %s (choose with --profile)",
                fitting->str, best);
    game->unvouched = best != NULL;
    if (!best && lookalikes->len)
        bk_note(diag, bk_at(game->path),
                "these files have the names and sizes of a known set, but other hashes; for a hack "
                "or a self-made set, add %s",
                lookalikes->str);
    return g_strdup(best);
}

char *bk_match_choose(BkGame *game, const char *named, BkDiag *diag) {
    return named ? g_strdup(named) : bk_match_recognise(game, diag);
}
