"""Jobs at the usual size and at ten times it, beside their peers, as a Markdown table."""

import contextlib
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from timing import BUNKAI, Timing, measure

SCALES = (1, 10)
STEEP = 16  # times the CPU time or memory, for ten times the input


@dataclass
class Job:
    label: str  # the same at both sizes, so it names the usual one
    command: str  # bunkai's arguments
    peer: str = ""  # a shell command that does the same, writing only into peer/
    fresh: bool = True  # what follows -o is removed before each run
    before: Callable[[], object] = lambda: None
    status: int = 0
    remark: Callable[[], str] = lambda: ""


# Given the scale, it makes the inputs and yields jobs; each has run before the next is asked for.
Jobs = Callable[[int], Iterator[Job]]


@dataclass
class Result:
    ours: Timing
    peer: Timing | None
    peer_name: str
    remark: str


def output_of(*command: object) -> str:
    result = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    assert result.returncode == 0, f"{command} failed:\n{result.stderr}"
    return result.stdout


def bunkai(arguments: str) -> str:
    return output_of(BUNKAI, *shlex.split(arguments))


def remove(path: str) -> None:
    shutil.rmtree(path, ignore_errors=True)
    Path(path).unlink(missing_ok=True)


@contextlib.contextmanager
def empty_folder(parent: str | None = None) -> Iterator[None]:
    with tempfile.TemporaryDirectory(dir=parent) as folder, contextlib.chdir(folder):
        yield


def run_job(job: Job) -> Result:
    words = shlex.split(job.command)

    def prepare() -> None:
        if job.fresh and "-o" in words:
            remove(words[words.index("-o") + 1])
        job.before()

    def prepare_peer() -> None:
        remove("peer")
        Path("peer").mkdir()

    ours = measure([BUNKAI, *words], 5, prepare, status=job.status)
    peer = measure(["sh", "-c", job.peer], 5, prepare_peer) if job.peer else None
    name = next((word for word in job.peer.split() if "=" not in word), "")
    return Result(ours, peer, name, job.remark())


def figures(result: Result | None) -> str:
    if not result:
        return " | | "
    ours, peer = result.ours, result.peer
    against = f"{peer.cpu / ours.cpu:.1f}× {result.peer_name} ({peer.peak_mb:,.0f} MB)" if peer else ""
    return f"{ours.wall * 1000:,.0f} / {ours.cpu * 1000:,.0f} | {ours.peak_mb:,.0f} | {against} {result.remark}".rstrip() + " "


def grows_steeply(usual: Result | None, large: Result | None) -> bool:
    return bool(usual and large and max(large.ours.cpu / usual.ours.cpu, large.ours.peak_mb / usual.ours.peak_mb) > STEEP)


def print_table(jobs: Jobs) -> None:
    results: dict[str, dict[int, Result]] = {}
    for scale in SCALES:
        with empty_folder():
            for job in jobs(scale):
                results.setdefault(job.label, {})[scale] = run_job(job)
    print("| Job | ms, wall / CPU | MB | As fast as | Ten times: ms | MB | As fast as |\n|---|--:|--:|---|--:|--:|---|")
    for label, by_scale in results.items():
        usual, large = map(by_scale.get, SCALES)
        warning = " **grows faster than its input**" if grows_steeply(usual, large) else ""
        print(f"| {label}{warning} | {figures(usual)}| {figures(large)}|")
    print(flush=True)
