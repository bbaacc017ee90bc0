"""A Clock Tower script of real size and of ten times that, and Beneath a Steel Sky."""

import shutil
from pathlib import Path

from clocktower import generate, link
from po import translate
from timing import BUNKAI, measure, report


def clear(folder: str) -> None:
    shutil.rmtree(folder, ignore_errors=True)


def clock_tower(labels: int) -> None:
    script = generate(2, labels)
    Path("game").mkdir(exist_ok=True)
    for name, data in zip(("CT.ADO", "CT.ADT"), link(script.pieces)):
        Path("game", name).write_bytes(data)
    size = f"{script.count:,} instructions"
    report(f"unpack, {size}", measure([BUNKAI, "unpack", "game", "-o", "work"], prepare=lambda: clear("work")))
    translate(lambda text: f"No {text[2:].split()[0]}")
    report(f"build translated, {size}", measure([BUNKAI, "build", "work", "-o", "out"], prepare=lambda: clear("out")))


def main() -> None:
    clock_tower(1200)
    clock_tower(12000)
    sky = "/usr/share/scummvm/beneath-a-steel-sky"
    report("unpack, Beneath a Steel Sky", measure([BUNKAI, "unpack", sky, "-o", "sky"], prepare=lambda: clear("sky")))
