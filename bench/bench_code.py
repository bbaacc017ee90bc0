"""Z80 programs. The larger fills the 64 KB of the address space; disassembly includes the analysis."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from support import replace
from table import Job, bunkai, remove

CBIOS = Path("/usr/share/cbios/cbios_main_msx1.rom")
STEPS = ["ld a,(0x{ram:X})", "ld (0x{ram:X}),hl", "ld b,{byte}", "add a,c", "inc hl", "ld (ix+5),a", "bit 3,e",
         "call r{other}", "jp z,r{other}", "ret nc", "ex de,hl", "cp {byte}", "ld e,(hl)", "sbc hl,de"]


def write_program(path: Path, size: int = 65536) -> None:
    """Every routine is reached, so nearly everything is decoded as code."""
    rng, routines, lines = random.Random(1), 1200 * size // 65536, []
    for number in range(routines):
        lines.append(f"r{number}: call r{(number + 1) % routines}")
        for step in rng.choices(STEPS, k=25):
            lines.append(" " + step.format(ram=rng.randrange(0xFF00, 0xFFFE), byte=rng.randrange(256), other=rng.randrange(routines)))
        lines.append(" ret")
    Path("program.asm").write_text("\n".join(lines) + "\n")
    bunkai(f"asm program.asm -o {path}")
    path.write_bytes(path.read_bytes().ljust(size, b"\0"))


def revisions(size: int) -> Iterator[Job]:
    first, *routines = re.split(r"^(?=r\d+:)", Path("program.asm").read_text(), flags=re.MULTILINE)[1:]
    random.Random(3).shuffle(routines)
    Path("new.asm").write_text((first + "".join(routines)).replace("inc hl", "dec hl", 20))
    bunkai("asm new.asm -o new.bin")
    yield Job("diff, routines shuffled", "diff game.bin new.bin --cpu z80", status=1)
    labels = re.findall(r"^sub_(\w+):", Path("work/files/game.bin/main.asm").read_text(), re.MULTILINE)
    Path("work/notes.txt").write_text("".join(f"game.bin/main 0x{label} name n{label}\n" for label in labels))
    yield Job("port, 120 names", "port work new", before=lambda: (remove("new"), bunkai("unpack new.bin -o new --cpu z80")))
    comments = (f"game.bin/main 0x{at:04X} comment remark {at}\n" for at in range(size * 3 // 4))
    with open("work/notes.txt", "a") as notes:
        notes.writelines(comments)
    yield Job("unpack again, 5,000 notes", "unpack work")


def jobs(scale: int) -> Iterator[Job]:
    size = 65536 * scale // 10
    write_program(Path("game.bin"), size)
    Path("noise.bin").write_bytes(random.Random(2).randbytes(size))
    if scale == 1:
        yield Job("disasm, C-BIOS", f"disasm {CBIOS} --cpu z80 -o ours.asm", f"z80dasm -l -g0 -o peer/asm {CBIOS}")
    yield Job("disasm, 6.4 KB of random bytes", "disasm noise.bin -o noise.asm")
    yield Job("disasm, 6.4 KB of code", "disasm game.bin --cpu z80 -o ours.asm", "z80dasm -l -g0 -o peer/asm game.bin")
    yield Job("asm", "asm ours.asm -o ours.bin", "pasmo ours.asm peer/bin")
    yield Job("unpack", "unpack game.bin -o work --cpu z80")
    yield Job("build, untouched", "build work -o out")
    replace("work/files/game.bin/main.asm", "inc hl", "dec hl")
    yield Job("build, one instruction edited", "build work -o out")
    yield Job("status", "status work")
    yield Job("verify", "verify work")
    yield Job("xref", "xref work 0xFF10")
    yield Job("xref --unused", "xref work --unused")
    yield Job("report", "report work -o site")
    yield from revisions(size)
