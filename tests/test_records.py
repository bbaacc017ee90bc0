import binascii
import csv
import io
import random
import struct
import zlib
from pathlib import Path

import pytest
from po import translate
from support import build, bunkai, grades, refused, replace, unpack, write

CSV = Path("work/files/game.bin/table.csv")


def profile(fields, options="at: 0", others=""):
    lines = "".join(f"          {line.strip()}\n" for line in fields.strip().splitlines())
    keys = "".join(f"        {option.strip()}\n" for option in options.split(";"))
    head = "files:\n  game.bin:\n    load: 0x8000\n    parts:\n      table:\n        kind: records\n"
    return f"{head}{keys}        fields:\n{lines}{others}"


FIELDS = """
    name: {type: text, size: 6, end: "00"}
    hp: u16
    dx: {type: s16, endian: big}
    element: {type: u8, bits: 0..1, values: {1: wind, 2: earth}}
    flies: {type: u8, bits: 7}
    score: {type: bcd, size: 2, endian: big}
"""
GAME = b"Bat\0??\x0c\0\xff\xfe\xb1\x01\x50" + b"=1+1\0\0\x2c\x01\0\x05\x03\xff\xff"
CLEAN = "id,name,hp,dx,element,flies,score\n0,Bat,12,-2,wind,1,150\n1,'=1+1,300,5,3,0,0xFFFF\n"
EDITED = CLEAN.replace("Bat,12", "Bat,13")


def test_fields_are_shown_by_type():
    unpack(GAME, profile(FIELDS))
    assert CSV.read_text() == CLEAN
    assert build() == GAME
    assert grades()["game.bin/table"] == "equivalent"  # the bytes after Bat's terminator


def test_an_edit_touches_only_its_own_bits():
    unpack(GAME, profile(FIELDS))
    replace(CSV, "wind,1,150", "EARTH,1,9876")
    replace(CSV, "'=1+1,300,5", '"a,""b",300,-300')
    assert build() == b"Bat\0??\x0c\0\xff\xfe\xb2\x98\x76" + b'a,"b\0\0\x2c\x01\xfe\xd4\x03\xff\xff'


def rewritten(change=lambda rows: rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(change(list(csv.reader(io.StringIO(EDITED)))))
    return out.getvalue()


SAME = {
    "crlf": rewritten(),
    "bom": "\ufeff" + EDITED,
    "utf-16": rewritten(delimiter="\t").encode("utf-16"),
    "no last newline": EDITED[:-1],
    "final 1A": EDITED + "\x1a",
    "semicolons": rewritten(delimiter=";").replace("300", "300,00"),
    "sep line": "sep=|\n" + rewritten(delimiter="|"),
    "quoted": rewritten(quoting=csv.QUOTE_ALL, delimiter=";"),
    "blank rows": EDITED + ",,,,,,\n\n",
    "title": "Enemies, revised\n\n" + EDITED,
    "spreadsheet values": EDITED.replace("wind,1", "wind,TRUE").replace(",5,3,0", ",5.0,3,FALSE"),
    "other numbers": EDITED.replace("13", " $0D ").replace("300", "0300"),
    "sorted": rewritten(lambda rows: [rows[0], rows[2], rows[1]]),
    "moved columns": rewritten(lambda rows: [row[::-1] for row in rows]),
    "own column": rewritten(lambda rows: [row + ["#why"] for row in rows]),
    "spaces": EDITED.replace(",", ", "),
    "guard dropped": EDITED.replace("'", ""),
}


@pytest.mark.parametrize("case", SAME)
def test_files_as_spreadsheets_save_them(case):
    unpack(GAME, profile(FIELDS))
    CSV.write_bytes(SAME[case] if isinstance(SAME[case], bytes) else SAME[case].encode())
    assert build() == GAME.replace(b"\x0c", b"\x0d")


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("300", "65536", "csv:3: error: row '1', column 'hp': must be from 0 to 65535"),
        ("300", "01/02/24", "date"),
        ("300", "2-Jan", "date"),
        ("300", '"$1,200.00"', "currency"),
        ("300", "1.2E+04", "exponent"),
        ("300", "12E3", "exponent"),
        ("300", "1.000", "thousands"),
        ("300", "5.5", "fractions"),
        ("300", "", "empty"),
        ("300", "1,200", "under no heading"),
        ("300,", "", "wanted 7 cells"),
        ("150", "10000", "from 0 to 9999"),
        ("wind", "wnid", "did you mean 'wind'"),
        ("Bat", "Batman", "1 byte over"),
        ("Bat", "Bé", "column 'name'"),
        ("Bat", '"Bat', "csv:2: error: a quote"),
        ("\n1,", "\n0,", "repeats line 2"),
        ("\n1,", "\n,", "id 1 is missing"),
        ("hp", "hq", "did you mean 'hp'"),
        ("dx", "HP", "two columns"),
        ("id", "no", "header row"),
        ("\n1,", "\n<<<<<<< HEAD\n1,", "merge-conflict"),
    ],
)
def test_faults_stop_the_build(old, new, message):
    unpack(GAME, profile(FIELDS))
    replace(CSV, old, new)
    assert message in refused("build", "work", "-o", "out")
    assert not Path("out/game.bin").exists()


def test_one_run_lists_every_fault():
    unpack(GAME, profile(FIELDS))
    write(CSV, CLEAN.replace("12", "x").replace("300", "-1").replace("\n1,", "\n0,"))
    assert refused("build", "work", "-o", "out").count("error") == 4


@pytest.mark.parametrize(
    "fields, options, message",
    [
        ("a: u16\nb: {type: u8, at: 1}", "at: 0", "shares bits"),
        ("a: {type: u8, bits: 8}", "at: 0", "bits 0..7"),
        ("a: {type: u8, size: 2}", "at: 0", "has no 'size'"),
        ("ID: u8", "at: 0", "rename"),
        ("a: {type: u8, values: {0: x, 1: X}}", "at: 0", "another value"),
        ("a: u16", "at: 0; stride: 1", "take 2 bytes"),
        ("a: u16", "at: 0; count: 99", "do not fit"),
        ("a: {type: checksum, covers: 0..9}", "at: 0", "at most"),
    ],
)
def test_faulty_profiles(fields, options, message):
    write("game.bin", GAME)
    write("game.yaml", profile(fields, options))
    assert message in refused("unpack", "game.bin", "-o", "work", "--profile", "game.yaml")


def test_any_bytes_survive_and_any_row_can_be_copied():
    fields = """
        a: s24
        b: {type: u32, hex: true, endian: big}
        c: {type: s16, bits: 3..9}
        d: {type: u16, bits: 10..15}
        e: {type: u16, bits: 0..2}
        f: {type: bcd, size: 1}
        g: {type: text, size: 5, pad: "20"}
        h: {type: bytes, size: 3}
        i: pointer
    """
    game, other = (random.Random(seed).randbytes(20 * 500) for seed in (1, 2))
    unpack(other, profile(fields))
    rows = CSV.read_bytes()
    write("game.bin", game)
    bunkai("unpack", "game.bin", "-o", "second", "--profile", "game.yaml")
    assert grades("second")["game.bin/table"] == "exact"
    write("second/files/game.bin/table.csv", rows)
    bunkai("build", "second", "-o", "out")
    assert Path("out/game.bin").read_bytes() == other


@pytest.mark.parametrize(
    "rule, compute",
    [
        ("size: 2", lambda b: struct.pack("<H", sum(b))),
        ("start: 9, finish: negate", lambda b: bytes([-sum(x + 1 for x in b) & 255])),
        ("method: xor, finish: invert", lambda b: bytes([~b[0] & 255])),
        ("method: sum16, endian: big", lambda b: struct.pack(">H", sum(struct.unpack(">5H", b + b"\0")) % 65536)),
        ("method: crc16-ccitt, start: 0xFFFF", lambda b: struct.pack("<H", binascii.crc_hqx(b, 0xFFFF))),
        ("method: crc16-arc", lambda b: b"\x3d\xbb"),
        ("method: crc32", lambda b: struct.pack("<I", zlib.crc32(b))),
    ],
)
def test_checksums_follow_an_edit_to_another_part(rule, compute):
    new = b"1" + b"\x55" * 8 if "xor" in rule else b"123456789"
    fields = f"check: {{type: checksum, covers_file: 0..8, {rule}}}"
    game = b"\x07" * 9 + bytes(len(compute(new)))
    assert "check the rule" in unpack(game, profile(fields, "at: 9")).stderr
    assert build() == game
    write("work/files/game.bin/raw_0000.bin", new)
    assert build() == new + compute(new)


def test_each_record_has_its_own_checksum():
    assert "warning" not in unpack(b"\1\2\3\4\5\x09", profile("a: u8\nb: u8\nc: checksum")).stderr
    assert grades()["game.bin/table"] == "exact"
    replace(CSV, "1,4,5", "1,4,6")
    assert build() == b"\1\2\3\4\6\x0a"


def refine(fields, count):
    write("work/profile.yaml", profile(fields, f"at: 0; count: {count}"))
    return bunkai("unpack", "game.bin", "-o", "work")


def test_edits_survive_a_refined_profile():
    unpack(bytes(range(9)), profile("a: u8\nb: u8", "at: 0; count: 2; stride: 3"))
    write(CSV, "b;ID;a;#note\n4.0;1;33;fast\n1;0;0;\n")
    refine("a: u8\nb: {type: u8, hex: true}\nc: u8", 3)
    assert CSV.read_text() == "id,a,b,c,#note\n0,0,0x01,2,\n1,33,0x04,5,fast\n2,6,0x07,8,\n"
    assert build() == bytes([0, 1, 2, 33, 4, 5, 6, 7, 8])


@pytest.mark.parametrize("fields, count", [("a: u16", 2), ("z: u8\nb: u8", 2), ("a: u8\nb: u8", 1)])
def test_a_conflict_leaves_the_edit(fields, count):
    unpack(bytes(range(4)), profile("a: u8\nb: u8"))
    replace(CSV, "1,2,3", "1,22,3")
    assert "conflict" in refine(fields, count).stderr
    assert "1,22,3" in CSV.read_text()
    refused("build", "work", "-o", "out")


@pytest.mark.parametrize("edit, wanted", [("0x800A", [b"seventeen", b"two"]), ("0x800E", [b"two", b"two"])])
def test_pointers_follow_text_that_moves(edit, wanted):
    others = """\
      text: {kind: text, at: 10..17, pointers: {at: 6, count: 2}, complete: true}
      spare: {kind: free, at: 18..35}
"""
    unpack(struct.pack("<5H", 0x800A, 0x800E, 0xC000, 0x800A, 0x800E) + b"one\0two\0" + bytes(18), profile("to: pointer", "at: 0..5", others))
    translate({"one": "seventeen"})
    replace(CSV, "0,0x800A", f"0,{edit}")
    replace(CSV, "2,0xC000", "2,0x800A")
    data = build()
    targets = struct.unpack_from("<3H", data)
    assert [data[p - 0x8000 :].split(b"\0")[0] for p in targets] == wanted + [b"seventeen"]


def test_a_record_may_hold_the_pointers_of_a_text():
    text = "      text: {kind: text, at: 4..11, pointers: {at: 0, count: 2}, complete: true, overlay: true}\n"
    others = text + "      spare: {kind: free, at: 12..29}\n"
    unpack(struct.pack("<2H", 0x8004, 0x8008) + b"one\0two\0" + bytes(18), profile("to: pointer", "at: 0..3", others))
    translate({"one": "seventeen", "two": "zwei!"})
    replace(CSV, "1,0x8008", "1,0x8004")
    data = build()
    assert [data[p - 0x8000 :].split(b"\0")[0] for p in struct.unpack_from("<2H", data)] == [b"seventeen"] * 2
