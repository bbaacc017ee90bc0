"""Pictures and RAM against MAME's. The programs never rest, so a slip of one cycle shows."""

import random
from pathlib import Path

import pytest
from boards import build_tombo, make_board, run_mame
from PIL import Image, ImageChops
from rom_sets import SETS
from support import bunkai, write

# Fills memory from BC to the page before D with noise that depends on R.
SCRIBBLE = """
scribble:
    ld a,r
    add hl,hl
    jr nc,mixed
    xor $2D
mixed:
    xor l
    ld l,a
    xor h
    ld (bc),a
    inc bc
    ld a,b
    cp d
    jr nz,scribble
    ret
"""

CAPCOM = f"""
    jp start
    org $08
    inc e
    jp count
    org $10
    push af
    ld a,($E000)
    inc a
    ld ($E000),a
    rrca
    rrca
    and $80
    ld ($C804),a
    pop af
count:
    ld (iy+0),l
    inc iy
    ei
    ret
start:
    ld sp,$F000
    ld iy,$E100
    ei
again:
    ld bc,$D000
    ld d,$E0
    call scribble
    ld bc,$CC00
    ld d,$CD
    call scribble
    ld ($C802),hl
    ld a,h
    ld ($C805),a
    ld a,l
    ld ($C806),a
    ld bc,($9FFF)
    add hl,bc
    ld bc,($BFFE)
    add hl,bc
    ld bc,($C003)
    add hl,bc
    ld ($C902),hl
    jr again
{SCRIBBLE}
"""

# Flips and stars change in the blank and in mid-picture; the writes use mirrors.
GALAXIAN = f"""
    jp start
    org $66
    push af
    xor a
    ld ($7001),a
    ld a,($7FFF)
    ld (iy+0),l
    inc iy
    ld a,($4000)
    inc a
    ld ($4400),a
    rrca
    rrca
    ld ($7006),a
    rrca
    ld ($77FF),a
    ld a,1
    ld ($7001),a
    pop af
    retn
start:
    ld sp,$4800
    ld iy,$4100
    ld a,1
    ld ($7004),a
    ld ($7001),a
again:
    ld bc,$5F00
    ld d,$60
    call scribble
    ld bc,$5400
    ld d,$58
    call scribble
    ld a,l
    or h
    ld ($7004),a
    ld bc,($6FFF)
    add hl,bc
    ld bc,($3FFF)
    add hl,bc
    jr again
{SCRIBBLE}
"""

CAPCOM_RAM, GALAXIAN_RAM = (0xE000, 0xEFFF), (0x4000, 0x43FF)


def differing_pixels(a, b):
    a, b = Image.open(a).convert("RGB"), Image.open(b).convert("RGB")
    assert a.size == b.size
    return sum(pixel != (0, 0, 0) for pixel in ImageChops.difference(a, b).getdata()) if a != b else 0


def check(name, frames, ram, *options):
    dump = f"{ram[0]}..{ram[1]}=ram.bin"
    arguments = ["--profile", name, "--frames", frames, "--snapshot", "ours.png", "--dump", dump]
    bunkai("run", f"roms/{name}", *arguments, *options)
    assert Path("ram.bin").read_bytes() == Path(f"snap/{frames}.bin").read_bytes(), f"frame {frames}"
    assert differing_pixels("ours.png", f"snap/{frames}.png") == 0, f"frame {frames}"


@pytest.mark.parametrize("name", SETS)
def test_random_scenes(name):
    source, ram = (GALAXIAN, GALAXIAN_RAM) if name == "galaxian" else (CAPCOM, CAPCOM_RAM)
    # The frame count drives the flips, so these meet every setting of them.
    stops = [1, 2, 7, 10, 13, 16, 21, 28, 35, 42]
    make_board(name, source)
    run_mame(name, stops, ram)
    for frames in stops:
        check(name, frames, ram)


def test_watchdog():
    source = " ld hl,$4000\n inc (hl)\nspin: inc de\n ld ($4002),de\n ld a,(hl)\n cp 3\n jr nz,spin\n ld a,($7800)\n jr spin\n"
    make_board("galaxian", source)
    run_mame("galaxian", [8, 9, 40], GALAXIAN_RAM)
    for frames in (8, 9, 40):
        check("galaxian", frames, GALAXIAN_RAM)
    messages = bunkai("run", "roms/galaxian", "--profile", "galaxian").stderr
    assert "the watchdog reset the CPU 2 times, first in frame 8" in messages


FIELDS = {
    "coin1": (":SYSTEM", "Coin 1"),
    "start1": (":SYSTEM", "1 Player Start"),
    "fire": (":P1", "P1 Button 1"),
    "left": (":P1", "P1 Left"),
    "right": (":P1", "P1 Right"),
    "up": (":P1", "P1 Up"),
    "down": (":P1", "P1 Down"),
}


def test_sample_game():
    rng, script, presses = random.Random(3), "", {}
    for start in range(20, 3000, 20):
        buttons = ["fire", rng.choice(["left", "right"]), rng.choice(["up", "down", "coin1", "start1"])]
        end = start + rng.randrange(3, 18)
        script += f"{start}..{end} {' '.join(buttons)}\n"
        presses[start] = [(*FIELDS[button], 1) for button in buttons]
        presses[end + 1] = [(*FIELDS[button], 0) for button in buttons]
    build_tombo()
    run_mame("vulgus", [1000, 3000], CAPCOM_RAM, presses)
    for frames in (1000, 3000):
        check("vulgus", frames, CAPCOM_RAM, "--inputs", write("inputs.txt", script))
    top_score = Path("ram.bin").read_bytes()[23:26]
    assert int(top_score.hex()) > 1000
