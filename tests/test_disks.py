"""Disk images as containers, checked with mtools and fsck.fat."""

import random
import re
import shutil
from pathlib import Path

import pytest
from pc98 import SAMPLE_OFFSETS, SAMPLES, files_on, hard_disk, sample_disk, volume
from PIL import Image
from support import DATA, bunkai, bunkai_json, grades, refused, replace, run, snapshot, write

FDI_GAME_FOLDER = 4096 + 11 * 1024


def noise(size):
    return random.Random(size).randbytes(size)


def check_volume(image, offset, size):
    run(shutil.which("fsck.fat") or "/sbin/fsck.fat", "-n", write("cut.img", Path(image).read_bytes()[offset:][:size]))


@pytest.mark.parametrize("name, offset", SAMPLE_OFFSETS.items())
def test_a_picture_edited_in_a_packfile_on_a_disk(name, offset):
    original = sample_disk(name).read_bytes()
    wanted = files_on(name, offset)
    bunkai("archive", "extract", name, "-o", "members")
    assert snapshot("members") == wanted and "GAME/表示試験.録" in wanted
    assert bunkai("unpack", name, "-o", "work").stderr.count("\n") == 1
    found = grades()
    assert found[name] == found[f"{name}/GAME/GAIJI.BFT"] == found[f"{name}/GAME/表示試験.録/PIC16.PI"] == "exact"

    path = Path(f"work/files/{name}/GAME/見本1.DAT/PIC16.PI.png")
    picture = Image.open(path)
    picture.putdata([byte % 16 for byte in noise(64 * 48)])
    picture.save(path)
    bunkai("build", "work", "-o", "out")
    built = files_on(f"out/{name}", offset)
    assert len(built["GAME/見本1.DAT"]) > 2048
    assert built | {"GAME/見本1.DAT": b""} == wanted | {"GAME/見本1.DAT": b""}
    bunkai("unpack", write("new.dat", built["GAME/見本1.DAT"]), "-o", "again")
    assert Image.open("again/files/new.dat/PIC16.PI.png").tobytes() == picture.tobytes()
    new = Path("out", name).read_bytes()
    changed = sum(original[at : at + 1024] != new[at : at + 1024] for at in range(0, len(original), 1024))
    assert len(new) == len(original) and changed == 3 + -(-len(built["GAME/見本1.DAT"]) // 1024)


@pytest.mark.parametrize("name, cylinders, bits", [("a.hdi", 12, 12), ("a.nhd", 40, 16)])
def test_files_grow_shrink_come_and_go(name, cylinders, bits):
    for i in range(40):
        write(f"in/{'DEEP/' * (i % 3)}F{i}.BIN", noise(i * 311))
    write("in/A long name.text", b"long")
    data = volume(cylinders, "in", "-c", 1)
    assert f"FAT{bits}".encode() in data[:64]
    (offset,) = hard_disk(name, data)
    bunkai("unpack", name, "-o", "work")
    wanted, folder = snapshot("in"), Path("work/files", name)
    edits = {"F0.BIN": noise(9000), "F3.BIN": b"", "DEEP/F1.BIN": noise(70001), "F39.BIN": noise(513)}
    new = {f"DEEP/N{i}.TXT": noise(i * 100) for i in range(40)} | {"NEW/INNER/X": b"x", "F6.BIN": b"again"}
    for path, contents in (edits | new).items():
        write(folder / path, contents)
    lines = [f"add {path}" for path in new] + ["Remove  deep\\deep\\*", 'remove "\\f6.bin"', "remove ALONGN~1.TEX"]
    write(f"{folder}.changes.txt", "\r\n".join(lines).encode("utf-16"))
    bunkai("build", "work", "-o", "out")
    kept = {path: contents for path, contents in wanted.items() if not path.startswith(("DEEP/DEEP", "A long"))}
    assert files_on(f"out/{name}", offset) == kept | edits | new
    check_volume(f"out/{name}", offset, len(data))
    assert Path("out", name).read_bytes()[:offset] == Path(name).read_bytes()[:offset]
    bunkai("unpack", "work")
    assert grades()[name] == "equivalent"


def test_commands_on_two_partitions_and_japanese_names():
    write("in/OLD.TXT", b"old")
    first, second = hard_disk("a.hdi", volume(3, "in"), volume(3, "in"))
    listing = bunkai_json("archive", "list", "a.hdi")
    assert [m["name"] for m in listing["members"]] == ["partition1/OLD.TXT", "partition2/OLD.TXT"]
    assert Path("a.hdi").read_bytes()[listing["members"][1]["offset"] :][:3] == b"old"
    new = write("new", noise(5000))
    # Second bytes 5C and 61 ("a"), a first byte E5, and half-width kana that are also valid UTF-8.
    names = ["ソ/ヂ.TXT", "薔薇.DAT", "ﾃｱ"]
    bunkai("archive", "add", "a.hdi", *[word for name in names for word in (f"partition2/{name.lower()}", new)], "-o", "b.hdi")
    bunkai("archive", "replace", "b.hdi", "partition2/old.txt", new, "-o", "c.hdi")
    assert Path("c.hdi").read_bytes()[:second] == Path("a.hdi").read_bytes()[:second]
    assert files_on("c.hdi", second) == dict.fromkeys(["OLD.TXT", *names], noise(5000))
    bunkai("archive", "remove", "c.hdi", "*/OLD.TXT", "-o", "d.hdi")
    assert [m["name"] for m in bunkai_json("archive", "list", "d.hdi")["members"]] == [f"partition2/{name}" for name in names]
    assert "partition1/" in refused("archive", "add", "a.hdi", "X", new, "-o", "e.hdi")


def test_what_cannot_be_stored_is_refused():
    write("floppy.hdm", sample_disk("disk.fdi").read_bytes()[4096:])
    small = write("small", b"x")
    names = ["TOOLONGNAME", "A.B.C", "../X", "é", "GAME", "GAME/YUME.CFG", "GAME/YUME.CFG/X", "A B"]
    messages = refused("archive", "add", "floppy.hdm", *[word for name in names for word in (name, small)], "-o", "out")
    assert messages.count("cannot add") == len(names)
    assert "the disk is full" in refused("archive", "add", "floppy.hdm", "BIG", write("big", bytes(1250000)), "-o", "out")
    assert "top folder" in refused("archive", "add", "floppy.hdm", *[word for i in range(192) for word in (i, small)], "-o", "out")
    assert "no file GAME/" in refused("archive", "remove", "floppy.hdm", "GAME/", "-o", "out")
    assert "would change the input" in refused("archive", "remove", "floppy.hdm", "*", "-o", "floppy.hdm")
    assert "cut short" in refused("archive", "list", write("cut.fdi", Path("disk.fdi").read_bytes()[:99999]))
    assert not Path("out").exists()

    bunkai("unpack", "disk.fdi", "-o", "work")
    write("work/files/disk.fdi.changes.txt", "delete X\nadd MISSING\n")
    messages = refused("build", "work", "-o", "out")
    assert "changes.txt:1" in messages and "changes.txt:2" in messages
    write("work/files/disk.fdi.changes.txt", "remove GAME/YUME.CFG\n")
    write("work/files/disk.fdi/GAME/YUME.CFG", b"edited")
    assert "also to be removed" in refused("build", "work", "-o", "out")


def test_a_damaged_disk_gives_what_is_sound_and_spares_shared_clusters():
    data = bytearray(sample_disk("disk.fdi").read_bytes())
    data[FDI_GAME_FOLDER + 3 * 32 + 26] = data[FDI_GAME_FOLDER + 2 * 32 + 26]
    write("disk.fdi", data)
    assert "YUME.CFG is left out" in bunkai("archive", "extract", "disk.fdi", "-o", "members").stderr
    assert len(snapshot("members")) == 3
    assert "shares clusters" in refused("archive", "replace", "disk.fdi", "GAME/見本1.DAT", write("new", b"x"), "-o", "out")
    bunkai("archive", "replace", "disk.fdi", "GAME/GAIJI.BFT", "new", "-o", "out")


def test_profiles_apply_on_a_disk_that_holds_several_games():
    settings = {"th04": bytes([1, 3, 2, 2, 1, 1, 0, 0, 0, 10]), "th05": bytes([3, 3, 3, 2, 1, 1, 0, 0, 0, 13])}
    for game, contents in settings.items():
        write(f"in/{game.upper()}/MIKO.CFG", contents)
    (offset,) = hard_disk("start.hdi", volume(4, "in"))
    packfiles = {f"{game.upper()}/{path.name}": path for game in settings for path in (DATA / "touhou" / game).iterdir()}
    bunkai("archive", "add", "start.hdi", *[word for pair in packfiles.items() for word in pair], "-o", "all.hdi")
    assert "th04, th05" in bunkai("unpack", "all.hdi", "-o", "other").stderr
    bunkai("unpack", "all.hdi", "-o", "work", "--profile", "th05")
    replace("work/files/all.hdi/TH05/MIKO.CFG.csv", "lunatic,3,3,fm86", "easy,6,3,off")
    bunkai("build", "work", "-o", "out")
    assert files_on("out/all.hdi", offset) == files_on("all.hdi", offset) | {"TH05/MIKO.CFG": bytes([0, 6, 3, 0, 1, 1, 0, 0, 0, 11])}


@pytest.mark.parametrize(
    "game, name, old, row, edited, new",
    [
        ("th01", "REIIDEN.CFG", b"REIIDEN\1\1\1\2", "normal,1,1,2", "hard,0,1,4", b"REIIDEN\2\0\1\4"),
        ("th02", "HUUMA.CFG", b"\1\1\3\2\0\0\0\0", "normal,1,3,2,0,0x0000,0", "easy,1,3,2,1,0x0000,1", b"\0\1\3\2\1\0\0\1"),
        ("th03", "yume.cfg", b"\1\1\3\x77\0\0\0\0", "fm,joy_vs_key,lunatic", "midi,key_vs_joy,easy", b"\2\2\0\x77\0\0\0\0"),
    ],
)
def test_settings_are_named_fields(game, name, old, row, edited, new):
    shutil.copytree(DATA / "touhou" / game, "game")
    write(f"game/{name}", old)
    bunkai("unpack", "game", "-o", "work")
    replace(f"work/files/{name.upper()}.csv", row, edited)
    bunkai("build", "work", "-o", "out")
    assert Path("out", name).read_bytes() == new


def test_what_an_older_bunkai_left_raw_stays_raw():
    for name in ("A.PI", "B.PI"):
        write(f"game/{name}", (SAMPLES / "pic16.pi").read_bytes())
    write("raw.yaml", 'files:\n  "*.PI": {kind: raw}\n')
    write("plain.yaml", 'files:\n  "*.PI": {load: 0}\n')
    bunkai("unpack", "game", "-o", "work", "--profile", "raw.yaml")
    bunkai("unpack", "game", "-o", "model", "--profile", "plain.yaml")
    # The ledger as it was before PI was known: raw files, under a profile that does not ask for that.
    shape = Path("model/.bunkai/files.tsv").read_text().split("\t")[5]
    ledger = Path("work/.bunkai/files.tsv")
    ledger.write_text(re.sub(r"\w+\t-\n", f"{shape}\t-\n", ledger.read_text()))
    shutil.copy("plain.yaml", "work/profile.yaml")
    edited = write("work/files/A.PI", (SAMPLES / "pic256.pi").read_bytes()).read_bytes()
    for options, files in [([], {"A.PI", "B.PI"}), (["--upgrade", "--profile", "plain.yaml"], {"A.PI", "B.PI.png"})]:
        bunkai("build", "work", "-o", "out")
        assert Path("out/A.PI").read_bytes() == edited
        bunkai("unpack", "work", *options)
        assert set(snapshot("work/files")) == files
    bunkai("build", "work", "-o", "out")
    assert snapshot("out") == snapshot("game") | {"A.PI": edited}
