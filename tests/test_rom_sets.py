"""Chips found, joined into regions and built back, from sets as people keep them."""

import random
import re
import shutil
import zlib
from pathlib import Path

import pytest
from PIL import Image
from rom_sets import SETS, listed_chips, make_set, save_set
from support import bunkai, grades, refused, replace, run, snapshot, write


def round_trip(game, *options):
    messages = bunkai("unpack", game, "-o", "work", *options).stderr
    bunkai("build", "work", "-o", "out")
    return snapshot("out"), messages


def differences(before, after):
    assert before.keys() == after.keys()
    return {(name, at) for name in before for at, byte in enumerate(before[name]) if byte != after[name][at]}


@pytest.mark.parametrize("name", SETS)
def test_self_made_set(name):
    files = make_set(name)
    built, messages = round_trip(save_set("mine", files), "--profile", name)
    assert built == files
    for chip in listed_chips()[name]:
        found = f"{zlib.crc32(files[chip['name']]):08x}"
        wanted = f"{chip['name']}, {chip['size']} bytes, crc32 {chip['crc']}, sha1 {chip['sha1']}"
        assert any(wanted in line and found in line for line in messages.splitlines())
    assert set(grades().values()) <= {"exact", "opaque"}
    listings = {path.stem for path in Path("work").rglob("*.asm")}
    extra = {"galaxian": set(), "1942": {"sound", "bank0", "bank1", "bank2"}}.get(name, {"sound"})
    assert listings == {"main", *extra}
    assert "warning" not in bunkai("build", "work", "-o", "out").stderr


def test_self_made_set_without_a_profile_gets_a_hint():
    assert "add --profile galaxian" in round_trip(save_set("mine", make_set("galaxian")))[1]


def piped_zip(files):
    return write("set.zip", run("zip", "-r", "-", ".", cwd=save_set("chips", files), text=False).stdout)


def rotated_names(files):
    names = list(files)
    return save_set("set", dict(zip(names[1:] + names[:1], files.values())))


KEEPINGS = {
    "zip": lambda files: save_set("set.zip", files),
    "7z": lambda files: save_set("set.7z", files),
    "piped zip": piped_zip,
    "renamed": lambda files: save_set("set", {f"{i}.rom": data for i, data in enumerate(files.values())}),
    "names mixed up": rotated_names,
    "upper-case": lambda files: save_set("set.zip", {name.upper(): files[name] for name in files}),
    "nested": lambda files: save_set("set.zip", {f"a/b c/{name}": files[name] for name in files}),
    "extra files": lambda files: save_set(
        "set.zip", {**files, "readme.txt": b"hello", "__MACOSX/._7l": bytes(2048)}
    ),
}


@pytest.mark.parametrize("keeping", KEEPINGS)
def test_set_is_recognised_however_it_is_kept(keeping):
    files = make_set("galaxian", true_crcs=True)
    assert round_trip(KEEPINGS[keeping](files))[0] == files
    assert Path("work/files/gfx/sprites.png").exists()


def split_clone(true_crcs):
    parent, clone = make_set("vulgus", true_crcs), make_set("vulgusa", true_crcs)
    return parent, clone, {name: clone[name] for name in clone if name not in parent}


@pytest.mark.parametrize("parent_name, true_crcs", [("vulgus.zip", True), ("vulgus.7z", True), ("vulgus", False)])
def test_split_clone_beside_its_parent(parent_name, true_crcs):
    parent, clone, own = split_clone(true_crcs)
    beside = save_set("roms/" + parent_name, parent)
    options = [] if true_crcs else ["--profile", "vulgusa"]
    assert round_trip(save_set("roms/vulgusa.zip", own), *options)[0] == clone
    before = snapshot("work")
    bunkai("unpack", "work")
    assert snapshot("work") == before
    assert "may not overlap the original" in refused("build", "work", "-o", beside)
    shutil.move("roms", "moved")
    bunkai("build", "work", "-o", "again", "--game", save_set("whole.zip", clone))
    assert snapshot("again") == clone


def test_split_clone_without_its_parent():
    messages = refused("unpack", save_set("vulgusa.zip", split_clone(True)[2]), "-o", "work")
    assert "1-8n.bin" in messages and "put the set vulgus beside this one" in messages


def test_parent_with_a_bad_chip_and_a_project_of_its_name():
    parent, _, own = split_clone(True)
    write("vulgus/notes.txt", "mine")
    save_set("vulgus.zip", {**parent, "1-3d.bin": bytes(8192)})
    messages = refused("unpack", save_set("vulgusa.zip", own), "-o", "work")
    assert "found ../vulgus/1-3d.bin, 8192 bytes" in messages and "name the set with --profile" in messages
    assert Path("work/files/tiles.png").exists() and not Path("work/files/chars.png").exists()


def test_merged_set():
    parent, clone, own = split_clone(True)
    merged = {**parent, **{"vulgusa/" + name: own[name] for name in own}, **make_set("vulgusj", True)}
    built, messages = round_trip(save_set("vulgus.zip", merged))
    assert built == parent and "fits vulgus, vulgusa, vulgusj; taking vulgus " in messages
    bunkai("unpack", "vulgus.zip", "-o", "other", "--profile", "vulgusa")
    bunkai("build", "other", "-o", "other_out")
    assert snapshot("other_out") == clone


def test_missing_chip_stops_only_its_region():
    files = make_set("vulgus", true_crcs=True)
    save_set("set", files)
    Path("set/e9.bin").unlink()
    messages = refused("unpack", "set", "-o", "work")
    assert "e9.bin, 256 bytes, crc32 beacf13c" in messages and "proms" in messages
    assert Path("work/files/maincpu/main.asm").exists() and Path("work/files/tiles.png").exists()
    write("set/e9.bin", files["e9.bin"])
    assert round_trip("set")[0] == files
    assert Path("work/files/proms/palette.csv").exists() and not Path("work/files/e8.bin").exists()


def test_missing_chip_that_nothing_reads():
    files = make_set("vulgus", true_crcs=True)
    del files["82s126.9k"]
    built, messages = round_trip(save_set("set", files))
    assert built == files and "82s126.9k" in messages


@pytest.mark.parametrize("size", [2048, 2047])
def test_bad_chip(size):
    files = {**make_set("galaxian", true_crcs=True), "1h.bin": bytes(size)}
    messages = refused("unpack", save_set("set", files), "-o", "first")
    assert "1h.bin, 2048 bytes, crc32 39fb43a4" in messages
    assert f"1h.bin, {size} bytes, crc32 {zlib.crc32(bytes(size)):08x}" in messages
    assert not Path("first/files/gfx").exists()
    if size == 2048:
        assert round_trip("set", "--profile", "galaxian")[0] == files


def test_two_differing_candidates():
    files = {**make_set("galaxian"), "old/7l": bytes(2048)}
    assert "both 7l and old/7l" in refused("unpack", save_set("set", files), "-o", "w", "--profile", "galaxian")


def test_rar_and_password():
    assert "RAR" in refused("unpack", write("set.rar", b"Rar!\x1a\x07\0" + bytes(50)), "-o", "work")
    run("zip", "-r", "-P", "secret", "set.zip", save_set("set", make_set("galaxian")).name)
    assert "password" in refused("unpack", "set.zip", "-o", "work")


def test_edits_reach_the_right_chips():
    files = make_set("1942")
    round_trip(save_set("set", files), "--profile", "1942")
    replace("work/files/maincpu/bank2.asm", "ret", "rst 0")
    first = Path("work/files/proms/palette.csv").read_text().splitlines()[3]
    replace("work/files/proms/palette.csv", first, "2,#0e1f8f")
    replace("work/files/proms/tile_lookup.csv", "\n1,%d," % files["sb-4.d6"][8], "\n1,99,")
    bunkai("build", "work", "-o", "out", "--patch", "hack.bps")
    built = snapshot("out")
    colour = ["sb-5.e8", "sb-6.e9", "sb-7.e10"]
    assert differences(files, built) == {("srb-07.m7", 2), ("sb-4.d6", 8), *[(name, 2) for name in colour]}
    assert [built[name][2] for name in colour] == [1, 2, 8] and built["sb-4.d6"][8] == 99
    assert Path("hack.srb-07.m7.bps").exists()


def flip_pixel(sheet, at):
    picture = Image.open(f"work/files/gfx/{sheet}.png")
    picture.putpixel(at, picture.getpixel(at) ^ 1)
    picture.save(f"work/files/gfx/{sheet}.png")


def test_two_views_of_the_same_bytes():
    files = make_set("galaxian")
    round_trip(save_set("set", files), "--profile", "galaxian")
    flip_pixel("tiles", (7, 0))
    flip_pixel("sprites", (31, 0))
    bunkai("build", "work", "-o", "out")
    assert differences(files, snapshot("out")) == {("1k.bin", 0), ("1k.bin", 32)}
    assert "failed" not in grades().values()
    flip_pixel("sprites", (15, 1))
    assert re.search("gfx/tiles.*gfx/sprites|gfx/sprites.*gfx/tiles", refused("build", "work", "-o", "out"))


INTERLEAVED = """
    files:
      even: {region: joined, offset: 0, step: 4, width: 2}
      odd: {region: joined, offset: 2, step: 4, width: 2}
    regions:
      joined: {size: 20, fill: 0xFF}
"""


def test_interleaved_chips_and_bytes_that_no_chip_holds():
    even, odd = random.Random(2).randbytes(8), random.Random(3).randbytes(8)
    round_trip(save_set("set", {"even": even, "odd": odd}), "--profile", write("p.yaml", INTERLEAVED))
    joined = b"".join(even[i : i + 2] + odd[i : i + 2] for i in range(0, 8, 2)) + b"\xff" * 4
    assert Path("work/files/joined").read_bytes() == joined
    write("work/files/joined", joined[:7] + b"!" + joined[8:])
    bunkai("build", "work", "-o", "out")
    assert snapshot("out") == {"even": even, "odd": odd[:3] + b"!" + odd[4:]}
    write("work/files/joined", joined[:19] + b"!")
    assert "no chip holds it" in refused("build", "work", "-o", "out")
    write("work/files/joined", joined[:19])
    assert "must keep the size" in refused("build", "work", "-o", "out")


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("offset: 2", "offset: 1", "overlaps another chip"),
        ("size: 20", "size: 10", "need 16 bytes"),
        ("  joined:", "  other:", "there is no region 'joined'"),
        ("offset: 2", "kind: raw", "give those to its region"),
    ],
)
def test_faulty_wiring(old, new, message):
    game = save_set("set", {"even": bytes(8), "odd": bytes(8)})
    profile = write("p.yaml", INTERLEAVED.replace(old, new))
    assert message in refused("unpack", game, "-o", "work", "--profile", profile)
