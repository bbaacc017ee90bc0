"""MAME's Neo Geo as an oracle: a BIOS that only feeds the watchdog, and a script that fills memory."""

import struct
from pathlib import Path
from xml.etree import ElementTree

from boards import MAME_ENVIRONMENT, MAME_OPTIONS
from PIL import Image
from rom_sets import MAME
from support import run, write

SCB2, SCB3, SCB4, FIX_MAP = 0x8000, 0x8200, 0x8400, 0x7000

SCRIPT = """
local machine = manager.machine
local memory = machine.devices[":maincpu"].spaces["program"]
local scenes = {%s}
emu.register_frame_done(function()
  local frame = machine.screens[":screen"]:frame_number()
  local number = frame // 3 + 1
  if number > #scenes then os.exit(0) end
  if frame %% 3 == 0 then
    memory:write_u8(0x3A001B, 0)
    for at = 0, 0x85FF do memory:write_u16(0x3C0000, at) memory:write_u16(0x3C0002, scenes[number].video[at] or 0) end
    for at = 0, 4095 do memory:write_u16(0x400000 + 2 * at, scenes[number].palette[at] or 0) end
  elseif frame %% 3 == 2 then
    machine.screens[":screen"]:snapshot(number .. ".png")
  end
end)
"""


def words(path):
    data = Path(path).read_bytes()
    return list(struct.unpack(f">{len(data) // 2}H", data))


def lua_table(runs):
    return "{" + ",".join(f"[{at + i}]={word}" for at in runs for i, word in enumerate(runs[at])) + "}"


def show(roms, scenes):
    """`roms` has c1, c2 or s1. A scene is video memory and palettes, each as {address: words}."""
    code = bytes.fromhex("0010F300 00C00400").ljust(0x400, b"\0") + bytes.fromhex("13C0 00300001 60F8")
    swapped = bytes(code[i ^ 1] for i in range(len(code)))
    contents = {"sp-s2.sp1": swapped, "000-lo.lo": bytes(range(256)) * 512}
    contents.update({f"001-{name}.{name}": data for name, data in roms.items()})
    for chip in ElementTree.fromstring(run(MAME, "-listxml", "nam1975").stdout).find("machine").iter("rom"):
        if chip.get("bios", "euro") == "euro":
            data = contents.get(chip.get("name"), b"").ljust(int(chip.get("size")), b"\0")
            write(f"roms/nam1975/{chip.get('name')}", data)
    tables = ",".join(f"{{video={lua_table(video)},palette={lua_table(palette)}}}" for video, palette in scenes)
    options = ["-seconds_to_run", 5, "-autoboot_script", write("neogeo.lua", SCRIPT % tables)]
    run(MAME, "nam1975", "-rompath", "roms", *MAME_OPTIONS, *options, env=MAME_ENVIRONMENT)
    return [Image.open(f"snap/{i + 1}.png").convert("RGB") for i in range(len(scenes))]


def as_sprites(cells, rows, first_column=0, first_row=0):
    """Video memory that fills the screen from a converted map."""
    video = {}
    for x in range(min(20, len(cells) // 2 // rows - first_column)):
        height = min(14, rows - first_row)
        video[64 * (x + 1)] = cells[2 * ((first_column + x) * rows + first_row) :][: 2 * height]
        video.update({SCB2 + x + 1: [0xFFF], SCB3 + x + 1: [496 << 7 | height], SCB4 + x + 1: [16 * x << 7]})
    return video


def on_screen(picture, left=0, top=0):
    screen, picture = Image.new("RGB", (320, 224)), picture.convert("RGBA")
    screen.paste(picture, (-left, -top), picture)
    return screen
