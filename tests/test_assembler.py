import random

import pytest
from support import bunkai, bunkai_json, refused, write
from z80 import assemble, gnu_as, pasmo

ACCEPTED = [
    ("ld a,$E2\n LD A,0E2H\n ld hl,E200h\n ld a,010\n ld a,%101\n ld a,0b11", "3ee2 3ee2 2100e2 3e0a 3e05 3e03"),
    ("E200h: equ 5\n ld hl,E200h", "210500"),
    ("x equ 5\ny: equ x*2\nz1 = y+1\n defb x,y,z1,1+2<<3,-1", "050a0b11ff"),
    ("ld a,(1+2)*3\n ld a,(1+2)\n ld a,0+(3)", "3e09 3a0300 3e03"),
    ("ld a,(ix)\n ld a,(ix-1+2)\n ld (iy+-1),7\n jp (ix)", "dd7e00 dd7e01 fd36ff07 dde9"),
    ("and a,5\n add b\n sub a,c\n cp a", "e605 80 91 bf"),
    ("ld a,high 0x1234\n ld a,low 0x1234\n ld a,'a'+1", "3e12 3e34 3e62"),
    ("defb \"a;\\n\",'it''s'\n dw 1,$\n ds 2,7\n .db 3", "613b0a 69742773 01000700 0707 03"),
    ("one:\n.loop: djnz .loop\ntwo:\n.loop: jr one.loop\n jr .loop", "10fe 18fc 18fc"),
    ("bit FLAG,(ix+1)\n rst VECTOR\nFLAG equ 3\nVECTOR equ 28h", "ddcb015e ef"),
    ("sll b\n in f,(c)\n out (c),0\n rlc (ix+1),b\n set 1,(iy+2),a\n ld ixh,a", "cb30 ed70 ed71 ddcb0100 fdcb02cf dd67"),
    ("org 4\n nop\n org 1\n halt\n assert $ == 2\n end\n garbage", "76 00 00 00"),
    ("ex af,af' ; it's\nlabel nop", "08 00"),
    ("start\n ld b,2\nloop ; again\n djnz loop\n jr done\ndone", "0602 10fe 1800"),
]

REFUSED = [
    ("ld a,300", "1: error: an 8-bit value must be from -128 to 255, found 300"),
    ("ld a,(ix+200)", "index offset must be from -128 to 127, found 200"),
    ("jr far\n ds 200\nfar:", "must be from -128 to 127, found 200; use jp"),
    ("org 0\n ds 4\n org 2\n nop", "3: error: the code from here overlaps what starts at in.asm:1 by 1 byte"),
    ("org 0xFFFF\n ld a,1", "past the last address"),
    ("start: jp strat", "'strat' is not defined; did you mean 'start'?"),
    ("a1: nop\na1: nop", "already defined at in.asm:1"),
    ("x equ y\ny equ x\n db x", "through itself"),
    ("psuh bc", "did you mean 'push'"),
    ("rte", "did you mean 'ret'"),
    (" nop\nrte\n nop", "2: error: unknown instruction 'rte'"),
    ("nop\nreturn", "2: error: unknown instruction 'return'"),
    (" jr again\n again", "needs a colon"),
    ("", "found none"),
    ("; to do\n org 5\nx equ 1", "found none"),
    ("ld b,(5)", "go through a"),
    ("jr pe,$", "jr tests only"),
    ("ld (hl),(hl)", "no ld with (hl),(hl)"),
    ("ld ixh,h", "no ld with"),
    ("jp (ix+1)", "no jp with"),
    ("bit 8,a", "a bit from 0 to 7"),
    ("rst 3", "a multiple of 8"),
    ("ld a,‘a’", "U+2018, a curly quote"),
    ("ld\u00a0a,1", "no-break space"),
    ("ld a,\u30001", "full-width space"),
    ('db "é"', "U+00E9 is not ASCII"),
    ("ld a,#1f", "hex is 0x1F"),
    ("db 1/0", "division by zero"),
    ("db " + "(" * 5000, "256 terms"),
    ('include "in.asm"', "include itself"),
    ("hl: nop", "is a register"),
    ("nop\n<<<<<<< HEAD\n nop", "2: error: found a merge-conflict mark"),
    ("assert 1 == 2", "assertion"),
]


@pytest.mark.parametrize("source, expected", ACCEPTED)
def test_accepted(source, expected):
    assert assemble(write("in.asm", source.encode())) == bytes.fromhex(expected)


@pytest.mark.parametrize("source, message", REFUSED, ids=range(len(REFUSED)))
def test_refused(source, message):
    assert message in refused("asm", write("in.asm", source.encode()), "-o", "out.bin")


def test_one_run_reports_every_fault_and_keeps_the_old_output():
    old = write("out.bin", b"old")
    messages = refused("asm", write("in.asm", "ld a,300\nfoo bar\njp nowhere\n"), "-o", old)
    assert all(f"in.asm:{line}:" in messages for line in (1, 2, 3))
    assert old.read_bytes() == b"old"


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.rstrip().encode(),
        lambda text: text.encode() + b"\x1a",
    ],
)
def test_files_as_people_save_them(saved):
    assert assemble(write("in.asm", saved("x: ld a,1 ; é\n jr x\n"))) == bytes.fromhex("3e0118fc")


def test_text_that_is_not_utf8_is_named():
    assert "in.asm:2: error: byte 0x82 is not UTF-8" in refused(
        "asm", write("in.asm", "nop\n; あ\n".encode("cp932")), "-o", "out"
    )


def test_include_and_incbin_count_from_their_file():
    write("lib/more.asm", 'more: incbin "data.bin",1,2\n')
    write("lib/data.bin", b"abcd")
    assert assemble(write("in.asm", 'jp more\ninclude "lib\\more.asm"\nnop\n')) == b"\xc3\x03\x00bc\x00"


def every_opcode():
    pages = [b"", b"\xcb", b"\xed", b"\xdd", b"\xfd", b"\xdd\xcb\x85", b"\xfd\xcb\x05"]
    return [(page + bytes([opcode]) + b"\x81\x02\x00\x00")[:6].ljust(6, b"\0") for page in pages for opcode in range(256)]


def list_and_reassemble(image, entries):
    options = [word for entry in entries for word in ("--entry", entry)]
    bunkai("disasm", write("in.bin", image), "--cpu", "z80", *options, "-o", "out.asm")
    assert assemble("out.asm") == image
    assert pasmo("out.asm") == image
    assert gnu_as("out.asm") == image


def test_every_opcode_survives_three_assemblers():
    list_and_reassemble(b"".join(every_opcode()), range(0, 7 * 256 * 6, 6))


def test_undocumented_text_means_what_gnu_as_takes_it_for():
    image = b"".join(every_opcode())
    options = [word for entry in range(0, len(image), 6) for word in ("--entry", entry)]
    listing = bunkai("disasm", write("in.bin", image), "--cpu", "z80", *options).stdout
    remarks = {line.split("{")[1].split("}")[0] for line in listing.splitlines() if "{" in line and "defb" in line}
    plain = sorted(text for text in remarks if text != "no effect" and "_" not in text and not text.startswith(("jr", "djnz")))
    assert len(plain) > 400
    source = write("plain.asm", "".join(f" {text}\n" for text in plain).encode())
    assert assemble(source) == gnu_as(source, "-march=z80+full")


@pytest.mark.parametrize("seed", range(6))
def test_any_64_kb_survives_three_assemblers(seed):
    rng = random.Random(seed)
    image = rng.randbytes(65536)
    if seed % 2:
        pieces = [lambda n: rng.randbytes(n), lambda n: bytes([rng.choice([0, 255, 0xDD, 0x18])]) * n, lambda n: (b'Say "hi\\there"; ok ' * 9)[:n]]
        image = b"".join(rng.choice(pieces)(rng.randint(1, 90)) for _ in range(2000))[:65536]
    list_and_reassemble(image, [0, 0xFFFE, *rng.sample(range(65536), 300)])


@pytest.mark.parametrize("image", [bytes(65536), b"\xff" * 65536, b"\xc9" + bytes(65535), b"\x18\x80" + b"\xdd" * 65534], ids=range(4))
def test_uniform_images(image):
    list_and_reassemble(image, [0])


def test_json_gives_the_addresses_of_code():
    image = write("in.bin", bytes.fromhex("c30680 414243 3e01 c9"))
    result = bunkai_json("disasm", image, "--cpu", "z80", "--load", "$8000", "--entry", "8000h")
    assert result == {"code": [[0x8000, 0x8002], [0x8006, 0x8008]]}


@pytest.mark.parametrize("seed", range(12))
def test_bytes_that_are_dense_with_dispatch(seed):
    rng = random.Random(seed)
    size = rng.choice([300, 4000, 30000])
    common = bytes.fromhex("e9e1e3c9cdf7195e5623ebe57e666f213a8716005fff33fed018")
    image = bytes(rng.choice(common) if rng.random() < 0.7 else rng.randrange(rng.choice([256, size // 256 + 1])) for _ in range(size))
    list_and_reassemble(image, rng.sample(range(size), 40))
