"""Folders, pictures, WAV and MIDI files as other programs leave them."""

import os
import struct
import unicodedata
from pathlib import Path

import pytest
from pc98 import SAMPLES
from PIL import Image
from support import bunkai, bunkai_json, refused, run, snapshot, write

NAME = "紅魔郷ゲーム.dat"
SPELLINGS = {
    "upper case": NAME.upper(),
    "decomposed": unicodedata.normalize("NFD", NAME),
    "raw CP932": os.fsdecode(NAME.encode("cp932")),
    "mojibake": NAME.encode("cp932").decode("cp437"),
    "deeper": f"My Games/{NAME}",
}


@pytest.mark.parametrize("name", SPELLINGS.values(), ids=SPELLINGS)
def test_a_read_only_file_is_found_and_written_back_under_its_own_name(name):
    write(f"game/{name}", b"abcd").chmod(0o444)
    write("game/readme.txt", b"hello")
    profile = write("p.yaml", f"files: {{{NAME}: {{size: 4, crc32: ed82cd11, parts: {{head: {{at: 0..1}}}}}}}}")
    bunkai("unpack", "game", "-o", "work", "--profile", profile)
    (head,) = Path("work/files").rglob("head.bin")
    for new in (b"AB", b"XY"):
        write(head, new)
        bunkai("build", "work", "-o", "out")
        assert snapshot("out") == {name: new + b"cd", "readme.txt": b"hello"}


PICTURES = ["gaiji.bft", "sprites.bft", "pic16.pi", "pic256.pi", "th03.cd2", "th04.cd2"]


def save_reordered(picture, path, shift):
    """Reverses the palette, or puts a transparent entry first, as GIMP does."""
    colours = picture.convert("RGBA").getcolors(256)
    order = [(9, 9, 9, 0)] * (shift and len(colours) < 256) + [colour for _, colour in reversed(colours)]
    index = {colour: at for at, colour in enumerate(order)}
    new = Image.frombytes("P", picture.size, bytes(index[pixel] for pixel in picture.convert("RGBA").getdata()))
    new.putpalette([value for colour in order for value in colour[:3]])
    new.save(path, bits=8, transparency=bytes(colour[3] for colour in order))


def save_with(*command):
    return lambda picture, path: (picture.save(path), run(*command, path))


def save_with_junk_beneath(picture, path):
    new = picture.convert("RGBA")
    new.putdata([pixel if pixel[3] else (at % 256, 1, 2, 0) for at, pixel in enumerate(new.getdata())])
    new.save(path, icc_profile=b"odd" * 50)


EDITORS = {
    "rgba": save_with_junk_beneath,
    "reordered": lambda picture, path: save_reordered(picture, path, False),
    "new first entry": lambda picture, path: save_reordered(picture, path, True),
    "optimised and interlaced": save_with("optipng", "-quiet", "-force", "-o1", "-i1"),
}


@pytest.mark.parametrize("save", EDITORS.values(), ids=EDITORS)
def test_pc98_pictures_mean_the_same_however_they_are_saved(save):
    for name in PICTURES:
        write(f"game/{name}", (SAMPLES / name).read_bytes())
    bunkai("unpack", "game", "-o", "work")
    pictures = {path: Image.open(path).copy() for path in Path("work/files").glob("*.png")}
    for path, picture in pictures.items():
        save(picture, path)
    bunkai("build", "work", "-o", "out")
    assert snapshot("out") == snapshot("game")
    for path, picture in pictures.items():
        save(picture.transpose(Image.ROTATE_180), path)
    bunkai("build", "work", "-o", "out")
    bunkai("unpack", "out", "-o", "again")
    for path, picture in pictures.items():
        built = Image.open(f"again/files/{path.name}").transpose(Image.ROTATE_180)
        assert built.convert("RGBA").tobytes() == picture.convert("RGBA").tobytes(), path


def test_faults_in_pc98_pictures_are_all_named():
    for name in ("sprites.bft", "pic16.pi", "th03.cd2"):
        write(f"game/{name}", (SAMPLES / name).read_bytes())
    bunkai("unpack", "game", "-o", "work")
    for name, colour in [("sprites.bft", (1, 2, 3, 255)), ("th03.cd2", (0, 0, 0, 128))]:
        picture = Image.open(f"work/files/{name}.png").convert("RGBA")
        picture.putpixel((3, 2), colour)
        picture.save(f"work/files/{name}.png")
    Image.open("work/files/pic16.pi.png").convert("RGB").save("work/files/pic16.pi.png", "JPEG")
    messages = refused("build", "work", "-o", "out")
    assert messages.count("x 3, y 2") == 2 and all(part in messages for part in ("#010203", "alpha 128", "found a JPEG"))


def chunk(name, body, order="<"):
    return name + struct.pack(order + "I", len(body)) + body + b"\0" * (len(body) % 2 * (order == "<"))


def wav(samples, tag=1, bits=16, more=b"", before=b"", after=b"", claimed=None):
    form = chunk(b"fmt ", struct.pack("<HHIIHH", tag, 2, 44100, 44100 * bits // 4, bits // 4, bits) + more)
    body = b"WAVE" + form + before + b"data" + struct.pack("<I", claimed or len(samples)) + samples + after
    return b"RIFF" + struct.pack("<I", min(claimed + 36, 0xFFFFFFFF) if claimed else len(body)) + body


def test_wav_layouts():
    values = range(-30000, 30000, 125)
    pcm = struct.pack(f"<{len(values)}h", *values)
    extensible = struct.pack("<HHI", 22, 24, 3) + bytes.fromhex("01000000 00001000 800000aa 00389b71")
    fact = chunk(b"fact", struct.pack("<I", len(values) // 2))
    files = {
        "plain": wav(pcm),
        "odd": wav(pcm, before=chunk(b"LIST", b"INFO" + bytes(21)), after=chunk(b"id3 ", b"odd")),
        "ffmpeg": wav(pcm, claimed=0xFFFFFFFF),
        "sox": wav(pcm, claimed=0x7FFFF000),
        "float": wav(struct.pack(f"<{len(values)}f", *(v / 32768 for v in values)), 3, 32, b"\0\0", fact),
        "deep": wav(b"".join(struct.pack("<xh", v) for v in values), 0xFFFE, 24, extensible, fact),
    }
    for name, data in files.items():
        write(f"game/{name}.wav", data)
        bunkai("music", "export", f"game/{name}.wav", "-o", "album")
        options = ["--force-raw-format", "--endian=little", "--sign=signed"]
        assert run("flac", "-dcs", *options, f"album/{name}.flac", text=False).stdout == pcm, name


END = "00 ff2f00"
TEMPO = "00 ff5103 03d090"
SONG = "00 903c40  60 b00200  00 803c00  00 903e40  60 803e00  00 b00400"


def midi(*tracks, format=1, between=b""):
    head = chunk(b"MThd", struct.pack(">3H", format, len(tracks), 96), ">")
    return head + b"".join(between + chunk(b"MTrk", bytes.fromhex(track), ">") for track in tracks)


def test_midi_layouts():
    plain = midi(TEMPO + SONG + END, format=0)
    files = {
        "plain": plain,
        "tempo apart": midi(SONG + END, TEMPO + END),
        "wrapped": chunk(b"RIFF", b"RMID" + chunk(b"data", plain) + chunk(b"LIST", b"INFO")),
        "running": midi(TEMPO + "00 903c40  60 3c00  00 ff0100  00 3e40  00 b00200  60 f001f7  00 0400  00 903e00" + END),
        "unknown chunk": midi(TEMPO + SONG + END, between=chunk(b"XFIH", b"odd", ">")),
        "padded": plain + b"\0\x1a\x1a",
        "unended": midi(TEMPO + SONG),
    }
    for name, data in files.items():
        write(f"game/{name}.mid", data)
    found = bunkai_json("music", "list", "game")["midi"]
    assert {song["name"]: (song["loop_start_seconds"], song["loop_end_seconds"]) for song in found} == dict.fromkeys(files, (0.25, 0.5))
    assert "no end-of-track" in bunkai("music", "list", "game/unended.mid").stderr


@pytest.mark.parametrize(
    "data, message",
    [(midi("00 b00400  60 b00200" + END), "before it starts"), (midi(SONG + END, format=2), "format 0 or 1"), (midi(SONG + "00 90"), "cut off")],
    ids=range(3),
)
def test_midi_that_cannot_be_played(data, message):
    assert message in refused("music", "list", write("song.mid", data))
