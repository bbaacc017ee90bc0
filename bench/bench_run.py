"""The sample game on its board; then the bare Z80 beside libz80ex, and `run` beside headless MAME."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from boards import MAME, MAME_ENVIRONMENT, MAME_OPTIONS, assemble, build_tombo, make_board
from support import bunkai, write
from table import Job
from timing import BUILD, BUNKAI, measure, report
from z80_mix import instruction_mix

SECONDS = 60
FRAMES = {"vulgus": 3578, "galaxian": 3636}

# The quickest watchpoint that MAME has: a Lua tap needs no debugger.
TAP = """
local cpu = manager.machine.devices[":maincpu"]
local hits = {}
tap = cpu.spaces["program"]:install_write_tap(%d, %d, "watch", function()
  local pc = cpu.state["CURPC"].value
  hits[pc] = (hits[pc] or 0) + 1
end)
emu.register_frame_done(function()
  if manager.machine.screens[":screen"]:frame_number() + 1 == %d then os.exit(0) end
end)
"""


def compare_cores(label: str, image: bytes) -> None:
    write("image.bin", image.ljust(0x10000, b"\0"))
    output = subprocess.check_output([BUILD / "z80_speed", "image.bin", "200"], text=True)
    ours, theirs = map(int, output.split())
    print(f"{label:<46}{ours:6} MHz; libz80ex {theirs:4} MHz  {ours / theirs:.1f} times", flush=True)


def tombo_in_play() -> bytes:
    """The sample game with fire held and a credit waiting. Flat memory supplies the inputs."""
    bunkai("run", "roms/vulgus", "--profile", "vulgus", "--frames", 0, "--dump", "0..0xFFFF=image.bin")
    image = bytearray(Path("image.bin").read_bytes())
    image[0xC000], image[0xC001] = 0x7E, 0xEF
    return bytes(image)


def compare_with_mame(label: str, name: str, address: int) -> None:
    frames = FRAMES[name]
    mame = [MAME, name, "-rompath", "roms", *MAME_OPTIONS]
    tap = ["-seconds_to_run", SECONDS + 1, "-autoboot_script", write("tap.lua", TAP % (address, address, frames))]
    script = write("watch.txt", f'wpset {address:x},1,w,1,{{logerror "%04X\\n",curpc; g}}\ngo\n')
    debugger = ["-seconds_to_run", SECONDS, "-debug", "-debugger", "qt", "-debugscript", script]
    watch = ["--profile", name, "--frames", frames, "--watch", f"{address}:w"]
    ours = measure([BUNKAI, "run", f"roms/{name}", *watch])
    report(f"{label}: bunkai run", ours)
    for way, options in (("Lua tap", tap), ("debugger", debugger)):
        theirs = measure([*mame, *options], runs=1, env=MAME_ENVIRONMENT)
        report(f"{label}: MAME, {way}", theirs, f"{theirs.cpu / ours.cpu:.0f} times ours")


def busy_program(count: int, ram: int, extra: str) -> str:
    """The mix, with a store to `ram` in each lap."""
    return instruction_mix(1, count, ram).replace("again:\n", f"again:\n ld ({ram}),a\n{extra}")


def jobs(scale: int) -> Iterator[Job]:
    bunkai("unpack", build_tombo(), "-o", "work", "--profile", "vulgus")
    yield Job("run, a minute of play", f"run work --frames {3600 * scale} --random 1 --watch 0xE008:w --no-evidence")
    yield Job("verify --shift, two minutes", f"verify work --shift --frames {7200 * scale}")
    lines = re.findall(r"^    (\w+) ?(.*?) *;@(\w{4})", Path("work/files/maincpu/main.asm").read_text(), re.MULTILINE)
    once = "".join(f"{at}: {name:<4} {re.sub(r'(0x|[a-z]+_)', '$', rest)}\n" for name, rest, at in lines if not name.startswith("def"))
    Path("trace.log").write_text(once * (50_000_000 * scale // len(once)))
    yield Job("mame import, a trace of 50 MB", "mame import work trace.log")
    write("work/notes.txt", "".join(f"maincpu/main 0x{at} comment seen\n" for *_, at in lines[: len(lines) * scale // 10]))
    yield Job("mame comments, on a tenth of the lines", "mame comments work -o vulgus.cmt")
    watches = " ".join(f"--watch {0xE000 + i}:w" for i in range(10 * scale))
    yield Job("mame script, ten watchpoints", f"mame script work {watches} -o debug.txt")


def main() -> None:
    build_tombo()
    compare_cores("core, sample game", tombo_in_play())
    for count in (200, 1000, 4000):
        compare_cores(f"core, loop of {count} random instructions", assemble(instruction_mix(count, count)))
    print(f"\n{SECONDS} emulated seconds with a watchpoint")
    compare_with_mame("sample game", "vulgus", 0xE000)
    make_board("vulgus", busy_program(4000, 0xE000, ""))
    compare_with_mame("never idle", "vulgus", 0xE000)
    make_board("galaxian", busy_program(4000, 0x4000, " ld a,($7800)\n"))
    compare_with_mame("never idle, Galaxian", "galaxian", 0x4000)
