"""Other people's Z80 assemblers, and small programs to test with."""

import textwrap
from pathlib import Path

from support import bunkai, run, write

CBIOS = Path("/usr/share/cbios/cbios_main_msx1.rom")
LISTING = Path("work/files/game.bin/main.asm")


def pasmo(source):
    run("pasmo", source, "pasmo.bin")
    return Path("pasmo.bin").read_bytes()


def gnu_as(source, *options):
    run("z80-unknown-coff-as", *options, source, "-o", "gnu.o")
    run("z80-unknown-coff-objcopy", "-O", "binary", "gnu.o", "gnu.bin")
    return Path("gnu.bin").read_bytes()


def assemble(source):
    bunkai("asm", source, "-o", "ours.bin")
    return Path("ours.bin").read_bytes()


def program(source):
    """Assembles with pasmo, which wants instructions indented."""
    lines = textwrap.dedent(source).replace(" / ", "\n").splitlines()
    Path("source.asm").write_text("".join(f" {line}\n" for line in lines))
    return pasmo("source.asm")


def unpack_program(source, load=0x8000, *entries):
    write("game.bin", program(f"org {load}\n" + textwrap.dedent(source)))
    options = [word for entry in entries or [load] for word in ("--entry", entry)]
    bunkai("unpack", "game.bin", "-o", "work", "--cpu", "z80", "--load", load, *options)


def note(*facts, node="game.bin/main"):
    with open("work/notes.txt", "a") as notes:
        notes.writelines(f"{node} {fact}\n" for fact in facts)


def edit_line(address, change, listing=LISTING):
    """Replaces the line with that address mark by change(line)."""
    lines = listing.read_text().splitlines()
    (index,) = [i for i, line in enumerate(lines) if f";@{address:04X}" in line]
    lines[index] = change(lines[index])
    listing.write_text("\n".join(lines) + "\n")


def insert_before(address, *statements, listing=LISTING):
    edit_line(address, lambda line: "".join(f"    {s}\n" for s in statements) + line, listing)
