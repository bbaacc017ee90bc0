"""Packing and extracting beside gzip, which does the same files in one call."""

import json
import shutil
import subprocess
from pathlib import Path

from timing import BUILD, BUNKAI, measure, report

MEMBER_SIZE = 1_000_000


def output_of(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, capture_output=True, text=True).stdout


def clear() -> None:
    shutil.rmtree("out", ignore_errors=True)
    Path("new.dat").unlink(missing_ok=True)
    for path in [*Path("in").glob("*.gz"), *Path("zipped").glob("*.bin")]:
        path.unlink()


def compare(label: str, counts: dict[str, int], profile: str) -> None:
    for folder in ("in", "zipped"):
        shutil.rmtree(folder, ignore_errors=True)
        Path(folder).mkdir()
    for sort, count in counts.items():
        for seed in range(count):
            output_of(BUILD / "game_data", sort, MEMBER_SIZE, seed, f"in/{sort}{seed}.bin")
    files = sorted(Path("in").iterdir())
    theirs = measure(["gzip", "-6", "-k", *files], 3, clear)
    for path in list(Path("in").glob("*.gz")):
        path.rename(Path("zipped", path.name))
    ours = measure([BUNKAI, "archive", "create", "in", "-o", "new.dat", "--profile", profile], 5, clear)
    Path("new.dat").rename("packed.dat")
    members = json.loads(output_of(BUNKAI, "archive", "list", "packed.dat", "--json"))["members"]
    size = sum(member["stored_size"] for member in members) / int(output_of(BUILD / "greedy_size", *files))
    report(f"{label}: gzip -6", theirs)
    report(f"{label}: create", ours, f"{ours.cpu / theirs.cpu:.2f} of gzip; {size - 1:+.2%} on a full greedy search")
    theirs = measure(["gzip", "-d", "-k", *Path("zipped").iterdir()], 7, clear)
    ours = measure([BUNKAI, "archive", "extract", "packed.dat", "-o", "out", "--profile", profile], 7, clear)
    report(f"{label}: gzip -d", theirs)
    report(f"{label}: extract", ours, f"{ours.cpu / theirs.cpu:.2f} of gzip")


def main() -> None:
    game = {"textures": 36, "pcm": 10, "bytecode": 4}
    compare("a game, 50 MB, PBG4", game, "th07")
    compare("a game, 50 MB, THA1", game, "th14")
    for sort in game:
        compare(f"{sort}, 30 MB", {sort: 30}, "th07")
