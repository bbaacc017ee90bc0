"""`gfx view`, `gfx compare` and `gfx convert`."""

import random
import struct
from pathlib import Path

import pytest
from PIL import Image
from support import bunkai, bunkai_json, refused, run, write

DATA = random.Random(1).randbytes(4096)


def view(*options, files=["data.bin"]):
    write("data.bin", DATA)
    bunkai("gfx", "view", *files, "-o", "view.png", *options)
    return Image.open("view.png").convert("RGB")


def pixels(picture):
    return [p if p[3] else None for p in picture.convert("RGBA").getdata()]


def test_view_at_an_offset():
    picture = view("--layout", "1bpp", "--offset", 5, "--count", 2, "--palette", "#000080,#FFFF00")
    row = [picture.getpixel((x, 0)) for x in range(picture.width)]
    assert row == [(255, 255, 0) if bit == "1" else (0, 0, 128) for bit in f"{DATA[5]:08b}{DATA[13]:08b}"]
    turned = view("--layout", "{planes: 0, x: 0..7, y: 0..56 by 8, stride: 64}", "--offset", 5, "--length", 8,
                  "--palette", "#000080,#FFFF00", "--rotate", 90, "--scale", 2)
    assert pixels(turned) == pixels(picture.crop((0, 0, 8, 8)).rotate(-90).resize((16, 16), Image.NEAREST))


def test_view_with_each_sort_of_palette():
    options = ["--layout", "gb", "--set", 1]
    colours = [(0, 0, 0)] * 4 + [(255, 0, 0), (0, 255, 0), (0, 0, 255), (8, 132, 255)]
    wanted = pixels(view(*options, "--palette", ",".join("#%02X%02X%02X" % colour for colour in colours)))
    write("p.bin", b"?" + struct.pack("<8H", 0, 0, 0, 0, 31, 31 << 5, 31 << 10, 1 | 16 << 5 | 31 << 10))
    write("p.csv", "id,colour\n" + "".join("%d,#%02X%02X%02X\n" % (i, *c) for i, c in enumerate(colours)))
    swatch = Image.new("P", (1, 1))
    swatch.putpalette([value for colour in colours for value in colour])
    swatch.save("p.png")
    for palette in [["p.bin", "--palette-format", "bgr555", "--palette-offset", 1], ["p.csv"], ["p.png"]]:
        assert pixels(view(*options, "--palette", *palette)) == wanted


def test_view_interleaves_chips():
    chips = [write("c1", DATA[0::2]), write("c2", DATA[1::2])]
    options = ["--layout", "neogeo-sprite"]
    assert pixels(view(*options, "--interleave", 1, files=chips)) == pixels(view(*options))


def test_contact_sheet_has_every_layout():
    layouts = [each["name"] for each in bunkai_json("gfx", "presets")["presets"] if each["sort"] == "layout"]
    sheet = view()
    for i, name in enumerate(layouts):
        alone = view("--layout", name).crop((0, 0, 128, 8))
        left, top = 8 + i % 6 * 136, 20 + i // 6 * 148
        assert pixels(sheet.crop((left, top, left + 128, top + 8))) == pixels(alone), name


@pytest.mark.parametrize(
    "options, message",
    [
        (["--offset", 4096], "offset below 0x1000"),
        (["--layout", "snes", "--offset", 4090], "wanted 32 bytes"),
        (["--layout", "sness"], "did you mean 'snes'"),
        (["--palette", "data.bin"], "--palette-format"),
        (["--layout", "gb", "--set", 1], "sets are 0 to 0"),
    ],
)
def test_view_refuses(options, message):
    assert message in refused("gfx", "view", write("data.bin", DATA), "-o", "view.png", *options)


def test_view_spares_its_input():
    refused("gfx", "view", write("data.bin", DATA), "-o", "data.bin")
    assert Path("data.bin").read_bytes() == DATA


def test_compare():
    picture = view("--layout", "snes")
    picture.save("same.png")
    assert bunkai_json("gfx", "compare", "view.png", "same.png")["differing"] == 0
    for at in [(9, 2), (3, 7)]:
        picture.putpixel(at, (1, 2, 3))
    picture.save("other.png")
    found = bunkai_json("gfx", "compare", "view.png", "other.png", "-o", "marked.png", status=1)
    assert found == {"pixels": 128 * 64, "differing": 2, "first": [9, 2], "bounds": [3, 2, 9, 7]}
    marks = [i for i, p in enumerate(pixels(Image.open("marked.png"))) if p == (255, 0, 255, 255)]
    assert marks == [2 * 128 + 9, 7 * 128 + 3]
    picture.crop((0, 0, 5, 5)).save("other.png")
    assert "found 5x5" in refused("gfx", "compare", "view.png", "other.png")


def level(value):
    return value << 3 | value >> 2


def make_picture(seed, palettes, across=8, down=8, fewest=2):
    """8x8 tiles that each use some colours of one of several palettes of 15, and transparency."""
    chance = random.Random(seed)
    colours = [(level(n & 31), level(n >> 5 & 31), level(n >> 10), 255) for n in chance.sample(range(32768), 15 * palettes)]
    picture = Image.new("RGBA", (8 * across, 8 * down))
    for i in range(across * down):
        own = chance.sample(colours[i % palettes * 15 :][:15], chance.randint(fewest, 15))
        tile = Image.new("RGBA", (8, 8))
        tile.putdata(own + chance.choices(own + [(0, 0, 0, 0)], k=64 - len(own)))
        picture.paste(tile, (i % across * 8, i // across * 8))
    picture.save("art.png")
    return picture


def convert(target, *options):
    return bunkai_json("gfx", "convert", "art.png", "--to", target, "-o", "out", *options)


def shown_by_gba(size, first_tile=0, first_palette=0):
    tiles, palettes, cells = (Path(f"out/art.{part}.bin").read_bytes() for part in ["tiles", "palettes", "map"])
    shown = []
    for y, x in [(y, x) for y in range(size[1]) for x in range(size[0])]:
        (cell,) = struct.unpack_from("<H", cells, 2 * (y // 8 * size[0] // 8 + x // 8))
        u, v = x % 8 ^ (7 if cell & 0x400 else 0), y % 8 ^ (7 if cell & 0x800 else 0)
        pen = tiles[32 * ((cell & 1023) - first_tile) + 4 * v + u // 2] >> 4 * (u % 2) & 15
        (word,) = struct.unpack_from("<H", palettes, 32 * ((cell >> 12) - first_palette) + 2 * pen)
        shown.append((level(word & 31), level(word >> 5 & 31), level(word >> 10), 255) if pen else None)
    return shown


@pytest.mark.parametrize("seed", range(5))
def test_tiles_that_came_from_14_palettes_fit_in_14(seed):
    picture = make_picture(seed, 14, 16, 8)
    done = convert("gba", "--first-tile", 100, "--first-palette", 2)
    assert (done["tiles"], done["worst_error"]["distance"]) == (128, 0) and done["palettes"] <= 14
    assert shown_by_gba(picture.size, 100, 2) == pixels(picture) == pixels(Image.open("out/art.preview.png"))


def test_sharing():
    tile = make_picture(1, 1, 1, 1)
    picture = Image.new("RGBA", (40, 8))
    for i, flip in enumerate([None, None, Image.FLIP_LEFT_RIGHT, Image.FLIP_TOP_BOTTOM, Image.ROTATE_180]):
        picture.paste(tile if flip is None else tile.transpose(flip), (8 * i, 0))
    picture.save("art.png")
    for options, tiles in [([], 5), (["--share"], 4), (["--share-mirrored"], 1)]:
        assert convert("gba", *options)["tiles"] == tiles
        assert shown_by_gba(picture.size) == pixels(picture)
    assert convert("neogeo-fix", "--share-mirrored")["tiles"] == 1 + 4


def test_turning_and_tiling_again():
    picture = make_picture(2, 1, 3, 1)
    convert("gba", "--rotate", 90, "--flip-x")
    assert shown_by_gba((8, 24)) == pixels(picture.transpose(Image.FLIP_LEFT_RIGHT).rotate(-90, expand=True))
    convert("gba", "--rotate", 180, "--cell", 8)
    assert shown_by_gba((24, 8))[:8] == pixels(picture.crop((0, 0, 8, 8)).rotate(180))[:8]
    assert convert("neogeo")["columns"] == 2
    assert convert("neogeo", "--cell", 8, "--pad")["columns"] == 3
    mask = Image.open("out/art.preview.png").convert("RGBA").getchannel("A")
    assert list(mask.crop((32, 0, 48, 16)).getdata()) == list(picture.crop((16, 0, 32, 16)).getchannel("A").getdata())


def test_nearest_colours():
    Image.new("RGB", (8, 8), (3, 130, 255)).save("art.png")
    assert convert("gba")["worst_error"] == {"wanted": "#0382FF", "shown": "#0084FF", "distance": pytest.approx(13**0.5)}


def test_a_target_of_ones_own():
    write("mine.yaml", """
        layout: {planes: 0..1, x: 0..6 by 2, y: 0, stride: 8}
        colours: {red: {bits: 0}, green: {bits: 1}, blue: {bits: 2}}
        palettes: 1
        opaque: true
        map: {size: 1, tile: 0..7}
    """)
    Image.frombytes("RGB", (4, 1), bytes([250, 0, 0, 0, 0, 200, 0, 0, 255, 9, 9, 9])).save("art.png")
    convert("mine.yaml")
    assert Path("out/art.tiles.bin").read_bytes() == bytes([0b00_01_01_10])
    assert Path("out/art.palettes.bin").read_bytes() == bytes([1, 4, 0, 0])


def test_what_does_not_fit_names_the_tile():
    refusal = lambda *options: refused("gfx", "convert", "art.png", "-o", "out", "--to", *options)
    picture = make_picture(3, 3, 3, 1, fewest=15)
    assert "y 0) finds no room in 2 palettes" in refusal("gba", "--palettes", 2)
    assert "tile 0 (x 0, y 0) has 30 colours" in refusal("neogeo")
    assert "tile 2 (x 16, y 0) does not fit" in refusal("gba", "--first-tile", 1022)
    picture.putpixel((9, 1), (1, 2, 3, 100))
    picture.save("art.png")
    assert "tile 1 (x 8, y 0) has a pixel with alpha 100" in refusal("gba")
    assert not Path("out").exists()


def test_c_and_assembly_hold_the_same_bytes():
    make_picture(4, 2)
    for data_format in ["bin", "c", "asm"]:
        convert("gba", "--format", data_format, "--name", "1st level")
    parts = ["tiles", "palettes", "map"]
    wanted = b"".join(Path(f"out/gfx_1st_level.{part}.bin").read_bytes() for part in parts)
    dumps = "".join(f"fwrite(gfx_1st_level_{part}, sizeof gfx_1st_level_{part}, 1, stdout);" for part in parts)
    write("main.c", f'#include <stdio.h>\n#include "out/gfx_1st_level.gfx.h"\nint main(void) {{{dumps}}}\n')
    run("gcc", "-Wall", "-Werror", "main.c", "out/gfx_1st_level.gfx.c")
    assert run("./a.out", text=False).stdout == wanted
    run("z80-unknown-coff-as", "out/gfx_1st_level.gfx.asm", "-o", "art.o")
    run("z80-unknown-coff-objcopy", "-O", "binary", "art.o", "art.bin")
    assert Path("art.bin").read_bytes() == wanted
