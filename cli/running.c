#include "running.h"

const CliOption cli_source_options[] = {
    {"profile", CLI_TEXT, "NAME-or-FILE", "the board of a game; recognised by default"},
    {},
};

bool cli_run_source(Cli *cli, BkRunSource *source) {
    *source =
        (BkRunSource){cli_argument(cli, 0), cli_text(cli, "profile"), .project = cli_project(cli)};
    return cli_program(cli, &source->program);
}

bool cli_frames(Cli *cli, const char *option, const char *text, BkRange *frames) {
    bool endless = g_str_has_suffix(text, "..");
    g_autofree char *bounded = g_strndup(text, strlen(text) - (endless ? 2 : 0));
    if (!bk_parse_range(bounded, frames) || frames->first < 0)
        return cli_misuse(cli, "--%s wants frames such as 60, 60..65 or 60.., found '%s'", option,
                          text);
    if (endless)
        frames->last = INT64_MAX;
    return true;
}

bool cli_settings(Cli *cli, const char *option, uint32_t parts, BkSettingList *list) {
    const char *const *texts = cli_texts(cli, option);
    size_t count = g_strv_length((char **)texts);
    BkSetting *settings = cli_keep(cli, g_new0(BkSetting, count));
    *list = (BkSettingList){settings, count};
    for (size_t i = 0; i < count; i++) {
        char *name = cli_keep(cli, g_strdup(texts[i]));
        char *at = parts & CLI_HAS_FRAMES ? strrchr(name, '@') : NULL;
        settings[i] = (BkSetting){name, NULL, {0, INT64_MAX}};
        if (at && !cli_frames(cli, option, at + 1, &settings[i].frames))
            return false;
        if (at)
            *at = '\0';
        if (!(parts & CLI_HAS_VALUE))
            continue;
        char *equals = strchr(name, '=');
        if (!equals || equals == name || !equals[1])
            return cli_misuse(cli, "--%s wants something on both sides of '=', found '%s'", option,
                              texts[i]);
        *equals = '\0';
        settings[i].value = equals + 1;
    }
    return true;
}

static const char access_letters[] = "rwx"; /* in the order of BkProbeAccess's bits */

static bool add_probes(Cli *cli, const char *option, bool stops, GArray *probes) {
    for (const char *const *given = cli_texts(cli, option); *given; given++) {
        char *text = cli_keep(cli, g_strdup(*given)), *condition = strstr(text, " if ");
        if (condition)
            *condition = '\0';
        char *colon = strrchr(g_strstrip(text), ':');
        const char *letters = colon ? colon + 1 : stops ? "x" : "rw";
        if (!*letters || letters[strspn(letters, access_letters)] || colon == text)
            return cli_misuse(cli, "--%s wants ADDR[..ADDR] and :r, :w, :rw or :x, found '%s'",
                              option, *given);
        BkProbe probe = {text, 0, condition ? condition + strlen(" if ") : NULL, stops};
        for (; *letters; letters++)
            probe.access |= 1U << (strchr(access_letters, *letters) - access_letters);
        if (colon)
            *colon = '\0';
        g_array_append_val(probes, probe);
    }
    return true;
}

bool cli_probes(Cli *cli, GArray *probes) {
    return add_probes(cli, "watch", false, probes) && add_probes(cli, "break", true, probes);
}
