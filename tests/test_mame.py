"""Files for and from MAME's debugger, checked with MAME."""

import re
import zlib
from pathlib import Path

import pytest
from boards import MAME_ENVIRONMENT, MAME_OPTIONS, build_tombo
from rom_sets import MAME
from support import bunkai, bunkai_json, refused, run, snapshot, unpack, write
from z80 import LISTING, insert_before, note, program, unpack_program

NASTY = '<b> & "so"; quit, {x} 分解'


def debug(script):
    options = ["-seconds_to_run", 1, "-debug", "-debugger", "qt", "-debugscript", script, "-log"]
    run(MAME, "vulgus", "-rompath", "roms", *MAME_OPTIONS, *options, env=MAME_ENVIRONMENT)


def test_a_round_through_mame():
    bunkai("unpack", build_tombo(), "-o", "work", "--profile", "vulgus")
    note("0x4A name clear_ram", "0xE000 name tick", f"0x50 comment {NASTY}", "0x53 comment mine", node="maincpu/main")
    bunkai("mame", "comments", "work", "-o", "comments/vulgus.cmt")
    bunkai("mame", "script", "work", "--watch", "tick:w", "--watch", "clear_ram:x", "-o", "watch.txt")
    commands = 'dasm seen.asm,4a,10\ncomadd 4d,"from <MAME>, too"\ncomadd 53,theirs\ncomsave\ntrace trace.log,maincpu,,{tracelog "A=%02X: ",a}\n'
    debug(write("debug.txt", commands + Path("watch.txt").read_text()))

    seen = Path("seen.asm").read_text()
    assert "// clear_ram: [tick]" in seen and f"// {NASTY}" in seen
    log = Path("error.log").read_text()
    assert "clear_ram x pc=004A frame=0" in log
    ours = bunkai_json("run", "work", "--frames", 30, "--watch", "tick:w", "--no-evidence")["watches"]
    assert {int(pc, 16) for pc in re.findall(r"tick w pc=(\w+) address=E000", log)} == {watch["pc"] for watch in ours}

    assert "2 comments that the project lacks" in refused("mame", "comments", "work", "-o", "comments/vulgus.cmt")
    result = bunkai_json("mame", "import", "work", "trace.log", "comments/vulgus.cmt")
    addresses = {int(pc, 16) for pc in re.findall(r" (\w{4}): \w", Path("trace.log").read_text())}
    assert (result["comments"], result["instructions"]) == (2, len(addresses)) and len(addresses) > 100
    notes = Path("work/notes.txt").read_text()
    assert "0x004D comment from <MAME>, too" in notes and "0x53 comment mine" in notes and "0x0053 above theirs" in notes
    before = snapshot("work")
    assert bunkai_json("mame", "import", "work", "trace.log", "comments/vulgus.cmt")["comments"] == 0 and snapshot("work") == before
    bunkai("mame", "comments", "work", "-o", "comments/vulgus.cmt")


HIDDEN = "in a,(0) / ld l,a / ld h,0x80 / jp (hl) / defb 0x40,0x49,0x52 / ld (0x9000),a / halt"
TRACE = "8002: ld   l,a\r\n8003: ld   h,$80\r\n\r\n   (loops for 4094 instructions)\r\n\r\n8005: jp   (hl)\r\n" + "x" * 3000 + "\r\n"
TRACE += "   (interrupted at 0068, IRQ 0)\r\n8006: ld   b,b\r\n8007: ld   c,c\r\nC000: nop\r\n8008: ld   d,d\r\n8009: ld   ($9000),a\r\n800C: ha"


@pytest.mark.parametrize("encoding", ["ascii", "utf-16"])
def test_a_trace_finds_code(encoding):
    unpack_program(HIDDEN)
    assert bunkai_json("mame", "import", "work", write("trace.log", TRACE.encode(encoding))) == {"lines": 9, "instructions": 7, "comments": 0}
    assert re.search(r"ld b,b +;@8006\{executed\}", LISTING.read_text())


def test_wrong_files_change_nothing():
    unpack_program(HIDDEN)
    before = snapshot("work")
    assert "only 1 of its 4" in refused("mame", "import", "work", write("other.log", "8000: nop\n8002: ld l,a\n8003: xor a\n8009: ld ($9001),a\n"))
    assert "found no such line" in refused("mame", "import", "work", write("empty.log", ""))
    assert "comsave" in refused("mame", "import", "work", write("trace.log", TRACE), write("cut.cmt", "<mamecommentfile><system>"))
    assert "no code for audiocpu" in refused("mame", "import", "work", "trace.log", "--cpu-tag", "audiocpu")
    assert "conditions" in refused("mame", "script", "work", "--watch", "0x9000:w if value > 1", "-o", "s.txt")
    assert snapshot("work") == before


def test_a_line_counts_for_the_one_bank_that_has_it():
    banks = [program(f"org 0x8000 / ret / {code} / ret / defs 0x8010-$,0x41") for code in ("ld b,b / ld c,c", "ld b,b / inc c")]
    unpack(b"".join(banks), """
        files:
          game.bin:
            parts:
              one: {kind: code, cpu: z80, at: 0..15, load: 0x8000}
              two: {kind: code, cpu: z80, at: 16..31, load: 0x8000}
    """)
    bunkai("mame", "import", "work", write("trace.log", "8001: ld   b,b\n8002: inc  c\n"))
    assert Path("work/evidence.txt").read_text().splitlines()[1:] == ["game.bin/two 0x8002..0x8002 executed"]


def test_comments_follow_edits():
    unpack_program("ld a,1 / ld b,2 / ret")
    note("0x8002 comment two")
    insert_before(0x8002, "nop")
    bunkai("mame", "comments", "work", "-o", "x.cmt", "--set", "a&b")
    text = Path("x.cmt").read_text()
    assert '<system name="a&amp;b">' in text and f'address="{0x8003}" color="32768" crc="{zlib.crc32(bytes([6, 2])):08X}">two<' in text
    theirs = text.replace("32768", "255").replace(">two<", ">moved<").replace("</cpu>", '<comment address="5" crc="0">lost</comment></cpu>')
    assert "'lost' is left out" in bunkai("mame", "import", "work", write("y.cmt", theirs)).stderr
    assert "0x8002 above moved" in Path("work/notes.txt").read_text()
