import random
from pathlib import Path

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
