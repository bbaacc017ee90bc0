"""TFPK archives. No tool can sign one for a game, so these are signed with a key made here."""

import random
import struct
from pathlib import Path

import pytest
from support import bunkai, bunkai_json, grades, refused, replace, snapshot, write
from touhou import SAMPLES, members_of

P, Q = 2**256 - 189, 2**256 - 357
PRIVATE = pow(65537, -1, (P - 1) * (Q - 1))
MASK = 0xFFFFFFFF


def name_hash(name, version):
    value = 0x811C9DC5
    for byte in name.lower().replace("/", "\\").encode():
        value = ((value ^ byte) * 0x01000193 if version else value * 0x01000193 ^ byte) & MASK
    return -value & MASK if version else value


def make(members, version, signed):
    def block(*words):
        payload = struct.pack(f"<{len(words)}I", *words).ljust(32, b"\0")
        padded = int.from_bytes(b"\0\1" + b"\xff" * 29 + b"\0" + payload, "big")
        return pow(padded, PRIVATE, P * Q).to_bytes(64, "big") if signed else payload + bytes(32)

    table, data = block(1) + block(7, 7) + block(9, 9, 2) + block(1) + block(2) + block(len(members)), b""
    for name, contents in members.items():
        key = random.Random(name).randbytes(16)
        words = [-word & MASK if version else word for word in struct.unpack("<4I", key)]
        hide = words if version else [0] * 4
        table += block(len(contents) ^ hide[0], len(data) ^ hide[1]) + block(name_hash(name, version) ^ hide[2])
        table += block(*words)
        stored = bytearray(key[:4])
        for i, byte in enumerate(contents):
            stored.append(byte ^ key[i % 16] ^ (stored[i] if version else 0))
        data += stored[4:]
    return b"TFPK" + bytes([version]) + table + data


def tracks():
    source = members_of(SAMPLES / "th105/th105b.dat")
    return {f"data/bgm/{stem}.{end}": source[f"data/bgm/st00.{end}"] for stem in ("reimu1", "st00") for end in ("ogg", "sfl")}


@pytest.mark.parametrize("version", [0, 1])
def test_signed_blocks(version):
    members = tracks()
    archive = make(members, version, True)
    assert "public key" in refused("archive", "list", write("a.pak", archive))
    write("keys.yaml", f"variants:\n  mine: {{modulus: {P * Q:X}}}\nnames: data/bgm/reimu1.ogg\n")
    write("mine.yaml", "files:\n  a.pak: {kind: tfpk, format: tfpk, keys: keys.yaml}\n")
    assert members_of("a.pak", "--profile", "mine.yaml") == members
    write("a.pak", archive[:500] + bytes([archive[500] ^ 1]) + archive[501:])
    assert "signature" in refused("archive", "list", "a.pak", "--profile", "mine.yaml")


@pytest.mark.parametrize("version", [0, 1])
def test_music_is_found_with_or_without_its_name(version):
    write("game/th145.pak", make(tracks(), version, False))
    found = [(t["name"], t["loop_start"], t["loop_end"]) for t in bunkai_json("music", "list", "game")["tracks"]]
    assert found == [("reimu1", 2203, 8821), (f"{name_hash('data/bgm/st00.ogg', version):08x}", 2203, 8821)]


def test_it_is_read_only():
    archive = write("game/th145.pak", make(tracks(), 1, False))
    bunkai("unpack", "game", "-o", "work")
    bunkai("build", "work", "-o", "out")
    assert snapshot("out") == snapshot("game")
    assert grades()["th145.pak"] == "opaque"
    replace("work/files/th145.pak/data/bgm/reimu1.ogg.loop.yaml", "2203", "7")
    assert "not write" in refused("build", "work", "-o", "out")
    assert "signed" in refused("music", "replace", "game", "reimu1", "members/data/bgm/op.ogg", "-o", "new")
    for size in (5, 70, 600, archive.stat().st_size - 1):
        refused("archive", "extract", write("cut.pak", archive.read_bytes()[:size]), "-o", "new")
    assert not Path("new").exists()
