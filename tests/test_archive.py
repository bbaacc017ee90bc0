"""The `archive` commands, and archives in projects."""

import random
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
from support import BUNKAI, ENVIRONMENT, SANITIZED, bunkai, bunkai_json, grades, refused, snapshot, write
from touhou import FOLDERS, MEMBERS, SAMPLES, copy_game, members_of, names_option, sha256

ONE_OF_EACH = {
    "th01": "th01/東方靈異.伝",
    "th04": "th04/東方幻想.郷",
    "th06": "th06/紅魔郷MD.DAT",
    "th07": "th07/th07.dat",
    "th075": "th075/th075bgm.dat",
    "th08": "th08/th08.dat",
    "th13": "th13/th13.dat",
    "th105": "th105/th105b.dat",
    "th175": "th175/data.cga",
    "megamari": "megamari/megamaribgm.dat",
    "patchcon": "patchcon/td01.dat",
}
NOT_PACKED = {"th075", "th105", "th175", "megamari", "patchcon"}


def listed(archive):
    return bunkai_json("archive", "list", archive, *names_option())["members"]


def stored_bytes(archive):
    data = Path(archive).read_bytes()
    return {m["name"]: data[m["offset"] :][: m["stored_size"]] for m in listed(archive)}


@pytest.mark.parametrize("archive", MEMBERS)
def test_members_match_under_any_name(archive):
    shutil.copy(SAMPLES / archive, "mystery")
    rows = MEMBERS[archive]
    assert [(m["name"], m["size"]) for m in listed("mystery")] == [(r["member"], int(r["size"])) for r in rows]
    found = {name: sha256(data) for name, data in members_of("mystery").items()}
    assert found == {row["member"]: row["sha256"] for row in rows}


@pytest.mark.parametrize("game", ONE_OF_EACH)
def test_replacing_one_member_leaves_the_others(game):
    archive = SAMPLES / ONE_OF_EACH[game]
    wanted, first = members_of(archive), listed(archive)[0]["name"]
    wanted[first] += random.Random(1).randbytes(3000) * 12
    bunkai("archive", "replace", archive, first, write("new", wanted[first]), "-o", "out.dat", *names_option())
    assert members_of("out.dat") == wanted
    if game not in NOT_PACKED:
        assert stored_bytes("out.dat") | {first: b""} == stored_bytes(archive) | {first: b""}


@pytest.mark.parametrize("game", ONE_OF_EACH)
def test_create(game):
    wanted = members_of(SAMPLES / ONE_OF_EACH[game])
    bunkai("archive", "create", "members", "-o", "new.dat", "--profile", game)
    assert members_of("new.dat") == wanted


@pytest.mark.parametrize("folder", ["th01", "th02", "th03", "th075", "th105", "th175", "megamari", "patchcon"])
def test_formats_with_one_encoding_are_written_as_the_other_tools_wrote_them(folder):
    bunkai("unpack", SAMPLES / folder, "-o", "work")
    assert set(grades().values()) <= {"exact", "opaque"}


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_project_rebuilds_and_takes_a_longer_member(folder):
    bunkai("unpack", SAMPLES / folder, "-o", "work")
    assert Path("work/profile.yaml").read_text("utf-8").count("title:") == 1
    bunkai("build", "work", "-o", "out")
    assert snapshot("out") == snapshot(SAMPLES / folder)
    found = grades()
    assert "failed" not in found.values()
    for path in [path for path in found if path.lower().endswith(".txt")][:1]:
        longer = Path("work/files", path).read_bytes() + b"# more\r\n" * 900
        write(Path("work/files", path), longer)
        bunkai("build", "work", "-o", "out")
        archive = next(name for name in MEMBERS if name.startswith(folder + "/")).split("/")[1]
        assert members_of(Path("out", archive))[path.split("/")[-1]] == longer


@pytest.mark.parametrize(
    "folder, name, new_name",
    [("th06", "紅魔郷MD.DAT", "ìgûéï╜.bin"), ("th13", "th13.dat", "th14.dat"), ("th09", "th09.dat", "x")],
)
def test_the_game_is_recognised_by_its_members(folder, name, new_name):
    game = copy_game(folder)
    (game / name).rename(game / new_name)
    bunkai("unpack", game, "-o", "work")
    assert f"Touhou {int(folder[2:])}:" in Path("work/profile.yaml").read_text("utf-8")
    bunkai("build", "work", "-o", "out")
    assert snapshot("out") == snapshot(game)


def test_the_contents_outweigh_a_wrong_profile():
    assert members_of(SAMPLES / "th13/th13.dat", "--profile", "th14") == members_of(SAMPLES / "th13/th13.dat")


@pytest.mark.parametrize("game, name", [("th13", "row4a.bin"), ("th09", "big.anm"), ("th02", "NOISE.BIN")])
def test_keys_that_nothing_tells_apart_are_an_error(game, name):
    noise = write(Path("in", name), random.Random(2).randbytes(40000)).read_bytes()
    bunkai("archive", "create", "in", "-o", "new.dat", "--profile", game)
    assert "--profile" in refused("archive", "extract", "new.dat", "-o", "out")
    assert not Path("out").exists()
    assert members_of("new.dat", "--profile", game) == {name: noise}


def test_unknown_keys_are_an_error_and_a_profile_can_supply_them():
    rows = ", ".join(["{key: 1, step: 2, block: 64, limit: 4096}"] * 8)
    write("mine-keys.yaml", f"variants:\n  mine:\n    ciphers: [{rows}]\n")
    write("mine.yaml", "files:\n  new.dat: {kind: archive, format: tha1, keys: mine-keys.yaml}\n")
    text = write("in/a.txt", "".join(f"line {i}\n" for i in range(500))).read_bytes()
    write("in/th14_0100a.ver", b"x")
    bunkai("archive", "create", "in", "-o", "new.dat", "--profile", "mine.yaml")
    assert "known keys" in refused("archive", "extract", "new.dat", "-o", "out")
    assert members_of("new.dat", "--profile", "mine.yaml")["a.txt"] == text


def test_unknown_names_go_by_hash_and_pack_again():
    bunkai("archive", "extract", SAMPLES / "th175/data.cga", "-o", "hashed")
    assert sorted(name[:7] + name[-4:] for name in snapshot("hashed")) == ["data/bg.ogg", "unnamed.ini", "unnamed.ogg"]
    bunkai("archive", "create", "hashed", "-o", "new.cga", "--format", "cga")
    assert members_of("new.cga") == members_of(SAMPLES / "th175/data.cga")


def test_limits_of_the_format_are_refused():
    archive = SAMPLES / ONE_OF_EACH["th04"]
    assert "65535" in refused("archive", "replace", archive, "TEXT.TXT", write("in/BIG", bytes(70000)), "-o", "out")
    write("in/much-too-long.txt", b"x")
    assert "8.3" in refused("archive", "create", "in", "-o", "out", "--profile", "th04")
    assert not Path("out").exists()


def test_extracting_again_keeps_an_edit():
    command = ["archive", "extract", SAMPLES / "th07/th07.dat", "*.txt", "-o", "out"]
    bunkai(*command)
    bunkai(*command)
    original = snapshot("out")
    assert list(original) == ["musiccmt.txt"]
    write("out/musiccmt.txt", b"mine")
    assert "--force" in refused(*command)
    assert snapshot("out") == {"musiccmt.txt": b"mine"}
    bunkai(*command, "--force")
    assert snapshot("out") == original


def test_the_original_is_never_written_to():
    game = copy_game("th07")
    assert "input" in refused("archive", "replace", game / "th07.dat", "one.bin", write("x", b"x"), "-o", game / "th07.dat")
    assert snapshot(game) == snapshot(SAMPLES / "th07")


def test_names_stay_inside_the_folder():
    table = bytearray(b"..\\..\\escape".ljust(100, b"\0") + struct.pack("<II", 2, 110))
    key = step = 0x64
    for i in range(len(table)):
        table[i] ^= key & 0xFF
        key, step = key + step, step + 0x4D
    write("a.dat", b"\1\0" + table + b"hi")
    assert members_of("a.dat") == {".%2E/.%2E/escape": b"hi"}


def test_a_damaged_member_stops_everything():
    data = bytearray((SAMPLES / ONE_OF_EACH["th06"]).read_bytes())
    data[20] ^= 1
    assert "th06_01.mid has the wrong checksum" in refused("archive", "extract", write("a.dat", data), "-o", "out")
    assert not Path("out").exists()


@pytest.mark.parametrize("game", ONE_OF_EACH)
def test_cut_or_corrupted_archives(game):
    data, chance = (SAMPLES / ONE_OF_EACH[game]).read_bytes(), random.Random(game)
    for size in (0, 3, 17, len(data) // 2, len(data) - 9):
        refused("archive", "extract", write("a.dat", data[:size]), "-o", "out")
    for attempt in range(8 if SANITIZED else 20):
        broken = bytearray(data)
        broken[chance.choice([chance.randrange(16), chance.randrange(-150, 150)])] ^= chance.randrange(1, 256)
        command = [BUNKAI, "archive", "extract", write("a.dat", broken), "-o", f"out{attempt}"]
        result = subprocess.run(command, capture_output=True, env=ENVIRONMENT)
        assert result.returncode in (0, 1), result.stderr


def test_an_archive_too_large_for_memory():
    members = {f"{i}.bin": random.Random(i).randbytes(1000 + i) * 12000 for i in range(3)}
    for name, data in members.items():
        write(Path("in", name), data)
    bunkai("archive", "create", "in", "-o", "game/a.dat", "--format", "tf-b")
    bunkai("unpack", "game", "-o", "work")
    assert snapshot("work/files/a.dat") == members
    write("work/files/a.dat/0.bin", b"short")
    bunkai("build", "work", "-o", "out")
    assert members_of("out/a.dat") == members | {"0.bin": b"short"}
