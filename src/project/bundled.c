/* Listing and showing the bundled profiles. */
#include "base/resources.h"
#include "base/suggest.h"
#include "bunkai/profiles.h"
#include "project/profile.h"

BkProfileInfo *bk_profiles_list(void) {
    g_auto(GStrv) names = bk_profile_bundled_names();
    BkProfileInfo *list = g_new0(BkProfileInfo, g_strv_length(names) + 1);
    for (size_t i = 0; names[i]; i++) {
        g_autoptr(BkProfile) profile = bk_profile_open(names[i], NULL);
        const BkYaml *root = profile ? profile->root : NULL;
        list[i] = (BkProfileInfo){g_strdup(names[i]), g_strdup(bk_yaml_text(root, "title", "")),
                                  bk_yaml_flag(root, "checked", false)};
    }
    return list;
}

void bk_profiles_free(BkProfileInfo *list) {
    for (BkProfileInfo *info = list; info && info->name; info++) {
        g_free(info->name);
        g_free(info->title);
    }
    g_free(list);
}

const char *bk_profile_source(const char *name, BkDiag *diag) {
    g_autofree char *path = g_strconcat("profiles/", name, strchr(name, '.') ? "" : ".yaml", NULL);
    const BkResource *resource = bk_resource_find(path);
    if (resource)
        return (const char *)resource->bytes.data;
    g_auto(GStrv) names = bk_profile_bundled_names();
    g_autofree char *advice = bk_suggest(name, (const char *const *)names);
    bk_error(diag, bk_at(NULL), "there is no bundled profile '%s'; %s", name, advice);
    return NULL;
}
