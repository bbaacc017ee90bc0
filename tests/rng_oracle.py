"""Seeded random routines, and what gcc makes of them."""

import random
import re
from collections import Counter
from pathlib import Path

from support import run

TYPES = ["bool", "int", "unsigned"] + [f"{u}int{bits}_t" for u in ("", "u") for bits in (8, 16, 32, 64)]
HEADERS = "#include <stdint.h>\n#include <stdbool.h>\n"
STEP = "/*step*/"
GENERATORS = [
    ("uint32_t", "seed = seed * 0x015A4E35 + 1; return (seed >> 16) & 0x7FFF;"),
    ("int32_t", "seed = seed * 214013 + 2531011; return (seed >> 16) & 0x7FFF;"),
    ("uint16_t", "if (seed & 1) seed = seed >> 1 ^ 0xB400; else seed >>= 1; return seed & 0xFFF;"),
    ("uint16_t", "seed = seed * 25173 + 13849; return seed >> 5 & 0xFF;"),
    ("uint32_t", "seed ^= seed << 13; seed ^= seed >> 17; seed ^= seed << 5; return seed >> 1;"),
    ("uint64_t", "seed = (seed * 0x5DEECE66DULL + 11) & 0xFFFFFFFFFFFF; return seed >> 17;"),
]


class Writer:
    """Expressions have no side effects, since C leaves their order open."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.arrays, self.functions, self.count = {}, [], 0

    def chance(self, share):
        return self.random.random() < share

    def number(self):
        value = self.pick([self.random.randrange(10), self.random.getrandbits(self.pick([7, 16, 32, 64])),
                           2 ** self.pick([7, 8, 15, 16, 31, 32, 63]) - self.pick([0, 1])])
        text = self.pick([hex(value), f"{value}u", f"{value % 2**63}", f"{value % 2**63}LL"])
        return f"(-{text})" if self.chance(0.2) else text

    def element(self, names, depth, writable=False):
        name = self.pick([n for n in self.arrays if not (writable and n[0] == "t")])
        return name + "".join(f"[(unsigned){self.expr(names, depth)} % {n}]" for n in self.arrays[name])

    def expr(self, names, depth=3):
        if depth <= 0 or self.chance(0.1):
            return self.pick(names) if self.chance(0.8) else self.number()
        a, b = self.expr(names, depth - 1), self.expr(names, depth - 2)
        return self.pick([
            lambda: f"({a} {self.pick('+-*&|^')} {b})",
            lambda: f"({a} {self.pick('+-*^')} {b})",
            lambda: f"({a} {self.pick(['<', '>', '<=', '>=', '==', '!=', '&&', '||'])} {b})",
            lambda: f"({a} {self.pick(['<<', '>>'])} ({self.pick([b, self.number()])} & (sizeof(+{a}) * 8 - 1)))",
            lambda: f"({a} {self.pick('/%')} {self.pick([2, 3, 7, -7, 10, 16, -16, 100, 641, 65535, 1000003, '7u', '0xC0000001'])})",
            lambda: f"({a} {self.pick('/%')} ({b} == 0 || {b} == -1 ? 3 : {b}))",
            lambda: f"(({self.pick(TYPES)}){a})",
            lambda: f"({self.pick('-~!')}{a})",
            lambda: f"({b} ? {a} : {self.expr(names, depth - 2)})",
            lambda: f"({a} {self.pick('<>')} {b} ? {a} : {b})",
            lambda: self.element(names, depth - 2),
        ])()

    def condition(self, names):
        return self.pick([self.expr(names, 2), f"draw() % {self.pick([2, 3, 5])}", f"{self.expr(names, 2)} & 1"])

    def loop(self, names, depth, leave):
        self.count += 1
        i, body = f"i{self.count}", self.block(names, depth - 1, leave + ["break;", "continue;"])
        return self.pick([
            f"for (int {i} = 0; {i} < {self.pick([2, 3, 9, 70])}; {i}++) {{ {STEP} {names[0]} += {i}; {body} }}",
            f"for (int {i} = {self.pick(names)} & 7; {i}; --{i}) {{ {STEP} {body} }}",
            f"while (draw() % 3) {{ {STEP} {body} }}",
            f"do {{ {STEP} {body} }} while (draw() % 4 == 1);",
            f"for (;;) {{ {STEP} if (draw() % 3 == 0) break; {body} }}",
        ])

    def switch(self, names, depth, leave):
        labels = self.random.sample(["case 0", "case 1", "case -2", "case 3", "default"], 3)
        arms = [f"{label}: {self.block(names, depth - 1, leave + ['break;'])} {self.pick(['break;', ''])}" for label in labels]
        return f"switch ({self.expr(names, 1)} % 4) {{ {' '.join(arms)} }}"

    def statement(self, names, depth, leave):
        target = self.pick(names) if self.chance(0.7) else self.element(names, 1, writable=True)
        forms = [
            lambda: f"{target} {self.pick(['=', '=', '+=', '-=', '*=', '^=', '|='])} {self.expr(names)};",
            lambda: self.pick([f"{target}++;", f"--{target};", f"{target} >>= 3;", f"{target} %= 11;"]),
            lambda: f"{self.pick(names)} = draw();",
            lambda: f'record("r{self.pick("012")}", {self.expr(names)});',
            lambda: f"if ({self.condition(names)}) {self.pick(leave)}",
        ]
        if self.functions:
            forms.append(lambda: f"{self.pick(names)} = {self.pick(self.functions)}({self.expr(names, 2)});")
        if depth:
            forms += [
                lambda: f"if ({self.condition(names)}) {self.block(names, depth - 1, leave)} else {self.block(names, depth - 1, leave)}",
                lambda: self.loop(names, depth, leave),
                lambda: self.switch(names, depth, leave),
            ]
        return self.pick(forms)()

    def block(self, names, depth, leave):
        return "{\n" + "\n".join(self.statement(names, depth, leave) for _ in range(self.pick([1, 2, 3]))) + "\n}"

    def function(self, head, names, depth, leave):
        names = names + ["g"]
        text = head + " {\n"
        for name in "abc":
            text += f"{self.pick(TYPES)} {name} = {self.pick(['draw()', self.expr(names + ['seed'], 2)])};\n"
            names = [name] + names
        return text + "".join(self.block(names, depth, [leave]) for _ in range(2)), names

    def start(self):
        kind, step = self.pick(GENERATORS)
        return f"{HEADERS}{kind} seed;\nint draw(void) {{ {step} }}\n"

    def routine(self):
        text = self.start() + f"{self.pick(TYPES)} g = {self.number()};\n"
        for name, shape in ("t", [self.pick([3, 8, 13, 40])]), ("m", [2, self.pick([2, 3, 11])]):
            values = ", ".join(self.number() for _ in range(shape[-1]))
            text += f"{self.pick(TYPES)} {name}{''.join(f'[{n}]' for n in shape)} = {{{values}}};\n"
            self.arrays[name] = shape
        body, names = self.function(f"{self.pick(TYPES)} f({self.pick(TYPES)} x)", ["x"], 1, "return x;")
        text += f"{body} return {self.expr(names)}; }}\n"
        self.functions.append("f")
        body, names = self.function("void trial(int p)", ["p"], 2, "return;")
        return text + body + "".join(f'record("{n}", {n});\n' for n in "abcg") + "}\n"

    def counting_statement(self, letters, depth):
        counter, draw = self.pick("ab"), f"draw() % {letters}"
        forms = [
            f"{counter} += {self.pick(['1', '3', 'state', draw])};",
            f"{counter}++;",
            f"state = (state + {self.pick([draw, 'p'])}) % 3;",
            self.pick(["a += b; b = 0;", "b = a;", "a = 0;", "a += 2 * b;", 'record("early", a);', "a--;", "b = a - b;", "b = a; a += 3; b = a - b;"]),
        ]
        if depth:
            inner = " ".join(self.counting_statement(letters, depth - 1) for _ in range(2))
            forms += [
                f"while ({draw} != {self.pick(['state', 'p & 1', '0'])} % {letters}) {{ {STEP} {counter}++; }}",
                f"do {{ {STEP} {inner} }} while ({draw} > state);",
                f"if ({self.pick([draw, 'state', 'state == p'])}) {{ {inner} }}",
                f"for (int i = 0; i < 2; i++) {{ {STEP} {inner} }}",
            ]
        return self.pick(forms)

    def counting_routine(self):
        """Of the shape that becomes an automaton, or nearly."""
        letters, kind = self.pick([2, 3, 5]), self.pick(["int", "int", "unsigned", "int8_t", "uint8_t", "uint16_t", "int64_t"])
        body = "\n".join(self.counting_statement(letters, 2) for _ in range(3))
        return f"""{self.start()}void trial(int p) {{ {kind} a = 0, b = {self.pick([0, 1, 120])}; int state = 0;
            {body} do {{ {STEP} b++; }} while (draw() % {letters});
            record("a", a); if (state != p) record("b", b); }}"""


HARNESS = r"""
#include <setjmp.h>
#include <stdio.h>
#include <string.h>
static jmp_buf hang;
static long steps, used;
static char line[1 << 20];
static void record(const char *name, long long value) { used += sprintf(line + used, " %%s %%lld", name, value); }
#define STEP if (++steps > %(max_steps)d) longjmp(hang, 1);
%(text)s
int main(void) {
    %(save)s
    for (static_i = 0; static_i < %(count)d; static_i++)
        for (static_p = 0; static_p < %(parameters)d; static_p++) {
            %(restore)s
            seed = %(first)dull + static_i;
            steps = used = line[0] = 0;
            if (setjmp(hang)) { puts("hang"); continue; }
            trial(static_p);
            puts(line);
        }
}
"""


def by_gcc(text, first, count, parameters, max_steps):
    """The JSON of the sweep without its means, and every name's histogram."""
    changed = [name for name in "gm" if re.search(rf"^\w+ {name}\b", text, re.MULTILINE)]
    source = HARNESS % dict(
        text=text.replace(STEP, "STEP"), first=first, count=count, parameters=parameters, max_steps=max_steps,
        save="static int static_i, static_p;"
        + "".join(f"static char old_{n}[sizeof {n}]; memcpy(old_{n}, &{n}, sizeof {n});" for n in changed),
        restore="".join(f"memcpy(&{n}, old_{n}, sizeof {n});" for n in changed),
    )
    Path("oracle.c").write_text(source)
    run("gcc", "-w", "-fwrapv", "oracle.c", "-o", "oracle")
    hangs, seen = [], {}
    for index, line in enumerate(run("./oracle").stdout.splitlines()):
        words = line.split()
        if line == "hang":
            hangs.append(index)
        for name, value in zip(words[::2], words[1::2]):
            values, indices = seen.setdefault(name, ([], []))
            values.append(int(value))
            indices.append(index)

    def at(index):
        return {"seed": first + index // parameters, "p": index % parameters}

    records = {
        name: dict(count=len(v), sum=sum(v), min=min(v), max=max(v),
                   min_at=at(where[v.index(min(v))]), max_at=at(where[v.index(max(v))]))
        for name, (v, where) in seen.items()
    }
    result = dict(trials=count * parameters, hangs=len(hangs), records=records)
    if hangs:
        result["hangs_at"] = [at(index) for index in hangs[:10]]
    return result, {name: Counter(values) for name, (values, _) in seen.items()}
