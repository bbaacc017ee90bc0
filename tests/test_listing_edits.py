"""What is typed into a listing: swapped and moved labels, remarks, and edits among data."""

import random
import re
from pathlib import Path

import pytest
from support import build, bunkai, grades, refused, replace, unpack
from z80 import LISTING, edit_line, insert_before, note, pasmo, program, unpack_program

NOTES = Path("work/notes.txt")
# `lone` is known only to the other part.
POINTED = """org 0x8000 / defw work,other,lone
start: call work / call other / jr start
work: ld b,4 / inc b / ret
other: inc c / ret
lone: inc d / inc e / ret"""
WORK, OTHER, LONE = 0x800E, 0x8012, 0x8014


def unpack_pointed():
    unpack(program(POINTED), f"""
        files:
          game.bin:
            load: 0x8000
            max_size: 100
            parts:
              head: {{kind: code, cpu: z80, at: 0..5, notes: 0x8000..0x8005 pointer}}
              main:
                kind: code
                cpu: z80
                at: 6..22
                notes: |
                  {WORK} name work
                  {OTHER} name other
                  {LONE} name lone
                  {LONE} code
        """)


def renamed(text, **names):
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)


def moved(text, label, address):
    return re.sub(rf"(.*;@{address:04X})", rf"{label}:\n\1", text.replace(f"{label}:\n", ""))


def pointers():
    return [int.from_bytes(data[at : at + 2], "little") for data in [build()] for at in (0, 2, 4)]


def change_listing(change):
    LISTING.write_text(change(LISTING.read_text()))


LABEL_EDITS = {
    "moved down": (lambda t: moved(t, "work", WORK + 2), [WORK + 2, OTHER, LONE]),
    "moved onto a label": (lambda t: moved(t, "work", OTHER), [OTHER, OTHER, LONE]),
    "moved with no uses": (lambda t: moved(t, "lone", LONE + 1), [WORK, OTHER, LONE + 1]),
    "moved to new code": (lambda t: t.replace("work:\n", "") + "work:\n    ret\n", [LONE + 3, OTHER, LONE]),
    "moved and renamed": (lambda t: renamed(moved(t, "work", WORK + 2), work="job"), [WORK + 2, OTHER, LONE]),
    "first line deleted": (lambda t: re.sub(r".*;@800E.*\n", "", t), [WORK, OTHER - 2, LONE - 2]),
    "swapped": (lambda t: renamed(t, work="lone", lone="work"), [WORK, OTHER, LONE]),
    "handed on": (lambda t: renamed(t, work="job", other="work"), [WORK, OTHER, LONE]),
    "swapped above new code": (
        lambda t: renamed(t.replace("work:\n", "work:\n    di\n"), work="other", other="work"),
        [WORK, OTHER + 1, LONE + 1],
    ),
}


@pytest.mark.parametrize("change, wanted", LABEL_EDITS.values(), ids=LABEL_EDITS)
def test_pointers_in_another_part_follow_a_label_but_not_a_name(change, wanted):
    unpack_pointed()
    change_listing(change)
    assert pointers() == wanted
    note(f"{WORK} comment changes the listing", f"{LONE + 2} name last")
    assert "warning" not in bunkai("unpack", "work").stderr
    assert pointers() == wanted


def test_a_listing_that_is_older_than_the_notes_moves_no_pointer():
    unpack_pointed()
    change_listing(lambda t: moved(t, "lone", LONE + 1))
    note(f"{WORK} name other", f"{OTHER} name work", f"{LONE} name alone")
    assert pointers() == [WORK, OTHER, LONE + 1]
    bunkai("unpack", "work")
    assert pointers() == [WORK, OTHER, LONE + 1] and re.search(r"alone:\n +inc e", LISTING.read_text())


@pytest.mark.parametrize(
    "change",
    [
        lambda t: moved(moved(t, "work", WORK + 2), "fresh", WORK),
        lambda t: moved(moved(t, "lone", LONE + 1), "fresh", LONE),
        lambda t: moved(moved(t, "work", OTHER), "other", WORK),
    ],
    ids=["new label", "new label and no uses", "only definitions swapped"],
)
def test_a_label_that_moved_and_was_replaced_stops_the_build(change):
    unpack_pointed()
    change_listing(change)
    for _ in range(2):
        assert re.search(r"main.asm:\d+: error: other parts point at .* another label", refused("build", "work", "-o", "out"))
        bunkai("unpack", "work")


def test_a_call_from_another_bank_follows_a_moved_label():
    fixed = "org 0 / call helper / ret / helper: inc a / inc b / ret / defs 0x40-$"
    unpack(program(fixed) + program("org 0x8000 / call 4 / ret"), """
        files:
          game.bin:
            parts:
              main: {kind: code, cpu: z80, at: 0..0x3F}
              bank: {kind: code, cpu: z80, at: 0x40..0x43, load: 0x8000}
        """)
    change_listing(lambda t: moved(t, "sub_0004", 5))
    assert build()[0x40:] == bytes.fromhex("cd0500 c9")
    replace(LISTING.with_stem("bank"), "ret", "halt")
    assert build()[0x40:] == bytes.fromhex("cd0500 76") and grades()["game.bin/main"] == "equivalent"


def test_swapped_names_reach_the_notes():
    unpack_pointed()
    change_listing(lambda t: renamed(t, work="other", other="work"))
    bunkai("unpack", "work")
    assert f"0x{WORK:04X} name other" in NOTES.read_text() and f"0x{OTHER:04X} name work" in NOTES.read_text()
    change_listing(lambda t: renamed(t, work="job", lone="work"))
    bunkai("unpack", "work")
    assert re.findall(r"name (\w+)", NOTES.read_text()) == ["other", "job", "work"]
    assert build() == Path("game.bin").read_bytes()


def test_words_in_braces_and_rows_of_semicolons_are_kept():
    unpack_program("call work / defb 0xED,0x6B / defw work / ret / work: inc a / ret")
    assert "{ld hl,(sub_8008)}" in LISTING.read_text()
    change_listing(lambda t: renamed(t, sub_8008="work"))
    replace(LISTING, ";@8000{flow}", ";@8000{flow, starts work} twice")
    replace(LISTING, ";@8007", ";@8007{never reached?}")
    replace(LISTING, "work:", ";;; Counting\n;;;;;;\nwork:")
    bunkai("unpack", "work")
    assert re.findall(r"0x(\w+) comment (.*)", NOTES.read_text()) == [("8000", "starts work twice"), ("8007", "never reached?")]
    assert "\n;;; Counting\n;;;;;;\nwork:" in LISTING.read_text()


TABLE = "ld a,(table) / call work / ret / work: ld (0xC000),a / ret / table: defb " + ",".join(str(0xE0 + n) for n in range(24))


def test_a_note_in_a_table_does_not_disturb_edits_further_down():
    unpack_program(TABLE)
    edit_line(0x8013, lambda line: line.replace("0xE9", "0x55"))
    insert_before(0x801B, "defb 1")
    wanted = pasmo(LISTING)
    note("0x800D name middle", "0x801D comment late")
    for _ in range(2):
        assert "warning" not in bunkai("unpack", "work").stderr
        assert pasmo(LISTING) == wanted and "middle:" in LISTING.read_text() and ";@801D late" in LISTING.read_text()


def edit_at_random(chance, word):
    text = LISTING.read_text()
    lines, labels = text.splitlines(), re.findall(r"^(\w+):", text, re.M)
    at = chance.choice([i for i, line in enumerate(lines) if line.startswith(" ") and ";@" in line])
    one, other = chance.sample(labels, 2)
    inserted = [f"{word}:", f"; {word}", f"    call {one} ; {word}", f"\n; {word}"]
    match chance.randrange(5):
        case 0:
            lines = renamed(text, **{one: other, other: one}).splitlines() + [f"; {word}"]
        case 1:
            lines[at] += f" {word}"
        case 2:
            note(f"{0x8000 + chance.randrange(35)} above {word}")
        case _:
            lines.insert(at, chance.choice(inserted))
    LISTING.write_text("\n".join(lines) + "\n")


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_merge_and_lose_nothing(seed):
    unpack_program(TABLE)
    chance, words = random.Random(seed), [f"w{n}w" for n in range(24)]
    for count, word in enumerate(words, 1):
        edit_at_random(chance, word)
        if count % 6 == 0:
            wanted = pasmo(LISTING)
            assert "edits conflict" not in bunkai("unpack", "work").stderr
            assert pasmo(LISTING) == wanted and all(word in LISTING.read_text() for word in words[:count])
