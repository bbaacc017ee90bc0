"""Code or data, unaided."""

import random
import re
from pathlib import Path

import pytest
from support import DATA, ROOT, build, bunkai, refused, run, write
from truth import cbios_truth, found_code, pasmo_truth, sdcc_truth, wrong
from z80 import LISTING, insert_before, note, program, unpack_program


def share_wrong(image, load, entries, truth):
    assert len(truth) > 500
    return len(wrong(truth, found_code(image, load, entries))) / len(truth)


@pytest.mark.parametrize("name", ["cbios_main_msx1", "cbios_sub"])
def test_cbios(name):
    assert share_wrong(*cbios_truth(name)) <= 0.015


@pytest.mark.parametrize("options", ["--opt-code-size", "--opt-code-speed --sdcccall 0", "--reserve-regs-iy --no-peep"])
def test_compiled_code(options):
    assert share_wrong(*sdcc_truth(DATA / "sdcc/adventure.c", *options.split())) <= 0.01
    assert "defw sub_" in Path("found.asm").read_text() or "defw loc_" in Path("found.asm").read_text()


def test_the_sample_game_has_every_table_at_its_length():
    tombo = ROOT / "examples/tombo"
    assert share_wrong(*pasmo_truth(tombo / "revision1.asm", 0, [0, 0x10], "-I", tombo)) <= 0.002
    lengths = [table.count("defw") for table in re.findall(r"(?:    defw (?:loc|sub)_.*\n)+", Path("found.asm").read_text())]
    assert sorted(lengths) == [2, 2, 3, 3, 4, 5, 6]


# Each handler is a lone `out`, which no guess would take for code. {r} is DE or BC, {l} and {h} its halves.
HANDLERS = "h0: out (c),d / ret / h1: out (c),e / ret / h2: out (c),h / ret"
TABLE = "table: defw h0,h1,h2"
INDEX = "ld a,(0xC000)"
FETCH = "ld {l},a / ld {h},0 / add hl,{r} / add hl,{r} / ld a,(hl) / inc hl / ld h,(hl) / ld l,a"
ADD = "adder: add a,l / ld l,a / ret nc / inc h / ret"
IDIOMS = {
    "table after the call": f"{INDEX} / call go / {TABLE} / go: pop hl / {FETCH} / jp (hl)",
    "nested helpers": f"{INDEX} / call go / {TABLE} / go: pop hl / call word / ex de,hl / jp (hl) / word: add a,a / call adder / ld e,(hl) / inc hl / ld d,(hl) / ret / {ADD}",
    "constant index": f"ld a,1 / call go / {TABLE} / go: pop hl / {FETCH} / jp (hl)",
    "mask too wide": f"{INDEX} / and 15 / ld hl,table / {FETCH} / jp (hl) / {TABLE}",
    "index doubled first": f"{INDEX} / and 0x3E / ld hl,table / call adder / ld {{l}},(hl) / inc hl / ld {{h}},(hl) / push {{r}} / ret / {ADD} / {TABLE}",
    "pushed return": f"ld {{r}},back / push {{r}} / {INDEX} / ld hl,table / {FETCH} / jp (hl) / {TABLE} / back: out (c),l / ret",
    "shared helper": f"ld hl,other / {INDEX} / call go / ld hl,table / ld a,(ix+2) / jp go / other: defw h0 / go: {FETCH} / jp (hl) / {TABLE}",
    "index from one": f"{INDEX} / or a / ret z / dec a / cp 3 / ret nc / ld hl,table / {FETCH} / jp (hl) / {TABLE}",
    "search table": f"{INDEX} / ld hl,table / ld b,3 / next: cp (hl) / inc hl / jr z,hit / inc hl / inc hl / djnz next / ret / hit: ld a,(hl) / inc hl / ld h,(hl) / ld l,a / jp (hl) / table: defb 7 / defw h0 / defb 9 / defw h1 / defb 27 / defw h2",
    "offsets": f"{INDEX} / cp 3 / ret nc / ld hl,table / ld {{l}},a / ld {{h}},0 / add hl,{{r}} / ld {{l}},(hl) / add hl,{{r}} / jp (hl) / table: defb h0-$ / defb h1-$ / defb h2-$",
    "high byte first": f"{INDEX} / cp 3 / ret nc / ld hl,table / add a,a / call adder / ld a,(hl) / inc hl / ld l,(hl) / xor 0x80 / ld h,a / jp (hl) / {ADD} / table: " + " / ".join(f"defb (h{n} >> 8)-128,h{n} & 255" for n in range(3)),
    "split table": f"{INDEX} / cp 3 / ret nc / ld {{l}},a / ld {{h}},0 / ld hl,lows / add hl,{{r}} / ld a,(hl) / ld hl,highs / add hl,{{r}} / ld h,(hl) / ld l,a / jp (hl) / lows: defb h0 & 255,h1 & 255,h2 & 255 / highs: defb h0 >> 8,h1 >> 8,h2 >> 8",
    "table of jumps": f"{INDEX} / cp 3 / ret nc / ld {{l}},a / ld {{h}},0 / ld hl,table / add hl,{{r}} / add hl,{{r}} / add hl,{{r}} / jp (hl) / table: jp h0 / jp h1 / jp h2",
    "indirect call": "ld hl,h0 / call via / ld iy,h1 / call deeper / ld ix,h2 / ld b,9 / wait: djnz wait / jp (ix) / via: jp (hl) / deeper: call via_iy / ret / via_iy: jp (iy)",
    "hook and operand": "ld a,0xC3 / ld (0xFD9F),a / ld hl,h0 / ld (0xFDA0),hl / ld {r},h1 / ld (patch+1),{r} / patch: jp h2",
    "inline bytes": "call far / defb 0xC9,0x3E / call h0 / call h1 / jp h2 / far: ex (sp),hl / ld {l},(hl) / inc hl / ld {h},(hl) / inc hl / ex (sp),hl / ret",
    "inline text": 'call say / defb "Hello, world",0 / call h0 / call h1 / jp h2 / say: pop hl / more: ld a,(hl) / inc hl / or a / jr z,done / out (1),a / jr more / done: jp (hl)',
    "test and skip": "call test / defb 65,skip-$-2 / jp h0 / skip: call h1 / jp h2 / test: ex (sp),hl / cp (hl) / inc hl / jr z,same / ld {l},(hl) / ld {h},0 / add hl,{r} / same: inc hl / ex (sp),hl / ret",
    "dropped return": f"call maybe / call h0 / call h1 / jp h2 / maybe: {INDEX} / or a / ret z / inc sp / inc sp / ret",
    "pointer to text": f'ld hl,words / call say / call h0 / call h1 / jp h2 / say: ld a,(hl) / out (1),a / ret / words: defb 1',
}


@pytest.mark.parametrize("pair", ["de", "bc"])
@pytest.mark.parametrize("source", IDIOMS.values(), ids=IDIOMS)
def test_idioms_are_followed_and_relocate(source, pair):
    filler = f"defs {random.Random(source + pair).randrange(200, 256)},0"
    source = f"jp main / {filler} / main: nop / {source.format(r=pair, h=pair[0], l=pair[1])} / {HANDLERS}"
    write("truth.asm", "".join(f" {line}\n" for line in f"org 0x8000 / {source}".split(" / ")).encode())
    image, load, entries, truth = pasmo_truth("truth.asm", 0x8000, [0x8000])
    assert wrong(truth, found_code(image, load, entries)) == []
    assert "guessed" not in Path("found.asm").read_text()
    unpack_program(source)
    insert_before(0x8003 + int(filler.split()[1][:3]), "inc c")
    if "data word" in bunkai("build", "work", "-o", "out", status=None).stderr:
        note("0x8000..0x8FFF settled")
    assert build() == program("org 0x8000\n" + source.replace("main:", "main: inc c /"))


def test_only_pointers_become_labels_in_the_sample_game():
    tombo = ROOT / "examples/tombo"
    account = run("pasmo", "-d", "-I", tombo, tombo / "revision1.asm", "game.bin").stdout
    words = {int(match[1], 16) + at for match in re.finditer(r"^(\w{4}):(\w+)\s+DEFW", account, re.MULTILINE) for at in range(0, 64, 2)}
    listing = bunkai("disasm", "game.bin", "--cpu", "z80", "--entry", 0, "--entry", 0x10).stdout
    assert {int(at, 16) for at in re.findall(r"defw .*;@(\w{4})", listing)} <= words
    assert 'T O M B O@"' in listing and '"GUARD THE RICE' in listing


def test_code_that_is_copied_to_ram():
    unpack_program("ld hl,body / ld de,0xF380 / ld bc,3 / ldir / jp 0xF380 / body: out (c),d / ret")
    assert "out (c),d" in LISTING.read_text() and "ld bc,0x0003" in LISTING.read_text()


def test_an_offset_is_not_taken_for_an_address():
    unpack_program("nop / ld hl,(0xC000) / ld de,0x0110 / add hl,de / ld a,(hl) / ret / defs 0x120-$,0x55", 0)
    insert_before(1, "nop")
    assert "the number 0x0110 may be" in refused("build", "work", "-o", "out")


def test_notes_declare_inline_arguments_and_override_guesses():
    unpack_program("rst 8 / defb 0x3E / out (c),d / call 0x1234 / ld a,(0xC000) / ld (0xC001),a / jp 0x8000")
    note("0x0008 inline 1", "0x1234 noreturn", "0x8007..0x800F data")
    bunkai("unpack", "work")
    listing = LISTING.read_text()
    assert "defb 0x3E" in listing and "out (c),d" in listing and "ld a," not in listing


def test_little_of_random_bytes_is_guessed_to_be_code():
    assert len(found_code(write("noise.bin", b"\xc9" + random.Random(3).randbytes(65535)), 0, [0])) < 1300


STATEMENTS = """ld a,(0xE0{0:02X}) / inc a / ld (0xE0{0:02X}),a | ld hl,0xE1{0:02X} / dec (hl) / ret nz | ld (ix+{1}),{0} | xor a / ld (0xE005),a
    | ld a,(ix+{1}) / and 15 / ret z | ld b,{1} / ld de,16 / add iy,de / djnz $-2 | call helper{1} | inc (ix+{1}) | ld de,0x03{0:02X} / rst 0x38
    | ld l,(ix+3) / ld h,(ix+4) / add hl,bc | bit 7,(ix+{1}) / jp nz,helper{1} | push bc / call helper{1} / pop bc | cp {0} / ret c""".split("|")
RESTARTS = """org 0 / jp state0 / org 0x18 / add a,l / ld l,a / ret nc / inc h / ret
    org 0x28 / add a,a / rst 0x18 / ld e,(hl) / inc hl / ld d,(hl) / ret
    org 0x30 / pop hl / rst 0x28 / ex de,hl / jp (hl) / org 0x38 / ld (0xED00),de / ret / org 0x60"""


def state_machine(rng):
    """Tables with no bound, each followed straight away by code that may be another's."""
    body = lambda: " / ".join(s.format(rng.randrange(256), rng.randrange(1, 12)) for s in rng.choices(STATEMENTS, k=rng.randrange(1, 6)))
    routines, count = [f"helper{n}: {body()} / ret" for n in range(1, 12)], 1
    for state in range(300):
        if state < count < 280 and (state == 0 or rng.random() < 0.15 or state == count - 1):
            length = rng.choice([2, 3, 4, 5, 8, 14, 27])
            index = rng.choice(["ld a,(0xE005)", "ld a,(ix+5)", "ld a,(ix+5) / and 31"])
            targets = [count + n if rng.random() < 0.9 or n == 0 else count for n in range(length)]
            routines.append(f"state{state}: {body()} / {index} / rst 0x30 / " + " / ".join(f"defw state{t}" for t in targets))
            count += length
        elif state < count:
            routines.append(f"state{state}: {body()} / ret")
    routines += [f"state{state}: {body()} / ret" for state in range(300, count)]
    rng.shuffle(routines)
    return "\n".join([RESTARTS, *routines])


def test_unbounded_tables_end_in_the_right_place():
    """A few entries are also likely code, so the bytes cannot settle every table."""
    true = mistaken = 0
    for seed in range(100, 112):
        listing = bunkai("disasm", write("game.bin", program(state_machine(random.Random(seed))))).stdout
        entries = set(re.findall(r"^(\w{4}):\w{4}\s+DEFW", run("pasmo", "-d", "source.asm", "x").stdout, re.MULTILINE))
        true += len(entries)
        mistaken += len(entries ^ set(re.findall(r"defw .*;@(\w{4})", listing)))
    assert true > 3000 and mistaken < true * 0.03
