"""The script engine on Beneath a Steel Sky, Touhou MSG and a bytecode of our own."""

import random
import re
import struct
from pathlib import Path

import pytest
from po import originals, translate
from support import build, bunkai, grades, outside_test_set, refused, replace, snapshot, unpack, write

SKY = Path("/usr/share/scummvm/beneath-a-steel-sky")
SKY_OPERANDS = {0: 1, 2: 1, 5: 1, 6: 1, 9: 1, 11: 2, 15: 1, 16: 1, 18: 1}
INSERTED = (2, 54321)


def sky_modules(folder):
    index = (Path(folder) / "sky.dnr").read_bytes()
    with open(Path(folder) / "sky.dsk", "rb") as disk:
        for at in range(4, len(index), 8):
            offset, size = (int.from_bytes(index[at + n : at + n + 3], "little") for n in (2, 5))
            if 60400 <= struct.unpack_from("<H", index, at)[0] <= 60406:
                disk.seek((offset & 0x7FFFFF) * (16 if offset >> 23 else 1))
                yield struct.unpack(f"<{(size & 0x3FFFFF) // 2}H", disk.read(size & 0x3FFFFF))


def sky_meaning(words):
    """Instructions without the inserted ones, with each target as an index among them."""
    instructions, numbers, at = [], {}, words[0] + 1
    while at < len(words):
        opcode = words[at]
        size = 3 + 2 * words[at + 1] if opcode == 14 else 1 + SKY_OPERANDS.get(opcode, 0)
        body, targets = list(words[at : at + size]), []
        for slot in {5: [1], 9: [1], 18: [1], 14: [*range(3, size - 1, 2), size - 1]}.get(opcode, []):
            distance = body[slot] - (65536 if opcode == 18 and body[slot] > 32767 else 0)
            targets.append(at + slot + (opcode != 14) + distance // 2)
            body[slot] = None
        if tuple(body) != INSERTED:
            numbers[at] = len(instructions)
            instructions.append((body, targets))
        at += size
    return [numbers[entry] for entry in words[1 : words[0] + 1]], [(body, [numbers[t] for t in targets]) for body, targets in instructions]


def test_beneath_a_steel_sky():
    assert "warning" not in bunkai("unpack", SKY, "-o", "work").stderr
    assert [grade for path, grade in grades().items() if path.startswith("sky.dsk")] == ["exact"] * 8
    rng = random.Random(1)
    for listing in Path("work/files/sky.dsk").glob("*.script"):
        insert = lambda line: line[0] + ("    push 54321\n" if rng.random() < 0.1 else "")
        listing.write_text(re.sub(r"^    \w.*\n", insert, listing.read_text(), flags=re.MULTILINE))
    bunkai("build", "work", "-o", "out")
    before, after = list(sky_modules(SKY)), list(sky_modules("out"))
    assert all(len(new) > len(old) + 500 for old, new in zip(before, after))
    meanings = list(map(sky_meaning, before))
    assert sum(len(instructions) for _, instructions in meanings) == 82859
    assert list(map(sky_meaning, after)) == meanings


def test_touhou_msg_files_are_exact():
    assert "warning" not in bunkai("unpack", outside_test_set("touhou-msg"), "-o", "work").stderr
    assert [grade for path, grade in grades().items() if path.endswith(".msg")] == ["exact"] * 11


def rolled(text):
    data, key, step = bytearray((text + b"\0").ljust((len(text) + 4) // 4 * 4, b"\0")), 0x77, 7
    for i in range(len(data)):
        data[i], key, step = data[i] ^ key, (key + step) % 256, step + 16
    return bytes(data)


def msg(first, second):
    one = struct.pack("<HBB", 60, 17, len(rolled(first))) + rolled(first) + bytes(4)
    two = struct.pack("<HBBf", 0, 27, 4, 0.1) + struct.pack("<HBB", 5, 17, len(rolled(second))) + rolled(second) + b"\0\0\x63\1?" + bytes(4)
    return struct.pack("<5I", 2, 20, 256, 20 + len(one), 256) + one + two


def test_a_msg_is_translated():
    assert "unknown opcode 0x63" in bunkai("unpack", write("th12-a.msg", msg("表".encode("cp932"), b"b")), "-o", "work").stderr
    translate({"表": "A longer line", "b": "four"})
    bunkai("build", "work", "-o", "out")
    assert Path("out/th12-a.msg").read_bytes() == msg(b"A longer line", b"four")
    translate({"b": "x" * 252})
    assert "over what its instruction can hold" in refused("build", "work", "-o", "out")


OWN = """
    files:
      game.bin: {kind: script, bytecode: own, table: own.tbl}
    bytecodes:
      own:
        endian: big
        head: {opcode: u8}
        types:
          address: {is: jump, format: {base: -0x4000}}
          text: {is: string, end: FF, translate: true}
        opcodes: {1: say text, 2: goto address, 3: wait s8}
    patches:
      fast: {help: x, file: game.bin, changes: {find: "03 ?? 02 40", at: 1, old: FE, new: "01"}}
"""


def unpack_own(game):
    write("own.tbl", "10=a\n11=b\n12=ab\n")
    return unpack(bytes.fromhex(game), OWN)


def test_a_bytecode_of_our_own():
    unpack_own("011011ff 0111ff 03fe 024007")
    assert originals() == ["ab", "b"] and grades() == {"game.bin": "equivalent"}
    translate({"b": "abab"})
    assert build() == bytes.fromhex("011011ff 011212ff 03fe 024008")
    assert build("--with", "fast") == bytes.fromhex("011011ff 011212ff 0301 024008")


def test_unknown_bytes_that_may_hold_jumps_stop_a_move():
    unpack_own("0111ff 024000 774000")
    translate({"b": "bb"})
    assert "may hold jumps" in refused("build", "work", "-o", "out")
    write("work/notes.txt", "game.bin 6..8 settled\n")
    assert build() == bytes.fromhex("011111ff 024000 774000")


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("wait s8", "wait s9", "no type 's9'"),
        ("3: wait", "3: say", "already in use"),
        ("end: FF, ", "", "needs 'end', 'rest' or 'cells'"),
        ("endian", "endain", "did you mean 'endian'"),
        ("bytecode: own", "bytecode: other", "has no 'other'"),
    ],
)
def test_bad_bytecodes(old, new, message):
    unpack_own("03fe")
    replace("work/profile.yaml", old, new)
    assert message in refused("unpack", "work")


@pytest.mark.parametrize("seed", range(4))
def test_any_bytes_survive_as_a_clock_tower_script(seed):
    rng = random.Random(seed)
    pool = [0xFF00, 0xFF28, 0xFF1F, 0xFF11, 0xFF29, 0xFF2D, 0xFF2F, 0xFF33, 0xFF34, 0xFF39, 0xFF6F, 0xFF21, 0, 1, 2, 0x41, 0x5C83]
    body = [rng.choice(pool) if rng.random() < 0.9 else rng.randrange(65536) for _ in range(12000)]
    write("game/CT.ADO", b"ADC Object File\0" + b"\xff" * 240 + struct.pack("<12000H", *body) + b"x" * (seed % 2))
    write("game/CT.ADT", b"".join(struct.pack("<HH", rng.randrange(12200) * 2, 0) for _ in range(1900)))
    bunkai("unpack", "game", "-o", "work")
    assert grades() == {"CT.ADO": "exact"}


def test_a_msg_is_translated_through_its_archive():
    members = {"th12_0100b.ver": b"1", "st01_00a.msg": msg(b"a", b"b"), "e01.msg": b"an ending", "junk.msg": b"junk"}
    for name, data in members.items():
        write(f"members/{name}", data)
    bunkai("archive", "create", "members", "-o", "game/th12.dat", "--profile", "th12")
    assert "junk.msg: warning: left raw" in bunkai("unpack", "game", "-o", "work").stderr
    translate({"a": "A longer line"})
    bunkai("build", "work", "-o", "out")
    bunkai("archive", "extract", "out/th12.dat", "-o", "after")
    assert snapshot("after") == {**members, "st01_00a.msg": msg(b"A longer line", b"b")}
