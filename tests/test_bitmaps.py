"""BFNT, PI and CDG files, to and from PNG."""

import struct
from pathlib import Path

from pc98 import SAMPLES
from PIL import Image
from support import bunkai, grades, refused, snapshot, write

ANSWERS = {
    "gaiji.bft": "gaiji.png",
    "sprites.bft": "sprites.png",
    "pic16.pi": "pic16.png",
    "pic256.pi": "pic256.png",
    "title.pi": "title.png",
    "th03.cd2": "cd2.png",
    "th04.cd2": "cd2.png",
}


def unpack_samples(profile="{}"):
    for name in ANSWERS:
        write(f"game/{name}", (SAMPLES / name).read_bytes())
    bunkai("unpack", "game", "-o", "work", "--profile", write("game.yaml", profile))


def exported(name, project="work"):
    return Image.open(f"{project}/files/{name}.png").copy()


def build_and_unpack():
    bunkai("build", "work", "-o", "out")
    bunkai("unpack", "out", "-o", "again")


def test_samples_match_their_answers_and_encode_exactly():
    unpack_samples()
    for name, answer in ANSWERS.items():
        ours, theirs = exported(name), Image.open(SAMPLES / answer)
        assert ours.size == theirs.size
        assert list(ours.getdata()) == [min(pen, 1) if theirs.mode == "1" else pen for pen in theirs.getdata()], name
        assert name.endswith("cd2") or ours.convert("RGBA").tobytes() == theirs.convert("RGBA").tobytes(), name
    assert set(grades().values()) == {"exact"}


def test_pictures_saved_again_as_rgba_are_unchanged():
    unpack_samples()
    for name in ANSWERS:
        exported(name).convert("RGBA").save(f"work/files/{name}.png")
    bunkai("build", "work", "-o", "out")
    assert snapshot("out") == snapshot("game")


def test_edits_come_back():
    unpack_samples()
    for name in ANSWERS:
        exported(name).transpose(Image.ROTATE_180).save(f"work/files/{name}.png")
    build_and_unpack()
    for name in ANSWERS:
        assert exported(name, "again").tobytes() == exported(name).tobytes()
    assert Path("out/pic16.pi").read_bytes()[:75] == (SAMPLES / "pic16.pi").read_bytes()[:75]
    planes = [Path("out/th03.cd2").read_bytes()[16 + 192 * i :][:192] for i in range(5)]
    assert not any(colour & ~mask for plane in planes[1:] for mask, colour in zip(planes[0], plane))


def test_other_colours_and_sizes_must_be_asked_for():
    unpack_samples()
    new = Image.linear_gradient("L").resize((33, 7)).convert("RGB").quantize(7).convert("RGB")
    new.save("work/files/pic16.pi.png")
    for name in ("title.pi", "sprites.bft"):
        picture = exported(name)
        picture.putpalette([255 - value for value in picture.getpalette()])
        picture.save(f"work/files/{name}.png")
    messages = refused("build", "work", "-o", "out")
    assert "must keep its size" in messages and "'recolour: true'" in messages
    write("work/profile.yaml", 'files:\n  "*.pi": {kind: pi, recolour: true, resize: true}\n  sprites.bft: {kind: bfnt, recolour: true}\n')
    build_and_unpack()
    assert exported("pic16.pi", "again").convert("RGB").tobytes() == new.tobytes()
    for name in ("title.pi", "sprites.bft"):
        assert exported(name, "again").tobytes() == Image.open(SAMPLES / ANSWERS[name]).tobytes()
        assert exported(name, "again").getpalette()[:9] == exported(name).getpalette()[:9]
    Image.linear_gradient("L").save("work/files/pic16.pi.png")
    assert "at most 16 opaque colours" in refused("build", "work", "-o", "out")


def test_small_and_odd_files():
    head = lambda count, layout: struct.pack("<5H2B4x", 4, 32, 1, 0, 1, count, layout)
    write("game/example.pi", b"Pi\x1a\0\x80\0\0\4PC98\0\0\0\4\0\2" + bytes.fromhex("7DF20FC0"))
    write("game/mask.cdg", head(1, 2) + b"\x80\0\0\1")
    write("game/plain.cdg", head(0, 0) + b"\x80\0\0\0" * 3 + b"\xc0\0\0\0")
    write("game/cut.pi", (SAMPLES / "title.pi").read_bytes()[:999])
    write("game/cut.bft", (SAMPLES / "gaiji.bft").read_bytes()[:-1])
    write("game/pizza.txt", b"Pizza\r\n\x1a" + bytes(99))
    colours = [f"0x0000{i:02X}" for i in range(16)]
    write("game.yaml", f"files:\n  plain.cdg: {{kind: cdg, palette: [{', '.join(colours)}]}}\n")
    messages = bunkai("unpack", "game", "-o", "work", "--profile", "game.yaml").stderr
    assert messages.count("left raw") == 2 and "pizza" not in messages
    assert list(exported("example.pi").getdata()) == [1, 2, 1, 2, 3, 3, 3, 3]
    assert list(exported("mask.cdg").getdata()) == [1] + [0] * 30 + [1]
    assert list(exported("plain.cdg").convert("RGB").getdata())[:3] == [(0, 0, 15), (0, 0, 8), (0, 0, 0)]
    assert "failed" not in grades().values()


def test_a_picture_tells_the_key_of_a_packfile():
    write("in/A.PI", (SAMPLES / "pic16.pi").read_bytes())
    for game in ("th01", "th02"):
        bunkai("archive", "create", "in", "-o", f"game/{game}.dat", "--profile", game)
    bunkai("unpack", "game", "-o", "work")
    assert set(snapshot("work/files")) == {"th01.dat/A.PI.png", "th02.dat/A.PI.png"}
