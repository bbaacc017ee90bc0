"""Text files as people save and retype them: each gives the clean result, or names its fault."""

import re
import shutil
from pathlib import Path

import pytest
from po import CATALOGUE, originals, translate
from rom_sets import make_set, save_set
from support import DATA, build, bunkai, refused, replace, run, snapshot, unpack, write

PARTS = Path("work/files/game.bin")
PROFILE, NOTES, TABLE = (Path("work", name) for name in ("profile.yaml", "notes.txt", "game.tbl"))
SCRIPT = Path("work/files/intro.bin.script")
NBSP = "\u00a0"


def outcome():
    bunkai("build", "work", "-o", "out", "--force")
    return snapshot("out")


@pytest.fixture(scope="module")
def edited_project(tmp_path_factory):
    """A project with an edit in every kind of text file, and what it builds."""
    folder = tmp_path_factory.mktemp("edited")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        bunkai("asm", DATA / "small/game.asm", "-o", "game/game.bin")
        write("game/intro.bin", b"\1AB CD\xf0\3\xfe\x81\x40\xff\4\1\7\0\0\3\5\2\x0c\0")
        bunkai("unpack", "game", "-o", "work", "--profile", DATA / "small/game.yaml")
        translate({"HELLO": "HI YOU"})
        replace(PARTS / "main.asm", "and 0x01", "and 0x03")
        replace(PARTS / "enemies.csv", ",12,", ",13,")
        replace(PARTS / "map.tmx", "1,2,1,2", "2,2,1,2")
        replace(SCRIPT, '"AB the', '"B A the')
        write(NOTES, "game.bin/main 0x0003 comment 最初\n")
        return folder, outcome()


@pytest.fixture
def clean(edited_project):
    shutil.copytree(edited_project[0], ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("out"))
    return edited_project[1]


def text_files():
    return [path for path in Path("work").rglob("*.*") if path.is_file() and path.suffix not in (".png", ".bin") and "/." not in str(path)]


SAVINGS = {
    "crlf and a mark": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16be"),
    "no last newline": lambda text: text.removesuffix("\n").encode(),
    "final 1A": lambda text: text.encode() + b"\x1a",
}


@pytest.mark.parametrize("saved", SAVINGS.values(), ids=SAVINGS)
def test_every_text_file_saved_another_way(clean, saved):
    assert {".yaml", ".txt", ".tbl", ".po", ".asm", ".csv", ".tmx", ".script"} <= {path.suffix for path in text_files()}
    for path in text_files():
        path.write_bytes(saved(path.read_text("utf-8")))
    assert outcome() == clean
    assert "edits conflict" not in bunkai("unpack", "work").stderr
    assert outcome() == clean and "最初" in (PARTS / "main.asm").read_text("utf-8")


@pytest.mark.parametrize("start, message", [(b"<<<<<<< HEAD\n", "merge-conflict mark"), ("# あ\n".encode("cp932"), "may be CP932")])
def test_one_run_names_every_unreadable_file(clean, start, message):
    paths = [PARTS / "main.asm", PARTS / "enemies.csv", PARTS / "map.tmx", SCRIPT]
    for path in paths:
        path.write_bytes(start + path.read_bytes())
    messages = refused("build", "work", "-o", "out")
    assert all(re.search(f"{path}:1: .*{message}", messages) for path in paths)


def test_retyped_files(clean):
    for old, new in [("at: 0xA0", "at: 0160"), ("0x70..0x7F", "$70 .. 7Fh"), ("0xC0..0xC7", "0C0h..C7h"), ("cpu: z80", "cpu: Z80"),
                     ("complete: true", "complete: yes"), ("newline: 0A", "newline: 0x0A"), ("end: FF", "end: $ff")]:  # fmt: skip
        replace(PROFILE, old, new)
    for old, new in [("41=A", "41 = A"), ("42=B", "\t0x42=B\t\t"), ("# Enough", "  ; Enough"), ("20= ", "20 = ")]:
        replace(TABLE, old, new)
    write(NOTES, "game.bin/main\t$3  COMMENT   最初\n")
    text = re.sub(r"^#.*\n", "", CATALOGUE.read_text("utf-8"), flags=re.M).replace("\nmsgctxt", '#| msgid "before"\nmsgctxt')
    write(CATALOGUE, text.replace('"MIME', '"X-Generator: Poedit 3.4\\n"\n"MIME').replace('"HI YOU"', '""\n"HI "\n"YOU"'))
    listing = PARTS / "main.asm"
    write(listing, re.sub(r"^    (\w+)", lambda word: "\t" + word[1].upper(), listing.read_text(), flags=re.M).replace("0x", "$"))
    assert "edits conflict" not in bunkai("unpack", "work").stderr
    assert outcome() == clean


SLIPS = [
    (PROFILE, "        kind: records", "       " + NBSP + "kind: records", "profile.yaml:9: error: found U+00A0"),
    (PROFILE, "kind: records", f"kind:{NBSP}records", "profile.yaml:9: error: found U+00A0"),
    (PROFILE, "kind: records", "kind：records", "profile.yaml:9: error: found U+FF1A, a full-width"),
    (PROFILE, "kind: records", "kind: records" + NBSP, "holds U+00A0, a no-break space"),
    (PROFILE, "at: 0xA0", "at:0xA0", "profile.yaml:10: error: wanted a colon and a space"),
    (PROFILE, "at: 0xA0", "at = 0xA0", "profile.yaml:10: error: wanted a colon and a space"),
    (PROFILE, "{size: 2}", "{size:2}", "a space after the colon"),
    (PROFILE, "at: 0xA0", "at: &A0", "& an anchor"),
    (PROFILE, "A small game", '"C:\\temp"', "use single quotes"),
    (PROFILE, "game.tbl", '"tables\\text.tbl"', "use single quotes"),
    (PROFILE, "game.tbl", "tables\\game.tbl", "write / between folders"),
    (PROFILE, "newline: 0A", "newline: 0x0D0A", "wants bytes"),
    (NOTES, "main 0x", f"main{NBSP}0x", "holds U+00A0"),
    (TABLE, "42=B", "\ufeff42=B", "a byte-order mark inside the file"),
    (CATALOGUE, 'msgstr "HI', 'msgstr\u3000"HI', "a full-width space"),
    (CATALOGUE, '"HI YOU"', '"HI YOU"\n\nmsgctxt "game.bin/messages:0"\nmsgid "HELLO"\nmsgstr "HEY"', "translation.po:"),
    (PARTS / "enemies.csv", ",13,", ",１３,", "full-width digits"),
    (SCRIPT, "wait 5", "wait ５", "a full-width character"),
]


@pytest.mark.parametrize("path, old, new, message", SLIPS, ids=range(len(SLIPS)))
def test_slips_are_named(clean, path, old, new, message):
    replace(path, old, new)
    assert message in refused("build", "work", "-o", "out")


def test_rng_routines_and_input_scripts():
    routine = write("r.c", f'unsigned seed;\nvoid trial(void){NBSP}{{ record(“a”, seed); }}\n')
    assert "r.c:2: error: the character" in refused("rng", "run", routine, "--seed", 1)
    write(routine, 'unsigned seed; // 種\r\nvoid trial(void) { record("a", seed); }'.encode("utf-16"))
    assert 'record("a", 1)' in bunkai("rng", "run", routine, "--seed", 1).stdout
    command = ["run", save_set("set", make_set("vulgus", true_crcs=True)), "--frames", 1, "--inputs", "in.txt"]
    write("in.txt", "1..2\tcoin1 ; pay\r\n3,left,fire,,".encode("utf-16"))
    bunkai(*command)
    write("in.txt", f"1..2{NBSP}coin1\n")
    assert "holds U+00A0" in refused(*command)


def test_an_address_copied_from_a_mark_is_questioned(clean):
    write(NOTES, "game.bin/main 0027 name print\n")
    assert "0027 is read as a decimal number; write 0x0027" in bunkai("unpack", "work").stderr


def test_yaml_values_are_typed_by_their_field():
    unpack(bytes(100) + b"\1", "files: {game.bin: {parts: {t: {kind: records, at: 0100, fields: {a: {type: u8, values: {1: no}}}}}}}")
    assert (PARTS / "t.csv").read_text() == "id,a\n0,no\n"


def test_a_table_in_another_encoding_must_say_so_and_an_empty_one_is_noticed():
    write("t.tbl", "01=あ\n".encode("cp932"))
    unpack(b"\1\0", "files: {game.bin: {kind: text, table: t.tbl, table_encoding: cp932}}")
    assert originals() == ["あ"]
    replace(PROFILE, ", table_encoding: cp932", "")
    assert "t.tbl:1: error: byte 0x82 is not UTF-8" in refused("unpack", "work")
    write("work/t.tbl", b"")
    assert "has no line such as 41=A" in bunkai("unpack", "work").stderr


def test_a_catalogue_survives_gettext_and_names_what_cp932_lacks():
    game = b" yes\n\0no\0no\0\xed\x40\0" + b"long enough\0"
    unpack(game, "files: {game.bin: {kind: text, encoding: cp932, newline: 0A}}")
    assert CATALOGUE.read_bytes()[:1] != b"\xef" and all(text == text.strip() for text in originals())
    translate({"no": "ja"})
    run("msgfmt", "-c", CATALOGUE)
    assert build() == game.replace(b"no\0", b"ja\0")
    translate({"long enough": "so…"})
    assert "full-width" in bunkai("build", "work", "-o", "out").stderr
    translate(lambda text: {"no": "é", "long enough": "a–b"}.get(text, text.replace("yes", f"y{NBSP}s")))
    messages = refused("build", "work", "-o", "out")
    assert all(part in messages for part in ("(U+00E9); write 'e'", "(U+2013); write '-'", "(U+00A0); write ' '"))


def test_text_that_a_spreadsheet_would_rewrite_is_guarded():
    words = ["0010", "12E3", "=1+1", "1/2", "$1200", "TRUE", "Mar 3"]
    game = b"".join(word.encode().ljust(6, b"\0") + b"\x10" for word in words)
    unpack(game, 'files: {game.bin: {kind: records, fields: {a: {type: text, size: 6, end: "00"}, b: {type: u8, hex: true}}}}')
    assert Path("work/files/game.bin.csv").read_text().splitlines()[1:] == [f"{n},'{word},0x10" for n, word in enumerate(words)]
