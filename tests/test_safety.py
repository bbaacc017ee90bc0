"""The promises of docs/projects.md, "Your work is safe", in order."""

import mmap
import os
import random
import re
import resource
import shutil
import subprocess
import time
import zipfile
from pathlib import Path

import pytest
from po import translate
from support import BUNKAI, build, bunkai, bunkai_json, grades, refused, replace, run, snapshot, unpack, write
from z80 import CBIOS, LISTING, edit_line, unpack_program

PARTS = "files:\n  game.bin:\n    parts:\n      head: {at: 0..3}\n"


def edited_folder_game(size=1000):
    for n in range(6):
        write(f"game/sub/{n}.dat", random.Random(n).randbytes(size))
    bunkai("unpack", "game", "-o", "work")
    bunkai("build", "work", "-o", "out")
    for n in range(6):
        write(f"work/files/{n}.dat", bytes([n]) * size)
    return snapshot("out")


def test_1_a_build_is_the_same_at_any_thread_count():
    edited_folder_game()
    for jobs in (1, 7):
        bunkai("build", "work", "-o", f"out{jobs}", "--patch", f"out{jobs}/p.bps", "--jobs", jobs)
        bunkai("unpack", CBIOS, "-o", f"work{jobs}", "--jobs", jobs)
    assert snapshot("out1") == snapshot("out7") and snapshot("work1") == snapshot("work7")


def test_2_what_means_the_same_keeps_its_bytes():
    write("t.tbl", "01=a\n02=a\n03=b\n")
    unpack(b"\2\2\0\2\0", "files:\n  game.bin: {kind: text, table: t.tbl}")
    translate({"aa": "aa", "a": "b"})
    assert build() == b"\2\2\0\3\0"


def test_2_a_resaved_listing_is_not_edited():
    unpack_program("ld a,1 / ret")
    LISTING.write_bytes(LISTING.read_text().replace("ld a,0x01", "LD\tA,1").replace("\n", "\r\n").encode("utf-8-sig"))
    assert not any(node["edited"] for node in bunkai_json("status", "work")["nodes"])


def test_3_verify_goes_through_the_files():
    unpack_program("ld a,1 / ret")
    assert grades()["game.bin/main"] == "exact"
    edit_line(0x8000, lambda line: "    ld a,2")
    assert grades()["game.bin/main"] == "equivalent"
    edit_line(0x8002, lambda line: "    rett")
    assert grades(status=1)["game.bin/main"] == "failed"


def test_4_built_bytes_are_decoded_again():
    profile = """
        files:
          game.bin:
            parts:
              main: {kind: code, cpu: z80}
              text: {kind: text, at: 4..6, complete: true, pointers: {at: 0, format: {size: 1}}}
              spare: {kind: free, at: 8}
    """
    unpack(b"\x04\x3e\x01\xc9ab\0\0" + bytes(8), profile)
    edit_line(1, lambda line: line.replace("0x01", "0x02"))
    translate({"ab": "abcd"})
    assert "the built bytes are not this instruction" in refused("build", "work", "-o", "out")
    assert not Path("out").exists()


@pytest.mark.parametrize("output", ["game", "game/out", ".", "work", "work/files/x", "link/x"])
def test_5_output_may_not_overlap_the_original_or_the_project(output):
    edited_folder_game()
    os.symlink("game", "link")
    before = snapshot("game"), snapshot("work")
    assert "may not overlap" in refused("build", "work", "-o", output)
    assert (snapshot("game"), snapshot("work")) == before


def test_5_links_in_the_output_do_not_reach_the_original():
    edited_folder_game()
    before = snapshot("game")
    os.mkdir("soft")
    os.symlink("../game/sub", "soft/sub")
    assert "leads outside" in refused("build", "work", "-o", "soft")
    shutil.copytree("game", "hard", copy_function=os.link)
    bunkai("build", "work", "-o", "hard")
    assert snapshot("game") == before != snapshot("hard")


def test_5_saves_survive_and_strangers_are_not_replaced():
    edited_folder_game()
    write("out/save.dat", b"progress")
    bunkai("build", "work", "-o", "out")
    write("out/sub/1.dat", b"somebody's work")
    write("work/files/2.dat", b"newer")
    before = snapshot("out")
    assert "did not write this file" in refused("build", "work", "-o", "out")
    assert snapshot("out") == before and before["save.dat"] == b"progress"
    bunkai("build", "work", "-o", "out", "--force")
    assert snapshot("out")["sub/1.dat"] == bytes([1]) * 1000


def test_5_a_score_file_that_the_game_rewrote_is_left_alone():
    write("game/main.exe", b"code")
    write("game/score.dat", b"0")
    bunkai("unpack", "game", "-o", "work")
    bunkai("build", "work", "-o", "out")
    write("out/score.dat", b"9000")
    assert "left as it is" in bunkai("build", "work", "-o", "out").stderr
    assert Path("out/score.dat").read_bytes() == b"9000"


def test_5_a_build_killed_part_way_leaves_the_last_good_output():
    for _ in range(5):
        shutil.rmtree("work", ignore_errors=True)
        shutil.rmtree("out", ignore_errors=True)
        good = edited_folder_game(8 << 20)
        child = subprocess.Popen([BUNKAI, "build", "work", "-o", "out", "--jobs", "1"])
        while child.poll() is None and not Path("out/sub/0.dat.bunkai-staged").exists():
            time.sleep(0.0002)
        child.kill()
        child.wait()
        if Path("out/sub/0.dat.bunkai-staged").exists():
            break
    left = snapshot("out")
    assert len(left) > len(good) and all(left[name] == data for name, data in good.items())
    bunkai("build", "work", "-o", "out")
    assert snapshot("out") == {f"sub/{n}.dat": bytes([n]) * (8 << 20) for n in range(6)}


def test_5_a_quota_leaves_the_last_good_output():
    good = edited_folder_game()
    write("work/files/5.dat", bytes(100_000))
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
    assert "nothing was replaced" in refused("build", "work", "-o", "out", preexec_fn=limit)
    assert snapshot("out") == good


def test_5_a_full_disk_leaves_the_last_good_output():
    good = edited_folder_game(20_000)
    os.mkdir("small")
    if subprocess.run(["unshare", "-rm", "mount", "-t", "tmpfs", "none", "small"]).returncode:
        pytest.skip("a private tmpfs cannot be mounted here")
    script = f"mount -t tmpfs -o size=160k none small && cp -r out small/ && ! {BUNKAI} build work -o small/out && cp -r small/out after"
    assert "No space left" in run("unshare", "-rm", "sh", "-c", script).stderr
    assert snapshot("after") == good


def test_5_two_builds_at_once():
    edited_folder_game(1 << 20)
    children = [subprocess.Popen([BUNKAI, "build", "work", "-o", "out"]) for _ in range(3)]
    assert [child.wait() for child in children] == [0, 0, 0]
    assert snapshot("out") == {f"sub/{n}.dat": bytes([n]) * (1 << 20) for n in range(6)}


def test_6_unpacking_again_refreshes_only_what_is_untouched():
    unpack(b"abcdefgh", PARTS)
    write("work/files/game.bin/head.bin", b"ABCD")
    replace("work/profile.yaml", "0..3}", "0..3}\n      tail: {at: 6..7}")
    bunkai("unpack", "work")
    assert snapshot("work/files/game.bin") == {"head.bin": b"ABCD", "raw_0004.bin": b"ef", "tail.bin": b"gh"}
    assert build() == b"ABCDefgh"


def test_6_an_edit_whose_node_has_gone_stops_the_build():
    unpack(b"abcdefgh", PARTS)
    edited = write("work/files/game.bin/head.bin", b"ABCD")
    replace("work/profile.yaml", "head", "start")
    for _ in range(2):
        assert "no longer has a raw node 'game.bin/head'" in refused("build", "work", "-o", "out")
        bunkai("unpack", "work")
    assert edited.read_bytes() == b"ABCD"


def test_6_an_edit_is_not_applied_to_other_bytes():
    unpack(b"abcdefgh", PARTS)
    edited = write("work/files/game.bin/head.bin", b"ABCD")
    replace("work/profile.yaml", "0..3", "4..7")
    assert "the profile has changed" in refused("build", "work", "-o", "out")
    bunkai("unpack", "work")
    assert edited.read_bytes() == b"ABCD" and Path(f"{edited}.fresh").read_bytes() == b"efgh"
    assert "under another profile" in refused("build", "work", "-o", "out")
    Path(f"{edited}.fresh").unlink()
    assert build() == b"abcdABCD"


def test_6_losing_the_state_folder_loses_no_edit():
    unpack_program("ld a,1 / ret")
    edit_line(0x8000, lambda line: "    ld a,2")
    shutil.rmtree("work/.bunkai")
    assert "unpack again" in refused("build", "work", "-o", "out")
    bunkai("unpack", "work")
    Path(f"{LISTING}.fresh").unlink()
    assert build() == b"\x3e\x02\xc9"


def test_7_notes_hold_no_game_bytes_and_keep_their_own_remarks():
    unpack_program('ld a,1 / ret / defb "SECRET TEXT"')
    write("work/notes.txt", "# mine\ngame.bin/main 0x8003 name later\nother/node 1 name kept\n")
    edit_line(0x8000, lambda line: f"; {line}\n{line} remark")
    assert "no node 'other/node'" in bunkai("unpack", "work").stderr
    assert Path("work/notes.txt").read_text() == (
        "# mine\ngame.bin/main 0x8000 comment remark\ngame.bin/main 0x8003 name later\nother/node 1 name kept\n"
    )


def test_8_a_project_goes_through_git_without_the_game():
    unpack_program("ld a,1 / ret")
    edit_line(0x8000, lambda line: "    ld a,2")
    expected = build()
    run("sh", "-c", "cd work && git init -q && git add -A && git -c user.name=a -c user.email=a@b commit -qm x")
    run("git", "-c", "core.autocrlf=true", "clone", "-q", "work", "far/away")
    assert os.getcwd().encode() not in b"".join(v for k, v in snapshot("far/away").items() if not k.startswith(".git/"))
    assert "--game PATH" in refused("build", "far/away", "-o", "out2")
    assert "not the project's original" in refused("build", "far/away", "-o", "out2", "--game", write("other.bin", b"\x3e\x03\xc9"))
    bunkai("build", "far/away", "-o", "out2", "--game", shutil.copy("game.bin", "renamed.rom"))
    assert snapshot("out2") == {"renamed.rom": expected}


def test_8_the_profile_changes_only_on_upgrade():
    unpack(b"abcdefgh", "title: old\nchecked: no\n" + PARTS)
    write("work/files/game.bin/head.bin", b"ABCD")
    replace("work/profile.yaml", "old", "mine")
    write("game.yaml", "title: old\nchecked: no\n" + PARTS + "      tail: {at: 6..7}\n")
    assert "--upgrade" in bunkai("unpack", "game.bin", "-o", "work", "--profile", "game.yaml").stderr
    assert "game.bin/tail" not in grades()
    bunkai("unpack", "work", "--upgrade")
    assert "game.bin/tail" in grades() and "mine" in Path("work/profile.yaml").read_text()
    assert build() == b"ABCDefgh"


def test_8_a_newer_format_is_refused():
    unpack(b"abcdefgh", PARTS)
    replace("work/bunkai.yaml", "format: 1", "format: 2")
    assert "install a newer bunkai" in refused("unpack", "work")


@pytest.mark.parametrize("name", ["../evil", "/tmp/evil", "a/../../evil", "..\\evil"])
def test_9_names_in_a_zip_stay_inside(name):
    with zipfile.ZipFile("game.zip", "w") as bundle:
        bundle.writestr(zipfile.ZipInfo(name), b"x")
    assert "outside" in refused("unpack", "game.zip", "-o", "deep/work")
    assert os.listdir() == ["game.zip"]


def test_9_names_in_a_profile_stay_inside():
    unpack(b"abcdefgh", PARTS.replace("head", "../../../.git/con"))
    assert "work/files/game.bin/.%2E/.%2E/.%2E/%2Egit/%63on.bin" in snapshot(".")
    for line in ("include: ../other", "files: {game.bin: {kind: text, table: /etc/passwd}}"):
        assert "profile's folder" in refused("unpack", "game.bin", "-o", "w", "--profile", write("p.yaml", line))


def overwrite_unnoticeably(path):
    """Changes one byte in place, and puts the file's times back."""
    before = os.stat(path)
    with open(path, "r+b") as file:
        file.write(b"!")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def built_twice(size):
    """Large files are remembered by their stamps from then on."""
    write("game/main.exe", b"code")
    write("game/movie.dat", bytes(size))
    bunkai("unpack", "game", "-o", "work")
    for _ in range(2):
        time.sleep(0.02)
        bunkai("build", "work", "-o", "out")


def test_a_remembered_file_is_read_again_whatever_its_times_say():
    built_twice(17 << 20)
    overwrite_unnoticeably("out/movie.dat")
    assert "left as it is" in bunkai("build", "work", "-o", "out").stderr
    overwrite_unnoticeably("work/files/movie.dat")
    bunkai("build", "work", "-o", "out", "--force")
    assert Path("out/movie.dat").read_bytes()[:2] == b"!\0"
    with open("out/movie.dat", "r+b") as file:
        file.write(b"?")
    assert "did not write this file" in refused("build", "work", "-o", "out")
    overwrite_unnoticeably("game/movie.dat")
    assert "not the project's original" in refused("build", "work", "-o", "out")


def test_every_write_through_a_mapping_is_built():
    """Only the first write to a page moves the file's times."""
    built_twice(100_000)
    with open("work/files/movie.dat", "r+b") as file, mmap.mmap(file.fileno(), 0) as mapping:
        for byte in 0, 1:
            mapping[0] = byte
            time.sleep(0.02)
            bunkai("build", "work", "-o", "out")
            assert Path("out/movie.dat").read_bytes()[0] == byte


def test_damaged_stamps_are_ignored():
    built_twice(100_000)
    for path in Path("work/.bunkai/cache").glob("stamps"):
        path.write_bytes(re.sub(rb"[0-9a-f]{32}", b"0" * 32, path.read_bytes(), count=3))
    assert "warning" not in bunkai("build", "work", "-o", "out").stderr
