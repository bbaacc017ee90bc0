"""Programs whose every byte is known to be code or data, and how far a listing is from that."""

import re
from pathlib import Path

from support import DATA, bunkai_json, run


def found_code(image, load, entries):
    options = [word for entry in entries for word in ("--entry", entry)]
    ranges = bunkai_json("disasm", image, "--cpu", "z80", "--load", load, *options, "-o", "found.asm")["code"]
    return {address for first, last in ranges for address in range(first, last + 1)}


def wrong(truth, code):
    """`truth` maps addresses to whether they are code."""
    return sorted(address for address, is_code in truth.items() if (address in code) != is_code)


def cbios_truth(name):
    lines = [line.split() for line in (DATA / f"z80-truth/{name}.truth").read_text().splitlines()]
    truth = {}
    for kind, extent in (line for line in lines if line[0] in ("code", "data")):
        first, last = (int(end, 16) for end in extent.split("-"))
        truth.update(dict.fromkeys(range(first, last + 1), kind == "code"))
    return f"/usr/share/cbios/{name}.rom", 0, [int(line[1], 16) for line in lines if line[0] == "entry"], truth


def pasmo_truth(source, load, entries, *options):
    """From pasmo's own account of what it assembled."""
    truth = {}
    for line in run("pasmo", "-d", *options, source, "truth.bin").stdout.splitlines():
        if match := re.match(r"([0-9A-F]{4}):([0-9A-F]+)\s*(\w*)", line):
            is_code = is_code if not match[3] else not match[3].startswith(("DEF", "DB", "DW", "DS", "INCBIN"))
            first = int(match[1], 16)
            truth.update(dict.fromkeys(range(first, first + len(match[2]) // 2), is_code))
    return "truth.bin", load, entries, truth


def sdcc_truth(source, *options):
    """Only the bytes of `source` itself are scored, since the library has no listing."""
    run("sdcc", "-mz80", *options, source, "-o", "compiled.ihx")
    run("makebin", "-p", "compiled.ihx", "compiled.bin")
    listing = Path("compiled.lst").read_text()
    linked = int(re.search(r"DEF _main (\w+)", Path("compiled.noi").read_text())[1], 16)
    base = linked - int(re.search(r"([0-9A-F]+) +\d+ _main::", listing)[1], 16)
    truth, area = {}, ""
    for line in listing.splitlines():
        area = line.split()[-1] if ".area" in line else area
        match = re.match(r" {4,6}([0-9A-F]{6,8})?((?: {7,9})?(?:[ rs][0-9A-F]{2}(?![0-9A-F]))+)", line[:32])
        if match and area == "_CODE":
            at, is_code = (base + int(match[1], 16), "[" in line[:36]) if match[1] else (at, is_code)
            for _ in re.findall(r"[0-9A-F]{2}", match[2]):
                truth[at] = is_code
                at += 1
    return "compiled.bin", 0, [0], truth
