"""Executables through disasm, xref, diff and unpack, beside objdump."""

import shutil
from pathlib import Path

from timing import BUNKAI, measure, report
from x86_programs import Borland, fasm, msvc_source

GZIP = Path("/usr/share/win32/gzip.exe")


def measure_program(label: str, name: str, source: str, runs: int) -> None:
    """The edited copy has an instruction more in each of two routines, so nearly everything moves."""
    fasm(name, source)
    fasm(f"new-{name}", source.replace("\nfn3:", "\nfn3: cld\n").replace("\nfn600:", "\nfn600: cld\n"))
    label = f"{Path(name).stat().st_size // 1000} KB {label}"
    report(f"disasm --json, {label}", measure([BUNKAI, "disasm", name, "--json"], runs))
    report(f"disasm, {label}", measure([BUNKAI, "disasm", name, "-o", "out.asm"], runs))
    report(f"xref --string, {label}", measure([BUNKAI, "xref", name, "--string", "Stage boss"], runs))
    report(f"diff, {label}", measure(["sh", "-c", f'"$0" diff {name} new-{name}; test $? = 1', BUNKAI], runs))
    unpack = [BUNKAI, "unpack", name, "-o", "work"]
    report(f"unpack, {label}", measure(unpack, runs, lambda: shutil.rmtree("work", ignore_errors=True)))
    report(f"build, untouched, {label}", measure([BUNKAI, "build", "work", "-o", f"out-{name}"], runs))


def main() -> None:
    peer = measure(["objdump", "-d", GZIP])
    ours = measure([BUNKAI, "disasm", GZIP])
    report("objdump -d, gzip.exe", peer)
    report("disasm, gzip.exe", ours, f"{peer.cpu / ours.cpu:.1f} times objdump")
    measure_program("MZ", "dos.exe", Borland(101, 840).source(), 7)
    measure_program("PE", "small.exe", msvc_source(102, 760), 7)
    measure_program("PE", "large.exe", msvc_source(103, 25500), 3)
    report("objdump -d, the same", measure(["objdump", "-d", "large.exe"], 1))
