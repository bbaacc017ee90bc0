"""Games and profiles as people have them."""

import os
import re
import zipfile
from pathlib import Path

import pytest
from support import ROOT, bunkai, bunkai_json, grades, refused, replace, run, snapshot, unpack, write
from z80 import CBIOS

FILES = {"Game Folder/紅魔郷.DAT": b"one", "Game Folder/sub/empty": b"", "Game Folder/sub/two.bin": b"two"}


@pytest.mark.parametrize("pack, game", [("true", "game"), ("zip -qr ../g.zip .", "g.zip"), ("zip -qr - . | cat > ../g.zip", "g.zip"), ("7z a ../g.7z .", "g.7z")])
def test_folders_and_bundles(pack, game):
    for name, data in {**FILES, "__MACOSX/._junk": b"junk"}.items():
        write(f"game/{name}", data)
    run("sh", "-c", pack, cwd="game", env={"LC_ALL": "C.UTF-8"})
    bunkai("unpack", game, "-o", "work", env={"LC_ALL": "C"})
    bunkai("build", "work", "-o", "out", "--game", "game")
    assert snapshot("out") == FILES
    assert set(grades()) == {"紅魔郷.DAT", "sub/empty", "sub/two.bin"}


def test_cp932_names_in_a_zip_and_on_disk():
    raw = "ソフト.bin".encode("cp932")
    with zipfile.ZipFile("g.zip", "w") as bundle:
        bundle.writestr("x" * len(raw), b"data")
    write("g.zip", Path("g.zip").read_bytes().replace(b"x" * len(raw), raw))
    write(os.fsdecode(b"game/" + raw), b"data")
    for game in ("g.zip", "game"):
        bunkai("unpack", game, "-o", f"{game}.work")
        assert set(grades(f"{game}.work")) == {"ソフト.bin"}
    bunkai("build", "game.work", "-o", "out")
    assert os.listdir(b"out") == [raw]


@pytest.mark.parametrize(
    "make, message",
    [
        ("zip -qP secret g.zip a", "password"),
        ("zip -q0 g.zip a && sed -i s/contents/CONTENTS/ g.zip", "cannot read this archive"),
        ("zip -q x.zip a && head -c 60 x.zip > g.zip", "cannot read this archive"),
        ("printf 'Rar!\\032\\007\\0' > g.zip", "RAR"),
    ],
)
def test_bundles_that_cannot_be_read(make, message):
    write("a", b"contents")
    run("sh", "-c", make)
    assert message in refused("unpack", "g.zip", "-o", "work")
    assert not Path("work").exists()


def test_a_renamed_rom_is_recognised_and_keeps_its_name():
    write("roms/BIOS.ROM", CBIOS.read_bytes())
    bunkai("unpack", "roms", "-o", "work")
    assert f"{CBIOS.name}/font" in grades()
    bunkai("build", "work", "-o", "out")
    assert snapshot("out") == snapshot("roms")


def test_two_candidates_for_one_file():
    write("game/a/data.bin", b"1")
    write("game/b/DATA.BIN", b"2")
    assert "they differ" in refused("unpack", "game", "-o", "work", "--profile", write("p.yaml", "files: {data.bin: {size: 1}}"))


def test_the_starter_profile_can_be_refined():
    bunkai("unpack", write("game.bin", b"\x3e\x01\xc9"), "-o", "work")
    assert bunkai_json("status", "work")["bytes"] == {"total": 3, "raw": 3}
    replace("work/profile.yaml", "    # parts:\n    #   main", "    parts:\n      main")
    bunkai("unpack", "work")
    assert grades()["game.bin/main"] == "exact"
    assert bunkai_json("status", "work")["bytes"] == {"total": 3, "raw": 0}


def test_includes_merge_and_are_copied():
    write("boards/base.yaml", "files: {game.bin: {parts: {a: {at: 0..0}, b: {at: 1..1}}}}")
    unpack(b"abcd", "include: boards/base\nfiles: {game.bin: {parts: {b: {at: $1..3h}}}}")
    os.remove("boards/base.yaml")
    assert snapshot("work/files/game.bin") == {"a.bin": b"a", "b.bin": b"bcd"}
    assert len(grades()) == 3


def test_exact_knowledge_needs_its_hash():
    messages = unpack(b"abcd", f"files: {{game.bin: {{sha1: '{'0' * 40}', parts: {{a: {{at: 0..1, exact: true}}}}}}}}").stderr
    assert "using it all the same" in messages and "game.bin/a" not in grades()


BAD_PROFILES = [
    ("title: x\nfiels: {}", "p.yaml:2: error: unknown key 'fiels'; did you mean 'files'?"),
    ("files:\n  game.bin:\n    kind: txet", "p.yaml:3: error: unknown kind 'txet'; did you mean 'text'?"),
    ("files:\n  game.bin:\n    kind: code", "the key 'cpu' is missing"),
    ("files:\n  game.bin:\n    load: #E200", "p.yaml:3: error: 'load' has no value"),
    ("files:\n  game.bin:\n    load: E200", "wants a number"),
    ("title: a\ntitle: b", "already given on line 1"),
    ("files:\n\tgame.bin: {}", "spaces, not tabs"),
    ('title: "C:\\games"', "use single quotes"),
    ("title: !done", "tags are not supported"),
    ("files: &a {x: *a}", "names no finished anchor"),
    ("include: p", "includes itself"),
    ("title: " + "[" * 200 + "]" * 200, "nest 64 deep"),
    ("a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "values at most"),
    ("files: {game.bin: {parts: {a: {at: 2..9}}}}", "must lie within 0x0..0x3"),
    ("files: {game.bin: {parts: {a: {at: 0..2}, b: {at: 2..3}}}}", "'b' and 'a' both claim offset 0x0002"),
    ("files: {game.bin: {size: 5}}", "found game.bin, 4 bytes"),
]


@pytest.mark.parametrize("profile, message", BAD_PROFILES, ids=range(len(BAD_PROFILES)))
def test_bad_profiles(profile, message):
    assert message in refused("unpack", write("game.bin", b"abcd"), "-o", "work", "--profile", write("p.yaml", profile.encode()))


def test_every_bundled_profile_loads():
    profiles = bunkai_json("profiles")["profiles"]
    assert {p["name"] for p in profiles} == {path.stem for path in (ROOT / "profiles").glob("*.yaml")}
    assert all(p["title"] for p in profiles)


def test_every_command_has_help_with_an_example():
    commands = re.findall(r"^  (\w+(?: [a-z]+)?) +[A-Z]", bunkai("--help").stdout, re.MULTILINE)
    assert len(commands) > 8
    for command in commands:
        assert f"bunkai {command}" in bunkai(*command.split(), "--help").stdout.split("Example")[1]


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("unpak", "try 'bunkai unpack'"),
        ("build", "DIR is missing"),
        ("build x --ouput y", "did you mean --output?"),
        ("unpack x", "-o DIR is missing"),
        ("disasm x --cpu z80 --load zz", "wants a number"),
        ("patch", "patch apply"),
    ],
)
def test_wrong_usage(arguments, message):
    assert message in bunkai(*arguments.split(), status=2).stderr
