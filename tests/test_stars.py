"""The Galaxian star field: its list, its pictures, and its port to the Neo Geo."""

import hashlib
from collections import Counter
from pathlib import Path

import neogeo
import pytest
from neogeo import SCB2, SCB3, SCB4, words
from PIL import Image, ImageSequence
from support import bunkai, bunkai_json, refused, write

STARS = ["gfx", "stars", "--profile", "galaxian"]
LEVELS = [0, 214, 194, 255]
HALVES = [9, 13, 5, 4, 8, 7, 7, 9, 9, 6, 8, 8, 7, 9, 10, 8, 8, 12, 6, 7, 7, 10, 9, 15, 6, 5, 9, 6, 7, 6, 6, 6]
HALVES_TURNED = [9, 6, 9, 7, 6, 5, 7, 7, 9, 9, 7, 12, 10, 5, 6, 7, 7, 9, 4, 10, 10, 10, 3, 8, 7, 6, 9, 8, 13, 4, 11, 12]


def stars(*options):
    return bunkai_json(*STARS, *options)["stars"]


def rgb(star):
    return tuple(LEVELS[star["colour"] >> shift & 3] for shift in (4, 2, 0))


def lit_pixels(picture):
    picture = picture.convert("RGB")
    return {(i % picture.width, i // picture.width): p for i, p in enumerate(picture.getdata()) if any(p)}


def test_the_list_has_the_known_checksums():
    digest = lambda *options: hashlib.sha256(bunkai(*STARS, *options).stdout.encode()).hexdigest()
    assert digest() == "9982dac6697c3b9ba44d8d86b0e65715b8e9c8083331d1adaa3c9bea45c83ff2"
    assert digest("--all") == "0a1e0b18ba9fdbdec882921bbfd047257068450d3ebaa40810747dfa0afd52ff"
    assert len(stars()) == 252 and stars()[0] == {"step": 503, "x": 251, "y": 0, "colour": 24}


def test_picture_at_another_origin_and_rotation():
    bunkai(*STARS, "--origin", 1000, "--rotate", 90, "-o", "field.png")
    steps = {(star["step"] - 1000) % 131071: rgb(star) for star in stars()}
    assert lit_pixels(Image.open("field.png")) == {(255 - p // 512, p // 2 % 256): steps[p] for p in steps}


def test_animation_scrolls_and_blinks():
    bunkai(*STARS, "--origin", 1, "--frames", 3, "--scale", 3, "-o", "stars.png")
    frames = [frame.convert("RGB").resize((768, 224), Image.NEAREST) for frame in ImageSequence.Iterator(Image.open("stars.png"))]
    for origin, frame in zip([1, 0, 131070], frames, strict=True):
        wanted = {}
        for star in stars():
            p = (star["step"] - origin) % 131071
            x, y = p // 2 % 256, p // 512
            if 16 <= y < 240 and (y ^ x // 8) & 1:
                wanted.update({(3 * x + third, y - 16): rgb(star) for third in ([1, 2] if p % 2 else [0])})
        assert lit_pixels(frame) == wanted


def test_a_profile_of_ones_own():
    write("mine.yaml", "include: galaxian\nmachine: {video: {layers: {stars: {register: {mask: 0x1FF01, match: 0x1FE00}}}}}\n")
    assert len(bunkai_json("gfx", "stars", "--profile", "mine.yaml", "--all")["stars"]) == 128
    assert "no layer of stars" in refused("gfx", "stars", "--profile", "vulgus")


def port(*options, frames=1):
    return bunkai_json(*STARS, "--to", "neogeo", "-o", "neo", "--frames", frames, *options)


# Turning renumbers the halves: sprites count from the left, and upper halves come first.
@pytest.mark.parametrize(
    "rotation, halves",
    [
        (0, HALVES),
        (180, HALVES[::-1]),
        (90, [HALVES_TURNED[i ^ 30] for i in range(32)]),
        (270, [HALVES_TURNED[i ^ 1] for i in range(32)]),
    ],
)
def test_stars_in_each_half_sprite(rotation, halves):
    assert port("--rotate", rotation)["halves"] == halves
    palettes = words("neo/stars.palettes.bin")
    assert [sum(map(bool, palettes[at : at + 16])) for at in range(0, len(palettes), 16)] == halves


def test_an_origin_that_does_not_fit_names_the_nearest():
    steps = [star["step"] for star in stars()]

    def fits(origin):
        places = [(step - origin) % 131071 for step in steps]
        return max(Counter((p // 2 % 256 // 16, p // 512 // 128) for p in places).values()) <= 15

    origin = next(origin for origin in range(1, 131071) if not any(map(fits, range(origin - 2, origin + 3))))
    message = refused(*STARS, "--to", "neogeo", "-o", "neo", "--origin", origin)
    nearest = int(message.split("fits is ")[1])
    distance = abs(nearest - origin)
    assert fits(nearest) and not any(map(fits, range(origin - distance + 1, origin + distance)))
    assert "but a palette holds 15" in message and not Path("neo").exists()


def test_blink_schedule():
    assert port()["blink"] == {"taps": 0x1B0, "seed": 1, "restore_seed": 0xA3, "phase": 127, "steps": 5, "period": 511}
    assert words("neo/stars.blink.bin")[:18:2] == [0x001, 0x1B0, 0x0D8, 0x06C, 0x036, 0x01B, 0x1BD, 0x16E, 0x0B7]
    port("--taps", "0x110", "--phase", 2)
    assert words("neo/stars.blink.bin")[4:10] == [0x088, 0x001, 0x044, 0x110, 0x022, 0x088]
    assert "would never blink" in refused(*STARS, "--to", "neogeo", "-o", "neo", "--taps", "0x100")


def test_mame_shows_the_previews():
    port("--rotate", 90, "--first-palette", 32, "--steps", 4, frames=41)
    table = {name: words(f"neo/stars.{name}.bin") for name in ["scb1", "scb2", "scb3", "scb4", "palettes", "blink"]}
    video = {64: table["scb1"], SCB2 + 1: table["scb2"], SCB3 + 1: table["scb3"], SCB4 + 1: table["scb4"]}
    blinked = list(table["palettes"])
    for step in range(4 * 40):
        dark, restored = table["blink"][2 * step : 2 * step + 2]
        blinked[dark], blinked[restored] = 0, table["palettes"][restored]
    scrolled = {**video, SCB3 + 1: [((word >> 7) - 40 & 511) << 7 | 32 for word in table["scb3"]]}
    roms = {name: Path(f"neo/stars.{name}.bin").read_bytes() for name in ["c1", "c2"]}
    still, later = neogeo.show(roms, [(video, {512: table["palettes"]}), (scrolled, {512: blinked})])
    shown = lit_pixels(still)
    assert shown == lit_pixels(Image.open("neo/stars.preview.png"))
    wanted = {(star["x"] + 32, star["y"] - 16): rgb(star) for star in stars("--rotate", 90) if 16 <= star["y"] < 240}
    assert shown.keys() == wanted.keys()
    assert max(abs(a - b) for at in wanted for a, b in zip(wanted[at], shown[at])) <= 4
    animation = Image.open("neo/stars.animation.png")
    animation.seek(40)
    assert lit_pixels(later) == lit_pixels(animation) and 140 < len(lit_pixels(later)) < 190
