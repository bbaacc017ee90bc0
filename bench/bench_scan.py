"""A folder of 500 MB, in the proportions of a game: packed files, sound, pictures, code and text."""

import math
import random
import struct
import sys
from pathlib import Path

from timing import BUNKAI, ROOT, measure, report

sys.path.insert(0, str(ROOT / "tests"))
import clocktower

MB = 1_000_000


def contents() -> dict[str, tuple[bytes, int]]:
    """For each kind of file, a piece to repeat and its percentage."""
    rng = random.Random(1)
    sound = b"".join(struct.pack("<h", int(9000 * math.sin(i / 23) + rng.gauss(0, 300))) for i in range(MB // 2))
    picture = bytes((x // 9 + y // 7 + (rng.random() < 0.1)) & 255 for y in range(1000) for x in range(1000))
    return {
        "packed": (rng.randbytes(8 * MB), 45),
        "sound": (sound, 30),
        "picture": (picture, 17),
        "program": (BUNKAI.read_bytes()[4:MB], 4),
        "script": (clocktower.link(clocktower.generate().pieces)[0], 2),
        "text": (Path("/usr/share/common-licenses/GPL-3").read_bytes(), 2),
    }


def main() -> None:
    kinds = contents()
    for total in 50, 500:
        folder = Path(f"game{total}")
        folder.mkdir()
        for name, (piece, percent) in kinds.items():
            share = total * MB * percent // 100
            # Half in one file, and half in files of 250 KB.
            for number, size in enumerate([share // 2, *[MB // 4] * (share * 2 // MB)]):
                Path(folder, f"{name}{number}.bin").write_bytes((piece * (size // len(piece) + 1))[:size])
        for label, options, status in ("scan", [], 0), ("scan --find", ["--find", "hidden treasure"], 1):
            timing = measure([BUNKAI, "scan", folder, *options], 3, status=status)
            report(f"{label}, {total} MB", timing, f"{total / timing.wall:.0f} MB/s")
