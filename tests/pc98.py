"""PC-98 disk images, made and read by mtools, which knows only the FAT volume inside."""

import gzip
import re
import struct
import tempfile
from pathlib import Path

from support import DATA, run, snapshot, write

SAMPLES = DATA / "pc98"
SAMPLE_OFFSETS = {"disk.hdi": 37888, "disk.fdi": 4096}
SECTOR, SECTORS, HEADS = 512, 17, 8
CYLINDER = SECTOR * SECTORS * HEADS


def sample_disk(name):
    return write(name, gzip.decompress((SAMPLES / f"{name}.gz").read_bytes()))


def mtool(tool, image, offset, *arguments):
    settings = write("mtoolsrc", "default_codepage=932\nmtools_skip_check=1\n").resolve()
    return run(tool, "-i", f"{image}@@{offset}", *arguments, env={"MTOOLSRC": str(settings), "LC_ALL": "C.UTF-8"})


def files_on(image, offset):
    with tempfile.TemporaryDirectory() as folder:
        mtool("mcopy", image, offset, "-s", "::*", folder)
        # With a two-byte code page, mcopy 4.0.32 ends every name with an underscore.
        return {re.sub(r"_(?=/|$)", "", path): data for path, data in snapshot(folder).items()}


def volume(cylinders, folder=None, *options):
    """A FAT volume that holds a folder's files."""
    path = write("volume.img", b"")
    mtool("mformat", path, 0, "-C", "-t", cylinders, "-h", HEADS, "-s", SECTORS, *options)
    if folder:
        mtool("mcopy", path, 0, "-s", *sorted(Path(folder).iterdir()), "::")
    return path.read_bytes()


def hard_disk(name, *volumes):
    """Writes an HDI or NHD, and returns each volume's offset."""
    table, starts, cylinders = b"", [], 1
    for data in volumes:
        starts.append(cylinders)
        cylinders += len(data) // CYLINDER
        table += struct.pack("<BB2x2xH2xH2xH16s", 0xA1, 0x91, starts[-1], starts[-1], cylinders - 1, b"MS-DOS")
    if name.endswith(".nhd"):
        head = (b"T98HDDIMAGE.R0".ljust(272, b"\0") + struct.pack("<2I3H", 512, cylinders, HEADS, SECTORS, SECTOR)).ljust(512, b"\0")
    else:
        head = struct.pack("<8I", 0, 0, 4096, cylinders * CYLINDER, SECTOR, SECTORS, HEADS, cylinders).ljust(4096, b"\0")
    write(name, head + (b"\xeb\x0a\x90\x90IPL1".ljust(SECTOR, b"\0") + table).ljust(CYLINDER, b"\0") + b"".join(volumes))
    return [len(head) + start * CYLINDER for start in starts]
