#include "machine/controls.h"

#include "base/lines.h"
#include "base/order.h"
#include "base/suggest.h"
#include "machine/memory.h"

/* The seeded player makes up its mind this often. */
enum { RANDOM_FRAMES = 8 };

typedef struct Port {
    const BkYaml *spec;
    uint16_t address, mirror;
    uint8_t idle, pressed;
    int32_t shown; /* what memory holds, or -1 */
} Port;

typedef struct Button {
    const char *name;
    Port *port;
    uint8_t mask;
    int32_t holds, percent;
    bool held_randomly;
} Button;

typedef struct Change {
    int64_t frame;
    Button *button;
    int32_t holds;
} Change;

struct BkControls {
    BkZ80Core *core;
    Port *ports;
    size_t port_count;
    GPtrArray *buttons;
    GArray *changes;
    guint next_change;
    bool is_random;
    uint64_t random;
};

static void add_buttons(BkControls *controls, Port *port) {
    const BkYaml *buttons = bk_yaml_get(port->spec, "buttons");
    for (size_t i = 0; buttons && i < buttons->count; i++) {
        const BkYaml *spec = buttons->items[i];
        Button *button = g_new(Button, 1);
        *button = (Button){spec->key, port, (uint8_t)bk_yaml_int(spec, "mask", 0),
                           .percent = (int32_t)bk_yaml_int(spec, "random", 0)};
        g_ptr_array_add(controls->buttons, button);
    }
}

BkControls *bk_controls_new(const BkYaml *spec, BkZ80Core *core) {
    const BkYaml *inputs = bk_yaml_get(spec, "inputs");
    BkControls *controls = g_new0(BkControls, 1);
    controls->core = core;
    controls->port_count = inputs ? inputs->count : 0;
    controls->ports = g_new(Port, controls->port_count);
    controls->buttons = g_ptr_array_new_with_free_func(g_free);
    controls->changes = g_array_new(FALSE, FALSE, sizeof(Change));
    for (size_t i = 0; i < controls->port_count; i++) {
        const BkYaml *port = inputs->items[i];
        controls->ports[i] = (Port){port, (uint16_t)bk_yaml_int(port, "at", 0),
                                    (uint16_t)bk_yaml_int(port, "mirror", 0),
                                    (uint8_t)bk_yaml_int(port, "idle", 0), .shown = -1};
        add_buttons(controls, &controls->ports[i]);
    }
    return controls;
}

void bk_controls_free(BkControls *controls) {
    if (!controls)
        return;
    g_free(controls->ports);
    g_ptr_array_unref(controls->buttons);
    g_array_unref(controls->changes);
    g_free(controls);
}

static bool refuse(const char *what, const char *word, GPtrArray *names, BkPlace place,
                   BkDiag *diag) {
    if (names->len == 0)
        return bk_error(diag, place, "unknown %s '%s'; the profile describes none", what, word);
    g_ptr_array_add(names, NULL);
    g_autofree char *advice = bk_suggest(word, (const char *const *)names->pdata);
    return bk_error(diag, place, "unknown %s '%s'; %s", what, word, advice);
}

static bool set_bits(Port *port, const BkYaml *spec, const char *setting, BkPlace place,
                     BkDiag *diag) {
    const BkYaml *settings = bk_yaml_get(spec, "settings");
    int64_t mask = bk_yaml_int(spec, "mask", 0xFF), value = bk_yaml_int(settings, setting, -1);
    if (settings && value < 0) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (size_t i = 0; i < settings->count; i++)
            g_ptr_array_add(names, (char *)settings->items[i]->key);
        return refuse("setting", setting, names, place, diag);
    }
    if (!settings && (!bk_parse_number(setting, &value) || (value & ~mask)))
        return bk_error(diag, place, "wanted a number within the bits 0x%02" PRIX64 ", found '%s'",
                        mask, setting);
    port->idle = (uint8_t)((port->idle & ~mask) | (value & mask));
    return true;
}

bool bk_controls_set_switch(BkControls *controls, const char *name, const char *setting,
                            BkPlace place, BkDiag *diag) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < controls->port_count; i++) {
        Port *port = &controls->ports[i];
        const BkYaml *switches = bk_yaml_get(port->spec, "switches");
        if (strcmp(port->spec->key, name) == 0 || bk_yaml_get(switches, name))
            return set_bits(port, bk_yaml_get(switches, name), setting, place, diag);
        g_ptr_array_add(names, (char *)port->spec->key);
        for (size_t k = 0; switches && k < switches->count; k++)
            g_ptr_array_add(names, (char *)switches->items[k]->key);
    }
    return refuse("switch", name, names, place, diag);
}

bool bk_controls_hold(BkControls *controls, const char *button, BkRange frames, BkPlace place,
                      BkDiag *diag) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < controls->buttons->len; i++) {
        Button *candidate = controls->buttons->pdata[i];
        if (strcmp(candidate->name, button) == 0) {
            Change changes[] = {{frames.first, candidate, 1},
                                {MIN(frames.last, INT64_MAX - 1) + 1, candidate, -1}};
            g_array_append_vals(controls->changes, changes, 2);
            return true;
        }
        g_ptr_array_add(names, (char *)candidate->name);
    }
    return refuse("button", button, names, place, diag);
}

static bool read_line(BkControls *controls, char *line, BkPlace place, BkDiag *diag) {
    line[strcspn(line, "#;")] = '\0';
    g_auto(GStrv) words = g_strsplit_set(g_strstrip(line), " \t,", -1);
    BkRange frames;
    if (!words[0])
        return true;
    if (!bk_parse_range(words[0], &frames) || frames.first < 0 || !words[1])
        return bk_error(diag, place,
                        "wanted frames and buttons, as in '60..65 left fire', found '%s'", line);
    bool ok = true;
    for (char **word = words + 1; *word; word++)
        ok &= !**word || bk_controls_hold(controls, *word, frames, place, diag);
    return ok;
}

bool bk_controls_read_script(BkControls *controls, const char *text, const char *file,
                             BkDiag *diag) {
    g_autofree char **lines = bk_split_lines(text);
    bool ok = true;
    for (uint32_t i = 0; lines[i]; i++)
        ok &= read_line(controls, lines[i], bk_at_line(file, i + 1), diag);
    return ok;
}

void bk_controls_play_randomly(BkControls *controls, uint32_t seed) {
    controls->is_random = true;
    controls->random = seed;
}

/* A generator of our own, so that a seed means the same game everywhere. */
static int32_t roll_percent(BkControls *controls) {
    controls->random =
        controls->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int32_t)((controls->random >> 33) % 100);
}

static int compare_changes(const void *a, const void *b) {
    const Change *left = a, *right = b;
    return BK_ORDER(left->frame, right->frame);
}

static void show(const BkControls *controls, Port *port) {
    uint8_t value = port->idle ^ port->pressed;
    uint32_t bits = 0;
    if (value != port->shown) {
        do
            bk_z80_core_poke(controls->core, (uint16_t)(port->address | bits), value);
        while (bk_next_mirror(&bits, port->mirror));
    }
    port->shown = value;
    port->pressed = 0;
}

void bk_controls_start_frame(BkControls *controls, int64_t frame) {
    if (frame == 0)
        g_array_sort(controls->changes, compare_changes);
    for (; controls->next_change < controls->changes->len; controls->next_change++) {
        const Change *change = &g_array_index(controls->changes, Change, controls->next_change);
        if (change->frame > frame)
            break;
        change->button->holds += change->holds;
    }
    for (guint i = 0; i < controls->buttons->len; i++) {
        Button *button = controls->buttons->pdata[i];
        if (controls->is_random && button->percent && frame % RANDOM_FRAMES == 0)
            button->held_randomly = roll_percent(controls) < button->percent;
        if (button->holds || button->held_randomly)
            button->port->pressed |= button->mask;
    }
    for (size_t i = 0; i < controls->port_count; i++)
        show(controls, &controls->ports[i]);
}
