/* Making sure that a game is the original that a project was made from. */
#include "files/names.h"
#include "project/settings.h"

typedef struct Survey {
    BkGame *game;
    BkHash *hashes;     /* by file */
    const BkPin **pins; /* by file; NULL if none has claimed it */
    BkStamps *stamps;   /* may be NULL */
} Survey;

static bool hash_file(void *user, size_t index, BkDiag *diag) {
    Survey *survey = user;
    BkGameFile *file = survey->game->files->pdata[index];
    if (survey->stamps && file->path && file->size >= BK_SMALLEST_STAMPED)
        return bk_stamps_hash(survey->stamps, file->path, &survey->hashes[index], diag);
    BkData *data = bk_game_file_data(file, diag);
    if (data)
        survey->hashes[index] = bk_data_hash(data);
    return data != NULL;
}

/* Files with the pin's name get the first chance, since several may have the same content. */
static void claim_files(Survey *survey, const GArray *pins, bool *found, bool by_name) {
    g_autoptr(GHashTable) waiting = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree guint *next_alike = g_new0(guint, survey->game->files->len);
    for (guint i = survey->game->files->len; i-- > 0;) {
        const BkGameFile *file = survey->game->files->pdata[i];
        if (survey->pins[i])
            continue;
        char *key = g_strconcat(survey->hashes[i].hex, by_name ? file->name : "", NULL);
        next_alike[i] = GPOINTER_TO_UINT(g_hash_table_lookup(waiting, key));
        g_hash_table_insert(waiting, key, GUINT_TO_POINTER(i + 1));
    }
    for (guint i = 0; i < pins->len; i++) {
        const BkPin *pin = &g_array_index(pins, BkPin, i);
        g_autofree char *key = g_strconcat(pin->hash.hex, by_name ? pin->name : "", NULL);
        guint number = found[i] ? 0 : GPOINTER_TO_UINT(g_hash_table_lookup(waiting, key));
        if (!number)
            continue;
        found[i] = true;
        survey->pins[number - 1] = pin;
        g_hash_table_insert(waiting, g_steal_pointer(&key),
                            GUINT_TO_POINTER(next_alike[number - 1]));
    }
}

static bool refuse(const Survey *survey, const BkPin *pin, BkDiag *diag) {
    const GPtrArray *files = survey->game->files;
    g_autofree char *found = g_strdup("no such file");
    for (guint i = 0; i < files->len; i++) {
        const BkGameFile *file = files->pdata[i];
        if (files->len > 1 && !bk_name_matches(pin->name, file->name))
            continue;
        g_free(found);
        found = g_strdup_printf("%zu bytes with hash %s", file->size, survey->hashes[i].hex);
    }
    return bk_error(diag, bk_at(survey->game->path),
                    "this is not the project's original: wanted %s, %zu bytes with hash %s, found "
                    "%s; name the original with --game, or accept the change with unpack --upgrade",
                    pin->name, pin->size, pin->hash.hex, found);
}

static int compare_pins(const void *a, const void *b) {
    return strcmp(((const BkPin *)a)->name, ((const BkPin *)b)->name);
}

BkHash bk_settings_hash_of(const BkSettings *settings, const BkGameFile *file) {
    const BkPin *pin = bsearch(&(BkPin){file->name}, settings->pins->data, settings->pins->len,
                               sizeof(BkPin), compare_pins);
    g_assert(pin);
    return pin->hash;
}

static void adopt(BkSettings *settings, const Survey *survey, BkPinning pinning) {
    GPtrArray *files = survey->game->files;
    GArray *pins = g_array_new(FALSE, FALSE, sizeof(BkPin));
    for (guint i = files->len; i-- > 0;) {
        BkGameFile *file = files->pdata[i];
        file->pinned = survey->pins[i] != NULL;
        if (file->pinned) {
            g_free(file->name);
            file->name = g_strdup(survey->pins[i]->name);
        } else if (pinning == BK_PINS_ONLY) {
            g_ptr_array_remove_index(files, i);
            continue;
        }
        BkPin pin = {bk_arena_printf(settings->arena, "%s", file->name), file->size,
                     survey->hashes[i]};
        g_array_append_val(pins, pin);
    }
    g_ptr_array_sort(files, bk_game_compare_files);
    g_array_sort(pins, compare_pins);
    g_array_unref(settings->pins);
    settings->pins = pins;
}

/* A split set was pinned together with the chips that it has from its parent. */
static void borrow_pinned_files(BkGame *game, const GArray *pins) {
    g_autoptr(BkGame) parent = NULL;
    for (guint i = 0; i < pins->len; i++) {
        const char *name = g_array_index(pins, BkPin, i).name;
        if (!g_str_has_prefix(name, "../"))
            continue;
        g_autofree char *set = g_strndup(name + 3, strcspn(name + 3, "/"));
        if (!parent && !(parent = bk_game_open_beside(game, set, NULL)))
            return;
        for (guint j = 0; j < parent->files->len; j++) {
            BkGameFile *file = parent->files->pdata[j];
            if (strcmp(file->name, name) == 0)
                bk_game_borrow(game, parent, file);
        }
    }
}

bool bk_settings_pin(BkSettings *settings, BkGame *game, BkPinning pinning, BkStamps *stamps,
                     const BkWork *work, BkDiag *diag) {
    if (!game->parent_path)
        borrow_pinned_files(game, settings->pins);
    g_autofree BkHash *hashes = g_new0(BkHash, game->files->len);
    g_autofree const BkPin **claims = g_new0(const BkPin *, game->files->len);
    g_autofree bool *found = g_new0(bool, settings->pins->len);
    Survey survey = {game, hashes, claims, stamps};
    if (!bk_parallel_for(work, "checking", game->files->len, hash_file, &survey, diag))
        return false;
    claim_files(&survey, settings->pins, found, true);
    claim_files(&survey, settings->pins, found, false);
    bool ok = true;
    for (guint i = 0; i < settings->pins->len && pinning != BK_PINS_REPLACE; i++)
        ok &= found[i] || refuse(&survey, &g_array_index(settings->pins, BkPin, i), diag);
    if (ok)
        adopt(settings, &survey, pinning);
    return ok;
}
