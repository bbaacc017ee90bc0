"""A disk image of packfiles of pictures: unpacking it, building it, and setting a menu."""

import random
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image, ImageDraw
from timing import BUNKAI, ROOT, measure, report

sys.path.append(str(ROOT / "tests"))
from pc98 import CYLINDER, SAMPLES, hard_disk, volume

SORTS = 10  # of picture; a packfile holds three of each
FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"


def bunkai(*arguments: object) -> None:
    subprocess.run([str(word) for word in (BUNKAI, *arguments)], check=True, capture_output=True)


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
    bunkai("unpack", "pictures", "-o", "art")
    for i in range(SORTS):
        picture = paint(i)
        picture.putpalette(Image.open(SAMPLES / "title.png").getpalette())
        picture.save(f"art/files/{i}.PI.png")
    bunkai("build", "art", "-o", "members")
    for path in list(Path("members").iterdir()):
        for prefix in "AB":
            shutil.copy(path, path.with_name(prefix + path.name))
    bunkai("archive", "create", "members", "-o", "pack.dat", "--format", "pc98-b")
    return Path("pack.dat").read_bytes()


def time_disk(packfile: bytes, megabytes: int, pictures: int, runs: int) -> None:
    shutil.rmtree("in", ignore_errors=True)
    Path("in/GAME").mkdir(parents=True)
    packfiles = pictures // (3 * SORTS)
    for i in range(packfiles):
        Path(f"in/GAME/P{i}.DAT").write_bytes(packfile)
    # Other files fill nine tenths of the disk.
    for i in range((megabytes * 900_000 - packfiles * len(packfile)) // 200_000):
        Path(f"in/GAME/F{i}.BIN").write_bytes(random.Random(i).randbytes(200_000))
    hard_disk("disk.hdi", volume(megabytes * 2**20 // CYLINDER, "in"))
    label = f"{megabytes} MB, {pictures} pictures"
    unpack = measure([BUNKAI, "unpack", "disk.hdi", "-o", "work"], runs, lambda: shutil.rmtree("work", ignore_errors=True))
    report(f"{label}: unpack", unpack, f"640x400, {len(packfile) // (3 * SORTS * 1000)} KB each")
    edited = "work/files/disk.hdi/GAME/P0.DAT/0.PI.png"
    Image.open(edited).transpose(Image.ROTATE_180).save(edited)
    build = measure([BUNKAI, "build", "work", "-o", "out"], runs, lambda: shutil.rmtree("out", ignore_errors=True))
    report(f"{label}: build one edit", build)


def main() -> None:
    packfile = make_packfile()
    time_disk(packfile, 40, 300, 5)
    time_disk(packfile, 400, 3000, 1)
    report("TH03's menus: set and preview", measure([BUNKAI, "gfx", "gaiji", "--profile", "th03", "--font", FONT, "--free", "-o", "menus"]))
