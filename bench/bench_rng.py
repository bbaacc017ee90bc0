"""Sweeps beside the same file compiled by gcc -O3 -march=native, in CPU time a trial.

gcc gets a slice of the seeds, and keeps only counts, sums and maxima, which lets it vectorise."""

import json
import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from table import Job, bunkai
from timing import BUNKAI, ROOT, report, run_once

HARNESS = """
#include <stdio.h>
#include <string.h>
#define record(name, value) note(%(index)s, value)
static long long counts[8], sums[8];
static int maxima[8];
static inline void note(int i, int value) {
    counts[i]++;
    sums[i] += value;
    maxima[i] = value > maxima[i] ? value : maxima[i];
}
#include "%(path)s"
__attribute__((flatten)) int main(void) {
    for (int p = 0; p < %(parameters)d; p++)
        for (unsigned s = 1; s <= %(seeds)d; s++) {
            %(reset)s
            seed = s;
            trial(%(argument)s);
        }
    for (int i = 0; i < 8; i++)
        printf("%%lld %%lld %%d\\n", counts[i], sums[i], maxima[i]);
}
"""

# The file, its parameter, what sets its globals back, and the seeds for gcc.
ROUTINES = [
    ("examples/rng/critical_hits.c", "", "", 1 << 29),
    ("examples/rng/treasure.c", "floor=0..2", "", 1 << 25),
    ("examples/rng/battle.c", "", "hero = 60, beast = 70, potions = 1, poisoned = 0;", 1 << 22),
    ("examples/rng/lfsr_spawn.c", "", "", 1 << 24),
]
STORIES = ["examples/rng/th03_story.c", *(f"tests/data/rng/story_{n}.c" for n in ("mask", "search", "difference"))]


def combinations(parameter: str) -> int:
    return int(parameter.split("..")[1]) + 1 if parameter else 1


def sweep(path: str, parameter: str, *options: str) -> list[object]:
    return [BUNKAI, "rng", "sweep", ROOT / path, *(["--param", parameter] if parameter else []), *options]


def by_gcc(path: str, parameter: str, reset: str, seeds: int) -> float:
    """Nanoseconds a trial. Both must find the same."""
    names = list(dict.fromkeys(re.findall(r'record\("(\w+)"', (ROOT / path).read_text())))
    index = "".join(f'!strcmp(name, "{name}") ? {i} : ' for i, name in enumerate(names)) + "0"
    fields = dict(index=index, path=ROOT / path, parameters=combinations(parameter), seeds=seeds)
    Path("plain.c").write_text(HARNESS % dict(fields, reset=reset, argument="p" if parameter else ""))
    subprocess.run(["gcc", "-O3", "-march=native", "-fwrapv", "-fwhole-program", "plain.c", "-o", "plain"], check=True)
    timing = run_once(["sh", "-c", "./plain > plain.txt"])
    ours = json.loads(subprocess.check_output(sweep(path, parameter, "--seeds", f"1..{seeds}", "--json")))
    for name, line in zip(names, Path("plain.txt").read_text().splitlines()):
        assert [ours["records"][name][key] for key in ("count", "sum", "max")] == list(map(int, line.split()))
    each = timing.cpu * 1e9 / seeds / combinations(parameter)
    report(f"{Path(path).name}, gcc", timing, f"{each:.2f} ns")
    return each


def compare(label: str, command: list[object], trials: int, plain: float) -> None:
    timing = run_once(command)
    each = timing.cpu * 1e9 / trials
    report(label, timing, f"{each:.3f} ns, {plain / each:.1f} times gcc")


def check_story(path: str) -> None:
    result = json.loads(Path(path).read_text())
    draws, last = result["records"]["draws"], result["records"]["stage6_draws"]
    assert (result["trials"], result["hangs"], draws["sum"]) == (38654705664, 0, 662908152788)
    assert (draws["max"], draws["max_at"]["seed"]) == (143, 0x7BB02D73)
    assert (last["max"], last["max_at"]) == (134, {"seed": 0x099BDA86, "player": 6})


def jobs(scale: int) -> Iterator[Job]:
    story, shards = ROOT / STORIES[0], 10 * scale
    yield Job("rng sweep, 9 million trials", f"rng sweep {story} --param player=0..8 --seeds 1..{scale * 1_000_000}")
    for i in range(1, shards + 1):
        bunkai(f"rng sweep {ROOT / ROUTINES[0][0]} --seeds 1..100000 --shard {i}/{shards} -o {i}.json")
    yield Job("rng merge, ten shards", "rng merge " + " ".join(f"{i + 1}.json" for i in range(shards)))
    yield Job("rng sequence, 100,000 outputs", f"rng sequence borland --count {scale * 100_000}")
    yield Job("rng jump, 10⁹ steps", f"rng jump msvc --steps {scale * 10**9}")
    yield Job("rng taps, 400 of 32 bits", f"rng taps 32 --count {400 * scale}")
    if scale == 1:
        yield Job("rng run", f"rng run {story} --seed 318 --param player=0")
        yield Job("rng period, 32 bits", "rng period galois:32:0x80200003")
        yield Job("rng recover", "rng recover borland 346 130 10982")


def main() -> None:
    for path, parameter, reset, seeds in ROUTINES:
        plain = by_gcc(path, parameter, reset, seeds)
        for label, count, options in [("", seeds * 2, []), (", portable", seeds // 4, ["--portable"])]:
            command = sweep(path, parameter, "--seeds", f"1..{count}", *options)
            compare(Path(path).name + label, command, count * combinations(parameter), plain)
    plain = by_gcc(STORIES[1], "player=0..8", "", 1 << 21)
    # A slice gains nothing from the seed's unused top bit, so a whole sweep is twice as fast.
    for path, seeds, options in [(path, 1 << 26, []) for path in STORIES] + [
        (STORIES[0], 1 << 24, ["--portable"]),
        (STORIES[1], 1 << 22, ["--no-automaton"]),
    ]:
        command = sweep(path, "player=0..8", "--seeds", f"1..{seeds}", *options)
        compare(" ".join([Path(path).name, "slice", *options]), command, seeds * 9, plain)
    if not os.environ.get("BUNKAI_BENCH_QUICK"):
        compare("th03_story.c, every seed", sweep(STORIES[0], "player=0..8", "-o", "all.json"), 9 << 32, plain)
        check_story("all.json")
