"""Tile sheets, ROM sets, maps and conversions, at two sizes where size matters."""

import random
import shutil
import subprocess
from pathlib import Path

from PIL import Image
from timing import BUNKAI, ROOT, measure, report


def bunkai(*arguments: object) -> None:
    subprocess.run([BUNKAI, *map(str, arguments)], check=True, capture_output=True)


def clear() -> None:
    shutil.rmtree("work", ignore_errors=True)


def sheets(layout: str, megabytes: int) -> None:
    """Tiles in runs of a few pens, which pack about as well as drawn ones."""
    rng = random.Random(megabytes)
    tiles = [bytes(rng.choices([0, 0, 0, 0xFF, 0x11, 0x3C], k=128)) for _ in range(4096)]
    Path("rom.bin").write_bytes(b"".join(rng.choices(tiles, k=megabytes << 13)))
    Path("rom.yaml").write_text(f"files: {{rom.bin: {{kind: tiles, layout: {layout}, columns: 64}}}}\n")
    label = f"{megabytes} MB of {layout} tiles"
    report(f"unpack {label}", measure([BUNKAI, "unpack", "rom.bin", "-o", "work", "--profile", "rom.yaml"], 3, clear))
    sheet = Image.open("work/files/rom.bin.png")
    sheet.putpixel((0, 0), sheet.getpixel((0, 0)) ^ 1)
    sheet.save("work/files/rom.bin.png", compress_level=1)
    report(f"build {label}, edited", measure([BUNKAI, "build", "work", "-o", "out", "--force"], 3))


def sample_game() -> None:
    tombo = ROOT / "examples/tombo"
    subprocess.run(["env", f"BUNKAI={BUNKAI}", tombo / "build.sh", "set"], check=True)
    report("unpack the sample ROM set", measure([BUNKAI, "unpack", "set", "-o", "work", "--profile", tombo / "tombo.yaml"], 5, clear))
    report("build it", measure([BUNKAI, "build", "work", "-o", "built"], 5))
    ours = measure([BUNKAI, "gfx", "draw", "work", "maincpu/map", "-o", "map.png"], 5)
    peer = measure(["env", "QT_QPA_PLATFORM=offscreen", "tmxrasterizer", "work/files/maincpu/map.tmx", "tiled.png"], 5)
    report("gfx draw, its 256x2048 map", ours, f"{peer.cpu / ours.cpu:.1f} times tmxrasterizer in CPU time")
    for copies in (4, 40):
        tile = Image.open("map.png").convert("RGB")
        wide = Image.new("RGB", (tile.width * copies, tile.height))
        for i in range(copies):
            wide.paste(tile, (i * tile.width, 0))
        wide.save("wide.png", compress_level=1)
        command = [BUNKAI, "gfx", "convert", "wide.png", "--to", "neogeo", "--share-mirrored", "-o", "neo"]
        report(f"gfx convert, {wide.width}x{wide.height}", measure(command, 3))


def main() -> None:
    for layout, megabytes in [("snes", 1), ("genesis", 1), ("neogeo-sprite", 10)]:
        sheets(layout, megabytes)
    sample_game()
    stars = [BUNKAI, "gfx", "stars", "--profile", "galaxian"]
    report("gfx stars, the list", measure(stars))
    report("gfx stars --to neogeo, 256 frames", measure([*stars, "--to", "neogeo", "-o", "neo"], 3))
