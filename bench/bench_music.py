"""A Touhou folder with 53 MB of music in two tracks; the larger has 530 MB."""

import struct
from collections.abc import Iterator
from pathlib import Path

from table import Job, bunkai, output_of
from timing import BUILD

RATE, FRAME_SIZE, FADE = 44100, 4, 10
INTRO, TOTAL = 15 * RATE + 123, 150 * RATE + 77


def make_game(folder: Path, tracks: int) -> None:
    folder.mkdir()
    output_of(BUILD / "game_data", "pcm", TOTAL * FRAME_SIZE, 1, "track.pcm")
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
    Path("members/readme.txt").write_bytes(b"0")
    bunkai(f"archive create members -o {folder}/th14.dat --profile th14")


def rendering(loops: int) -> Job:
    length = TOTAL - INTRO
    end = INTRO + loops * length
    filters = f"aloop=loop={loops}:start={INTRO}:size={length},atrim=end_sample={end + FADE * RATE},afade=t=out:ss={end}:ns={FADE * RATE}"
    return Job(
        "music export, two loops and a fade, 295 s",
        f"music export game t00 -o rendered --loops {loops} --fade {FADE}",
        f"ffmpeg -nostdin -f s16le -ar {RATE} -ac 2 -i track.pcm -af {filters} peer/t00.flac",
        remark=lambda: f"size {Path('rendered/t00.flac').stat().st_size / Path('peer/t00.flac').stat().st_size - 1:+.1%}",
    )


def edit_text() -> None:
    with open("work/files/th14.dat/readme.txt", "ab") as file:
        file.write(b"1")


def jobs(scale: int) -> Iterator[Job]:
    make_game(Path("game"), 2 * scale)
    yield Job("music list", "music list game")
    yield rendering(2 * scale)
    yield Job("music export", "music export game -o album")
    yield Job("music replace", "music replace game t01 album/t00.flac --loop-start 1000 -o out")
    yield Job("unpack", "unpack game -o work")
    yield Job("build, one member edited, into a new folder", "build work -o out", "cp -r game peer", before=edit_text)
    yield Job("the same, into the last", "build work -o out", fresh=False, before=edit_text)
    yield Job("status", "status work")
    yield Job("report", "report work -o site")
    bunkai("music export game t00 -o rendered --force --loops 1")
    Path("rendered/t00.flac").replace("work/files/thbgm.dat/t01.flac")
    yield Job("build, one track replaced, into a new folder", "build work -o out")
    yield Job("then one member edited, into the last", "build work -o out", fresh=False, before=edit_text)
