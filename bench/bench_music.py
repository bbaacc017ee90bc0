"""Rendering beside FFmpeg, and the memory that a 600 MB thbgm.dat takes."""

import shutil
import struct
import subprocess
from pathlib import Path

from timing import BUILD, BUNKAI, measure, report

RATE, FRAME_SIZE, FADE = 44100, 4, 10
INTRO, TOTAL = 15 * RATE + 123, 150 * RATE + 77


def make_game(folder: Path, tracks: int) -> None:
    folder.mkdir()
    audio, table = Path("track.pcm").read_bytes(), b""
    with open(folder / "thbgm.dat", "wb") as bank:
        bank.write(struct.pack("<4sIII", b"ZWAV", 1, 0x1400, 0))
        for number in range(tracks):
            place = (bank.tell(), len(audio), INTRO * FRAME_SIZE, len(audio))
            form = (1, 2, RATE, RATE * FRAME_SIZE, FRAME_SIZE, 16)
            table += struct.pack("<16s4IHHIIHH4x", b"t%02d.wav" % number, *place, *form)
            bank.write(audio)
    Path("members").mkdir(exist_ok=True)
    Path("members/thbgm.fmt").write_bytes(table + bytes(17))
    Path("members/th14_0100a.ver").write_bytes(b"0")
    subprocess.run([BUNKAI, "archive", "create", "members", "-o", folder / "th14.dat", "--profile", "th14"], check=True)


def clear() -> None:
    shutil.rmtree("out", ignore_errors=True)


def compare_rendering() -> None:
    make_game(Path("small"), 1)
    length = TOTAL - INTRO
    end = INTRO + 2 * length
    filters = (
        f"aloop=loop=2:start={INTRO}:size={length},atrim=end_sample={end + FADE * RATE},"
        f"afade=t=out:ss={end}:ns={FADE * RATE}"
    )
    source = ["-f", "s16le", "-ar", RATE, "-ac", 2, "-i", "track.pcm"]
    theirs = measure(["ffmpeg", "-nostdin", "-y", *source, "-af", filters, "theirs.flac"], 5)
    ours = measure([BUNKAI, "music", "export", "small", "-o", "out", "--loops", 2, "--fade", FADE], 5, clear)
    subprocess.run(["flac", "-tsw", "out/t00.flac"], check=True)
    size = Path("out/t00.flac").stat().st_size / Path("theirs.flac").stat().st_size
    report("two loops and a fade, 295 s: FFmpeg", theirs)
    report("two loops and a fade, 295 s: bunkai", ours, f"{theirs.cpu / ours.cpu:.2f} times as fast; size {size - 1:+.2%}")


def measure_memory() -> None:
    make_game(Path("large"), 23)
    report("600 MB: list", measure([BUNKAI, "music", "list", "large"], 3))
    report("600 MB: export", measure([BUNKAI, "music", "export", "large", "-o", "out"], 1, clear))
    report("600 MB: unpack", measure([BUNKAI, "unpack", "large", "-o", "work"], 1))
    report("600 MB: build, untouched", measure([BUNKAI, "build", "work", "-o", "out"], 1, clear))
    shutil.copy("theirs.flac", "work/files/thbgm.dat/t01.flac")
    report("600 MB: build, one track replaced", measure([BUNKAI, "build", "work", "-o", "out"], 1, clear))


def main() -> None:
    subprocess.run([BUILD / "game_data", "pcm", str(TOTAL * FRAME_SIZE), "1", "track.pcm"], check=True)
    compare_rendering()
    measure_memory()
