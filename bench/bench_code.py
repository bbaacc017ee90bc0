"""A 64 KB program through disasm, asm, unpack and build."""

import random
import shutil
import subprocess
from pathlib import Path

from timing import BUNKAI, measure, report

CBIOS = Path("/usr/share/cbios/cbios_main_msx1.rom")
STEPS = ["ld a,(0x{ram:X})", "ld (0x{ram:X}),hl", "ld b,{byte}", "add a,c", "inc hl", "ld (ix+5),a", "bit 3,e",
         "call r{other}", "jp z,r{other}", "ret nc", "ex de,hl", "cp {byte}", "ld e,(hl)", "sbc hl,de"]


def write_program(path: Path) -> None:
    """Every routine is reached, so nearly all 64 KB are decoded as code."""
    rng, routines, lines = random.Random(1), 1200, []
    for number in range(routines):
        lines.append(f"r{number}: call r{(number + 1) % routines}")
        for step in rng.choices(STEPS, k=25):
            lines.append(" " + step.format(ram=rng.randrange(0xFF00, 0xFFFE), byte=rng.randrange(256), other=rng.randrange(routines)))
        lines.append(" ret")
    Path("program.asm").write_text("\n".join(lines) + "\n")
    subprocess.run([BUNKAI, "asm", "program.asm", "-o", path], check=True)
    path.write_bytes(path.read_bytes().ljust(65536, b"\0"))


def compare_disassembly(label: str, rom: Path, peer_runs: int) -> None:
    ours = measure([BUNKAI, "disasm", rom, "--cpu", "z80", "-o", "ours.asm"])
    peer = measure(["z80dasm", "-l", "-g0", "-o", "peer.asm", rom], peer_runs)
    report(f"z80dasm -l, {label}", peer)
    report(f"disasm, {label}", ours, f"{peer.cpu / ours.cpu:.0f} times z80dasm")


def main() -> None:
    rom = Path("game.bin")
    write_program(rom)
    compare_disassembly("C-BIOS", CBIOS, 3)
    compare_disassembly("64 KB of code", rom, 1)
    peer = measure(["pasmo", "ours.asm", "peer.bin"], 3)
    ours = measure([BUNKAI, "asm", "ours.asm", "-o", "ours.bin"])
    report("pasmo, 64 KB", peer)
    report("asm, 64 KB", ours, f"{peer.cpu / ours.cpu:.1f} times pasmo")
    unpack = [BUNKAI, "unpack", rom, "-o", "work", "--cpu", "z80"]
    report("unpack, 64 KB", measure(unpack, prepare=lambda: shutil.rmtree("work", ignore_errors=True)))
    build = [BUNKAI, "build", "work", "-o", "out"]
    report("build, untouched", measure(build, prepare=lambda: shutil.rmtree("out", ignore_errors=True)))
    listing = Path("work/files/game.bin/main.asm")
    listing.write_text(listing.read_text().replace("inc hl", "dec hl", 1))
    report("build, one instruction edited", measure(build, prepare=lambda: shutil.rmtree("out")))
    noise = Path("noise.bin")
    noise.write_bytes(random.Random(2).randbytes(65536))
    report("disasm, 64 KB of random bytes", measure([BUNKAI, "disasm", noise, "-o", "noise.asm"]))
