"""The sample game's graphics, converted for the Neo Geo and shown by MAME."""

from pathlib import Path

import neogeo
import pytest
from boards import build_tombo
from neogeo import FIX_MAP, as_sprites, on_screen, words
from PIL import Image, ImageChops
from support import ROOT, bunkai, bunkai_json, grades, write


@pytest.fixture(autouse=True)
def project():
    bunkai("unpack", build_tombo(), "-o", "work", "--profile", ROOT / "examples/tombo/tombo.yaml")


def convert(node, *options, target="neogeo"):
    done = bunkai_json("gfx", "convert", "work", node, "--to", target, "-o", "neo", *options)
    stem = f"neo/{Path(node).name}"
    return done, stem, Image.open(f"{stem}.preview.png")


def largest_difference(a, b):
    return max(high for _, high in ImageChops.difference(a, b).getextrema())


def test_mame_shows_the_previews():
    roms, scenes, previews, first_tile = {"c1": b"", "c2": b""}, [], [], 0
    for node, source in [("maincpu/map", "maincpu/map"), ("tiles", "tiles"), ("sprites", "sprites")]:
        done, stem, preview = convert(node, "--share-mirrored", "--first-tile", first_tile, "--first-palette", 16)
        first_tile += done["tiles"]
        roms = {name: roms[name] + Path(f"{stem}.{name}.bin").read_bytes() for name in roms}
        for row in range(0, done["rows"], 14):
            scenes.append((as_sprites(words(f"{stem}.map.bin"), done["rows"], 0, row), {256: words(f"{stem}.palettes.bin")}))
            previews.append(on_screen(preview, 0, 16 * row))
            original = on_screen(Image.open(f"work/files/{source}.png"), 0, 16 * row)
            assert largest_difference(previews[-1], original) <= done["worst_error"]["distance"] < 12

    done, stem, preview = convert("chars", "--share", target="neogeo-fix")
    roms["s1"], cells, rows = Path(f"{stem}.s1.bin").read_bytes(), words(f"{stem}.map.bin"), done["rows"]
    columns = {FIX_MAP + 32 * x + 2: cells[x * rows :][:28] for x in range(done["columns"])}
    scenes.append((columns, {0: words(f"{stem}.palettes.bin")}))
    previews.append(on_screen(preview))
    assert previews[0].getbbox() and previews[-1].getbbox()
    for shown, preview in zip(neogeo.show(roms, scenes), previews, strict=True):
        assert largest_difference(shown, preview) == 0


def test_the_converted_roms_unpack_again():
    _, _, preview = convert("maincpu/blocks", "--name", "blocks", "--first-tile", 1)
    write("neo.yaml", """
        rom_set: true
        files:
          blocks.c1.bin: {region: sprites, offset: 0, step: 2}
          blocks.c2.bin: {region: sprites, offset: 1, step: 2}
          blocks.palettes.bin: {kind: palette, format: neogeo}
        regions:
          sprites: {kind: tiles, layout: neogeo-sprite, columns: 32, colours: {palette: blocks.palettes.bin, clear_pen: 0}}
    """)
    bunkai("unpack", "neo", "-o", "again", "--profile", "neo.yaml")
    assert largest_difference(on_screen(Image.open("again/files/sprites.png")), on_screen(preview)) == 0
    assert set(grades("again").values()) == {"exact"}


def test_drawing_shows_the_edits():
    sheet = Image.open("work/files/tiles.png")
    sheet.paste(sheet.getpixel((0, 0)), (0, 0, *sheet.size))
    sheet.save("work/files/tiles.png")
    bunkai("gfx", "draw", "work", "maincpu/map", "-o", "edited.png", "--rotate", 90)
    edited, original = Image.open("edited.png").convert("RGB"), Image.open("work/files/maincpu/map.png")
    assert edited.size == original.size[::-1]
    assert all(len(edited.crop((x, 0, x + 16, 16)).getcolors()) == 1 for x in range(0, edited.width, 16))
