#include "cpu/cpu.h"

const char *const bk_cpu_names[] = {"z80", NULL};

const BkCpu *bk_cpu_find(const char *name) {
    return g_ascii_strcasecmp(name, bk_cpu_z80.name) == 0 ? &bk_cpu_z80 : NULL;
}
