"""What is fuzzed, and from which samples. tests/fuzz/fuzz.h explains the kinds of harness."""

import os
import re
import shutil
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

import clocktower
import pc98
from PIL import Image
from po import translate
from support import BUNKAI, DATA, ROOT, bunkai, run, write
from test_executables import DOS_STRINGS
from test_scan import POINTERS, TEXTS
from test_scripts import msg
from test_tfpk import make as make_tfpk
from touhou import SAMPLES, members_of
from x86_programs import Borland, c_source, clang, fasm, msvc_source
from z80 import CBIOS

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


def archives():
    write("in/a.txt", b"abcabcabcabc" * 4)
    write("in/b.bin", bytes(40))
    for profile in "th01 th02 th03 th06 th07 th08 th10 th14 th075 th105 megamari th175".split():
        bunkai("archive", "create", "in", "-o", f"{profile}.dat", "--profile", profile)
    write("a.dat", b"?")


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


def board():
    tombo()
    write("board.yaml", (ROOT / "profiles/boards/vulgus-machine.yaml").read_text("utf-8"))
    write("roms.yaml", (ROOT / "profiles/boards/vulgus.yaml").read_text("utf-8").replace("boards/vulgus-machine", "board.yaml"))
    write("game.yaml", (ROOT / "profiles/vulgus.yaml").read_text("utf-8")
          .replace("  - boards/vulgus-planets\n", "").replace("boards/vulgus", "roms.yaml"))


def conversion():
    Image.linear_gradient("L").resize((16, 16)).quantize(3).save("a.png")
    for name, keys in re.findall(r"(?m)^([\w-]+):\n((?: .*\n)+)", (ROOT / "src/gfx/targets.yaml").read_text("utf-8")):
        write(f"{name}.yaml", keys)


def dos_programs():
    fasm("A.EXE", DOS_STRINGS)
    fasm("B.EXE", Borland(1, 4).source())
    fasm("A.COM", """org 0x100
        mov dx,greeting
        mov ah,9
        int 0x21
        cmp bx,1
        ja done
        add bx,bx
        jmp word [cs:bx+table]
        done: mov si,[bx+names]
        int 0x20
        table dw done,0x100
        names dw greeting,other
        greeting db 'ソフトを終了します',13,10,'$'
        other db 'Press a key',0""")


def windows_programs():
    fasm("a.exe", msvc_source(3, 4))
    fasm("fixed.exe", msvc_source(1, 4, relocations=False))
    clang("linked.exe", c_source(1, 8), "-O2", link=["/export:f1"])
    fasm("imports.exe", """format PE
        section '.text' code readable executable
        push wide
        call [leave_now]
        wide du 'Wide text',0
        data import
        dd 0,0,0,rva library,rva leave_now,5 dup 0
        end data
        leave_now dd rva function,0x80000001,0
        library db 'KERNEL32.DLL',0
        function db 0,0,'ExitProcess',0""")


def dos_project():
    fasm("A.EXE", DOS_STRINGS)
    spare = Path("A.EXE").read_bytes().index(b"FREE")
    write("game.yaml", "files: {A.EXE: {kind: mz, parts: {spare: {kind: free, at: %d..%d}}}}" % (spare, spare + 63))
    bunkai("unpack", "A.EXE", "-o", "work", "--profile", "game.yaml")
    translate({"東方夢時空": "Phantasmagoria of Dim.Dream", "Score: 0": "Stand: 0"})


def unknown_files():
    small()
    for number, strings in enumerate(TEXTS.values()):
        write(f"text-{number}.bin", b"".join(strings))
    strings = TEXTS["ascii"] * 2
    starts = [0x8100 + len(b"".join(strings[:i])) for i in range(len(strings))]
    for number, store in enumerate(POINTERS.values()):
        size = len(store(0x8E00, 0x8400))
        table = b"".join(store(to + 0x500, 0x8500 + i * size) for i, to in enumerate(starts))
        write(f"table-{number}.bin", table.ljust(0x100, b"\xff") + b"".join(strings))
    write("near.bin", b"".join(struct.pack("<H", to - 0x8000) for to in starts).ljust(0x100, b"\xff") + b"".join(strings))
    write("rom.bin", CBIOS.read_bytes()[:4096])


def revisions(sample, old, new):
    def make():
        sample()
        shutil.copytree(old, new) if Path(old).is_dir() else shutil.copy(old, new)
    return make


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
    "mz": recognised(dos_programs, "A.EXE", "B.EXE"),
    "com": recognised(dos_programs, "A.COM"),
    "pe": recognised(windows_programs, "a.exe", "??*.exe"),
    "scan": Target(unknown_files, "scan unknown.bin", "*.bin game/*"),
    "diff": edit(revisions(small, "game", "new"), "new/game.bin", "diff game new --profile tests/data/small/game.yaml --full --jobs 1"),
    "diff-x86": edit(revisions(dos_programs, "B.EXE", "NEW.EXE"), "NEW.EXE", "diff B.EXE NEW.EXE --full --jobs 1", "A.EXE"),
    "diff-script": edit(revisions(clock_tower, "game", "new"), "new/CT.ADO", "diff game new --profile clocktower --jobs 1"),
    "x86-listing": edit(dos_project, "work/files/A.EXE.asm"),
    "x86-strings": edit(dos_project, "work/translation.po"),
    "board": edit(board, "board.yaml", "run tombo --profile game.yaml --frames 2 --snapshot a.png --jobs 1"),
    "conversion": edit(conversion, "neogeo.yaml", "gfx convert a.png --to neogeo.yaml -o out", "*.yaml"),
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
    "archive": Target(archives, "game a.dat a.dat", "??*.dat"),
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
