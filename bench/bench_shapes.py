"""Games that have very many of one thing. They lie in memory, since some disks take minutes to delete them."""

import random
import struct
from collections.abc import Iterator
from pathlib import Path

from po import translate
from support import replace, write
from table import Job, bunkai, empty_folder


def reverse_files(folder: str) -> None:
    for path in Path(folder).rglob("*.bin"):
        path.write_bytes(path.read_bytes()[::-1])


def small_files(folder: str, count: int) -> None:
    rng = random.Random(1)
    for i in range(count):
        write(f"{folder}/f{i}.bin", rng.randbytes(300))


def files(scale: int) -> Iterator[Job]:
    small_files("game", 1000 * scale)
    yield Job("1,000 files: unpack", "unpack game -o work")
    write("work/files/f0.bin", b"new")
    bunkai("build work -o out")
    yield Job("1,000 files: build again, one edited", "build work -o out", fresh=False)
    reverse_files("work/files")
    yield Job("1,000 files: build, all edited", "build work -o out")
    write("game.yaml", "files:\n" + "".join(f"  f{i}.bin: {{kind: raw}}\n" for i in range(1000 * scale)))
    yield Job("1,000 files: unpack, each in the profile", "unpack game -o work --profile game.yaml")


def members(scale: int) -> Iterator[Job]:
    small_files("in", 2000 * scale)
    yield Job("2,000 members: archive create", "archive create in -o game.dat --profile th07")
    yield Job("2,000 members: archive extract", "archive extract game.dat -o out")
    yield Job("2,000 members: unpack", "unpack game.dat -o work")
    write("work/files/game.dat/f0.bin", b"new")
    yield Job("2,000 members: build, one edited", "build work -o out")
    reverse_files("work/files")
    yield Job("2,000 members: build, all edited", "build work -o out")


def unpack(label: str, data: bytes, parts: list[str]) -> Job:
    write("game.bin", data)
    write("game.yaml", "files:\n  game.bin:\n    parts:\n" + "".join(f"      {part}\n" for part in parts))
    return Job(f"{label}: unpack", "unpack game.bin -o work --profile game.yaml")


def strings(scale: int) -> Iterator[Job]:
    count = 10_000 * scale
    texts = b"".join(b"This is line %06d of the story.\0" % i for i in range(count))
    start, end = 4 * count, 4 * count + len(texts)
    pointers = struct.pack(f"<{count}I", *range(start, end, len(texts) // count))
    table = f"{{at: 0, count: {count}, format: {{size: 4}}}}"
    text = f"story: {{kind: text, at: {start}..{end - 1}, encoding: ascii, pointers: [{table}], complete: true}}"
    yield unpack("10,000 strings", pointers + texts + bytes(len(texts)), [text, f"spare: {{kind: free, at: {end}}}"])
    translate(lambda line: line.replace("story", "Geschichte" if int(line[13:19]) % 3 else "Tat"))
    yield Job("10,000 strings: build, all translated", "build work -o out", "msgfmt -o peer/mo work/translation.po")
    yield Job("10,000 strings: unpack again", "unpack work", "msgmerge -qo peer/po work/translation.po work/translation.po")


def parts(scale: int) -> Iterator[Job]:
    count = 1000 * scale
    specs = [f"p{i}: {{kind: text, at: {32 * i}..{32 * i + 15}, encoding: ascii}}" for i in range(count)]
    yield unpack("1,000 parts", b"".join(b"Message %07d\0" % i + bytes(range(16)) for i in range(count)), specs)
    translate(str.upper)
    yield Job("1,000 parts: build, all edited", "build work -o out")
    yield Job("1,000 parts: verify", "verify work")
    yield Job("1,000 parts: report", "report work -o site")


def records(scale: int) -> Iterator[Job]:
    count = 20_000 * scale
    fields = "{name: {type: text, size: 8}, hp: u16, attack: u8, flags: {type: u8, hex: true}}"
    data = b"".join(b"E%06d\0" % i + struct.pack("<HBB", i % 999, i % 251, i % 7) for i in range(count))
    yield unpack("20,000 records", data, [f"foes: {{kind: records, at: 0, count: {count}, fields: {fields}}}"])
    replace("work/files/game.bin/foes.csv", "E000005,5", "E000005,6")
    yield Job("20,000 records: build, one edited", "build work -o out")
    yield Job("20,000 records: unpack again", "unpack work")


def jobs(scale: int) -> Iterator[Job]:
    for shape in files, members, strings, parts, records:
        with empty_folder("/dev/shm"):
            yield from shape(scale)
