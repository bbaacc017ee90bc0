import random
import struct
from pathlib import Path
from zlib import crc32

import pytest
from support import bunkai, refused, write

IPS = "5041544348 000001 0002 7879 000006 0000 0004 7A 454F46"
BPS = "42505331 888C80 848178 8F848A8A868D 1CB6DC68 E02A8DB2 144597AB"


def apply(patch, old):
    bunkai("patch", "apply", write("patch", patch), write("old", old), "-o", "new")
    return Path("new").read_bytes()


def test_published_examples():
    assert apply(bytes.fromhex(IPS), b"ABCDEFGH") == b"AxyDEFzzzz"
    assert apply(bytes.fromhex(BPS), b"ABCDEFGH") == b"ABxxxxxFGHCD"


@pytest.mark.parametrize(
    "patch, old, message",
    [
        (BPS, b"ABCDEFGX", "give the original"),
        (BPS, b"ABxxxxxFGHCD", "already patched"),
        (BPS[:-4], b"ABCDEFGH", "damaged"),
        ("42505331", b"", "damaged"),
        (IPS[:-6], b"ABCDEFGH", "cut off"),
        (IPS + "00", b"ABCDEFGH", "after EOF"),
        ("504B0304", b"", "still zipped"),
    ],
)
def test_refusals(patch, old, message):
    assert message in refused("patch", "apply", write("patch", bytes.fromhex(patch)), write("old", old), "-o", "new")
    assert not Path("new").exists()


def test_the_original_is_not_replaced():
    assert "would change the input" in refused("patch", "apply", write("p", bytes.fromhex(IPS)), write("old", b"ABCDEFGH"), "-o", "old")


@pytest.mark.parametrize("size", [150_000, 9_000_000])
def test_bps_does_not_carry_moved_data(size):
    old = random.Random(1).randbytes(size)
    pieces = [old[at : at + size // 100] + b"new %d" % at for at in range(0, size, size // 100)]
    random.Random(2).shuffle(pieces)
    bunkai("patch", "create", write("a", old), write("b", b"".join(pieces)), "-o", "p.bps")
    assert Path("p.bps").stat().st_size < 2500
    assert apply(Path("p.bps").read_bytes(), old) == b"".join(pieces)


def test_bps_copies_from_what_it_has_read_in_long_runs():
    """Our encoder never does, but others do."""

    def number(value):
        return bytes([value | 0x80]) if value < 0x80 else bytes([value & 0x7F]) + number((value >> 7) - 1)

    old = random.Random(1).randbytes(200_000)
    new = old[:70_000] + b"x" + old[100_000:]
    new += new[69_000:72_000]
    actions = [number(69_999 * 4), number(1) + b"x", number(99_999 * 4 + 2) + number(200_000), number(2999 * 4 + 3) + number(138_000)]
    patch = b"BPS1" + number(len(old)) + number(len(new)) + number(0) + b"".join(actions) + struct.pack("<2I", crc32(old), crc32(new))
    assert apply(patch + struct.pack("<I", crc32(patch)), old) == new
