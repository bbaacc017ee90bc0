#!/usr/bin/env python3
"""Runs the targets of tests/fuzz_targets.py under libFuzzer, and prints a row of a table for each."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from fuzz_targets import CASES, SANITIZER_SETTINGS, TARGETS
from support import ENVIRONMENT, ROOT

FOLDER = ROOT / "build-fuzz"
SETTINGS = {**ENVIRONMENT, **SANITIZER_SETTINGS}


def fuzz(name: str, seconds: int) -> tuple[str, bool]:
    """The corpus is kept from one run to the next; the sample is made afresh."""
    home = FOLDER / "targets" / name
    shutil.rmtree(home / "sample", ignore_errors=True)
    for folder in "sample", "corpus":
        (home / folder).mkdir(parents=True, exist_ok=True)
    os.chdir(home / "sample")
    seeds, harness = TARGETS[name].prepare()
    for number, seed in enumerate([*seeds, *(CASES / name).glob("*")]):
        shutil.copy(seed, home / f"corpus/seed-{number}")
    fuzzer = [FOLDER / "fuzz", "-timeout=60", f"-malloc_limit_mb={2**30 if TARGETS[name].tries_memory else 1024}"]
    finding = home / "finding"
    finding.unlink(missing_ok=True)
    with open(home / "log.txt", "w") as log:
        process = subprocess.Popen(
            [*fuzzer, "../corpus", f"-max_total_time={seconds}", "-close_fd_mask=3",
             "-print_final_stats=1", f"-exact_artifact_path={finding}", *harness],
            stderr=log, env=SETTINGS)
        _, status, usage = os.wait4(process.pid, 0)
        report = (home / "log.txt").read_text(errors="replace")
        if status:
            # Once more with its messages, which were silenced.
            subprocess.run([*fuzzer, finding, *harness], stdout=log, stderr=log, env=SETTINGS)
    runs = re.findall(r"number_of_executed_units: (\d+)", report) or ["0"]
    edges = re.findall(r" cov: (\d+)", report) or ["0"]
    result = f"see {home.relative_to(ROOT)}/log.txt" if status else "clean"
    used = usage.ru_utime + usage.ru_stime
    return f"| {name} | {int(runs[-1]):,} | {used:.0f} | {int(edges[-1]):,} | {result} |", not status


def main() -> None:
    parser = argparse.ArgumentParser("./dev fuzz", epilog="Targets: " + ", ".join(TARGETS))
    parser.add_argument("targets", nargs="*", metavar="TARGET", help="all by default")
    parser.add_argument("--seconds", type=int, default=300, help="for each target; 300 by default")
    parser.add_argument("--jobs", type=int, help="targets at once; one a core by default")
    options = parser.parse_args()
    for name in set(options.targets) - set(TARGETS):
        parser.error(f"there is no target {name}")
    print("| Target | Executions | CPU seconds | Edges | Result |\n|---|---|---|---|---|", flush=True)
    all_clean = True
    with ProcessPoolExecutor(options.jobs) as pool:
        for row, clean in pool.map(partial(fuzz, seconds=options.seconds), options.targets or TARGETS):
            print(row, flush=True)
            all_clean &= clean
    sys.exit(not all_clean)


if __name__ == "__main__":
    main()
