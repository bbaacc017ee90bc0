"""Self-made ROM sets for the bundled arcade profiles, from MAME's own list of their chips."""

import functools
import os
import random
import shutil
import zipfile
import zlib
from pathlib import Path
from xml.etree import ElementTree

from support import run, write

MAME = shutil.which("mame", path=os.environ["PATH"] + ":/usr/games")
SETS = ["vulgus", "vulgusa", "vulgusj", "galaxian", "1942"]


@functools.cache
def listed_chips():
    machines = ElementTree.fromstring(run(MAME, "-listxml", *SETS).stdout)
    return {machine.get("name"): [rom.attrib for rom in machine.iter("rom")] for machine in machines}


def with_crc(data, crc):
    """Replaces the last four bytes, by running the CRC backwards."""
    state = crc ^ 0xFFFFFFFF
    for _ in range(32):
        state = (state ^ 0xEDB88320) << 1 | 1 if state >> 31 else state << 1
    return data[:-4] + (state ^ zlib.crc32(data[:-4]) ^ 0xFFFFFFFF).to_bytes(4, "little")


def make_set(name, true_crcs=False):
    """File name -> random bytes. The same chip has the same bytes in every set."""
    files = {}
    for chip in listed_chips()[name]:
        data = random.Random(chip["crc"]).randbytes(int(chip["size"]))
        if len(data) == 256:
            data = bytes(byte & 15 for byte in data)
        if "cpu" in chip["region"]:
            data = b"\x3e\x01\xc9" + data[3:256] + b"\xc9" * (len(data) - 256)
        files[chip["name"]] = with_crc(data, int(chip["crc"], 16)) if true_crcs else data
    return files


def save_set(path, files):
    """Writes a folder, zip or 7z."""
    path = Path(path).absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            for name, data in files.items():
                archive.writestr(name, data)
    elif path.suffix == ".7z":
        run("7z", "a", path, ".", cwd=save_set(Path("staging") / path.stem, files))
    else:
        for name, data in files.items():
            write(path / name, data)
    return path
