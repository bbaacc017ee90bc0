"""`diff` and `port`. The right answers come from pasmo's symbols and from the script generator."""

import random
import re
from pathlib import Path

import clocktower
import po
import pytest
from boards import build_tombo
from support import ROOT, bunkai, bunkai_json, refused, replace, run, snapshot, write
from z80 import program

TOMBO = ROOT / "examples/tombo"


def symbols(source, *options):
    run("pasmo", *options, source, "symbols.bin", "symbols.txt")
    return {name: int(value, 16) for name, value in re.findall(r"(\w+)\s+EQU\s+0(\w+)H", Path("symbols.txt").read_text())}


def tombo_names(revision):
    """Constants are in capitals."""
    return {name: value for name, value in symbols(TOMBO / f"revision{revision}.asm", "-I", TOMBO).items() if name.islower()}


def add_notes(project, node, lines):
    with open(f"{project}/notes.txt", "a") as notes:
        notes.writelines(f"{node} {line}\n" for line in lines)


def notes_of(project):
    return [line.split(" ", 1)[1] for line in Path(project, "notes.txt").read_text().splitlines() if line[0] != "#"]


def names_of(project):
    return {line.split()[2]: int(line.split()[0], 16) for line in notes_of(project) if line.split()[1] == "name"}


def changes(item):
    return [line["sign"] + line["text"] for line in item["lines"] if line["sign"] in "+-"]


def test_the_sample_game():
    old, new = tombo_names(1), tombo_names(2)
    for revision in (1, 2):
        bunkai("unpack", build_tombo(f"set{revision}", revision), "-o", f"v{revision}", "--profile", "vulgus")
    found = bunkai_json("diff", "set1", "set2", "--profile", "vulgus", status=1)["differences"]
    assert [(item["old"]["address"], item["new"]["address"]) for item in found] == [(old[n], new[n]) for n in ("hatch_hornet", "eat_berry")]
    assert changes(found[0]) == ["-ld (hl),0x28", "+ld (hl),0x1C"]
    assert changes(found[1]) == ["+ld hl,ram_E028", "+inc (hl)", "+ld d,0x04", "+rst 0x38"]
    assert "0 changed, 0 added, 0 removed" in bunkai("diff", "v1", "v1").stdout

    given = {address: name for name, address in old.items()}
    add_notes("v1", "maincpu/main", [f"{address} name {name}" for address, name in given.items()])
    result = bunkai_json("port", "v1", "v2")
    carried = names_of("v2")
    assert carried == {name: new[name] for name in carried}
    assert result["names"] == {"carried": len(carried), "total": len(given)} and len(carried) >= 0.98 * len(given)
    assert {item["text"] for item in result["unmatched"]} == set(given.values()) - set(carried)
    assert "ld hl,lives" in Path("v2/files/maincpu/main.asm").read_text()
    before = snapshot("v2")
    assert bunkai_json("port", "v1", "v2") == result and snapshot("v2") == before


STEPS = ["ld a,(v{v})", "ld (v{v}),a", "ld hl,v{v} / inc (hl)", "ld b,{n}", "cp {n}", "add a,c", "ret z", "call r{r}", "call nz,r{r}", "ld (ix+{k}),a"]


def random_routine(rng, name, callees, variables):
    body = [step.format(v=rng.choice(variables), n=rng.randrange(256), k=rng.randrange(8), r=rng.choice(callees))
            for step in rng.choices(STEPS, k=rng.randrange(2, 16))]
    return [f"{name}:", *body[: len(body) // 2], f"{name}_loop: nop", *body[len(body) // 2 :], f"djnz {name}_loop", "ret"]


def save_program(name, routines, variables):
    source = ["org 0", *(f"v{v} equ {0xC000 + i}" for i, v in enumerate(variables))]
    source += [*(f"call {routine[0][:-1]}" for routine in sorted(routines)), "jr $", *sum(routines, [])]
    write(f"{name}.bin", program("\n".join(source)))
    bunkai("unpack", f"{name}.bin", "-o", name, "--cpu", "z80")
    return symbols("source.asm")


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_and_edited_programs(seed):
    rng, variables = random.Random(seed), list(range(80))
    routines = [random_routine(rng, f"r{i}", range(110), variables) for i in range(120)]
    old = save_program("old", routines, variables)
    routines = routines[:117] + [random_routine(rng, f"new{i}", range(110), variables) for i in range(3)]
    edited = rng.sample(routines[:110], 8)
    for routine in edited:
        routine.insert(rng.randrange(1, len(routine)), rng.choice(["scf", "rlca / rlca"]))
    rng.shuffle(routines)
    new = save_program("new", routines, variables[:30] + [100, 101] + variables[30:])

    found = bunkai_json("diff", "old", "new", status=1)["differences"]
    changed = {item["old"]["address"] for item in found if item["change"] == "changed"}
    # A removed routine whose call now goes to a new one may count as rewritten.
    assert changed - {0, old["r117"], old["r118"], old["r119"]} == {old[routine[0][:-1]] for routine in edited}
    add_notes("old", "old.bin/main", [f"{address} name {name}" for name, address in old.items() if name in new])
    result = bunkai_json("port", "old", "new")["names"]
    assert names_of("new") == {name: new[name] for name in names_of("new")}
    assert result["carried"] >= 0.98 * result["total"]


FIRST = """
    start: ld ix,0xC010 / call step / call show / ld a,(0xC000) / ld (0xC001),a / ld bc,0x9000 / jr start
    step: ld a,(ix+1) / inc a / ld (ix+1),a / ld a,(0xC000) / ld (0xC001),a / ret
    show: ld hl,data / ld a,(hl) / out (1),a / ld b,5 / ld (0xC002),a / ret
    data: defb 1,2,3,4,5,6,7,8 / defw step
"""


@pytest.mark.parametrize("old, new, wanted", [
    ("ld bc,0x9000", "ld bc,0x9100", ["-ld bc,0x9000", "+ld bc,0x9100"]),
    ("call step / call show", "call show / call step", ["-call sub_0015", "-call sub_0023", "+call sub_0023", "+call sub_0015"]),
    ("ld (0xC002),a", "ld (0xC000),a", ["-ld (ram_C002),a", "+ld (ram_C000),a"]),
    ("ld (0xC002),a", "ld (0xC007),a", ["-ld (ram_C002),a", "+ld (ram_C007),a"]),
    ("4,5,6", "4,9,6", ["-defb 0x05", "+defb 0x09"]),
    ("start: ", "start: nop / ", ["+nop"]),
    ("0xC00", "0xD00", []),
])
def test_what_counts_as_a_change(old, new, wanted):
    write("old.bin", program(FIRST))
    write("new.bin", program(FIRST.replace(old, new)))
    found = bunkai_json("diff", "old.bin", "new.bin", "--cpu", "z80", status=int(bool(wanted)))["differences"]
    assert sum(map(changes, found), []) == wanted


def test_port_carries_types_and_hints_and_keeps_what_the_target_says():
    for name, source in ("old", FIRST), ("new", FIRST.replace("inc a", "inc a / inc a").replace("0xC0", "0xD0").replace("b,5", "b,6")):
        bunkai("unpack", write(f"{name}.bin", program(source)), "-o", name, "--cpu", "z80")
    add_notes("old", "old.bin/main", ["0..3 record thing", "1 field thing.age", "0x15..0x22 ix thing", "0xC010..0xC017 array thing",
        "0x2F..0x36 words", "0x10 number", "0x23 name show", "0x23 above one", "0x23 above two", "0x29 comment five", "0 name begin", "0xC001 name taken"])
    replace("old/files/old.bin/main.asm", "sub_0015:", "; typed\nstep:")
    add_notes("new", "new.bin/main", ["0 name taken"])
    before = snapshot("old"), snapshot("new")
    dry = bunkai_json("port", "old", "new", "--dry-run")
    assert (snapshot("old"), snapshot("new")) == before
    assert bunkai_json("port", "old", "new") == dry and snapshot("old") == before[0]
    assert {(item["text"], item["reason"]) for item in dry["unmatched"]} == {
        ("five", "no match was found"), ("begin", "the target says something else there"), ("taken", "the target uses this name elsewhere")}
    assert set(notes_of("new")) == {"0 name taken", "0x0000..0x0003 record thing", "0x0001 field thing.age", "0x0015..0x0023 ix thing",
        "0xD010..0xD017 array thing", "0x0030..0x0037 words", "0x0010 number", "0x0024 name show", "0x0024 above one", "0x0024 above two",
        "0x0015 name step", "0x0015 above typed"}
    assert "(ix+thing_age)" in Path("new/files/new.bin/main.asm").read_text()
    assert "both source and target" in refused("port", "old", "old")


def test_names_follow_code_that_only_a_note_found():
    hidden = "defb 0x40,0x49,0x52,0x5B,0x64 / ret"
    for name, head in ("old", ""), ("new", "nop / "):
        source = f"{head}ld a,1 / ld b,2 / ld c,3 / call last / jr $ / {hidden} / last: ld d,4 / ld e,5 / ld h,6 / ret"
        bunkai("unpack", write(f"{name}.bin", program(source)), "-o", name, "--cpu", "z80")
    add_notes("old", "old.bin/main", ["11 code", "11 name hidden", "13 comment odd"])
    assert bunkai_json("port", "old", "new")["unmatched"] == []
    assert set(notes_of("new")) == {"0x000C code", "0x000C name hidden", "0x000E comment odd"}


def test_the_entries_of_a_real_bios_keep_their_names():
    """The MSX standard fixes where each entry is. The two ROMs differ in much else."""
    entries = [0x08, 0x0C, 0x10, 0x14, 0x18, 0x1C, 0x20, 0x24, 0x38, 0x3B, 0x3E, *range(0x41, 0x66, 3), 0x66, *range(0x69, 0x15C, 3)]
    for name, rom in ("old", "msx1"), ("new", "msx2"):
        options = [word for entry in [0, *entries] for word in ("--entry", entry)]
        bunkai("unpack", f"/usr/share/cbios/cbios_main_{rom}.rom", "-o", name, "--cpu", "z80", *options)
    add_notes("old", "cbios_main_msx1.rom/main", [f"{entry} name at_{entry}" for entry in entries])
    assert bunkai_json("port", "old", "new")["unmatched"] == []
    assert names_of("new") == {f"at_{entry}": entry for entry in entries}


def save_script(folder, pieces):
    for name, data in zip(("CT.ADO", "CT.ADT"), clocktower.link(pieces)):
        write(f"{folder}/{name}", data)


def test_scenes_and_translations_of_scripts():
    pieces = clocktower.generate(labels=120).pieces
    save_script("pc", pieces)
    call = [clocktower.words(0xFF22, 1)]
    texts = [piece for piece in pieces if isinstance(piece, str)]
    scene = [clocktower.RET, *clocktower.message("あたらしい"), clocktower.words(0xFF4B, 7, 7, 0xFF36)]
    last = len(pieces) - 1 - pieces[::-1].index(clocktower.RET, 60)
    changed = [piece + "か" if piece == texts[3] else piece for piece in pieces]
    save_script("psx", call + changed[:last] + scene + changed[last:])
    bunkai("unpack", "pc", "-o", "old", "--profile", "clocktower", "--lang", "en")
    bunkai("unpack", "psx", "-o", "new", "--profile", "clocktower-psx")

    found = bunkai_json("diff", "old", "psx", "--new-profile", "clocktower-psx", "--full", status=1)["differences"]
    assert [item["change"] for item in found] == ["changed", "changed", "added"]
    assert found[2]["new"]["address"] == len(clocktower.link(call + changed[:last])[0]) + 2
    assert "あたらしい" in "".join(changes(found[2]))

    originals = po.originals("old/translation.en.po")
    po.translate({text: f"line {i}" for i, text in enumerate(originals) if text}, "old/translation.en.po")
    add_notes("old", "CT.ADO", [f"{len(clocktower.link(pieces[:last])[0]) + 2} name ending"])
    result = bunkai_json("port", "old", "new")
    assert result["translations"]["carried"] == result["translations"]["total"] == len(texts) and result["fuzzy"] == 1
    assert names_of("new") == {"ending": len(clocktower.link(call + changed[:last] + scene)[0]) + 2}
    assert f"{len(texts) - 1} translated messages, 1 fuzzy translation, 1 untranslated" in run("msgfmt", "--statistics", "new/translation.en.po").stderr
    bunkai("build", "new", "-o", "out")
    assert Path("out/CT.ADO").read_bytes().count(clocktower.cells("line ")) == len(texts) - 1


def test_files_that_are_no_programs():
    for name, data in {"a/same": b"1", "b/SAME": b"1", "a/edited": b"abcd", "b/edited": b"abXd", "a/gone": b"22", "b/one": b"3", "b/two": b"4"}.items():
        write(name, data)
    assert bunkai("diff", "a", "b", status=1).stdout.splitlines()[:-1] == [
        "changed raw: edited -> edited", "    bytes that differ: 1, the first at offset 0x2",
        "removed raw: gone, 2 bytes", "added raw: one, 1 bytes", "added raw: two, 1 bytes"]
    assert "no node 'x'" in refused("diff", "a", "b", "--node", "x")
