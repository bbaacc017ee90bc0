"""`scan`, on files with known contents."""

import gzip
import math
import random
import shutil
import struct
import zipfile
from pathlib import Path

import clocktower
import po
from support import DATA, bunkai, bunkai_json, refused, snapshot, write
from z80 import CBIOS

LINES = ["You have found the old key.", "What will you do with it?", "The king wants to see you", "That door is locked",
         "Come back when you know more", "There is nothing here", "Take this sword with you", "Please help the village",
         "I think they went north", "Welcome to our inn", "Good night", "It must be somewhere in the tower"]
JAPANESE = ["とびらには かぎがかかっている。", "ここには何もないようだ", "お城へようこそ！", "ゲームをセーブしますか？"]


def noise(size, seed=0):
    return random.Random(seed).randbytes(size)


def findings(path, kind=None, *options):
    return [{**found, "path": file["path"]} for file in bunkai_json("scan", path, *options)["files"]
            for found in file["findings"] if kind in (None, found["kind"])]


def in_custom_table(text, first=0x0A):
    return bytes(first + ord(c) - 65 if c.isalpha() else 0xF0 if c == " " else 0x60 for c in text.upper())


def rebuilds(game):
    bunkai("scan", game, "--profile-out", "found.yaml")
    bunkai("unpack", game, "-o", "work", "--profile", "found.yaml")
    bunkai("build", "work", "-o", "out")
    assert snapshot("out") == (snapshot(game) if Path(game).is_dir() else {Path(game).name: Path(game).read_bytes()})
    assert not {"failed"} & {node["grade"] for node in bunkai_json("verify", "work")["nodes"]}


def test_the_dialogue_and_index_of_an_unknown_script():
    pieces = clocktower.generate(seed=5, labels=500).pieces
    # Two messages in three have no one-byte character to show their form.
    pieces = [JAPANESE[i % 3 + 1] if isinstance(piece, str) and i % 3 else piece for i, piece in enumerate(pieces)]
    ado, adt = clocktower.link(pieces)
    write("game/STORY.BIN", bytes(16) + ado[16:])
    write("game/INDEX.BIN", adt)
    assert bunkai_json("scan", "game")["profile"] is None
    texts = [piece for piece in pieces if isinstance(piece, str)]
    found = findings("game")
    (dialogue,) = [item for item in found if item["detail"] == "cp932, one character a word"]
    assert 0.95 * len(texts) <= dialogue["count"] <= len(texts) and "ended by 28 FF" in dialogue["evidence"]
    (table,) = [item for item in found if item["kind"] == "pointers"]
    assert (table["path"], table["target"], table["count"], table["detail"]) == ("INDEX.BIN", "STORY.BIN", 500, "mapping: block, bank_size: 0x8000")
    rebuilds("game")
    assert sum(text in texts for text in po.originals()) >= 0.9 * len(texts)


TEXTS = {
    "ascii": [line.encode() + b"\0" for line in LINES],
    "cp932": [line.encode("cp932") + b"\0" for line in JAPANESE],
    "cp932, one character a word": [clocktower.cells(line) + b"\xff\xff" for line in LINES],
    "custom table": [in_custom_table(line) + b"\xff" for line in LINES],
}


def test_text_among_noise():
    for number, strings in enumerate(TEXTS.values()):
        write(f"game/{number}", noise(3000, number) + b"\xff" + b"".join(strings) + noise(3000, 9))
    found = findings("game", "text")
    assert [item["detail"] for item in found] == list(TEXTS)
    for item, strings in zip(found, TEXTS.values()):
        assert abs(item["first"] - 3001) < 8 and abs(item["last"] - 3001 - len(b"".join(strings))) < 8
    assert "A or a is 0x0A, space 0xF0" in found[3]["evidence"]
    rebuilds("game")
    assert {LINES[3], JAPANESE[1], LINES[3].upper()} <= set(po.originals())


POINTERS = {
    "size: 2": lambda to, at: struct.pack("<H", to),
    "size: 2, endian: big": lambda to, at: struct.pack(">H", to),
    "size: 2, base: -0x1234": lambda to, at: struct.pack("<H", to + 0x1234),
    "size: 2, base: 0x8400": lambda to, at: struct.pack("<H", to - 0x8400),
    "size: 4, base: -0x8000000": lambda to, at: struct.pack("<I", to + 0x8000000),
    "size: 4, endian: big, base: -0x80010000": lambda to, at: struct.pack(">I", to + 0x80010000),
    "mapping: relative": lambda to, at: struct.pack("<h", to - at),
    "mapping: lorom, first_bank: 0x80": lambda to, at: (0x808000 + (to >> 15 << 16) + to % 0x8000).to_bytes(3, "little"),
}


def test_tables_of_pointers():
    strings = [f"{line} {'la' * (i % 5)}".strip().encode() + b"\0" for i, line in enumerate(LINES * 2)]
    starts = [0x8E00 + len(b"".join(strings[:i])) for i in range(len(strings))]
    for number, store in enumerate(POINTERS.values()):
        size = len(store(0x8E00, 0x8400))
        order = random.Random(1).sample(starts, len(starts)) if number % 2 else starts
        table = b"".join(store(to, 0x8400 + i * size) for i, to in enumerate(order))
        write(f"game/{number}.bin", (noise(0x8400, number) + table + noise(0xA00, 77))[:0x8DFF] + b"\xfe" + b"".join(strings) + noise(500))
    found = findings("game", "pointers")
    assert [(item["first"], item["count"], item["target"]) for item in found] == [(0x8400, 24, f"{i}.bin") for i in range(len(POINTERS))]
    assert [item["detail"] for item in found] == list(POINTERS)
    rebuilds("game")
    assert Path("found.yaml").read_text().count("pointers: {") == len(POINTERS)


def test_text_whose_pointers_are_in_another_file():
    strings = TEXTS["ascii"] * 2
    write("game/data/lines.dat", b"".join(strings))
    write("game/data/lines.idx", b"".join(struct.pack("<I", len(b"".join(strings[:i]))) for i in range(len(strings))))
    write("game/readme", b"")
    assert [(item["target"], item["count"]) for item in findings("game", "pointers")] == [("data/lines.dat", 24)]
    rebuilds("game")
    assert po.originals() == LINES * 2 and "lines.idx" in Path("found.yaml").read_text().split("pointers: {")[1]


def test_regions_of_a_real_rom():
    rom = CBIOS.read_bytes()
    tone = b"".join(struct.pack("<h", int(9000 * math.sin(i / 17) + 999 * math.sin(i / 5))) for i in range(4096))
    parts = {"code": rom[0x0E00:0x1A00], "compressed": gzip.compress(noise(4096))[:4096], "graphics": rom[0x1BBF:0x23BF], "sound": tone, "fill": bytes(4096)}
    write("game.bin", b"".join(parts.values()))
    found, at = findings("game.bin"), 0
    for kind, data in parts.items():
        assert kind in {item["kind"] for item in found if item["first"] <= at + len(data) // 2 <= item["last"]}
        at += len(data)
    assert [item["detail"] for item in found if item["kind"] in ("code", "graphics")] == ["z80", "1bpp"]
    shutil.copy(CBIOS, "bios.rom")
    rebuilds("bios.rom")
    assert "kind: code, cpu: z80" in Path("found.yaml").read_text()


def test_the_load_address_of_a_program():
    routines = "".join(f"r{i}: ld a,(hl)\n ld hl,{i * 99}\n call r{i * 7 % 60}\n{' inc hl' * (i % 2)}\n cp {i}\n push hl\n pop hl\n jr z,r{i}\n ld (hl),a\n ret\n" for i in range(60))
    bunkai("asm", write("game.asm", " org 0x6400\n" + routines), "-o", "game.bin")
    assert "with the file at 0x6400" in findings("game.bin", "code")[0]["evidence"]


def test_constants_and_formats_at_any_depth():
    code = CBIOS.read_bytes()[0x0E00:0x1A00]
    write("game/a.bin", bytes(100) + struct.pack("<I", 214013) + bytes(9) + struct.pack(">I", 0x41C64E6D) + b"\x89PNG\r\n\x1a\n")
    write("game/b.bin", code[:900] + bytes.fromhex("BA5A01B8354E") + code[900:])
    with zipfile.ZipFile("game/inner.zip", "w", zipfile.ZIP_DEFLATED) as inner:
        inner.write(next((DATA / "touhou/th03").glob("*.DAT")), "pack.dat")
        inner.writestr("song.bin", b"MThd\0\0\0\6" + bytes(8))
    files = {file["path"]: file for file in bunkai_json("scan", "game")["files"]}
    assert [(item["first"], item["detail"]) for item in files["a.bin"]["findings"]] == [(100, "Microsoft C (msvc)"), (113, "ANSI C (ansi)"), (117, "PNG picture")]
    assert [item["first"] for item in files["b.bin"]["findings"] if item["kind"] == "rng"] == [904]
    assert (files["inner.zip/pack.dat"]["verdict"], files["inner.zip/song.bin"]["verdict"]) == ("archive", "MIDI file")
    assert any(path.startswith("inner.zip/pack.dat/") for path in files)


def test_noise_is_only_noise():
    write("game/large", noise(6 << 20))
    for seed in range(20):
        write(f"game/{seed}", noise(20000, seed + 1))
    write("game/empty", b"")
    assert {item["kind"] for item in findings("game")} == {"compressed"}


def test_find():
    forms = {
        "ascii": b"a Secret Door here", "cp932": "あＳＥＣＲＥＴ　ｄｏｏｒ".encode("cp932"), "cp932, one character a word": clocktower.cells("seｃret\ndoor"),
        "custom table": in_custom_table("secret door", 0x80), "utf-8": "ｓecret door".encode(),
    }
    with zipfile.ZipFile(write("game/other", b"secret floor").with_name("all.zip"), "w", zipfile.ZIP_DEFLATED) as bundle:
        for number, data in enumerate(forms.values()):
            bundle.writestr(str(number), b"\xff" * 40 + data + b"\xff" * 9)
    assert [(item["path"], item["detail"]) for item in findings("game", None, "--find", "ＳECRET DOOR")] == [(f"all.zip/{i}", form) for i, form in enumerate(forms)]
    assert "not found" in refused("scan", "game", "--find", "見つからない")
    kana = "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもやゆよらりるれろわ"
    write("kana.bin", bytes(0x30 + kana.index(c) for c in "あきのそらとうみ"))
    assert findings("kana.bin", None, "--find", "そらとうみ")[0]["evidence"] == "if あ or ア is 0x30"


def test_find_uses_a_profile():
    write("game.bin", b"\x01\x07\x03\x00")
    write("t.tbl", "01=ma\n07=g\n03=ic\n")
    write("game.yaml", "files: {game.bin: {kind: text, table: t.tbl}}")
    assert [item["sample"] for item in findings("game.bin", None, "--find", "MAGIC", "--profile", "game.yaml")] == ["magic"]


def test_a_profile_reaches_into_archives_and_replaces_nothing():
    bunkai("unpack", DATA / "touhou/th03", "-o", "first")
    write(next(Path("first/files").glob("*.DAT/*.BIN")), noise(200) + b"\0" + b"".join(TEXTS["ascii"]))
    bunkai("build", "first", "-o", "built")
    shutil.copytree("built", "game", ignore=shutil.ignore_patterns(".*"))
    write("game/a \"b\": #c", b"".join(TEXTS["cp932"]))
    rebuilds("game")
    assert {*LINES, *JAPANESE} <= set(po.originals())
    write("found.yaml", "mine")
    assert "--force" in refused("scan", "game", "--profile-out", "found.yaml")
    assert "original" in refused("scan", "game", "--profile-out", "game/found.yaml")
