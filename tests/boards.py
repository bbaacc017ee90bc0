"""Self-made programs on the arcade boards, and MAME as their oracle."""

import os
import random
from pathlib import Path

from rom_sets import MAME, listed_chips, save_set
from support import BUNKAI, ROOT, bunkai, run, write

MAME_OPTIONS = "-noreadconfig -video none -sound none -nothrottle -skip_gameinfo -snapview native".split()
MAME_ENVIRONMENT = {**os.environ, "SDL_VIDEODRIVER": "dummy", "QT_QPA_PLATFORM": "offscreen"}

# MAME finishes its frame N after N + 1 frame times.
SCRIPT = """
local machine = manager.machine
local memory = machine.devices[":maincpu"].spaces["program"]
local stops, presses = {%(stops)s}, {%(presses)s}
emu.register_frame_done(function()
  local frames = machine.screens[":screen"]:frame_number() + 1
  for _, press in ipairs(presses[frames] or {}) do
    machine.ioport.ports[press[1]].fields[press[2]]:set_value(press[3])
  end
  if stops[frames] then
    machine.screens[":screen"]:snapshot(frames .. ".png")
    local file = io.open("snap/" .. frames .. ".bin", "wb")
    file:write(memory:read_range(%(first)d, %(last)d, 8))
    file:close()
  end
  if frames == %(end)d then os.exit(0) end
end)
"""


def run_mame(name, stops, ram, presses={}):
    """Runs roms/NAME. After each of `stops` frames it writes snap/N.png, and `ram` as snap/N.bin."""
    lists = {frame: ",".join('{"%s","%s",%d}' % press for press in some) for frame, some in presses.items()}
    values = {
        "stops": ",".join(f"[{frames}]=true" for frames in stops),
        "presses": ",".join(f"[{frame}]={{{text}}}" for frame, text in lists.items()),
        "first": ram[0],
        "last": ram[1],
        "end": max(stops),
    }
    script = write("oracle.lua", SCRIPT % values)
    limit = ["-seconds_to_run", max(stops) // 50 + 2]
    run(MAME, name, "-rompath", "roms", *MAME_OPTIONS, *limit, "-autoboot_script", script, env=MAME_ENVIRONMENT)


def assemble(source):
    bunkai("asm", write("program.asm", source), "-o", "program.bin")
    return Path("program.bin").read_bytes()


def make_board(name, source, seed=0):
    """Writes roms/NAME: the program, and random bytes everywhere else."""
    rng, program, files = random.Random(seed), assemble(source), {}
    for chip in listed_chips()[name]:
        data = bytearray(rng.randbytes(int(chip["size"])))
        if len(data) == 256:
            data = bytes(byte & 15 for byte in data)
        if chip["region"] == "maincpu":
            piece = program[int(chip["offset"], 16) :][: len(data)]
            data[: len(piece)] = piece
        if chip["region"] == "audiocpu":
            data[:2] = b"\xf3\x76"
        files[chip["name"]] = bytes(data)
    return save_set(f"roms/{name}", files)


def build_tombo(folder="roms/vulgus", revision=1):
    """The sample game, as a set for the profile `vulgus`."""
    run(ROOT / "examples/tombo/build.sh", folder, revision, env={"BUNKAI": str(BUNKAI)})
    return Path(folder)
