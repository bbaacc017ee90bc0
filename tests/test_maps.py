"""Maps and meta-tiles, against the Vulgus rules written out plainly and against Tiled itself."""

import base64
import gzip
import hashlib
import json
import random
import re
import struct
import zlib
from pathlib import Path

import pytest
from PIL import Image, ImageChops
from rom_sets import make_set, save_set
from support import build, bunkai, grades, refused, replace, run, snapshot, unpack, write

FLIP_X, FLIP_Y, TURNED = 1 << 31, 1 << 30, 1 << 29
SECTIONS = {  # grid, rows, codes, attributes, meta-tiles, bank
    "space3": (0x56EC, 24, 0x592C, 0x5B6C, 36, 2),
    "planet3": (0x4AAC, 64, 0x4CAC, 0x51CC, 82, 2),
    "space2": (0x57AC, 24, 0x592C, 0x5B6C, 36, 1),
    "planet2": (0x8D20, 64, 0x8F20, 0x95A0, 104, 1),
    "space1": (0x586C, 24, 0x592C, 0x5B6C, 36, 0),
    "planet1": (0x8000, 64, 0x8200, 0x8790, 89, 0),
}
PROGRAM_CHIPS = ["v2", "v3", "v4", "v5", "1-8n.bin"]


def same_picture(a, b):
    return a.size == b.size and not ImageChops.difference(a.convert("RGB"), b.convert("RGB")).getbbox()


def rendered_by_tiled(path):
    run("tmxrasterizer", "--no-smoothing", path, "tiled.png", env={"QT_QPA_PLATFORM": "offscreen"})
    return Image.open("tiled.png")


def read_cells(path):
    return [int(cell) for cell in re.search(r'"csv">(.*)</data>', Path(path).read_text(), re.S)[1].split(",")]


def write_data(path, data):
    write(path, re.sub("<data.*</data>", data, Path(path).read_text(), flags=re.S))


def as_csv(cells):
    return '<data encoding="csv">' + ",".join(map(str, cells)) + "</data>"


def edit_cell(path, index, change):
    cells = read_cells(path)
    cells[index] = change(cells[index])
    write_data(path, as_csv(cells))


def stand_in_for_vulgusa():
    """A set with made-up data at the known addresses, and a profile that takes its hashes as real."""
    chance, files = random.Random(5), make_set("vulgusa")
    rom = bytearray(b"\xc9" * 0xA000)
    for grid, rows, codes, attributes, count, _ in SECTIONS.values():
        rom[grid : grid + 8 * rows] = [chance.randrange(count) | chance.choice([0, 128]) for _ in range(8 * rows)]
        rom[codes : codes + 16 * count] = chance.choices(range(6), k=16 * count)
        rom[attributes : attributes + 16 * count] = chance.choices([1, 0x42, 0x81, 0x22], [9, 9, 9, 1], k=16 * count)
    rom[0x5DAC:0x5DBE] = struct.pack("<9H", *[0x5E00 + 0x160 * (i % 4) for i in range(9)])
    rom[0x46F:0x4AF] = struct.pack("<32H", *[0x500 + 8 * i for i in range(32)])
    rom[0x500:0x600] = b"\x40\xd0\x01PUSH@" * 32
    rom[0x278:0x281] = b"\xf7" + struct.pack("<4H", *[0x370C] * 4)
    rom[0x370C:0x3710] = b"\x3a\xca\xe0\xc9"
    files.update({name: bytes(rom[i * 0x2000 :][:0x2000]) for i, name in enumerate(PROGRAM_CHIPS)})
    hashes = {name: {"sha1": hashlib.sha1(data).hexdigest()} for name, data in files.items()}
    write("mine.yaml", json.dumps({"include": "vulgusa", "files": hashes}))
    save_set("set", files)
    return files, rom


def vulgus_map(files, rom):
    planes = [files[f"2-{n}a.bin"] + files[f"2-{n + 1}a.bin"] for n in (2, 4, 6)]
    level = lambda nibble: sum(weight for i, weight in enumerate([14, 31, 67, 143]) if nibble >> i & 1)
    drawn = {}

    def tile(code, attribute, bank):
        picture = Image.new("RGB", (16, 16))
        for y, x in [(y, x) for y in range(16) for x in range(16)]:
            at = 32 * (code + 2 * (attribute & 0x80)) + y + 16 * (x // 8)
            pen = sum((plane[at] >> (7 - x % 8) & 1) << (2 - i) for i, plane in enumerate(planes))
            colour = files["c9.bin"][8 * (attribute & 31) + pen] + 64 * bank
            where = 15 - x if attribute & 0x20 else x, 15 - y if attribute & 0x40 else y
            picture.putpixel(where, tuple(level(files[f"e{n}.bin"][colour]) for n in (8, 9, 10)))
        return picture.rotate(90)

    whole, top = Image.new("RGB", (512, 264 * 64)), 0
    for grid, rows, codes, attributes, _, bank in SECTIONS.values():
        for y, x in [(y, x) for y in range(4 * rows) for x in range(32)]:
            mirrored, block = divmod(rom[grid + y // 4 * 8 + x // 4], 128)
            at = 16 * block + 4 * (3 - y % 4 if mirrored else y % 4) + x % 4
            key = rom[codes + at], rom[attributes + at] + 0x20 * mirrored & 255, bank
            drawn[key] = drawn.get(key) or tile(*key)
            whole.paste(drawn[key], (16 * x, top + 16 * y))
        top += 64 * rows
    return whole


def test_what_is_known_of_vulgusa():
    files, rom = stand_in_for_vulgusa()
    bunkai("unpack", "set", "-o", "work", "--profile", "mine.yaml")
    folder = Path("work/files/maincpu")
    assert re.search(r"missed_s:\s+ld\s+a,\s*\(missed_s_count\)", (folder / "main.asm").read_text())
    assert same_picture(Image.open(folder / "planet1.whole.png"), vulgus_map(files, rom))
    for name in ["space1", "space_blocks"]:
        assert same_picture(rendered_by_tiled(folder / f"{name}.tmx"), Image.open(folder / f"{name}.png"))
    world = json.loads((folder / "planet1.world").read_text())["maps"]
    assert [each["fileName"] for each in world] == [f"{name}.tmx" for name in SECTIONS]
    assert set(grades().values()) == {"exact", "opaque"}

    edit_cell(folder / "planet3.tmx", 9, lambda cell: cell ^ FLIP_Y)
    edit_cell(folder / "space_blocks.tmx", 32 + 5, lambda _: 1 + 0x123 | FLIP_Y)
    replace(folder / "areas1.csv", "\n2,201,", "\n2,7,")
    bunkai("build", "work", "-o", "out")
    rom[0x4AAC + 9] ^= 0x80
    rom[0x592C + 21], rom[0x5B6C + 21], rom[0x5F60 + 32] = 0x23, 0xA1, 7
    assert b"".join(snapshot("out")[name] for name in PROGRAM_CHIPS) == rom


def test_it_applies_only_to_the_real_hashes():
    stand_in_for_vulgusa()
    bunkai("unpack", "set", "-o", "work", "--profile", "vulgusa")
    assert [path.name for path in Path("work/files/maincpu").iterdir()] == ["main.asm"]
    assert "missed_s" not in Path("work/files/maincpu/main.asm").read_text()


# Four SNES tiles, 32 colours, and 3 by 2 cells: tile, set, priority and flips.
CELLS = [0x0000, 0x0401, 0x4002, 0x8003, 0x2001, 0xC402]
GAME = random.Random(7).randbytes(192) + struct.pack("<6H", *CELLS)
TMX = "work/files/game.bin/level.tmx"


def unpack_level(more="", turn=0, fields="flip_x: 14, flip_y: 15"):
    profile = f"""
        files:
          game.bin:
            parts:
              art: {{kind: tiles, at: 0..127, layout: snes, colours: {{palette: colours}}, rotate: {turn}}}
              colours: {{kind: palette, at: 128..191, format: bgr555}}
              level: {{kind: map, at: 192, columns: 3, cell_size: 2, tiles: art, rotate: {turn},
                      cell: {{tile: 0..9, set: 10..12, {fields}}}{more}}}
    """
    unpack(GAME, profile)


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_turning_turns_the_whole_picture(turn):
    unpack_level()
    upright = Image.open("work/files/game.bin/level.png").copy()
    Path("work").rename("upright")
    unpack_level(turn=turn)
    assert same_picture(Image.open("work/files/game.bin/level.png"), upright.rotate(-turn, expand=True))
    assert same_picture(rendered_by_tiled(TMX), upright.rotate(-turn, expand=True))
    assert grades()["game.bin/level"] == "exact"


def as_base64(name, pack):
    data = lambda cells: base64.b64encode(pack(struct.pack("<6I", *cells))).decode()
    return lambda cells: f'<data encoding="base64"{name}>\n  {data(cells)}\n  </data>'


FORMATS = {
    "csv": as_csv,
    "xml": lambda cells: "<data>" + "".join(f'<tile gid="{cell}"/>' for cell in cells) + "</data>",
    "base64": as_base64("", bytes),
    "zlib": as_base64(' compression="zlib"', zlib.compress),
    "gzip": as_base64(' compression="gzip"', gzip.compress),
}


@pytest.mark.parametrize("layer_format", FORMATS)
def test_edits_in_every_layer_format(layer_format):
    unpack_level(", order: columns")
    cells = read_cells(TMX)
    cells[1] = cells[3] + 2 | FLIP_Y
    write_data(TMX, FORMATS[layer_format](cells))
    assert build() == GAME[:196] + struct.pack("<H", 0x8403) + GAME[198:]


def test_saving_again_changes_nothing():
    unpack_level()
    run("tiled", "--export-map", "tmx", TMX, TMX, env={"QT_QPA_PLATFORM": "offscreen", "HOME": str(Path.cwd())})
    replace(TMX, "</map>", f'<layer>{as_csv([0] * 6)}</layer><objectgroup name="notes"/></map>')
    for path in Path("work").rglob("*.png"):
        Image.open(path).convert("RGB").save(path)
    assert build() == GAME
    Image.new("RGB", (24, 16)).save("work/files/game.bin/level.png")
    assert "only a view" in refused("build", "work", "-o", "out")


FAULTS = {
    "x 1, y 0 is empty": lambda: edit_cell(TMX, 1, lambda _: 0),
    "x 0, y 1 is rotated": lambda: edit_cell(TMX, 3, lambda cell: cell | TURNED),
    "is flipped top to bottom": lambda: edit_cell(TMX, 0, lambda cell: cell | FLIP_Y),
    "past the game's last tile": lambda: edit_cell(TMX, 0, lambda _: 9),
    "keep them embedded": lambda: replace(TMX, 'name="bits"', 'name="other"'),
    "wanted 3x2 cells, found 4x2": lambda: replace(TMX, 'width="3"', 'width="4"'),
    "wanted 6 cells in this layer, found 2": lambda: write_data(TMX, as_csv([1, 1])),
    "is infinite": lambda: replace(TMX, 'infinite="0"', 'infinite="1"'),
    "a second one holds tiles": lambda: replace(TMX, "</map>", f"<layer>{as_csv([1] * 6)}</layer></map>"),
    "level.tmx:": lambda: replace(TMX, "</map>", ""),
}


@pytest.mark.parametrize("message", FAULTS)
def test_faulty_edit(message):
    unpack_level(fields="flip_x: 14")
    FAULTS[message]()
    assert message in refused("build", "work", "-o", "out")
