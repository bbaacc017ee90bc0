import random
import struct
from pathlib import Path

import pytest
from po import CATALOGUE, originals, translate
from support import build, bunkai, bunkai_json, grades, refused, replace, run, unpack, write


def unpack_text(game, options, others=""):
    unpack(game, f"files:\n  game.bin:\n    parts:\n      text: {{kind: text, {options}}}\n      {others}\n")
    assert grades()["game.bin/text"] in ("exact", "equivalent")


def string_at(data, offset):
    return data[offset : data.index(0, offset)]


def unpack_table_of_three(complete="true", free="spare: {kind: free, at: 0x20..0x2F}"):
    game = (struct.pack("<3H", 6, 10, 14) + b"one\0two\0three\0").ljust(0x20, b"\xee") + bytes(16)
    unpack_text(game, f"at: 6..0x13, pointers: {{at: 0, count: 3}}, complete: {complete}", free)
    return game


def test_a_longer_string_moves_and_the_rest_stay():
    game = unpack_table_of_three()
    translate({"two": "seventeen"})
    assert build() == game[:2] + b"\x20\0" + game[4:0x20] + b"seventeen\0" + bytes(6)


def test_strings_trade_room_without_free_space():
    unpack_table_of_three(free="")
    translate({"one": "eins!", "three": "dri"})
    data = build()
    assert [string_at(data, p) for p in struct.unpack_from("<3H", data)] == [b"eins!", b"two", b"dri"]


def test_too_long_says_by_how_much():
    unpack_table_of_three(free="")
    translate({"two": "two-and-3"})
    assert "translation.po:20: error: this text grew by 6 bytes" in (messages := refused("build", "work", "-o", "out"))
    assert "is 6 bytes over" in messages


def test_nothing_moves_unless_the_pointers_are_complete():
    unpack_table_of_three(complete="false")
    translate({"one": "eins", "two": "zwei!"})
    messages = refused("build", "work", "-o", "out")
    assert "1 byte over" in messages and "2 bytes over" in messages


# The text is at 0x8010 and the free space at 0x18020; each case stores a pointer at offset 2.
POINTERS = {
    "absolute": ("size: 3, base: -0x100000", lambda p: (p + 0x100000).to_bytes(3, "little")),
    "big": ("size: 4, endian: big", lambda p: p.to_bytes(4, "big")),
    "base": ("size: 3, base: 0x8000", lambda p: (p - 0x8000).to_bytes(3, "little")),
    "relative": ("mapping: relative, size: 4, base: 4", lambda p: (p - 6).to_bytes(4, "little")),
    "scaled": ("unit: 16", lambda p: (p // 16).to_bytes(2, "little")),
    "lorom": ("mapping: lorom, first_bank: 0x80", lambda p: (p // 0x8000 * 0x10000 + 0x808000 + p % 0x8000).to_bytes(3, "little")),
    "hirom": ("mapping: hirom", lambda p: (p + 0xC00000).to_bytes(3, "little")),
    "gameboy": ("mapping: gameboy", lambda p: struct.pack("<HB", p % 0x4000 + 0x4000, p // 0x4000)),
    "block": ("mapping: block", lambda p: struct.pack("<HH", p % 0x8000, p // 0x8000)),
    "mips": ("mapping: mips", lambda p: struct.pack("<HH", p & 0xFFFF, (p + 0x8000) >> 16)),
}


def far_apart(pointer):
    game = bytearray(0x18100)
    game[2 : 2 + len(pointer)] = pointer
    game[0x8010:0x8013] = b"hi\0"
    return bytes(game)


@pytest.mark.parametrize("options, store", POINTERS.values(), ids=POINTERS)
def test_pointer_kinds(options, store):
    unpack_text(far_apart(store(0x8010)), f"complete: true, pointers: {{at: 2, format: {{{options}}}}}", "spare: {kind: free, at: 0x18020}")
    translate({"hi": "hello"})
    data = build()
    assert data[2:].startswith(store(0x18020)) and string_at(data, 0x18020) == b"hello"


def test_an_implied_bank_cannot_be_left():
    unpack_text(far_apart(b"\x10\x40"), "complete: true, pointers: {at: 2, format: {mapping: gameboy, bank: 2}}", "spare: {kind: free, at: 0x18020}")
    translate({"hi": "hello"})
    assert "3 bytes over" in refused("build", "work", "-o", "out")


def test_split_null_repeated_and_shared_pointers():
    game = bytes([8, 11, 0xFF, 8, 0, 0, 0xFF, 0]) + b"my cat\0".ljust(0x118, b"\1") + bytes(16)
    unpack_text(game, "complete: true, pointers: {bytes: [0, 4], count: 4, format: {none: 0xFFFF}}", "spare: {kind: free, at: 0x120}")
    assert originals() == ["my cat", "cat"]
    translate({"cat": "dog"})
    data = build()
    assert [string_at(data, data[i] + 256 * data[i + 4]) for i in (0, 1, 3)] == [b"my cat", b"dog", b"my cat"]
    assert data[2] == data[6] == 0xFF


def test_pointers_in_another_file_and_a_file_that_grows():
    write("game/text.bin", b"ab\0cd\0")
    write("game/index.bin", b"\0\0??\3\0??")
    write("p.yaml", "files:\n  text.bin: {kind: text, max_size: 99, complete: true, pointers: {file: index.bin, at: 0, count: 2, stride: 4}}")
    bunkai("unpack", "game", "-o", "work", "--profile", "p.yaml")
    translate({"ab": "longer"})
    bunkai("build", "work", "-o", "out", "--patch", "p.bps")
    assert Path("out/index.bin").read_bytes() == b"\6\0??\3\0??"
    assert Path("out/text.bin").read_bytes() == b"ab\0cd\0longer\0"
    assert Path("p.text.bin.bps").exists() and Path("p.index.bin.bps").exists()


FRAMES = {
    "in order": (b"abc\0de\0", "", "x", b"x  \0de\0"),
    "fixed": (b"abc_de__", "length: 4, pad: 5F", "x", b"x___de__"),
    "prefix": (b"\0\3abc\0\2de", "prefix: 2, prefix_endian: big", "x", b"\0\3x  \0\2de"),
    "aligned": (b"abc$de$?", "end: '24', align: 4", "xyz", b"xyz$de$?"),
    "next": (b"\2\5abcde", "until_next: true, complete: true, pointers: {at: 0, count: 2, format: {size: 1}}", "x", b"\2\3xde  "),
    "several": (b"\1abc\0de\0", "per_pointer: 2, pointers: {at: 0, format: {size: 1}}", "x", b"\1x\0de\0e\0"),
    "utf-16": ("abc\0de\0".encode("utf-16le"), "encoding: utf-16le, end: '0000'", "é", "é  \0de\0".encode("utf-16le")),
}


@pytest.mark.parametrize("game, options, new, expected", FRAMES.values(), ids=FRAMES)
def test_how_strings_end(game, options, new, expected):
    unpack_text(game, options)
    assert originals() == ["abc", "de"]
    translate({"abc": new})
    assert build() == expected


TABLE = "\ufeff# test\r\n01=a\r\n02=b\r\n04=ab\r\n05=bc\r\n06=d\r\n07= \r\n3D==\r\n$F0=<COLOUR>,1\r\n$F1=<JUMP>,1\r\nFD=<WAIT>\r\nFE=<LINE>\\n\r\n/FF=<END>\r\n/FC=<STOP>\r\n"


def test_a_table_gives_the_shortest_encoding():
    write("t.tbl", TABLE.encode())
    unpack_text(bytes.fromhex("01 0102 f009 fe 3d 99 06 ff 06fc"), "table: t.tbl, pointers: {at: 0, format: {size: 1}}")
    assert originals() == ["ab<COLOUR><$09><LINE>\n=<$99>d"]
    assert grades()["game.bin/text"] == "equivalent"
    assert build() == Path("game.bin").read_bytes()
    translate(lambda _: "abc<COLOUR><$01>ab<$99><STOP>")
    assert build().startswith(bytes.fromhex("01 0105 f001 04 99 fc"))


@pytest.mark.parametrize(
    "new, message",
    [
        ("ab", "has the control <WAIT>"),
        ("a<WIAT>", "has the control <WAIT>"),
        ("a<WAIT><NEW>", "no tag <NEW>"),
        ("<WAIT><COLOUR>a", "<COLOUR> wants 1 tags"),
        ("<WAIT>á", "no 'á' (U+00E1); write 'a' instead"),
        ("<WAIT><END>a", "remove the tag that ends a string"),
    ],
)
def test_faults_in_a_translation(new, message):
    write("t.tbl", TABLE.encode())
    unpack_text(bytes.fromhex("010206fd0101ff"), "table: t.tbl")
    translate(lambda _: new)
    assert message in refused("build", "work", "-o", "out")


def test_embedded_pointers_follow():
    write("t.tbl", TABLE.encode())
    options = "table: t.tbl, complete: true, pointers: {at: 0, format: {size: 1}}, embedded: {after: <JUMP>, format: {size: 1}}"
    unpack_text(bytes.fromhex("01 01f105ff 06ff 00") + bytes(8), options, "spare: {kind: free, at: 8}")
    translate({"d": "dddd"})
    assert build()[:13] == bytes.fromhex("01 01f108ff 06ff 00 06060606ff")


@pytest.mark.parametrize("seed", range(3))
def test_random_bytes_through_cp932_are_exact(seed):
    rng = random.Random(seed)
    pieces = [b"\xed\x40", b"\x83\x5c", b"<$41>", b" ", b"\n", b"\x81\x40", b"\x81", b'"\\', b"\0"]
    game = b"".join(rng.choice([rng.randbytes(2), rng.choice(pieces)]) for _ in range(3000)) + b"a\0"
    unpack_text(game, "encoding: shift_jis")
    assert grades()["game.bin/text"] == "exact"
    assert all(text == text.strip() for text in originals())
    translate(lambda text: text)
    run("msgfmt", "-c", CATALOGUE)
    assert build() == game


def test_cp932_spellings_and_substitutions():
    unpack_text(b"twelve bytes\0", "encoding: cp932, substitute: {é: e}")
    translate(lambda _: "〜～ケ\u3099é’s")
    assert "full-width" in bunkai("build", "work", "-o", "out").stderr
    assert build() == bytes.fromhex("8160 8160 8351 65 8166 73 2020 00")


def test_a_catalogue_as_tools_rewrite_it():
    unpack_table_of_three()
    translate({"two": "zwei und zwanzig"[:12], "one": "1"})
    expected = build()
    run("msgcat", "--width=10", "--sort-output", "--indent", CATALOGUE, "-o", CATALOGUE)
    text = CATALOGUE.read_text() + '\n#~ msgid "old"\n#~ msgstr "alt"\n'
    CATALOGUE.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert build() == expected


def test_fuzzy_entries_are_counted_and_not_used():
    game = unpack_table_of_three()
    translate({"one": "1"})
    replace(CATALOGUE, 'msgctxt "game.bin/text:0"', '#, fuzzy\nmsgctxt "game.bin/text:0"')
    assert "0 strings translated; 1 fuzzy and 2 empty" in bunkai("build", "work", "-o", "out").stderr
    assert build() == game
    assert bunkai_json("status", "work")["strings"] == {"total": 3, "translated": 0, "fuzzy": 1}


@pytest.mark.parametrize(
    "old, new, message",
    [
        ('msgid "one"', 'msgid "eins"', "the msgid differs"),
        ("text:0", "text:9", "no string with the context"),
        ('"one"\nmsgstr ""', '"one"\nmsgstr "a\\0"', "unknown escape"),
        ('"one"\nmsgstr ""', '"one"\nmsgstr “a”', "straight double quotes"),
    ],
)
def test_broken_catalogues(old, new, message):
    unpack_table_of_three()
    replace(CATALOGUE, old, new)
    assert message in refused("build", "work", "-o", "out")


def test_a_changed_original_makes_its_translation_fuzzy():
    game = unpack_table_of_three()
    translate({"one": "1", "two": "2"})
    replace(CATALOGUE, "#. At 0x000A", "# my remark\n#. At 0x000A")
    write("game.bin", game.replace(b"two", b"too"))
    bunkai("unpack", "work", "--upgrade")
    text = CATALOGUE.read_text()
    assert '#, fuzzy\n#| msgid "two"' in text and 'msgid "too"\nmsgstr "2"' in text and "# my remark" in text
    assert text.count("fuzzy") == 1


def test_translations_follow_a_renamed_node():
    unpack_table_of_three()
    translate({"one": "1"})
    replace("game.yaml", "text: {", "words: {")
    bunkai("unpack", "work", "--upgrade")
    assert b"1\0e\0" in build()


def test_languages():
    unpack_table_of_three()
    for language, word in (("de", "ein"), ("fr", "un")):
        bunkai("unpack", "work", "--lang", language)
        translate({"one": word}, f"work/translation.{language}.po")
    assert "choose with --lang" in refused("build", "work", "-o", "out")
    assert string_at(build("--lang", "fr"), 6) == b"un"
    assert "no such catalogue" in refused("build", "work", "-o", "out", "--lang", "it")
