"""The `tiles` kind: layouts, and PNG files as editors really save them."""

import random
import struct
import zlib
from pathlib import Path

import pytest
from PIL import Image
from support import build, bunkai, grades, refused, replace, run, unpack, write

SHEET = "work/files/game.bin/art.png"
ROM = random.Random(1).randbytes(32 * 32)
COLOURS = [(16 * i, 255 - 13 * i, 77 * i % 256) for i in range(16)]


def bit(byte, number):
    return byte >> number & 1


def planar(*offsets):
    """Bytes hold eight pixels, leftmost on top; `offsets` finds them, lowest plane first."""
    return lambda t, x, y: sum(bit(t[at(x, y)], 7 - x % 8) << p for p, at in enumerate(offsets))


def rows(step, *starts):
    return planar(*[lambda x, y, start=start: start + step * y for start in starts])


def neogeo_sprite(tile, x, y):
    c1, c2, at = tile[0::2], tile[1::2], 2 * y + 32 * (x < 8)
    return sum(bit(byte, x % 8) << p for p, byte in enumerate([*c1[at : at + 2], *c2[at : at + 2]]))


# Written from each machine's own description, not from the bit offsets of the presets.
MACHINES = {
    "1bpp": (8, 8, 8, rows(1, 0)),
    "1bpp-8x16": (8, 16, 16, rows(1, 0)),
    "1bpp-16x16": (16, 16, 32, planar(lambda x, y: 2 * y + x // 8)),
    "msx-sprite": (16, 16, 32, planar(lambda x, y: y + 16 * (x // 8))),
    "nes": (8, 8, 16, rows(1, 0, 8)),
    "gb": (8, 8, 16, rows(2, 0, 1)),
    "snes": (8, 8, 32, rows(2, 0, 1, 16, 17)),
    "snes-8bpp": (8, 8, 64, rows(2, 0, 1, 16, 17, 32, 33, 48, 49)),
    "sms": (8, 8, 32, rows(4, 0, 1, 2, 3)),
    "pce-sprite": (16, 16, 128, planar(*[lambda x, y, p=p: 32 * p + 2 * y + (x < 8) for p in range(4)])),
    "genesis": (8, 8, 32, lambda t, x, y: t[4 * y + x // 2] >> (0 if x % 2 else 4) & 15),
    "gba": (8, 8, 32, lambda t, x, y: t[4 * y + x // 2] >> (4 if x % 2 else 0) & 15),
    "8bpp": (8, 8, 64, lambda t, x, y: t[8 * y + x]),
    "ngp": (8, 8, 16, lambda t, x, y: (t[2 * y] | t[2 * y + 1] << 8) >> (14 - 2 * x) & 3),
    "virtual-boy": (8, 8, 16, lambda t, x, y: (t[2 * y] | t[2 * y + 1] << 8) >> 2 * x & 3),
    "neogeo-sprite": (16, 16, 128, neogeo_sprite),
    "neogeo-fix": (8, 8, 32, lambda t, x, y: t[[16, 24, 0, 8][x // 2] + y] >> 4 * (x % 2) & 15),
}


def unpack_art(options, rom=ROM):
    return unpack(rom, f"files:\n  game.bin:\n    parts:\n      art: {{kind: tiles, {options}}}\n")


def listed(colours):
    return "[" + ", ".join("0x%02X%02X%02X" % colour for colour in colours) + "]"


def unpack_coloured(colours=COLOURS, extra="", more=""):
    unpack_art(f"layout: genesis, colours: {{palette: {listed(colours)}{extra}}}{more}")
    return Image.open(SHEET).copy()


@pytest.mark.parametrize("name", MACHINES)
def test_preset_reads_and_writes_the_machines_format(name):
    width, height, size, pen = MACHINES[name]
    rom = bytearray(ROM[: size * 3])
    unpack_art(f"layout: {name}", bytes(rom))
    sheet = Image.open(SHEET)
    assert (sheet.mode, sheet.size) == ("P", (3 * width, height))
    wanted = [pen(rom[x // width * size :], x % width, y) for y in range(height) for x in range(3 * width)]
    assert list(sheet.getdata()) == wanted
    sheet.paste(sheet.crop((0, 0, width, height)), (2 * width, 0))
    sheet.save(SHEET)
    assert build() == rom[: 2 * size] + rom[:size]


@pytest.mark.parametrize("seed", range(8))
def test_any_layout_round_trips(seed):
    chance = random.Random(seed)
    depth, width, height = chance.randint(1, 8), chance.randint(1, 17), chance.randint(1, 9)
    axes, step = {}, 1
    for name, count in chance.sample([("planes", depth), ("x", width), ("y", height)], 3):
        axes[name] = chance.sample(range(0, count * step, step), count)
        step *= count
    stride, rotation = step + chance.randint(0, 9), chance.choice([0, 90, 180, 270])
    unpack_art(f"layout: {{{str(axes)[1:-1]}, stride: {stride}}}, rotate: {rotation}, columns: 5")
    first = Image.open(SHEET).crop((0, 0, *((height, width) if rotation % 180 else (width, height))))
    bits = "".join(f"{byte:08b}" for byte in ROM)
    wanted = [int("".join(bits[p + x + y] for p in axes["planes"]), 2) for y in axes["y"] for x in axes["x"]]
    assert list(first.rotate(rotation, expand=True).getdata()) == wanted
    assert grades()["game.bin/art"] == "exact"


def chunk(name, data):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def save_16_bit(sheet):
    data, pitch = bytes(b for byte in sheet.convert("RGBA").tobytes() for b in (byte, byte)), sheet.width * 8
    lines = b"".join(b"\0" + data[at : at + pitch] for at in range(0, len(data), pitch))
    chunks = [
        (b"IHDR", struct.pack(">IIBBBBB", *sheet.size, 16, 6, 0, 0, 0)),
        (b"gAMA", struct.pack(">I", 100000)),
        (b"IDAT", zlib.compress(lines)),
        (b"IEND", b""),
    ]
    write(SHEET, b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*each) for each in chunks))


def save_with_palette(sheet, order):
    """Saves with the old entry order[i] at index i; None is a new, transparent entry."""
    new = Image.frombytes("P", sheet.size, bytes(order.index(pen) for pen in sheet.tobytes()))
    old = sheet.getpalette()
    new.putpalette([v for i in order for v in ((9, 9, 9) if i is None else old[3 * i : 3 * i + 3])])
    clear = sheet.info.get("transparency")
    new.save(SHEET, bits=8, transparency=bytes(0 if i in (None, clear) else 255 for i in order))


def save_with_junk_beneath(sheet):
    new = sheet.convert("RGBA")
    new.putdata([p if p[3] else (i % 256, 1, 2, 0) for i, p in enumerate(new.getdata())])
    new.save(SHEET)


def save_optimised(sheet, *options):
    sheet.save(SHEET)
    run("optipng", "-quiet", "-force", *options, SHEET)


EDITORS = {
    "rgb": lambda sheet: sheet.convert("RGB").save(SHEET),
    "rgba": save_with_junk_beneath,
    "16-bit with gamma": save_16_bit,
    "8-bit with a colour profile": lambda sheet: sheet.save(SHEET, bits=8, icc_profile=b"odd" * 50),
    "interlaced": lambda sheet: save_optimised(sheet, "-i1"),
    "reordered": lambda sheet: save_with_palette(sheet, list(range(15, -1, -1))),
    "new first entry": lambda sheet: save_with_palette(sheet, [None, *range(16)]),
    "padded": lambda sheet: save_with_palette(sheet, [*range(16), *[None] * 240]),
}


@pytest.mark.parametrize("editor", EDITORS)
def test_saving_changes_nothing_and_edits_survive(editor):
    sheet = unpack_coloured(COLOURS[:14] + [COLOURS[2], COLOURS[0]], ", clear_pen: 0")
    EDITORS[editor](sheet)
    assert build() == ROM
    sheet.putpixel((8, 0), 7)
    sheet.putpixel((9, 0), 9)
    EDITORS[editor](sheet)
    assert build() == ROM[:32] + b"\x79" + ROM[33:]


@pytest.mark.parametrize("mode", ["1", "L", "LA"])
def test_grey_files(mode):
    unpack_art("layout: 1bpp")
    Image.open(SHEET).convert(mode).save(SHEET)
    assert build() == ROM


def test_palette_with_its_unused_tail_cut():
    rom = bytes(byte & 0x33 for byte in ROM)
    unpack_art(f"layout: genesis, colours: {{palette: {listed(COLOURS)}}}", rom)
    save_optimised(Image.open(SHEET).copy())
    assert len(Image.open(SHEET).getpalette()) == 4 * 3
    assert build() == rom


def test_equal_colours():
    sheet = unpack_coloured(COLOURS[:15] + [COLOURS[3]])
    assert ROM[0] >> 4 == 15 and ROM[1] >> 4 not in (3, 15)
    sheet.point(lambda pen: 3 if pen == 15 else pen).save(SHEET)
    assert build() == ROM
    sheet.point(lambda pen: {3: 15, 15: 3}.get(pen, pen)).save(SHEET)
    assert build() == ROM
    sheet.putpixel((2, 0), 15)
    sheet.save(SHEET)
    assert build()[:2] == bytes([ROM[0], ROM[1] | 0xF0])
    sheet.convert("RGB").save(SHEET)
    assert "x 2, y 0: several pens" in bunkai("build", "work", "-o", "out").stderr
    assert build()[:2] == bytes([ROM[0], ROM[1] & 15 | 0x30])


def test_every_faulty_tile_is_named():
    sheet = unpack_coloured(COLOURS + [(1, 2, i) for i in range(16)]).convert("RGBA")
    sheet.putpixel((9, 2), (17, 242, 77, 255))
    sheet.putpixel((17, 3), (*COLOURS[2], 128))
    sheet.putpixel((1, 9), (1, 2, 3, 255))
    sheet.putpixel((30, 9), (0, 0, 0, 0))
    sheet.save(SHEET)
    lines = refused("build", "work", "-o", "out").splitlines()
    assert "art.png" in lines[0] and "x 9, y 2, tile 1: #11F24D" in lines[0] and "is #10F24D" in lines[0]
    assert "x 17, y 3, tile 2" in lines[1] and "alpha 128" in lines[1]
    assert "x 1, y 9, tile 16: #010203 is in sub-palette 1" in lines[2]
    assert "tile 19: transparent" in lines[3]
    assert not Path("out").exists()


def test_tiles_are_shown_in_their_own_sets():
    other = [(1, 2, i) for i in range(16)]
    sheet = unpack_coloured(COLOURS + other, more=", sets: [{tiles: 1..2, set: 1}]").convert("RGB")
    assert [sheet.getpixel((x, 0)) for x in (0, 8)] == [COLOURS[ROM[0] >> 4], other[ROM[32] >> 4]]
    sheet.putpixel((8, 0), other[5])
    sheet.save(SHEET)
    assert build()[32] == 0x50 | ROM[32] & 15


def test_recolouring_must_be_asked_for():
    sheet = unpack_coloured()
    sheet.putpalette([255 - value for value in sheet.getpalette()])
    sheet.putpixel((1, 0), 0)
    sheet.save(SHEET)
    assert "by_index: true" in refused("build", "work", "-o", "out")
    replace("work/profile.yaml", "kind: tiles", "kind: tiles, by_index: true")
    assert build() == bytes([ROM[0] & 0xF0]) + ROM[1:]


DAMAGE = {
    "wanted 128x16 pixels, found 256x32": lambda sheet: sheet.resize((256, 32)).save(SHEET),
    "found a JPEG": lambda sheet: sheet.convert("RGB").save(SHEET, "JPEG"),
    "ends too early": lambda sheet: write(SHEET, Path(SHEET).read_bytes()[:500]),
    "an empty file": lambda sheet: write(SHEET, b""),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_damaged_sheet(message):
    DAMAGE[message](unpack_coloured())
    assert message in refused("build", "work", "-o", "out")


def test_paint_past_the_last_tile_is_not_lost_silently():
    unpack_art("layout: 1bpp, at: 8, count: 17")
    assert "game.bin/raw_0090" in grades()
    sheet = Image.open(SHEET)
    sheet.putpixel((20, 10), 1)
    sheet.save(SHEET)
    assert "past the last tile" in refused("build", "work", "-o", "out")


@pytest.mark.parametrize(
    "options, message",
    [
        ("layout: 1bp", "did you mean '1bpp'"),
        ("layout: 1bpp, count: 999", "wanted 7992 bytes"),
        ("layout: {planes: 0, x: 0..7 by 2, y: 0, stride: 8}", "found '0..7 by 2'"),
        ("layout: {planes: [1/2, 1/3], x: 0, y: 0, stride: 1}", "one denominator"),
        ("layout: nes, colours: {palette: nowhere}", "no node 'nowhere'"),
        ("layout: nes, colours: {palette: [0x000000]}", "sets of 4 colours"),
    ],
)
def test_faulty_description(options, message):
    write("game.bin", ROM)
    write("game.yaml", f"files:\n  game.bin: {{kind: tiles, {options}}}\n")
    messages = refused("unpack", "game.bin", "-o", "work", "--profile", "game.yaml")
    assert message in messages and "yaml:2" in messages
