"""What is fuzzed, and from which samples. tests/fuzz/fuzz.h explains the kinds of harness."""

import os
import shutil
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

import clocktower
import pc98
from PIL import Image
from support import BUNKAI, DATA, ROOT, bunkai, run, write
from test_scripts import msg
from test_tfpk import make as make_tfpk
from touhou import SAMPLES, members_of

CASES = DATA / "fuzz"
# GLib still aborts when memory is refused.
SANITIZER_SETTINGS = {"ASAN_OPTIONS": "allocator_may_return_null=1",
                      "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1:abort_on_error=1"}


def nothing():
    pass


def small():
    bunkai("asm", DATA / "small/game.asm", "-o", "game/game.bin")
    write("game/intro.bin", b"\1AB CD\xf0\3\xfe\x81\x40\xff\4\1\7\0\0\3\5\2\x0c\0")
    bunkai("unpack", "game", "-o", "work", "--profile", DATA / "small/game.yaml")


def notes():
    small()
    write("work/notes.txt", """
        # Mine
        game.bin/main 0x0000 name begin
        game.bin/main 0x0003 comment the greeting
        game.bin/main 0x0003 above Say hello
        game.bin/main 0x0003 pointer
        game.bin/main 0x0040..0x0047 words
        game.bin/main 0x0048 code
        """)


def patches():
    small()
    old = Path("game/game.bin").read_bytes()
    write("new.bin", old[:9] + b"new" * 9 + old[150:] + bytes(40) + old[:60])
    for patch in "a.ips", "a.bps":
        bunkai("patch", "create", "game/game.bin", "new.bin", "-o", patch)


def pictures():
    for mode in "1", "P", "RGB", "RGBA":
        for form in "bmp", "png":
            Image.linear_gradient("L").resize((9, 5)).convert(mode).save(f"{mode}.{form}")


def bundles():
    small()
    run("zip", "-r", "a.zip", "game")
    run("7z", "a", "a.7z", "game")


def members(archive):
    return lambda: members_of(SAMPLES / archive)


def loose_music():
    members_of(SAMPLES / "th08/th08.dat")
    shutil.copy(SAMPLES / "th08/thbgm.dat", "members")
    for path in Path("members").iterdir():
        if path.name not in ("thbgm.dat", "thbgm.fmt", "musiccmt.txt"):
            path.unlink()


def archives(*formats):
    def make():
        write("in/a.txt", b"abcabcabcabc" * 4)
        write("in/b.bin", bytes(40))
        for profile in formats:
            bunkai("archive", "create", "in", "-o", f"{profile}.dat", "--profile", profile)
        write("a.dat", b"?")
    return make


def tfpk():
    for version in 0, 1:
        write(f"{version}.pak", make_tfpk({"a.txt": b"abc" * 9, "b/c.bin": bytes(9)}, version, False))


def disks():
    """As small as mtools makes them, with and without a partition table."""
    for name in "A.TXT", "sub/a long name.txt", "sub/表.bin":
        write(f"in/{name}", b"abc" * 200)
    image = write("a.img", b"")
    pc98.mtool("mformat", image, 0, "-C", "-t", 2, "-h", 1, "-s", 8, "-r", 1, "-c", 1)
    pc98.mtool("mcopy", image, 0, "-s", "in/A.TXT", "in/sub", "::")
    table = b"\xeb\x0a\x90\x90IPL1".ljust(512, b"\0") + struct.pack("<BB8xH", 0xA1, 0x91, 1)
    hard = table.ljust(4096, b"\0") + image.read_bytes()
    write("a.fdi", struct.pack("<8I", 0, 0, 32, 8192, 512, 8, 1, 2) + image.read_bytes())
    write("a.hdi", struct.pack("<8I", 0, 0, 32, len(hard), 512, 8, 1, 3) + hard)
    write("a.nhd", b"T98HDDIMAGE.R0".ljust(272, b"\0") + struct.pack("<2I3H", 286, 3, 1, 8, 512) + hard)


def disk_changes():
    disks()
    bunkai("unpack", "a.hdi", "-o", "work")
    write("work/files/a.hdi/NEW/B.TXT", b"b" * 600)
    write("work/files/a.hdi.changes.txt", "# Mine\nadd NEW/B.TXT\nremove sub\\*\nremove a.txt\n")


def kerning():
    """A GPOS table with one list of pairs and one table of classes."""
    head = [1, 0, 0, 10, 24, 1, 0x6B65, 0x726E, 8, 0, 1, 0, 1, 4, 2, 0, 2, 10, 34]
    pairs = [1, 18, 4, 0, 1, 12, 1, 2, 5, 1, 1, 1]
    classes = [2, 20, 4, 0, 30, 38, 2, 1, 0, 7, 2, 1, 3, 4, 0, 1, 3, 1, 1, 2, 1, 1, 1, 0]
    write("gpos", b"".join(word.to_bytes(2, "big") for word in head + pairs + classes))


def mame():
    notes()
    bunkai("mame", "comments", "work", "-o", "ours.cmt")
    write("a.cmt", Path("ours.cmt").read_text().replace("32768", "255").replace("greeting", "&lt;rest&gt;"))
    write("a.log", "0000: ld   sp,$F000\r\nA=00: 0003: ld   hl,($0080)\n\n   (loops for 9 instructions)\n0006: ca")


def clock_tower():
    generator = clocktower.Generator(1, 24)
    for _ in range(24):
        generator.add(clocktower.RET)
        generator.add_run(2, {})
    for name, data in zip(("CT.ADO", "CT.ADT"), clocktower.link(generator.pieces)):
        write(f"game/{name}", data)
    bunkai("unpack", "game", "-o", "work", "--profile", "clocktower")


def dialogue():
    write("th12-a.msg", msg("表".encode("cp932"), b"b"))


def indexed():
    module = struct.pack("<14H", 1, 2, 2, 5, 5, 2, 13, 14, 1, 3, 4, 2, 13, 13)
    write("game/sky.dsk", module * 2)
    entries = [struct.pack("<HI", 60400 + i, i * len(module) | len(module) << 24) + bytes(2) for i in (0, 1)]
    write("game/sky.dnr", struct.pack("<I", 2) + b"".join(entries))


def shards():
    write("a.c", 'unsigned char seed;\nvoid trial(int n) { record("low", seed % n); }\n')
    for shard in 1, 2:
        bunkai("rng", "sweep", "a.c", "--param", "n=2..3", "--shard", f"{shard}/2", "-o", f"{shard}.json")


def tombo():
    run(ROOT / "examples/tombo/build.sh", "tombo", env={"BUNKAI": str(BUNKAI)})
    write("inputs.txt", "0..1 coin1 # pay\n1 left fire\n")


@dataclass
class Target:
    sample: Callable[[], object]  # writes what the harness needs into the current folder
    harness: str
    seeds: str  # patterns
    tries_memory: bool = False  # it asks for what a header claims, and handles a refusal

    def prepare(self):
        """Returns the seeds, and the words that end the harness's command line."""
        for name in "examples", "profiles", "tests":
            os.symlink(ROOT / name, name)
        self.sample()
        seeds = [sorted(Path().glob(pattern)) for pattern in self.seeds.split()]
        assert all(seeds), self.seeds
        return sum(seeds, []), ["-ignore_remaining_args=1", *self.harness.split()]


def parser(name, sample, original, *more):
    return Target(sample, f"parse {name} {original}", " ".join([original, *more]))


def recognised(sample, file, *more):
    return Target(sample, f"game {file} {Path(file).name}", " ".join([file, *more]))


def edit(sample, file, command="verify work --jobs 1", more=""):
    return Target(sample, f"command {file} {command}", f"{file} {more}")


TARGETS = {
    "yaml": parser("yaml", nothing, "profiles/sky.yaml", "profiles/th0?.yaml", "tests/data/small/*.yaml"),
    "po": parser("po", small, "work/translation.po"),
    "csv": parser("csv", small, "work/files/game.bin/enemies.csv"),
    "table": parser("table", nothing, "tests/data/small/game.tbl"),
    "notes": parser("notes", notes, "work/notes.txt"),
    "listing": parser("listing", small, "work/files/game.bin/main.asm"),
    "assembly": parser("assembly", nothing, "tests/data/small/game.asm", "examples/tombo/source/*.asm"),
    "tmx": parser("tmx", small, "work/files/game.bin/map.tmx"),
    "routine": parser("routine", nothing, "examples/rng/battle.c", "examples/rng/*.c"),
    "picture": parser("picture", pictures, "P.bmp", "*.bmp", "*.png"),
    "riff": parser("riff", members("th105/th105b.dat"), "tests/data/touhou/kog/WAVE/kog_01.wav", "members/**/*.sfl"),
    "ogg": parser("ogg", members("th105/th105b.dat"), "members/data/bgm/st00.ogg"),
    "midi": parser("midi", members("th06/紅魔郷MD.DAT"), "members/th06_01.mid", "members/*.mid"),
    "patch": Target(patches, "parse patch game/game.bin", "a.ips a.bps", tries_memory=True),
    "bundle": Target(bundles, "parse bundle a.zip", "a.zip a.7z", tries_memory=True),
    "kerning": parser("kerning", kerning, "gpos"),
    "mame-trace": Target(mame, "mame a.log", "a.log"),
    "mame-comments": Target(mame, "mame a.cmt", "a.cmt"),
    "pc98-archive": Target(archives("th01", "th02", "th03"), "game a.dat a.dat", "th*.dat"),
    "pbg-archive": Target(archives("th06", "th07", "th08", "th10", "th14"), "game a.dat a.dat", "th*.dat"),
    "twilight-archive": Target(archives("th075", "th105", "megamari", "th175"), "game a.dat a.dat", "??*.dat"),
    "tfpk": recognised(tfpk, "0.pak", "1.pak"),
    "disk": recognised(disks, "a.img", "a.?di", "a.nhd"),
    "bfnt": recognised(nothing, "tests/data/pc98/sprites.bft", "tests/data/pc98/gaiji.bft"),
    "pi": recognised(nothing, "tests/data/pc98/pic16.pi", "tests/data/pc98/pic256.pi"),
    "cdg": recognised(nothing, "tests/data/pc98/th03.cd2", "tests/data/pc98/th04.cd2"),
    "indexed": Target(indexed, "game game sky.dnr sky", "game/sky.dnr"),
    "soundtrack": Target(loose_music, "game members thbgm.fmt", "members/thbgm.fmt"),
    "small-game": Target(small, "game game game.bin tests/data/small/game.yaml", "game/game.bin"),
    "bytecode": Target(clock_tower, "game game CT.ADO clocktower", "game/CT.ADO"),
    "dialogue": Target(dialogue, "game th12-a.msg th12-a.msg touhou-msg", "th12-a.msg"),
    "titles": edit(loose_music, "members/musiccmt.txt", "music list members"),
    "profile": edit(small, "work/profile.yaml"),
    "ledger": edit(small, "work/.bunkai/files.tsv", "status work --jobs 1"),
    "edited-code": edit(small, "work/files/game.bin/main.asm"),
    "edited-records": edit(small, "work/files/game.bin/enemies.csv"),
    "edited-text": edit(small, "work/translation.po"),
    "edited-script": edit(clock_tower, "work/files/CT.ADO.script"),
    "disk-changes": edit(disk_changes, "work/files/a.hdi.changes.txt"),
    "shard": edit(shards, "1.json", "rng merge 1.json 2.json"),
    "inputs": edit(tombo, "inputs.txt", "run tombo --profile vulgus --frames 2 --inputs inputs.txt"),
}
