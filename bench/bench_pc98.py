"""A 40 MB disk image with 300 full-screen pictures in packfiles, and patches of it."""

import itertools
import random
import shutil
from collections.abc import Iterator
from pathlib import Path

from pc98 import CYLINDER, SAMPLES, hard_disk, volume
from PIL import Image, ImageDraw
from support import write
from table import Job, bunkai

SORTS = 10  # of picture; a packfile holds three of each


def paint(seed: int) -> Image.Image:
    """A full screen of outlined and dithered shapes, with grain, as PC-98 art has."""
    chance = random.Random(seed)
    layers = [Image.new("L", (640, 400)) for _ in range(2)]
    for _ in range(420):
        x, y, width, height = chance.randrange(640), chance.randrange(400), chance.randrange(5, 90), chance.randrange(5, 90)
        for layer in layers:
            ImageDraw.Draw(layer).ellipse((x - width, y - height, x + width, y + height), chance.randrange(16), 0)
    checks = Image.frombytes("1", (640, 400), (b"\xaa" * 80 + b"\x55" * 80) * 200)
    picture = Image.composite(*layers, checks)
    for _ in range(7000):
        picture.putpixel((chance.randrange(640), chance.randrange(400)), chance.randrange(16))
    return picture


def make_packfile() -> bytes:
    Path("pictures").mkdir()
    for i in range(SORTS):
        shutil.copy(SAMPLES / "title.pi", f"pictures/{i}.PI")
    bunkai("unpack pictures -o art")
    for i in range(SORTS):
        picture = paint(i)
        picture.putpalette(Image.open(SAMPLES / "title.png").getpalette())
        picture.save(f"art/files/{i}.PI.png")
    bunkai("build art -o members")
    for path in list(Path("members").iterdir()):
        for prefix in "AB":
            shutil.copy(path, path.with_name(prefix + path.name))
    bunkai("archive create members -o pack.dat --format pc98-b")
    return Path("pack.dat").read_bytes()


def make_disk(megabytes: int, pictures: int) -> int:
    """Returns the offset of its volume."""
    packfile, packfiles = make_packfile(), pictures // (3 * SORTS)
    for i in range(packfiles):
        write(f"in/GAME/P{i}.DAT", packfile)
    # Other files fill nine tenths of the disk.
    for i in range((megabytes * 900_000 - packfiles * len(packfile)) // 200_000):
        write(f"in/GAME/F{i}.BIN", random.Random(i).randbytes(200_000))
    return hard_disk("disk.hdi", volume(megabytes * 2**20 // CYLINDER, "in"))[0]


def jobs(scale: int) -> Iterator[Job]:
    offset = make_disk(40 * scale, 300 * scale)
    mtools, on_a_copy = "MTOOLS_SKIP_CHECK=1", f"$(cp disk.hdi peer) -i peer/disk.hdi@@{offset}"
    yield Job("archive list", "archive list disk.hdi", f"{mtools} mdir -/ -i disk.hdi@@{offset}")
    yield Job("archive extract", "archive extract disk.hdi -o out", f"{mtools} mcopy -s -i disk.hdi@@{offset} ::GAME peer")
    yield Job("archive add, to a copy", "archive add disk.hdi NEW.DAT pack.dat -o new.hdi", f"{mtools} mcopy {on_a_copy} pack.dat ::NEW.DAT")
    yield Job("archive remove, from a copy", "archive remove disk.hdi GAME/P0.DAT -o new.hdi", f"{mtools} mdel {on_a_copy} ::GAME/P0.DAT")
    yield Job("unpack", "unpack disk.hdi -o work")
    edited, columns = "work/files/disk.hdi/GAME/P0.DAT/0.PI.png", itertools.count()

    def edit() -> None:
        picture, x = Image.open(edited), next(columns)
        picture.putpixel((x, 0), picture.getpixel((x, 0)) ^ 1)
        picture.save(edited)

    yield Job("build, one picture edited, into a new folder", "build work -o out", "cp disk.hdi peer", before=edit)
    yield Job("the same, into the last", "build work -o out", fresh=False, before=edit)
    xdelta = f"xdelta3 -B {Path('disk.hdi').stat().st_size}"
    sizes = lambda: f"{Path('new.bps').stat().st_size:,} bytes to {Path('peer/delta').stat().st_size:,}"
    yield Job("patch create", "patch create disk.hdi out/disk.hdi -o new.bps", f"{xdelta} -s disk.hdi out/disk.hdi peer/delta", remark=sizes)
    Path("peer/delta").rename("delta")
    yield Job("patch apply", "patch apply new.bps disk.hdi -o new.hdi", "xdelta3 -d -s disk.hdi delta peer/new.hdi")
