"""Record types from the notes, and the numbers that status asks about."""

from pathlib import Path

import pytest
from support import build, bunkai, bunkai_json, refused, replace
from z80 import LISTING, gnu_as, insert_before, note, pasmo, unpack_program

PROGRAM = """
    ld a,(ix+5)        ; 00
    ld (ix+3),7        ; 03
    bit 1,(iy+5)       ; 07
    ld b,(ix-2)        ; 0B
    ld c,(ix+5)        ; 0E
    ld (0xC000),a      ; 11
    ld (0xC015),a      ; 14
    ld (0xC003),a      ; 17
    ld (0xC00F),a      ; 1A
    ld a,(table+5)     ; 1D
    ret                ; 20
    table: defb 1,2,3,4,5,6,7,8
"""
NOTES = [
    "0..7 record object",
    "2..3 field object.x",
    "5 field object.state",
    "0..5 record shot",
    "5 field shot.age",
    "0x00..0x0D ix object",
    "0x0E..0x10 ix shot",
    "0x00..0x10 iy shot",
    "0xC000..0xC01F array object",
    "0xC000 name hornets",
    "0x21..0x28 array object",
]


def unpack_again():
    return bunkai("unpack", "game.bin", "-o", "work")


def test_fields_and_arrays_are_named():
    unpack_program(PROGRAM, 0)
    note(*NOTES)
    unpack_again()
    for text in (
        "ld a,(ix+object_state)",
        "ld (ix+object_x+1),0x07",
        "bit 1,(iy+shot_age)",
        "ld b,(ix-0x02)",
        "ld c,(ix+shot_age)",
        "ld (hornets),a",
        "ld (hornets_2_state),a",
        "ld (hornets_0_x_plus1),a",
        "ld (hornets_1_plus7),a",
        "ld a,(data_0021_state)",
    ):
        assert text in LISTING.read_text()
    assert pasmo(LISTING) == gnu_as(LISTING) == build() == Path("game.bin").read_bytes()
    assert bunkai_json("xref", "work", "hornets_2_state")["references"][0]["address"] == 0x14


def test_edits_survive_new_types():
    unpack_program(PROGRAM, 0)
    replace(LISTING, "ld b,(ix-0x02)", "ld b,(ix-0x03)")
    insert_before(0x1A, "ld (ram_C015),a")
    note("0..0x28 settled")
    edited = build()
    note(*NOTES)
    unpack_again()
    assert LISTING.read_text().count("ld (hornets_2_state),a") == 2
    replace("work/notes.txt", "object.state", "object.mode")
    unpack_again()
    assert "(ix+object_mode)" in LISTING.read_text() and "state" not in LISTING.read_text()
    assert build() == edited


@pytest.mark.parametrize(
    "fact, message",
    [
        ("0..3 ix nobody", "no record type 'nobody'"),
        ("8 field object.late", "run from 0 to 7"),
        ("1 field state", "wants TYPE.NAME"),
        ("1..3 record late", "offsets from 0"),
        ("0x11 name object_state", "so is something else"),
    ],
)
def test_bad_types_are_refused(fact, message):
    unpack_program(PROGRAM, 0)
    note(*NOTES, fact)
    assert message in refused("unpack", "game.bin", "-o", "work")


def test_status_lists_numbers_that_may_be_addresses():
    unpack_program("ld bc,0x8001 / ld de,0x8002 / ld hl,0x8004 / ld ix,0x1234 / halt / jr $")
    listed = lambda: [(doubt["address"], doubt["value"]) for doubt in bunkai_json("status", "work")["possible_addresses"]]
    assert listed() == [(0x8000, 0x8001), (0x8003, 0x8002), (0x8006, 0x8004)]
    assert "3 numbers may be addresses" in bunkai("status", "work").stdout
    note("0x8000 number", "0x8003 pointer")
    assert listed() == [(0x8006, 0x8004)]
    note("0x8006 settled")
    assert listed() == []
