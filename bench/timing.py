"""Timing whole commands."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
BUNKAI = BUILD / "bunkai"
ENOUGH_SECONDS = 1.5  # of one command, after which it is not repeated
TIMED: set[str] = set()  # the arguments of each bunkai that was timed


@dataclass
class Timing:
    wall: float  # seconds
    cpu: float  # user and system seconds, all threads
    peak_mb: float


def run_once(command: Sequence[object], env: dict[str, str] | None = None, status: int = 0) -> Timing:
    if str(command[0]) == str(BUNKAI):
        TIMED.add("".join(f"{word} " for word in command[1:]))
    # A child of Python would report Python's memory as its own peak.
    with tempfile.NamedTemporaryFile("r") as peak, tempfile.TemporaryFile("w+") as errors:
        words = ["time", "-f", "%M", "-o", peak.name, *map(str, command)]
        started = time.perf_counter()
        child = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=errors, env=env)
        _, ending, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(ending)
        if child.returncode != status:
            errors.seek(0)
            raise RuntimeError(f"{command} failed:\n{errors.read()}")
        return Timing(wall, usage.ru_utime + usage.ru_stime, int(peak.read().split()[-1]) / 1024)


def measure(
    command: Sequence[object],
    runs: int = 7,
    prepare: Callable[[], object] = lambda: None,
    env: dict[str, str] | None = None,
    status: int = 0,
) -> Timing:
    """The median of up to `runs` runs, with `prepare` called untimed before each."""
    timings: list[Timing] = []
    while len(timings) < runs and sum(t.wall for t in timings) < ENOUGH_SECONDS:
        prepare()
        timings.append(run_once(command, env, status))
    return Timing(
        statistics.median(t.wall for t in timings),
        statistics.median(t.cpu for t in timings),
        max(t.peak_mb for t in timings),
    )


def report(label: str, timing: Timing, remark: str = "") -> None:
    figures = f"{timing.wall * 1000:9.1f} ms  {timing.cpu * 1000:9.1f} ms CPU  {timing.peak_mb:6.1f} MB"
    print(f"{label:<46}{figures}  {remark}".rstrip(), flush=True)
