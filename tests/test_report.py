"""What `report` writes. test_report_browser.py looks at it in a browser."""

import re
import struct
from pathlib import Path

import pytest
import reports
from boards import build_tombo
from reports import MARKUP, Page, check_links
from support import DATA, bunkai, bunkai_json, refused, replace, snapshot, unpack, write

PROGRAM = bytes.fromhex("CD0600 C30000 3A00C0 C9")
PROFILE = "files: {game.bin: {parts: {main: {kind: code, cpu: z80}}}}"
LISTING = "site/pages/game-bin-main.html"


def report(*options):
    bunkai("report", "work", "-o", "site", *options)
    return check_links("site")


def test_the_sample_game(tmp_path):
    reports.tombo()
    before = snapshot("work")
    pages = report()
    assert snapshot("work") == before
    for name, texts in {
        "index.html": ["Identified 99% 140,800 of 141,312 bytes", "Named 15% 27 of 171", "Commented 4% 7 of 171", "Translated 30% 3 of 10"],
        "pages/maincpu-main.html": ["lose_life jumped to from play_table+8", "dec (hl) reads lives writes lives", "Executed in runs"],
        "pages/maincpu-main.index.html": ["0x0264 lose_life Takes a life"],
        "pages/maincpu-strings.html": ["INSERT COIN MUENZE REIN 12 of 12 bytes", "18 of 10 bytes: too long", "U+20AC"],
        "pages/unused.html": ["0x0618..0x0644 test_screen", "0xE011 missed_berries"],
        "pages/proms-palette.html": ["0 439D2D 1 1F701F"],
        "pages/proms-char_lookup.html": ["set pen0 pen1 pen2 pen3"],
    }.items():
        for text in texts:
            assert text in pages[name].text
    site = snapshot("site")
    assert not any(str(tmp_path).encode() in data for data in site.values())
    bunkai("report", "work", "-o", "again", "--jobs", 1)
    assert snapshot("again") == site


def test_differences_from_another_revision():
    reports.tombo()
    build_tombo("second", 2)
    page = report("--against", "second")["pages/changes.html"]
    assert "Differences from second" in page.text and "Changed 2 " in page.text
    assert re.search(r"ld \(hl\),0x1C 0456 ld \(hl\),0x28", page.text)
    assert "maincpu-main.html#x0456" in page.links
    assert "Nothing differs" in report("--against", "work")["pages/changes.html"].text
    assert "pages/changes.html" not in report()


def test_a_script_has_its_text_on_a_second_page():
    reports.clock_tower()
    pages = report()
    assert "jumped to from scene_" in pages["pages/ct-ado.html"].text
    assert "Limit: 127 bytes." in pages["pages/ct-ado.text.html"].text
    anchors = [link.split("#")[1] for link in pages["pages/ct-ado.text.html"].links if link.startswith("ct-ado.html#")]
    assert anchors and set(anchors) <= set(pages["pages/ct-ado.html"].ids)
    assert Path("site/media/bg-hall-map.1.png").exists()


@pytest.mark.parametrize("game, text", [("th08", "th08_01 試験音その一"), ("th06", "Loop 211 to 820"), ("th175", "Frames 3,001")])
def test_archives_and_music(game, text):
    bunkai("unpack", DATA / "touhou" / game, "-o", "work")
    assert any(text in page.text for page in report().values())


def test_members_that_a_table_locates():
    write("game/data", b"onetwo")
    write("game/table", struct.pack("<6H", 7, 0, 3, 8, 3, 3))
    fields = "id: {at: 0, bits: 16}, start: {at: 2, bits: 16}, length: {at: 4, bits: 16}"
    write("game.yaml", f"files: {{table: {{}}, data: {{kind: indexed, index: table, stride: 6, {fields}, members: {{'?': {{}}}}}}}}")
    bunkai("unpack", "game", "-o", "work", "--profile", "game.yaml")
    pages = report()
    assert "8 raw 0x3 3" in pages["pages/data.html"].text
    assert "74 77 6F two" in pages["pages/data-8.html"].text


def test_markup_stays_text():
    reports.markup_everywhere()
    pages = report()
    for name, page in pages.items():
        assert "u" not in page.tags and "x" not in page.links, name
    for name, count in {"game-bin-table": 1, "game-bin-words": 2, "game-bin-main": 2}.items():
        assert pages[f"pages/{name}.html"].text.split("Unused content")[1].replace(" ", "").count(MARKUP.replace(" ", "")) >= count
    assert "game-bin-words.html#x0042" in pages["pages/game-bin-table.html"].links


def test_names_that_make_one_file_name_get_pages_of_their_own():
    names = ["a.b", "a-b", "A b", "unused", "con", "東", "西", "x" * 200, "x" * 201, "#?%"]
    for name in names:
        write(f"game/{name}", b"1")
    write("game/empty", b"")
    bunkai("unpack", "game", "-o", "work")
    pages = report()
    assert len(pages) == len(names) + 3
    assert all(re.fullmatch(r"index\.html|pages/[a-z0-9_-]{1,80}\.html", name) for name in pages)
    assert "pages/con.html" not in pages


def test_what_was_typed_into_a_listing_is_shown_without_unpacking():
    unpack(PROGRAM, PROFILE)
    replace("work/files/game.bin/main.asm", "sub_0006:", "; Reads it.\nfetch:")
    text = report()["pages/game-bin-main.html"].text
    assert "call fetch" in text and "Reads it. fetch called by" in text


@pytest.mark.parametrize("edit", ["nop", "no such thing"])
def test_an_edited_node_says_that_the_original_is_shown(edit):
    unpack(PROGRAM, PROFILE)
    assert "edited since" not in report()["pages/game-bin-main.html"].text
    replace("work/files/game.bin/main.asm", "    ret ", f"    {edit} ")
    text = report()["pages/game-bin-main.html"].text
    assert "edited since" in text and "0009 ret" in text


def test_only_what_a_report_wrote_is_replaced_or_removed():
    unpack(PROGRAM, PROFILE)
    write("site/CNAME", b"mine")
    write("site/index.html", b"mine")
    assert "no report wrote this file" in refused("report", "work", "-o", "site")
    assert snapshot("site") == {"CNAME": b"mine", "index.html": b"mine"}
    report("--force")
    write("site/pages/game-bin.html", b"changed")
    assert "changed since" in refused("report", "work", "-o", "site")

    write("other.bin", b"another game")
    bunkai("unpack", "other.bin", "-o", "other")
    with open("site/.bunkai-report", "a") as files:
        files.write(f"{'0' * 32} CNAME\n{'0' * 32} ../game.bin\n")
    summary = bunkai_json("report", "other", "-o", "site")
    assert (summary["start"], summary["pages"]) == ("site/index.html", 3)
    assert "other.bin" in Page("site/index.html").text and not Path(LISTING).exists()
    assert [Path(name).read_bytes() for name in ("site/CNAME", "site/pages/game-bin.html", "game.bin")] == [b"mine", b"changed", PROGRAM]


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["work", "-o", "work/site"], "may not overlap the project"),
        (["work", "-o", "."], "may not overlap the project"),
        (["work", "-o", "game.bin"], "may not overlap the original"),
        (["work", "-o", "game.yaml"], "in the way"),
        (["work", "-o", "site", "--lang", "de"], "no such catalogue"),
        (["work", "-o", "site", "--against", "site/old"], "may not overlap the other revision"),
        (["work", "-o", "site", "--against", "missing"], "missing"),
        (["game.bin", "-o", "site"], "wanted a project"),
    ],
)
def test_refusals_write_nothing(arguments, message):
    unpack(PROGRAM, PROFILE)
    before = snapshot(".")
    assert message in refused("report", *arguments)
    assert snapshot(".") == before and not Path("site").exists()
