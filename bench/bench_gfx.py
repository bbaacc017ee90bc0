"""Tile sheets, the sample ROM set, its map, and conversions."""

import random
from collections.abc import Iterator
from pathlib import Path

from boards import build_tombo
from PIL import Image
from table import Job, bunkai
from timing import ROOT

FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"


def change_a_pixel(path: str, saved_as: str) -> None:
    picture = Image.open(path)
    picture.putpixel((0, 0), picture.getpixel((0, 0)) ^ 1)
    picture.save(saved_as, compress_level=1)


def sheets(layout: str, megabytes: int) -> Iterator[Job]:
    """Tiles in runs of a few pens, which pack about as well as drawn ones."""
    rng = random.Random(megabytes)
    tiles = [bytes(rng.choices([0, 0, 0, 0xFF, 0x11, 0x3C], k=128)) for _ in range(4096)]
    Path("rom.bin").write_bytes(b"".join(rng.choices(tiles, k=megabytes << 13)))
    Path("rom.yaml").write_text(f"files: {{rom.bin: {{kind: tiles, layout: {layout}, columns: 64}}}}\n")
    yield Job(f"unpack, 1 MB of {layout} tiles", "unpack rom.bin -o work --profile rom.yaml")
    change_a_pixel("work/files/rom.bin.png", "work/files/rom.bin.png")
    yield Job(f"build, {layout} tiles edited", "build work -o out")


def of_one_size() -> Iterator[Job]:
    yield Job("unpack, the sample ROM set", f"unpack set -o tombo --profile {ROOT}/examples/tombo/tombo.yaml")
    yield Job("build, the same", "build tombo -o out")
    bunkai("run set --profile vulgus --frames 90 --dump 0xC800..0xDFFF=video.bin")
    yield Job("gfx screen", "gfx screen set video.bin@0xC800 --profile vulgus -o screen.png")
    yield Job("gfx gaiji, TH03's menus", f"gfx gaiji --profile th03 --font {FONT} --free -o menus")
    yield Job("gfx stars, the list", "gfx stars --profile galaxian")
    yield Job("gfx stars --to neogeo", "gfx stars --profile galaxian --to neogeo -o neo")
    yield Job("gfx presets", "gfx presets")
    yield Job("profiles", "profiles")


def jobs(scale: int) -> Iterator[Job]:
    for layout in "snes", "neogeo-sprite":
        yield from sheets(layout, scale)
    yield Job("gfx view, 1 MB", "gfx view rom.bin --layout snes --columns 256 -o tiles.png")
    yield Job("gfx stars, 30 frames", f"gfx stars --profile galaxian --frames {30 * scale} -o stars.png")
    build_tombo("set")
    bunkai(f"unpack set -o tombo --profile {ROOT}/examples/tombo/tombo.yaml")
    zoom = round(scale**0.5)
    tiled = f"QT_QPA_PLATFORM=offscreen tmxrasterizer --scale {zoom} --no-smoothing tombo/files/maincpu/map.tmx peer/map.png"
    yield Job("gfx draw, a 256×2048 map (larger: 3×3)", f"gfx draw tombo maincpu/map --scale {zoom} -o map.png", tiled)
    bunkai("gfx draw tombo maincpu/map -o map.png")
    tile = Image.open("map.png").convert("RGB")
    wide = Image.new("RGB", (tile.width * 4 * scale, tile.height))
    for x in range(0, wide.width, tile.width):
        wide.paste(tile, (x, 0))
    wide.save("wide.png", compress_level=1)
    yield Job("gfx convert, 2 megapixels", "gfx convert wide.png --to neogeo --share-mirrored -o neo")
    difference = "ffmpeg -nostdin -i wide.png -i wide.png -filter_complex blend=all_mode=difference peer/marked.png"
    yield Job("gfx compare, 2 megapixels", "gfx compare wide.png wide.png -o marked.png", difference)
    if scale == 1:
        yield from of_one_size()
