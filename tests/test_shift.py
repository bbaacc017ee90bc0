"""`verify --shift`."""

import re
from pathlib import Path

import pytest
from boards import build_tombo
from support import bunkai, bunkai_json, refused, replace, snapshot, write
from z80 import LISTING, note, unpack_program

TOMBO_LISTING = Path("work/files/maincpu/main.asm")


def test_the_sample_game():
    bunkai("unpack", build_tombo(), "-o", "work", "--profile", "vulgus")
    before, text = snapshot("work"), TOMBO_LISTING.read_text()
    result = bunkai_json("verify", "work", "--shift", "--frames", 2000)
    assert (result["difference"], result["frames"]) == (None, 2000) and snapshot("work") == before
    assert result["moved_code_bytes"] > 1200 and result["executed_bytes"] > 0.85 * result["moved_code_bytes"]

    # A call, an entry of a table of states, and the address of a table of data.
    for pattern in r"call (sub_00FA)", r"defw (loc_0450)|jp (loc_0450)|defw (loc_03\w\w)", r"ld hl,(data_0[2-6]\w\w)":
        found = re.search(f"(?:{pattern}) +;@(\\w+)", text)
        label = next(group for group in found.groups() if group)
        TOMBO_LISTING.write_text(text.replace(found[0], found[0].replace(label, "0x" + label[-4:])))
        result = bunkai_json("verify", "work", "--shift", "--frames", 2000, status=1)
        assert result["difference"] in ("picture", "outputs") and result["suspect"] == int(found.groups()[-1], 16), found[0]
    assert f"Frame {result['frames']} differs" in bunkai("verify", "work", "--shift", status=1).stdout


BARE = """
    ld sp,0xF000 / call first / call second / jr $
    first: ld a,1 / ret
    second: ld hl,table / ld de,2 / add hl,de / ld a,(hl) / ret
    table: defb 1,2,3
"""


@pytest.mark.parametrize("fact, suspect", [(None, None), ("0x800E number", 0x800E)])
def test_a_bare_program_is_judged_by_its_path(fact, suspect):
    unpack_program(BARE)
    if fact:
        note(fact)
        bunkai("unpack", "work")
    result = bunkai_json("verify", "work", "--shift", "--frames", 2, status=int(bool(fact)))
    assert (result["difference"], result["suspect"]) == (fact and "flow", suspect)


def test_an_address_in_halves():
    unpack_program(BARE)
    replace(LISTING, "ld hl,data_8017", "ld l,0x18\n ld h,0x80")
    assert "stored in halves" in bunkai_json("verify", "work", "--shift", "--frames", 2, status=1)["cause"]


def test_refusals():
    unpack_program("jr $ / defs 2046,0x41")
    assert "no code has room to move" in refused("verify", "work", "--shift")
    assert "wanted a project" in refused("verify", "game.bin", "--shift")
    assert "needs --shift" in bunkai("verify", "work", "--frames", 5, status=2).stderr
