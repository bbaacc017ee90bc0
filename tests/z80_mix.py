"""A seeded Z80 program that never idles: a long loop of random instructions."""

import random

PLAIN = ["b", "c", "d", "e", "a"]
SOURCES = [*PLAIN, "h", "l"]
ARITHMETIC = ["add a,", "adc a,", "sub ", "sbc a,", "and ", "xor ", "or ", "cp "]
SHIFTS = ["rlc", "rrc", "rl", "rr", "sla", "sra", "srl"]


def instruction_mix(seed, count, ram=0xE000):
    """Source for `count` choices. It uses 1 KB at `ram`, and only documented flags reach memory."""
    rng = random.Random(seed)
    pick, byte = rng.choice, lambda: rng.randrange(256)
    variable = lambda: ram + rng.randrange(0x100, 0x200)
    memory = lambda: pick(["(hl)", "(hl)", f"(ix+{rng.randrange(128)})", f"(iy-{rng.randrange(128)})"])
    test = lambda: pick(["z", "nz", "c", "nc"])
    choices = [
        (14, lambda: f"ld {pick(PLAIN)},{pick(SOURCES)}"),
        (6, lambda: f"ld {pick(PLAIN)},{byte()}"),
        (8, lambda: f"ld {pick(PLAIN)},{memory()}"),
        (6, lambda: f"ld {memory()},{pick(SOURCES)}"),
        (5, lambda: pick([f"ld a,({variable()})", f"ld ({variable()}),a"])),
        (4, lambda: f"ld hl,{variable()}"),
        (16, lambda: pick(ARITHMETIC) + str(pick([pick(SOURCES), pick(SOURCES), byte(), memory()]))),
        (8, lambda: f"{pick(['inc', 'dec'])} {pick([*PLAIN, 'l', memory()])}"),
        (4, lambda: f"{pick(['inc', 'dec'])} {pick(['bc', 'de'])}"),
        (4, lambda: pick(["rlca", "rrca", "rla", "rra", "cpl", "scf", "neg", "daa"])),
        (3, lambda: f"{pick(SHIFTS)} {pick([*PLAIN, memory()])}"),
        (4, lambda: f"{pick(['bit', 'set', 'res'])} {rng.randrange(8)},{pick([*PLAIN, memory()])}"),
        (3, lambda: f"push hl\n {pick(['add', 'adc', 'sbc'])} hl,{pick(['bc', 'de'])}\n ex de,hl\n pop hl"),
        (6, lambda: f"jr {test()},$+3\n inc {pick(PLAIN)}"),
        (2, lambda: f"jp {test()},$+4\n dec {pick(PLAIN)}"),
        (3, lambda: pick(["call helper", f"call {test()},helper"])),
        (1, lambda: f"ld b,{rng.randrange(1, 6)}\n add a,(hl)\n inc l\n djnz $-2"),
    ]
    weights, makers = zip(*choices)
    body = "".join(f" {make()}\n" for make in rng.choices(makers, weights, k=count))
    start = f"mix: ld sp,{ram + 0x400}\n ld hl,{ram + 0x100}\n ld ix,{ram + 0x200}\n ld iy,{ram + 0x300}\n"
    return f"{start}again:\n{body} jp again\nhelper: add a,c\n ret c\n inc e\n ret\n"
