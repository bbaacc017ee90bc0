"""Archives of generated textures, sound and bytecode, beside gzip on the same bytes."""

import json
from collections.abc import Iterator
from pathlib import Path

from table import Job, bunkai, output_of
from timing import BUILD

MEGABYTES = {"textures": 14, "pcm": 4, "bytecode": 2}


def against_greedy(files: list[Path]) -> str:
    stored = sum(member["stored_size"] for member in json.loads(bunkai("archive list th14.dat --json"))["members"])
    return f"size {stored / int(output_of(BUILD / 'greedy_size', *files)) - 1:+.2%} on a full greedy search"


def jobs(scale: int) -> Iterator[Job]:
    Path("in").mkdir()
    for sort, count in MEGABYTES.items():
        for seed in range(count * scale):
            output_of(BUILD / "game_data", sort, 1_000_000, seed, f"in/{sort}{seed}.bin")
    size = lambda: against_greedy(sorted(Path("in").iterdir())) if scale == 1 else ""
    yield Job("archive create, THA1, 20 MB", "archive create in -o th14.dat --profile th14", "gzip -6 -c in/* >peer/all.gz", remark=size)
    Path("peer/all.gz").rename("all.gz")
    yield Job("archive extract", "archive extract th14.dat -o out", "gzip -dc all.gz >peer/all")
    yield Job("archive list", "archive list th14.dat")
    yield Job("archive replace, one member", "archive replace th14.dat pcm0.bin in/pcm1.bin -o new.dat")
    yield Job("archive create, PBG4", "archive create in -o th07.dat --profile th07")
    yield Job("archive extract, PBG4", "archive extract th07.dat -o out")
