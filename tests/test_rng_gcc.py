"""Random routines give what gcc's code gives. BUNKAI_ROUTINES=1000 tries more."""

import csv
import os
from bisect import bisect
from collections import Counter

import pytest
from rng_oracle import Writer, by_gcc
from support import SANITIZED, bunkai_json, write

ROUTINES = int(os.environ.get("BUNKAI_ROUTINES", 12 if SANITIZED else 30))


def check(text, first, count, parameters, max_steps, *modes):
    write("routine.c", text)
    wanted, histograms = by_gcc(text, first, count, parameters, max_steps)
    for mode in modes:
        found = bunkai_json("rng", "sweep", "routine.c", "--seeds", f"{first}..{first + count - 1}", "--param",
                            f"p=0..{parameters - 1}", "--max-steps", max_steps, "--csv", "bins.csv", *mode.split())
        for record in found["records"].values():
            assert record.pop("mean") == pytest.approx(record["sum"] / record["count"])
        assert found == wanted, mode
        rows = list(csv.DictReader(open("bins.csv")))
        for name, counts in histograms.items():
            bins = [(int(row["from"]), int(row["count"])) for row in rows if row["record"] == name]
            starts, binned = [start for start, _ in bins], Counter()
            for value, times in counts.items():
                binned[bisect(starts, value) - 1] += times
            assert [binned[i] for i in range(len(bins))] == [count for _, count in bins], mode


def first_seed(text, number):
    return {"uint16_t": 999, "uint64_t": 2**32 - 100 + (number % 2 << 63)}.get(text.split("\n")[2].split()[0], 2**31 - 99)


@pytest.mark.parametrize("number", range(ROUTINES))
def test_any_routine(number):
    text = Writer(number).routine()
    check(text, first_seed(text, number), 301, 1 + number % 3, [400, 25][number % 4 == 0], "", "--portable")


@pytest.mark.parametrize("number", range(ROUTINES))
def test_counting_routine(number):
    text = Writer(number).counting_routine()
    check(text, first_seed(text, number), 6001, 1 + number % 3, [3000, 12][number % 8 == 0],
          "--jobs 1", "--portable --jobs 3", "--no-automaton")
