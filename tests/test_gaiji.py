"""Gaiji text: measuring, previewing and setting menu labels."""

import csv
import shutil
from pathlib import Path

import po
import pytest
from pc98 import SAMPLES, sample_disk
from PIL import Image, ImageFont
from support import bunkai, bunkai_json, grades, refused, replace, run, write

DEJAVU = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
SPARTAN = "/usr/share/fonts/opentype/league-spartan/LeagueSpartan-Bold.otf"  # kerned by GPOS alone
HELVETICA = "/usr/share/fonts/X11/75dpi/helvR12.pcf.gz"
HEAD = (SAMPLES / "gaiji.bft").read_bytes()[:32]
MAIN = ["main_start", "main_vs_start", "main_music_room", "main_hiscore", "main_option", "main_quit"]
# The first gaiji of each label, and its first and last lit pixel, as measured on TH03's own font.
INK = {
    0x30: (0, 47), 0x33: (0, 83), 0x39: (0, 54), 0x41: (0, 104), 0x82: (4, 73), 0x3D: (0, 54), 0x48: (0, 33),
    0x6E: (0, 42), 0x71: (0, 44), 0x74: (0, 59), 0x78: (0, 43), 0x7B: (0, 63), 0x4B: (0, 49), 0x5A: (0, 25),
    0x4F: (0, 63), 0x53: (0, 111), 0x5C: (0, 88), 0x68: (0, 31), 0x6A: (0, 31), 0x6C: (4, 25), 0x62: (0, 42),
    0x88: (16, 63), 0x92: (0, 63), 0x8C: (0, 49), 0x96: (0, 35), 0xA0: (1, 14),
}  # fmt: skip


def measured_font():
    glyphs = bytearray(8192)
    for first_id, (first, last) in INK.items():
        for x in range(first, last + 1):
            glyphs[(first_id + x // 16) * 32 + 2 * (2 + x % 11) + x % 16 // 8] |= 0x80 >> x % 8
    return write("MIKOFT.BFT", HEAD + glyphs)


def glyph(font, number):
    return font[32 + 32 * number :][:32]


def lit(font, ids):
    """The pixels of a string, as the hardware would show it."""
    return {
        (16 * cell + x, y)
        for cell, number in enumerate(ids)
        for y in range(16)
        for x in range(16)
        if glyph(font, number)[2 * y + x // 8] & 0x80 >> x % 8
    }


def ink_centre(font, column, ids):
    xs = [x for x, _ in lit(font, ids)]
    return 8 * column + (min(xs) + max(xs) + 1) / 2


def gaiji(*arguments):
    report = bunkai_json("gfx", "gaiji", *arguments)
    assert sum(report["slots"].values()) == 256
    return report | {"strings": {string["name"]: string for string in report["strings"]}}


def own_labels(*texts, extra=""):
    labels = "".join(f'      l{i}: {{text: "{text}"}}\n' for i, text in enumerate(texts))
    lines = ", ".join(f"{{labels: l{i}, row: {i}}}" for i in range(len(texts)))
    return write("mine.yaml", f"files:\n  FONT.BFT:\n    kind: gaiji\n    labels:\n{labels}    screens:\n      s: {{centre: 320, lines: [{lines}]}}\n{extra}")


def test_the_games_own_centring_errors_and_unused_labels():
    report = gaiji(measured_font(), "--profile", "th03", "-o", "out")
    assert [report["strings"][name]["error"] for name in [*MAIN, "option_quit"]] == [-4, -2, 0.5, 3, -0.5, -3, -7]
    assert report["unused"] == [{"first": 0x39, "last": 0x3C, "text": "Watch"}, {"first": 0x62, "last": 0x64, "text": "Type"}]
    preview = Image.open("out/MIKOFT.main.png").convert("RGB")
    white = {(x - 200, y - 272) for x in range(640) for y in range(272, 288) if preview.getpixel((x, y)) == (255, 255, 255)}
    assert preview.size == (640, 400) and white == lit(Path("MIKOFT.BFT").read_bytes(), [0x30, 0x31, 0x32])
    assert len(list(Path("out").glob("*.png"))) == 6


@pytest.mark.parametrize("options", [[DEJAVU], [DEJAVU, "--bold"], [SPARTAN], [HELVETICA, "--bold"]])
def test_fitting_changes_only_the_labels_cells(options):
    old = measured_font().read_bytes()
    before = gaiji("MIKOFT.BFT", "--profile", "th03")["strings"]
    after = gaiji("MIKOFT.BFT", "--profile", "th03", "--text", "quit=Ende", "--font", *options, "-o", "out")["strings"]
    new = Path("out/MIKOFT.new.bft").read_bytes()
    assert [(s["column"], s["ids"]) for s in after.values()] == [(s["column"], s["ids"]) for s in before.values()]
    drawn = {number for string in after.values() for number in string["ids"]}
    assert all(glyph(new, number) == glyph(old, number) for number in range(256) if number not in drawn)
    for name in MAIN:
        assert abs(ink_centre(new, after[name]["column"], after[name]["ids"]) - 228) <= 0.5


@pytest.mark.parametrize("options", [[], ["--font", DEJAVU]])
def test_allocating_centres_every_line(options):
    old = measured_font().read_bytes()
    report = gaiji("MIKOFT.BFT", "--profile", "th03", "--free", "--reserve", "0x30..0x32", *options, "-o", "out")
    new = Path("out/MIKOFT.new.bft").read_bytes()
    rows = list(csv.DictReader(Path("out/MIKOFT.strings.csv").read_text("utf-8").splitlines()))
    assert len(rows) == 23
    for row in rows:
        ids = [int(word, 16) for word in row["ids"].split()]
        centre = ink_centre(new, int(row["column"]), ids)
        assert 0 not in ids and min(abs(centre - wanted) for wanted in (228, 280, 340)) <= 0.5
    assert all(glyph(new, number) == glyph(old, number) for number in [0, 0x30, 0x31, 0x32, 0x39, *range(0xA0, 0xC4)])
    drawn = {number for string in report["strings"].values() for number in string["ids"]}
    assert len({glyph(new, number) for number in drawn}) == len(drawn)
    values = [report["strings"][f"option_{name}"] for name in ("off", "fm", "midi")]
    assert len({(value["column"], len(value["ids"])) for value in values}) == 1 and 0xCF in values[0]["ids"]


def test_strings_as_c_and_assembly():
    options = ["--profile", own_labels('*/ \\"x', "Hi"), "--font", DEJAVU, "--free", "-o", "out"]
    wanted = b"".join(bytes([*s["ids"], 0, s["column"], s["row"]]) for s in gaiji(*options, "--format", "asm")["strings"].values())
    run("pasmo", "out/FONT.gfx.asm", "strings.bin")
    assert Path("strings.bin").read_bytes() == wanted
    gaiji(*options, "--format", "c")
    write("main.c", '#include "out/FONT.gfx.h"\nint main(void) { return FONT_at_s_l1[1] + FONT_ids_s_l0[0] - 2; }\n')
    run("gcc", "main.c", "out/FONT.gfx.c")
    run("./a.out")


@pytest.mark.parametrize("font", [DEJAVU, SPARTAN])
def test_kerning_is_that_of_harfbuzz(font):
    pairs = ["AV", "To", "LT", "Yo", "HH", "P."]
    report = gaiji("--profile", own_labels(*[f"|{pair}|" for pair in pairs], *[f"|{a}|" for a in "".join(pairs)], "||"), "--font", font, "--size", 14, "--free", "-o", "out")
    new = Path("out/FONT.new.bft").read_bytes()
    widths = [max(xs) - min(xs) for xs in ([x for x, _ in lit(new, s["ids"])] for s in report["strings"].values())]
    ours = [widths[i] - widths[6 + 2 * i] - widths[7 + 2 * i] + widths[-1] for i in range(6)]
    shaped = ImageFont.truetype(font, 1400, layout_engine=ImageFont.Layout.RAQM)
    assert ours == [round((shaped.getlength(pair) - shaped.getlength(pair, features=["-kern"])) / 100) for pair in pairs]
    assert min(ours) < 0


def test_a_bdf_font_pixel_by_pixel():
    letter = "STARTCHAR i\nENCODING 237\nSWIDTH 500 0\nDWIDTH 3 0\nBBX 2 2 0 0\nBITMAP\n80\nC0\nENDCHAR\n"
    properties = 'STARTPROPERTIES 2\nCHARSET_REGISTRY "ISO10646"\nCHARSET_ENCODING "1"\nENDPROPERTIES\n'
    write("tiny.bdf", f"STARTFONT 2.1\nFONT tiny\nSIZE 8 75 75\nFONTBOUNDINGBOX 2 2 0 0\n{properties}CHARS 1\n{letter}ENDFONT\n")
    (string,) = gaiji("--profile", own_labels("íi\u0301", extra="    baseline: 12\n    font: tiny.bdf\n"), "--free", "-o", "out")["strings"].values()
    found = {(8 * string["column"] + x, y) for x, y in lit(Path("out/FONT.new.bft").read_bytes(), string["ids"])}
    assert found == {(317, 10), (317, 11), (318, 11), (320, 10), (320, 11), (321, 11)}


@pytest.mark.parametrize(
    "options, message",
    [
        (["--font", DEJAVU, "--text", "quit=Spiel jetzt beenden"], "pixels too wide"),
        (["--font", DEJAVU, "--text", "quit=終"], "U+7D42"),
        (["--font", DEJAVU, "--size", 30], "16 rows"),
        (["--font", DEJAVU, "--text", "qiut=x"], "quit"),
        (["--font", DEJAVU, "--reserve", "0x31"], "reserved"),
        (["--free", "--reserve", "1..0xF0"], "15 of the 256"),
        (["--font", DEJAVU, "--size", 14, "--free", "--text", "key_config=Tastenbelegung ändern"], "overlap"),
        (["--font", "MIKOFT.BFT"], "wanted a TrueType"),
        (["--text", "quit=Ende"], "needs a font"),
    ],
)
def test_refusals(options, message):
    assert message in refused("gfx", "gaiji", measured_font(), "--profile", "th03", *options, "-o", "out")
    assert not Path("out").exists()


def test_a_menu_translated_through_po_inside_a_disk_image():
    old = write("in/MIKOFT.BFT", measured_font().read_bytes()).read_bytes()
    bunkai("archive", "create", "in", "-o", "pack", "--profile", "th03")
    bunkai("archive", "add", sample_disk("disk.hdi"), "GAME/夢時空1.DAT", "pack", "-o", "th03.hdi")
    bunkai("unpack", "th03.hdi", "-o", "work")
    assert "Music room" in po.originals() and "Watch" not in po.originals()
    assert "midi,joy_vs_key,lunatic" in Path("work/files/th03.hdi/GAME/YUME.CFG.csv").read_text()
    assert set(grades().values()) == {"exact", "opaque"}
    po.translate({"Quit": "Ende", "Music room": "Musikraum"})
    assert "translation.po:" in refused("build", "work", "-o", "out")
    shutil.copy(DEJAVU, "work/my-font.ttf")
    replace("work/profile.yaml", "# members:", "members:")
    bunkai("unpack", "work")
    bunkai("build", "work", "-o", "out")
    bunkai("archive", "extract", "out/th03.hdi", "-o", "disk")
    bunkai("archive", "extract", "disk/GAME/夢時空1.DAT", "-o", "members")
    new = Path("members/MIKOFT.BFT").read_bytes()
    assert {number for number in range(256) if glyph(new, number) != glyph(old, number)} == set(range(0x41, 0x4B))
    assert abs(ink_centre(new, 26, [0x48, 0x49, 0x4A]) - 228) <= 0.5
    gaiji("work", "-o", "menus")
    assert Path("menus/MIKOFT.new.bft").read_bytes() == new

    sheet = Image.open(path := "work/files/th03.hdi/GAME/夢時空1.DAT/MIKOFT.BFT.png")
    sheet.putpixel((8 * 16, 4 * 16), 1)
    sheet.save(path)
    assert "also redrawn" in refused("build", "work", "-o", "out")
