"""Tries what is in dist/. Run by `./dev package --check`."""

import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from support import BUILD, ROOT, run, snapshot, write
from test_docs import PAGES, script

SYSTEM_PATH = "/usr/bin:/bin:/usr/games"
SUDO = ["sudo"] if os.geteuid() else []


def shell(text, folder, *path, **options):
    """Runs a script beside the examples and the samples, and returns its standard output."""
    folder.mkdir(exist_ok=True)
    for name in "examples", "tests":
        if not (folder / name).exists():
            shutil.copytree(ROOT / name, folder / name)
    env = {"PATH": ":".join([*map(str, path), SYSTEM_PATH]), "LC_ALL": "C.UTF-8"}
    return run("bash", "-e", "-c", text, cwd=folder, env=env, text=False, **options).stdout


def follow_tutorial(folder, *path):
    shell(script(ROOT / "docs/tutorials/arcade.md"), folder, *path)
    assert snapshot(folder / "hack/vulgus") != snapshot(folder / "roms/vulgus")


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    """A folder in which `bunkai` starts the zip's program, on a Wine that has nothing installed."""
    folder = tmp_path_factory.mktemp("windows")
    [package] = ROOT.glob("dist/*.zip")
    zipfile.ZipFile(package).extractall(folder / "分解 ソフト")
    [program] = folder.glob("*/*/bunkai.exe")
    env = {"WINEPREFIX": str(folder / "wine"), "WINEDEBUG": "-all"}
    settings = " ".join(f"{name}='{value}'" for name, value in env.items())
    write(folder / "bunkai", f"#!/bin/sh\n{settings} exec wine '{program}' \"$@\"\n").chmod(0o755)
    (folder / "wine").mkdir()
    # Started apart, or its services would hold the first command's pipes open.
    for command in ["wineserver", "-p"], ["wine", "wineboot"]:
        subprocess.run(command, env={**os.environ, **env}, check=True, stdout=subprocess.DEVNULL,
                       stderr=subprocess.DEVNULL)
    yield folder
    run("wineserver", "-k", env=env)


def assert_same_as_on_linux(text, windows, prepare=lambda folder: None):
    printed, results = [], []
    for name, path in ("リナックス 表", BUILD), ("ウィンドウズ 表", windows):
        folder = Path(name).resolve()
        prepare(folder)
        printed.append(shell(text, folder, path).splitlines(keepends=True))
        # A project's cache belongs to one machine.
        results.append({name: data for name, data in snapshot(folder).items() if ".bunkai/cache/" not in name})
    assert printed[0] == printed[1]
    linux, wine = results
    assert [name for name in sorted({*linux, *wine}) if linux.get(name) != wine.get(name)] == []


@pytest.mark.parametrize("page", [p for p in PAGES if "bunkai " in script(p)], ids=lambda page: page.name)
def test_windows_follows_the_manual(windows, page):
    assert_same_as_on_linux(script(page), windows)


SCRIPTS = {
    "music": """
        for format in flac wav; do bunkai music export tests/data/touhou/th08 -o 音楽 --format $format; done
        bunkai music export tests/data/touhou/th06 -o 紅魔郷 --loops 200 --fade 3
        bunkai music export tests/data/touhou/th105 -o 緋想天
        bunkai music export tests/data/touhou/th08 -o lossy --format ogg
        for file in lossy/*.ogg; do ffmpeg -v error -i $file -f s16le - | wc -c; rm $file; done
        bunkai music export tests/data/touhou/th08 th08_01 -o - --format wav
        """,
    "sounds to read": """
        for format in ogg opus mp3; do
            ffmpeg -v error -i tests/data/touhou/kog/WAVE/kog_00.wav -ar 48000 a.$format
            bunkai music replace tests/data/touhou/th08 th08_01 a.$format -o new
            rm -r a.$format new
        done
        """,
    "sweeps": """
        for option in '' --portable --no-automaton; do
            for routine in examples/rng/{battle,critical_hits,lfsr_spawn}.c; do
                bunkai rng sweep $routine --seeds 0..0xFFFF --json $option
            done
        done
        """,
    "scan": "cp -r tests/data/pc98 未知 && bunkai scan 未知 --all --profile-out 推測.yaml && bunkai unpack 未知 -o work --profile 推測.yaml",
    "report": "bunkai unpack tests/data/touhou/th08 -o 作業 && bunkai report 作業 -o 報告",
    "diff": "cp /usr/share/cbios/cbios_main_msx1.rom 旧.rom && bunkai diff 旧.rom /usr/share/cbios/cbios_main_msx2.rom --cpu z80 || test $? = 1",
    "an executable": """
        cp /usr/share/win32/gzip.exe 圧縮.exe && bunkai unpack 圧縮.exe -o work
        sed -i '/^msgid ".*recover suffix/{n;s/""/"falsche Endung"/}' work/translation.po
        bunkai build work -o out && grep -c 'falsche Endung' out/圧縮.exe
        """,
    "zip and 7z": """
        cp -r tests/data/touhou/th06 東方 && echo x > 東方/café.txt
        zip -qr a.zip 東方 && 7z a a.7z 東方 >/dev/null && 7z a -mm=BZip2 b.zip 東方 >/dev/null
        for game in a.zip b.zip a.7z; do bunkai unpack $game -o work-$game; bunkai build work-$game -o out-$game; done
        rm a.zip b.zip a.7z
        """,
    "mapped files are replaced": """
        seq 900000 > game.bin
        echo 'files: {game.bin: {parts: {a: {at: 0..0x2FFFFF}}}}' > game.yaml
        bunkai unpack game.bin -o work --profile game.yaml
        for n in 1 2; do
            sed -i "1s/./$((n + 1))/" work/files/game.bin/a.bin
            bunkai build work -o out --patch a.bps
        done
        sed -i 's/}}}}/}, b: {at: 0x300000..0x4FFFFF}}}}/' work/profile.yaml
        bunkai unpack work
        sed -i 's/0x4FFFFF/0x57FFFF/' work/profile.yaml
        bunkai unpack work
        bunkai patch apply a.bps game.bin -o out/game.bin
        """,
    "two builds at once": """
        mkdir game && for n in 1 2 3 4 5 6; do seq $n 400000 > game/$n.bin; done
        bunkai unpack game -o work
        sed -i '1s/./0/' work/files/*.bin
        for n in 1 2 3 4; do bunkai build work -o out & builds+=($!); done
        for build in "${builds[@]}"; do wait $build; done
        """,
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_windows_gives_the_same_bytes(windows, name):
    assert_same_as_on_linux(SCRIPTS[name], windows)


def test_windows_reads_a_japanese_zip(windows):
    def prepare(folder):
        folder.mkdir()
        with zipfile.ZipFile(folder / "a.zip", "w") as archive:
            archive.writestr(zipfile.ZipInfo("XXXX.bin"), b"abc")
        write(folder / "a.zip", (folder / "a.zip").read_bytes().replace(b"XXXX", "表示".encode("cp932")))
    assert_same_as_on_linux("bunkai unpack a.zip -o work; bunkai verify work; bunkai build work -o out; cat out/*; rm -r out", windows, prepare)


@pytest.mark.parametrize("encoding", ["ascii", "cp932", "cp1252", "cp437", "utf-8", "utf-16le"])
def test_windows_decodes_alike(windows, encoding):
    def prepare(folder):
        write(folder / "game.bin", b"".join(bytes([first, second, 0x20, 0x20]) for first in range(256) for second in range(256)))
        write(folder / "game.yaml", f"files: {{game.bin: {{kind: text, encoding: {encoding}, length: 1024, count: 256}}}}")
    assert_same_as_on_linux("bunkai unpack game.bin -o work --profile game.yaml; bunkai verify work", windows, prepare)


@pytest.mark.parametrize("output", ["GAME", r"game\new", "Work/new", r".\game\..\gAme"])
def test_windows_spares_the_original_however_it_is_spelled(windows, output):
    write("game/a.bin", b"abc")
    run(windows / "bunkai", "unpack", "game", "-o", "work")
    assert "overlap" in run(windows / "bunkai", "build", "work", "-o", output, status=1).stderr


def test_windows_shows_japanese_on_a_console(windows):
    shown = run("script", "-qc", f"{windows}/bunkai unpack 無い -o work", "/dev/null", env={"LC_ALL": "C.UTF-8"}).stdout
    assert "無い" in shown


def test_windows_edits_the_sample_that_comes_with_it(windows):
    [home] = windows.glob("*/bunkai-*")
    commands = re.findall(r"^> bunkai (.*)", (ROOT / "docs/installing.md").read_text("utf-8"), re.MULTILINE)
    run(windows / "bunkai", *commands[0].split(), cwd=home)
    run("sed", "-i", '/^msgid "INSERT COIN"/{n;s/""/"MUENZE REIN"/}', home / "work/translation.po")
    run(windows / "bunkai", *commands[1].split(), cwd=home)
    assert b"MUENZE REIN" in (home / "hack/vulgus/vulgus.004").read_bytes()
    assert "LGPL" in (home / "licences/glib2.0.txt").read_text("utf-8")


def assert_names_no_folder_of_this_machine(folder):
    compiler = Path(run("cc", "-print-libgcc-file-name").stdout.strip())
    folders = [ROOT, Path.home() / ".cache", compiler.parent, compiler.resolve().parent]
    assert [name for name, data in snapshot(folder).items() if any(bytes(path) in data for path in folders)] == []


def test_windows_names_no_folder_of_this_machine(windows):
    assert_names_no_folder_of_this_machine(next(windows.glob("*/bunkai-*")))


def test_deb_needs_only_what_it_declares():
    [package] = ROOT.glob("dist/*.deb")
    run("dpkg-deb", "--extract", package, "root")
    assert_names_no_folder_of_this_machine("root")
    declared = re.findall(r"(?:^|, )([^ ,\n]+)", run("dpkg-deb", "--field", package, "Depends").stdout)
    offered = {Path(name).name for name in run("dpkg-query", "--listfiles", *declared).stdout.splitlines()}
    [library] = Path("root").glob("usr/lib/*/libbunkai.so")
    for binary in "root/usr/bin/bunkai", library:
        dynamic = run("readelf", "--dynamic", binary).stdout
        assert not re.search("RPATH|RUNPATH", dynamic)
        assert {"libc.so.6"} <= set(re.findall(r"Shared library: \[(.*)\]", dynamic)) <= offered


def test_deb(tmp_path):
    [package] = ROOT.glob("dist/*.deb")
    assert not Path("/usr/bin/bunkai").exists(), "this would replace and then remove your installed bunkai"
    run(*SUDO, "apt-get", "install", "-y", "-qq", package)
    try:
        follow_tutorial(tmp_path / "tutorial")
        shell("cc -std=c11 -Wall -Werror /usr/share/doc/bunkai/examples/rebuild.c $(pkg-config --cflags --libs bunkai) -o rebuild\n"
              + script(ROOT / "docs/library.md"), tmp_path / "library", ".")
        for header in Path("/usr/include/bunkai").iterdir():
            run("cc", "-std=c11", "-Wall", "-Werror", "-fsyntax-only", "-xc", header)
        page = run("man", "--warnings", "bunkai")
        assert "--patch FILE" in page.stdout and not page.stderr
        assert Path("/usr/share/bash-completion/completions/bunkai.bash").exists()
    finally:
        run(*SUDO, "apt-get", "remove", "-y", "-qq", "bunkai")


def test_clone(tmp_path):
    run("git", "clone", "-q", ROOT.as_uri(), "clone")
    subprocess.run(["./dev", "build"], cwd="clone", check=True)
    run("meson", "install", "-C", "clone/build", "--destdir", tmp_path / "root")
    shutil.rmtree("clone")
    follow_tutorial(tmp_path / "tutorial", tmp_path / "root/usr/local/bin")
