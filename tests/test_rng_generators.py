import random

import pytest
from support import bunkai_json, refused


def rng(*arguments):
    (value,) = bunkai_json("rng", *arguments).values()
    return value


@pytest.mark.parametrize(
    "name, outputs",
    [
        ("borland", [346, 130, 10982, 1090, 11656]),
        ("masterlib", [346, 130, 10982]),
        ("msvc", [41, 18467, 6334, 26500]),
        ("ansi", [16838, 5758, 10113, 17515]),
        ("galaxian", [0x10000, 0x18000, 0x1C000, 0x1E000, 0x1F000, 0x0F800]),
        ("galois:9:0x1B0", [0x1B0, 0x0D8, 0x06C, 0x036, 0x01B, 0x1BD]),
    ],
)
def test_known_sequences(name, outputs):
    assert rng("sequence", name, "--count", len(outputs)) == outputs
    assert rng("sequence", name, "--skip", 2, "--count", 1) == outputs[2:3]


def step(form, width, taps, state):
    if form == "galois":
        return state >> 1 ^ (taps if state & 1 else 0)
    return state >> 1 | bin(state & taps).count("1") % 2 << width - 1


def cycle(form, width, taps, state):
    seen = {}
    while state not in seen:
        seen[state] = len(seen)
        state = step(form, width, taps, state)
    return len(seen) - seen[state]


@pytest.mark.parametrize("number", range(24))
def test_any_taps(number):
    chance = random.Random(number)
    form, width = ["galois", "fibonacci"][number % 2], chance.randint(2, 13)
    taps, seed, steps = chance.getrandbits(width), chance.getrandbits(width), chance.randrange(500)
    name, state = f"{form}:{width}:{taps}", seed
    for _ in range(steps):
        state = step(form, width, taps, state)
    assert rng("period", name, "--seed", seed) == cycle(form, width, taps, seed)
    assert rng("jump", name, "--seed", seed, "--steps", steps) == state
    if taps >> (width - 1 if form == "galois" else 0) & 1:
        assert rng("jump", name, "--seed", state, "--steps", -steps) == seed
    else:
        assert "no going back" in refused("rng", "jump", name, "--steps", -1)


def test_long_periods_and_jumps():
    assert rng("period", "galaxian") == 131071
    assert rng("jump", "galaxian", "--steps", 100 - 131071) == 0x0C770
    assert rng("period", "galois:64:0xD800000000000000") == 2**64 - 1
    assert rng("period", "msvc") == 2**32
    assert rng("jump", "borland", "--seed", 0x015A4E36, "--steps", -1 - 2**60) == 1


@pytest.mark.parametrize("form, option", [("galois", []), ("fibonacci", ["--fibonacci"])])
def test_maximal_taps(form, option):
    for width in 2, 6, 9:
        assert rng("taps", width, *option) == [t for t in range(2**width) if cycle(form, width, t, 1) == 2**width - 1]
    (taps,) = rng("taps", 61, "--count", 1, *option)
    assert rng("period", f"{form}:61:{taps}") == 2**61 - 1


def test_recovering_a_seed():
    outputs = rng("sequence", "msvc", "--seed", 0x9234ABCD, "--count", 7)
    assert rng("recover", "msvc", *outputs[:3]) == [0x1234ABCD, 0x9234ABCD]
    assert rng("recover", "msvc", "--modulo", 1000, *[n % 1000 for n in outputs]) == [0x1234ABCD, 0x9234ABCD]
    assert "no seed" in refused("rng", "recover", "borland", *outputs)
    assert "observe more" in refused("rng", "recover", "borland", "--modulo", 7, 1, 2)
    assert "did you mean 'borland'" in refused("rng", "period", "borlnd")
