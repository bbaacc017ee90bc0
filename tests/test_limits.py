"""Each limit of docs/limits.md: what is past it is refused within a second and a gigabyte."""

import os
import resource
import shutil
import struct
import zipfile
import zlib
from pathlib import Path

import pytest
from support import DATA, SANITIZED, bunkai, run, write
from touhou import SAMPLES

MIB = 1 << 20


def sparse(name, size, start=b""):
    os.truncate(write(name, start), size)
    return name


def profile(text, size=256):
    return "unpack", sparse("game.bin", size), "-o", "work", "--profile", write("game.yaml", text)


def part(keys, size=256):
    return profile(f"files: {{game.bin: {{parts: {{a: {{at: 0..{size - 1}, {keys}}}}}}}}}", size)


def source(text):
    return "asm", write("a.asm", text), "-o", "a.bin"


def routine(before="", body=""):
    return "rng", "sweep", write("a.c", f"unsigned char seed;\n{before}\nvoid trial(void) {{ {body} }}\n")


def picture(data):
    return "gfx", "compare", write("a.png", data), "a.png"


def png(width, height):
    chunk = lambda body: struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
    head = chunk(b"IHDR" + struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0))
    rows = zlib.compress(bytes((width // 8 + 1) * height), 1)
    return b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT" + rows) + chunk(b"IEND")


def many_files():
    for number in range(320):
        write(f"files/{number}", b"")
        Path("game").mkdir(exist_ok=True)
        os.symlink("../files", f"game/{number}")
    return "unpack", "game", "-o", "work"


def deep_folders():
    write("game/" + "a/" * 33 + "file", b"x")
    return "unpack", "game", "-o", "work"


def large_zip():
    """Unpacking its first member would show that the sizes are false."""
    with zipfile.ZipFile("game.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in "ab":
            archive.writestr(name, bytes(0x1234))
    claim = Path("game.zip").read_bytes().replace(struct.pack("<I", 0x1234), struct.pack("<I", 3 << 30))
    return "unpack", write("game.zip", claim), "-o", "work"


def nested_archives(contents, games):
    write("in/A.DAT", contents)
    for game in games:
        bunkai("archive", "create", "in", "-o", "a.dat", "--profile", game)
        shutil.move("a.dat", "in/A.DAT")
    spec = "{kind: archive, members: {a.dat: " * len(games) + "{}" + "}}" * len(games)
    return "unpack", "in", "-o", "work", "--profile", write("game.yaml", f"files: {{a.dat: {spec}}}")


def large_patch():
    body = b"BPS1\x80" + b"\0\0\0\0\x90" + b"\x80" + bytes(8)
    return "patch", "apply", write("a.bps", body + struct.pack("<I", zlib.crc32(body))), write("old", b""), "-o", "new"


def long_sound():
    run("flac", "-s", SAMPLES / "kog/WAVE/kog_00.wav", "-o", "a.flac")
    data = bytearray(Path("a.flac").read_bytes())
    data[22] = 0x7F  # the top of the count of frames
    return "music", "replace", SAMPLES / "th08", "th08_01", write("a.flac", data), "-o", "out"


def aliases():
    return "k0: &k0 [1, 2]\n" + "".join(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(40))


def script(size):
    return profile("files: {game.bin: {kind: script, bytecode: a}}\nbytecodes: {a: {head: {opcode: u8}, opcodes: {0: nop}}}", size)


def crowded_disk():
    """A volume whose two root entries are folders of 65,536 empty files each."""
    boot = struct.pack("<3s8xHBHBHHBH", b"\xeb\0\0", 512, 64, 1, 1, 16, 3 + 128 * 64, 0xF8, 1).ljust(512, b"\0")
    links = [0xFF8, 0xFFF, *(0xFFF if n in (65, 129) else n + 1 for n in range(2, 130))]
    fat = sum(link << 12 * n for n, link in enumerate(links)).to_bytes(512, "little")
    entry = struct.Struct("<11sB14xHI").pack
    root = (entry(b"A".ljust(11), 0x10, 2, 0) + entry(b"B".ljust(11), 0x10, 66, 0)).ljust(512, b"\0")
    files = b"".join(entry(b"%-11d" % n, 0, 0, 0) for n in range(2 << 16))
    return "archive", "list", write("a.img", boot + fat + root + files)


def labels(count):
    each = ", ".join(f"a{n}: {{text: a, id: 48, cells: 1}}" for n in range(count))
    text = f"files: {{gaiji.bft: {{kind: gaiji, labels: {{{each}}}}}}}"
    return "unpack", DATA / "pc98/gaiji.bft", "-o", "work", "--profile", write("game.yaml", text)


def doubling_calls():
    return "void f0(void) { seed = seed * 5 + 1; }\n" + "".join(f"void f{n + 1}(void) {{ f{n}(); f{n}(); }}\n" for n in range(40))


LIMITS = {
    "files": (many_files, "100000 files"),
    "folders": (deep_folders, "32 deep"),
    "zip": (large_zip, "4 GiB"),
    "disk": (crowded_disk, "100000 files"),
    "labels": (lambda: labels(1001), "1000 labels"),
    "containers": (lambda: nested_archives(b"x", ["th105"] * 17), "16 deep"),
    "expansion": (lambda: nested_archives(b"\xff" * MIB, ["th02", "th02"]), "1024 times"),
    "region": (lambda: profile("files: {game.bin: {region: a}}\nregions: {a: {size: 0x40000001}}"), "1 GiB"),
    "patch": (large_patch, "2 GiB"),
    "ips": (lambda: ("patch", "create", write("old", b""), sparse("new", 16 * MIB + 1), "-o", "a.ips"), "16 MiB"),
    "text": (lambda: ("asm", sparse("a.asm", 256 * MIB + 1), "-o", "a.bin"), "256 MiB"),
    "profile": (lambda: ("unpack", sparse("game.bin", 1), "-o", "work", "--profile", sparse("a.yaml", 16 * MIB + 1)), "16 MiB"),
    "yaml depth": (lambda: profile("a: " + "[" * MIB), "64 deep"),
    "yaml values": (lambda: profile(aliases()), "2000000 values"),
    "profile includes": (lambda: profile("include: game"), "16 deep"),
    "source includes": (lambda: source(' include "a.asm"\n include "a.asm"\n'), "16 deep"),
    "assembled size": (lambda: source(" org 0\n ds 0xFFFF\n" * 100_000), "16 MiB"),
    "terms": (lambda: source(" db " + "(" * MIB), "256 terms"),
    "equates": (lambda: source("".join(f"a{n} equ a{n + 1} + 1\n" for n in range(9999)) + "a9999 equ $\n db a0"), "64 other names"),
    "script": (lambda: script(16 * MIB), "16 MiB"),
    "record": (lambda: part("kind: records, fields: {a: {type: u8, at: 65536}}", MIB), "65536"),
    "table": (lambda: part("kind: records, fields: {a: u8}", 16 * MIB + 1), "16777216 cells"),
    "map": (lambda: part("kind: map, columns: 4096, tiles: b", 8 * MIB), "4194304"),
    "tile": (lambda: part("kind: tiles, layout: {planes: 0, x: 0..1024, y: 0, stride: 8}"), "1024"),
    "sheet": (lambda: part("kind: tiles, layout: 1bpp", 32 * MIB), "134217728"),
    "png": (lambda: picture(png(16384, 8193)), "134217728"),
    "sound": (long_sound, "1073741824 frames"),
    "midi": (lambda: ("music", "list", sparse("a.mid", 16 * MIB + 1, b"MThd\0\0\0\6\0\0\0\1\0\x60MTrk")), "16 MiB"),
    "routine": (lambda: routine("//" + "a" * 4 * MIB), "4 MiB"),
    "routine depth": (lambda: routine(body="{" * MIB), "1000 deep"),
    "routine calls": (lambda: routine(doubling_calls(), 'f40(); record("a", seed);'), "too large"),
    "array": (lambda: routine("int a[1025][1024];"), "1048576"),
}


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (1, 1))


@pytest.mark.parametrize("name", LIMITS)
def test_past_the_limit(name):
    make, message = LIMITS[name]
    # The sanitizers reserve terabytes, and are slower.
    assert message in bunkai(*make(), status=1, preexec_fn=None if SANITIZED else cap).stderr
