"""Who uses what: references, unused things and the graph."""

import re
from pathlib import Path

import pytest
from boards import build_tombo
from support import ROOT, bunkai, bunkai_json, refused, run, unpack, write
from z80 import LISTING, note, program, unpack_program

PROGRAM = """
    ld a,(0xC000)     ; 8000
    ld hl,0xC000      ; 8003
    ld (hl),a         ; 8006
    ld ix,0xBFFE      ; 8007
    ld b,(ix+2)       ; 800B
    ld (0xBFFF),de    ; 800E
    call show         ; 8012
    jp show           ; 8015
    show: ld de,hello ; 8018
    ld a,(de)
    in a,(0) / ld l,a / in a,(1) / ld h,a
    ld a,(hl)         ; 8022
    ret
    hello: defb "HELLO THERE",0
    defb "NOBODY SAYS THIS",0
"""


def references(*arguments):
    return [(found["address"], found["access"]) for found in bunkai_json("xref", *arguments)["references"]]


def unused(kind, source="work"):
    return [found for found in bunkai_json("xref", source, "--unused")["unused"] if found["kind"] == kind]


def test_references_in_a_bare_file():
    bare = [write("game.bin", program("org 0x8000" + PROGRAM)), "--cpu", "z80", "--load", "0x8000"]
    assert references(*bare, "0xC000") == [(0x8000, "read"), (0x8003, "take"), (0x8006, "write"), (0x800B, "read"), (0x800E, "write")]
    assert references(*bare, "sub_8018") == [(0x8012, "call"), (0x8015, "jump")]
    assert references(*bare, "--string", "THERE") == [(0x8018, "take"), (0x801B, "read")]
    assert references(*bare, "--string", "NOBODY") == []
    assert [found["address"] for found in bunkai_json("xref", *bare, "0xC000")["unresolved"]] == [0x8022]
    assert "whose value is unknown: 1" in bunkai("xref", *bare, "0xC000").stdout
    assert "nothing is called 'nobody'" in refused("xref", *bare, "nobody")
    assert "no string contains" in refused("xref", *bare, "--string", "absent")
    bunkai("xref", *bare, status=2)


def test_names_and_runs_in_a_project():
    unpack_program(PROGRAM)
    note("0xC000 name lives")
    write("work/evidence.txt", "game.bin/main 0x8000..0x8002 executed\ngame.bin/main 0xC000 read\n")
    answer = bunkai_json("xref", "work", "lives")
    assert [found["executed"] for found in answer["references"]] == [True, False, False, False, False]
    assert [found["access"] for found in answer["observed"]] == ["read"]
    LISTING.write_text(LISTING.read_text().replace("sub_8018", "show"))
    assert references("work", "show") == [(0x8012, "call"), (0x8015, "jump")]
    assert [found["text"] for found in unused("string")] == ["NOBODY SAYS THIS"]


@pytest.mark.parametrize(
    "routine, after, is_unused",
    [
        ("ld hl,0xC000 / inc (hl)", "", True),
        ("ld hl,(0xC000) / inc hl / ld (0xC000),hl", "", True),
        ("ld a,(0xC000) / cp 4 / ret nc / inc a / ld (0xC000),a", "", True),
        ("ld a,(0xC000) / or a / jr z,done / dec a / ld (0xC000),a / done:", "", True),
        ("ld a,(0xC000) / inc a / ld (0xC000),a", "out (1),a", False),
        ("ld a,(0xC000) / inc a / ld (0xC000),a / ld (0xD000),a", "", False),
        ("ld hl,0xC000 / dec (hl) / ret nz / ld a,1 / out (1),a", "", False),
        ("ld hl,0xC000 / dec (hl)", "call z,0x100", False),
        ("ld hl,(0xC000) / inc hl / ld (0xC000),hl / ld (hl),0", "", False),
    ],
)
def test_a_variable_that_only_updates_itself(routine, after, is_unused):
    unpack_program(f"again: call routine\n{after}\nxor a / ld hl,0 / jr again\nroutine: {routine}\nret")
    assert (0xC000 in [found["address"] for found in unused("variable")]) == is_unused


def test_scripts():
    profile = """
        files:
          game.bin: {kind: script, bytecode: own}
        bytecodes:
          own:
            head: {opcode: u8}
            types:
              address: {is: jump}
              text: {is: string, end: "00", translate: true}
              source: {is: integer, size: 1, variables: {flag: 0..255}}
              result: {is: integer, size: 1, variables: {flag: 0..255}, written: true}
            opcodes: {1: say text, 2: goto address, 3: test source, 4: set result}
    """
    unpack(b"\4\1\4\2\3\1\1Hello\0\2\4\0", profile)
    assert references("work", "flag1") == [(0, "write"), (4, "read")]
    assert references("work", "loc_0004") == references("work", "4") == [(13, "jump")]
    assert references("work", "--string", "ell") == [(6, "take")]
    assert [found["name"] for found in unused("variable")] == ["flag2"]
    assert "n0_0000 [" in bunkai("xref", "work", "--graph").stdout


def test_the_sample_game():
    bunkai("unpack", build_tombo(), "-o", "work", "--profile", ROOT / "examples/tombo/tombo.yaml")
    symbols = tombo_symbols()
    counters = [found["address"] for found in unused("variable") if "itself" in found["text"]]
    assert counters == [symbols["missed_berries"]]
    assert [found["address"] for found in unused("code")] == [symbols["test_screen"]]
    assert references("work", "--string", "TEST")[0][1] == "take"
    graph = bunkai("xref", "work", "--graph").stdout
    states = re.findall(rf"_{symbols['play_table']:04X} -> \w+ \[label=(\d)\]", graph)
    assert states == list("01234")


def tombo_symbols():
    run("pasmo", "-I", ROOT / "examples/tombo", ROOT / "examples/tombo/revision1.asm", "tombo.bin", "tombo.sym")
    return {name: int(value, 16) for name, value in re.findall(r"(\w+)\s+EQU (\w+)H", Path("tombo.sym").read_text())}


def test_tiles_that_no_map_picks():
    profile = """
        files:
          game.bin:
            parts:
              font: {kind: tiles, at: 0..79, layout: gb}
              screen: {kind: map, at: 80..81, columns: 2, tiles: font}
    """
    unpack(bytes(range(64)) + bytes(16) + bytes([0, 3]), profile)
    assert [(found["address"], found["last"]) for found in unused("tiles")] == [(1, 2)]
