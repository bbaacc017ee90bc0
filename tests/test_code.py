"""Editing a listing: relocation, its checks, and the notes."""

import re
from pathlib import Path

import pytest
from support import build, bunkai, bunkai_json, grades, refused, replace, snapshot, unpack, write
from z80 import CBIOS, LISTING, edit_line, insert_before, note, pasmo, program, unpack_program

PLAIN = """
    start: ld a,(value) / call work / ld (patch+1),a / jr start
    work: ld b,4
    patch: ld c,0 / djnz patch / ld (0xC000),a / ret
    value: defb 7
"""


@pytest.mark.parametrize("rom", sorted(CBIOS.parent.glob("*.rom")), ids=lambda rom: rom.name)
def test_every_cbios_rom_round_trips(rom):
    load = 0 if "main" in rom.name or "sub" in rom.name else 0x4000
    bunkai("unpack", rom, "-o", "work", "--cpu", "z80", "--load", load, "--entry", load + 0x10)
    assert set(grades().values()) == {"exact"}
    bunkai("build", "work", "-o", "out")
    assert snapshot("out") == {rom.name: rom.read_bytes()}


def test_inserting_moves_what_follows_and_fixes_every_label():
    unpack_program(PLAIN)
    insert_before(0x8003, "inc a", "nop")
    assert build() == program("org 0x8000\n" + PLAIN.replace("call work", "inc a / nop / call work"))
    assert grades()["game.bin/main"] == "equivalent"


def test_deleting_and_replacing_lines():
    unpack_program(PLAIN)
    edit_line(0x8006, lambda line: "")
    edit_line(0x800B, lambda line: "    ld bc,0x0400")
    assert build() == program("org 0x8000\n" + PLAIN.replace("ld (patch+1),a / ", "").replace("ld b,4", "ld bc,0x400"))


def test_padding_takes_up_the_difference_in_a_rom():
    source = PLAIN.replace("value: defb 7", "defs 0x8700-$,255 / value: defb 7 / defs 0x8800-$,255")
    unpack_program(source)
    insert_before(0x8003, "inc a")
    assert build() == program("org 0x8000\n" + source.replace("call work", "inc a / call work"))
    insert_before(0x8003, "defs 0x700")
    assert re.search(r"padding is \d+ bytes over", refused("build", "work", "-o", "out"))


def test_a_full_rom_cannot_grow():
    unpack_program("nop / ret / " + "defb 1,2 / " * 1022 + "defb 3,4")
    insert_before(0x8001, "nop")
    assert "is 1 byte over" in refused("build", "work", "-o", "out")


HAZARDS = {
    "number": ("nop / ld bc,thing / ld (0xC000),bc / ret / thing: defb 1", "0x8001 pointer", "the number 0x8009 may be"),
    "word": ("nop / ret / defb 1 / defw thing / thing: defb 1", "0x8003..0x8004 pointer", "1 data word here"),
    "jump": ("nop / ld hl,(0xC000) / jp (hl)", "0x8004 settled", "targets are unknown"),
}


@pytest.mark.parametrize("source, fact, message", HAZARDS.values(), ids=HAZARDS)
@pytest.mark.parametrize("marks", ["kept", "stripped"])
def test_what_may_point_at_moved_code_stops_the_build_until_noted(source, fact, message, marks):
    unpack_program(source)
    insert_before(0x8001, "inc a")
    if marks == "stripped":
        LISTING.write_text(re.sub(r";@.*", "", LISTING.read_text()))
    messages = refused("build", "work", "-o", "out")
    assert message in messages and f"game.bin/main {fact.split()[0]}" in messages
    assert not Path("out").exists()
    note(fact)
    assert build() == program("org 0x8000\n" + source.replace("nop", "nop / inc a"))


def test_a_range_settles_numbers_as_they_are():
    unpack_program(HAZARDS["number"][0])
    insert_before(0x8001, "inc a")
    note("0x8000..0x80FF settled")
    assert build()[2:5] == bytes.fromhex("010980")


def test_an_edit_that_moves_nothing_needs_no_notes():
    unpack_program(HAZARDS["number"][0])
    edit_line(0x8000, lambda line: "    inc a")
    assert build()[:4] == bytes.fromhex("3c010980")


def test_a_label_turned_into_a_number_stops_the_build():
    unpack_program(PLAIN)
    edit_line(0x8003, lambda line: "    nop\n    call 0x800B ;@8003")
    assert "refers to 0x800B by number" in refused("build", "work", "-o", "out")


def test_entries_and_restarts_stay_in_place():
    unpack_program("rst 8 / ld a,1 / ld b,2 / ld c,3 / ret / inc a / ret", 0, 0, 9)
    insert_before(0, "nop")
    messages = refused("build", "work", "-o", "out")
    assert "the entry at 0x0009 has moved" in messages and "refers to 0x0008" in messages
    assert "entry at 0x0000" not in messages


def test_a_program_may_not_grow_over_its_variables():
    unpack_program("nop / ld (buffer),a / ret / buffer:")
    edit_line(0x8004, lambda line: line + "\n    defb 1,2")
    assert "has now grown over it" in refused("build", "work", "-o", "out")


def test_code_in_another_bank_follows():
    fixed = program("org 0 / nop / jp helper / helper: ret / defs 0x40-$")
    unpack(
        fixed + program("org 0x8000 / call 4 / ret / defs 0x8040-$"),
        """
        files:
          game.bin:
            parts:
              main: {kind: code, cpu: z80, at: 0..0x3F, notes: 4 code}
              bank: {kind: code, cpu: z80, at: 0x40..0x7F, load: 0x8000}
        """,
    )
    insert_before(1, "nop")
    assert build()[0x40:0x43] == bytes.fromhex("cd0500")


def test_renaming_and_hinting_then_unpacking_again():
    unpack_program("call helper / ret / helper: ld a,(0xC000) / ret / hidden: defb 0xD3,0x77,0x76,0xED,0x70,0xC9")
    LISTING.write_text(LISTING.read_text().replace("sub_8004", "get_lives").replace("ram_C000", "lives"))
    note("0x8008 code")
    bunkai("unpack", "game.bin", "-o", "work")
    listing, notes = LISTING.read_text(), Path("work/notes.txt").read_text()
    assert "call get_lives" in listing and "ld a,(lives)" in listing and "out (0x77),a" in listing
    assert "game.bin/main 0x8004 name get_lives" in notes and "0xC000 name lives" in notes
    assert bunkai_json("status", "work")["labels"]["named"] == 2
    assert build() == Path("game.bin").read_bytes()


def test_notes_alone_restore_the_annotations():
    unpack_program(PLAIN)
    replace(LISTING, "sub_800B:", "; Counts down.\n;\n;   indented\nwork: ; beside the label")
    replace(LISTING, "loc_800D:", ".again:")
    edit_line(0x800F, lambda line: line.replace(";@", "; typed first ;@") + " ; and after")
    bunkai("unpack", "work")
    listing = LISTING.read_text()
    assert "; Counts down.\n;\n;   indented\n; beside the label\nwork:\n" in listing
    assert "djnz .again" in listing and "ld (work.again+1),a" in listing and ";@800F typed first and after" in listing
    LISTING.unlink()
    bunkai("unpack", "work")
    assert LISTING.read_text() == listing
    assert build() == Path("game.bin").read_bytes()


def test_new_code_and_its_names_survive_a_merge():
    unpack_program(PLAIN + "defb 0xD3,0x77,0x76,0xED,0x70,0xC9")
    edit_line(0x8003, lambda line: "; mine\nagain: dec a ; why\n    jr nz,again\n    call sub_800B\nafter:\n" + line + " old")
    edit_line(0x800B, lambda line: line.replace("0x04", "0x09"))
    replace(LISTING, "sub_800B:", "work:")
    note("0x8016 code", "0x800B comment from the notes", "0x8000..0x80FF settled")
    bunkai("unpack", "work")
    listing, notes = LISTING.read_text(), Path("work/notes.txt").read_text()
    assert "; mine\nagain:\n dec a ; why\n" in listing and listing.count("call work") == 2
    assert re.search(r"ld b,0x09 +;@800B{flow} from the notes", listing) and "out (0x77),a" in listing
    assert "name after" in notes and "comment old" in notes and "name again" not in notes and "mine" not in notes
    assert build() == pasmo(LISTING)
    before = snapshot("work")
    bunkai("unpack", "work")
    assert snapshot("work") == before


def test_a_true_conflict_leaves_the_listing_and_offers_the_fresh_one():
    unpack_program("ret / defb 0xD3,0x77,0x76,0xED,0x70,0xC9")
    edit_line(0x8001, lambda line: line.replace("0x77", "0x78"))
    mine = LISTING.read_text()
    note("0x8001 code")
    assert "conflict" in bunkai("unpack", "work").stderr
    fresh = Path(f"{LISTING}.fresh")
    assert LISTING.read_text() == mine and "out (0x77),a" in fresh.read_text()
    assert build()[2] == 0x78
    fresh.unlink()
    assert "conflict" not in bunkai("unpack", "work").stderr.replace("in conflict: 0", "")
    assert LISTING.read_text() == mine


def test_a_name_changed_in_both_places_loses_neither():
    unpack_program(PLAIN)
    note("0x800B name from_notes")
    replace(LISTING, "sub_800B:", "from_listing:")
    bunkai("unpack", "work")
    assert "# game.bin/main 0x800B name from_notes" in Path("work/notes.txt").read_text()
    assert "call from_listing" in LISTING.read_text()


@pytest.mark.parametrize(
    "fact, message",
    [
        ("0x8000 naem x", "notes.txt:4: error: a code node knows no fact 'naem'; did you mean 'name'?"),
        ("0x8000 name hl", "is a register"),
        ("0x8000 name two words", "wanted a name"),
        ("0x8000 name sub_800B", "both 0x8000 and 0x800B are called"),
        ("80G0 code", "wanted an address"),
        ("0x18000 code", "addresses run from 0 to 0xFFFF"),
    ],
)
def test_bad_notes(fact, message):
    unpack_program(PLAIN)
    note(fact)
    assert message in refused("unpack", "work")


def test_another_entry_on_the_command_line_is_a_hint():
    unpack_program("ret / defb 0xD3,0x77,0x76,0xED,0x70,0xC9")
    bunkai("unpack", "game.bin", "-o", "work", "--cpu", "z80", "--load", 0x8000, "--entry", 0x8000, "--entry", 0x8001)
    assert "out (0x77),a" in LISTING.read_text()


def test_includes_stay_inside_the_project():
    unpack_program(PLAIN)
    write("secret.asm", "nop\n")
    write("work/mine.asm", "nop\n")
    insert_before(0x8003, 'include "../../mine.asm"')
    assert build()[3] == 0
    insert_before(0x8003, 'include "../../../secret.asm"')
    assert "outside the project" in refused("build", "work", "-o", "out")


def test_cbios_with_its_profile():
    bunkai("unpack", CBIOS, "-o", "work")
    assert {path.split("/")[-1]: grade for path, grade in grades().items()} == {
        CBIOS.name: "exact", "font": "exact", "messages": "exact", "main": "exact", "spare": "opaque"
    }
    replace("work/translation.po", 'msgid "CALLED NON EXISTING BASIC."\nmsgstr ""', 'msgid "CALLED NON EXISTING BASIC."\nmsgstr "THERE IS NO BASIC IN THIS MACHINE."')
    insert_before(0x1A7A, "nop", listing=Path("work/files") / CBIOS.name / "main.asm")
    note("0x0000..0x7FFF settled", node=f"{CBIOS.name}/main")
    bunkai("build", "work", "-o", "out")
    rom = (Path("out") / CBIOS.name).read_bytes()
    assert rom[0x1A7A:0x1A7C] == b"\x00\x11" and rom[0x1BBF:0x23BF] == CBIOS.read_bytes()[0x1BBF:0x23BF]
    assert rom[int.from_bytes(rom[0x1A7C:0x1A7E], "little") :].startswith(b"THERE IS NO BASIC IN THIS MACHINE.\0")


def routine(text, label):
    return re.search(rf"{label}:\n.*?    ret .*?\n", text, re.S)[0]


def twin(text):
    return routine(text, "sub_800B").replace("_800", "_twin").replace("0x04", "0x09")


REARRANGEMENTS = {
    "routine copied above": lambda t: t.replace("sub_800B:", twin(t) + "sub_800B:"),
    "routine copied below": lambda t: t.replace(routine(t, "sub_800B"), routine(t, "sub_800B") + twin(t)),
    "first line replaced": lambda t: re.sub(r".*;@800B.*", "    ld b,9", t),
    "first line deleted": lambda t: re.sub(r".*;@800B.*\n", "", t),
    "label moved onto another": lambda t: t.replace("sub_800B:\n", "").replace("loc_800D", "sub_800B"),
    "label moved down": lambda t: re.sub(r"(sub_800B:\n)(.*\n)", r"\2\1", t),
}


@pytest.mark.parametrize("change", REARRANGEMENTS.values(), ids=REARRANGEMENTS)
def test_naming_an_address_in_the_notes_never_changes_rearranged_code(change):
    unpack_program(PLAIN)
    LISTING.write_text(change(LISTING.read_text()))
    wanted = pasmo(LISTING)
    note("0x800B name work", "0x800D name again")
    for _ in range(3):
        assert build() == wanted
        bunkai("unpack", "work")
    assert "twin" not in Path("work/notes.txt").read_text()


@pytest.mark.parametrize("change", ["copy above", "insert beneath the label", "rename it too"])
def test_a_pointer_in_another_part_follows_its_label(change):
    source = "org 0x8000 / defw work / start: call work / jr start / work: ld b,4 / inc b / ret"
    unpack(program(source), """
        files:
          game.bin:
            load: 0x8000
            max_size: 100
            parts:
              head: {kind: code, cpu: z80, at: 0..1}
              main: {kind: code, cpu: z80, at: 2..10, entries: [0x8002]}
        """)
    note("0x8000..0x8001 pointer", node="game.bin/head")
    bunkai("unpack", "work")
    if change == "copy above":
        copy = routine(LISTING.read_text(), "sub_8007").replace("sub_8007", "twin")
        replace(LISTING, "sub_8007:", copy + "sub_8007:")
        assert build() == program(source.replace("work: ", "ld b,4 / inc b / ret / work: "))
    else:
        insert_before(0x8007, "di")
        if change == "rename it too":
            LISTING.write_text(LISTING.read_text().replace("sub_8007", "work"))
        assert build() == program(source.replace("work: ", "work: di / "))


def test_building_after_renaming_only_a_definition_says_to_unpack():
    unpack_program(PLAIN)
    replace(LISTING, "sub_800B:", "work:")
    assert "'sub_800B' was renamed to 'work'; run 'bunkai unpack'" in refused("build", "work", "-o", "out")


def test_a_label_renamed_to_a_constant_is_reported_at_its_line():
    unpack_program(PLAIN)
    replace(LISTING, "sub_800B:", "ram_C000:")
    assert re.search(r"main.asm:\d+: error: 'ram_C000' is already defined", refused("unpack", "work"))


def test_a_line_that_was_moved_can_be_named():
    unpack_program(PLAIN)
    text = LISTING.read_text()
    block = re.search(r".*;@8003.*\n.*;@8006.*\n", text)[0]
    LISTING.write_text(re.sub(r"(.*;@8011)", block + r"\1", text.replace(block, "")))
    wanted = pasmo(LISTING)
    note("0x8006 name store")
    assert "warning" not in bunkai("unpack", "work").stderr
    assert re.search(r"store:\n.*;@8006.*\n.*;@8011", LISTING.read_text()) and build() == wanted


def test_a_name_inside_an_instruction_stays_with_it():
    unpack_program("ld (patch+1),a / call patch / jr $ / patch: ld b,7 / ret")
    note("0x8009 name count")
    bunkai("unpack", "work")
    insert_before(0x8008, "inc c")
    assert "'count' names a byte of the line marked 8008" in refused("build", "work", "-o", "out")
    (equate,) = [line for line in LISTING.read_text().splitlines(True) if line.startswith("count:")]
    LISTING.write_text(LISTING.read_text().replace(equate, ""))
    edit_line(0x8008, lambda line: equate + line)
    assert build() == program("org 0x8000 / ld (patch+2),a / call patch / jr $ / patch: inc c / ld b,7 / ret")
