"""diff and port on shuffled programs and scripts, the shift test, and a long MAME trace."""

import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

from bench_code import write_program
from timing import BUNKAI, ROOT, measure, report

sys.path.insert(0, str(ROOT / "tests"))
import clocktower


def bunkai(*arguments: object) -> None:
    subprocess.run([BUNKAI, *map(str, arguments)], check=True, capture_output=True)


def programs() -> None:
    write_program(Path("old.bin"))
    first, *routines = re.split(r"^(?=r\d+:)", Path("program.asm").read_text(), flags=re.MULTILINE)[1:]
    random.Random(3).shuffle(routines)
    Path("new.asm").write_text((first + "".join(routines)).replace("inc hl", "dec hl", 20))
    bunkai("asm", "new.asm", "-o", "new.bin")
    report("diff, 64 KB, shuffled", measure([BUNKAI, "diff", "old.bin", "new.bin", "--cpu", "z80"], status=1))
    bunkai("unpack", "old.bin", "-o", "old", "--cpu", "z80")
    labels = re.findall(r"^sub_(\w+):", Path("old/files/old.bin/main.asm").read_text(), re.MULTILINE)
    Path("old/notes.txt").write_text("".join(f"old.bin/main 0x{label} name n{label}\n" for label in labels))

    def fresh_target() -> None:
        shutil.rmtree("new", ignore_errors=True)
        bunkai("unpack", "new.bin", "-o", "new", "--cpu", "z80")

    report(f"port, {len(labels)} names", measure([BUNKAI, "port", "old", "new"], prepare=fresh_target))


def scripts(labels: int) -> None:
    pieces = clocktower.generate(labels=labels).pieces
    for folder, changed in ("a", pieces), ("b", pieces[:1] + clocktower.message("new") + pieces[1:]):
        Path(folder).mkdir(exist_ok=True)
        for name, data in zip(("CT.ADO", "CT.ADT"), clocktower.link(changed)):
            Path(folder, name).write_bytes(data)
    report(f"diff, {labels} scenes", measure([BUNKAI, "diff", "a", "b", "--profile", "clocktower"], status=1))


def board() -> None:
    subprocess.run([ROOT / "examples/tombo/build.sh", "tombo"], check=True, env={"BUNKAI": str(BUNKAI), "PATH": "/usr/bin:/bin"})
    bunkai("unpack", "tombo", "-o", "work", "--profile", "vulgus")
    for frames in 7200, 72000:
        report(f"verify --shift, {frames} frames", measure([BUNKAI, "verify", "work", "--shift", "--frames", frames], 3))
    lines = re.findall(r"^    (\w+) ?(.*?) *;@(\w{4})", Path("work/files/maincpu/main.asm").read_text(), re.MULTILINE)
    once = "".join(f"{at}: {name:<4} {re.sub(r'(0x|[a-z]+_)', '$', rest)}\n" for name, rest, at in lines if not name.startswith("def"))
    for megabytes in 50, 500:
        Path("trace.log").write_text(once * (megabytes * 1_000_000 // len(once)))
        report(f"mame import, {megabytes} MB", measure([BUNKAI, "mame", "import", "work", "trace.log"], 3))


def main() -> None:
    programs()
    scripts(1200)
    scripts(12000)
    board()
