#!/usr/bin/env python3
"""Checks that each folder includes only those before it, and that the library keeps its promises."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LAYERS = "base files codec link cpu analysis machine rng project kinds scan run gfx report".split()
INCLUDE = re.compile(r'#include "([^"/]+)/')
PRINT_OR_EXIT = re.compile(r"(?<![\w.>])(printf|puts|g_print|g_printerr|exit|abort)\(|\bstd(out|err)\b")


def faults_in(path: Path, allowed: set[str], is_library: bool) -> Iterator[str]:
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        where = f"{path.relative_to(ROOT)}:{number}"
        included = INCLUDE.match(line)
        if included and included[1] not in allowed:
            yield f"{where}: this layer may not include {included[1]}/"
        if is_library and PRINT_OR_EXIT.search(re.sub(r'"(\\.|[^"\\])*"|/\*.*|^\s*\*.*', "", line)):
            yield f"{where}: the library never prints or exits"


def faults() -> Iterator[str]:
    for path in sorted((ROOT / "src").rglob("*.[ch]")):
        layer = path.relative_to(ROOT / "src").parts[0]
        if layer in LAYERS:
            yield from faults_in(path, {"bunkai", *LAYERS[: LAYERS.index(layer) + 1]}, True)
        else:
            yield f"{path.relative_to(ROOT)}: src/{layer} is not a known layer"
    for folder in ("cli", "include"):
        for path in sorted((ROOT / folder).rglob("*.[ch]")):
            yield from faults_in(path, {"bunkai"}, False)


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
