"""`bunkai run` and `gfx screen`. test_boards.py compares the machines themselves with MAME."""

from pathlib import Path

import pytest
from boards import assemble, build_tombo, make_board
from PIL import Image
from support import ROOT, bunkai, bunkai_json, refused, replace, run, snapshot, write

# Counts frames in E000, copies the inputs to E001 and E002, and sums E100..E103 into E010.
COUNTER = """
    ld sp,$F000
    ei
idle:
    halt
    jr idle
    org $10
    ld hl,$E000     ; 0010
    inc (hl)        ; 0013
    ld a,($C001)    ; 0014
    ld ($E001),a    ; 0017
    ld a,($C003)
    ld ($E002),a
    ld hl,$E100
    ld b,4
    xor a
sum:
    add a,(hl)      ; 0026
    inc hl
    djnz sum
    ld ($E010),a    ; 002A
    ei
    ret
"""

UNPACKER = """
    org $8000
start:
    halt
    jr start
unpack:             ; 8003: runs of (count, byte) from HL to DE
    ld a,(hl)
    or a
    ret z
    ld b,a
    inc hl
    ld a,(hl)
    inc hl
fill:
    ld (de),a
    inc de
    djnz fill
    jr unpack
packed:             ; 8010
    db 3,"a",2,"b",0
"""


@pytest.fixture
def counter():
    return [make_board("vulgus", COUNTER), "--profile", "vulgus"]


@pytest.fixture(scope="session")
def tombo(tmp_path_factory):
    return build_tombo(tmp_path_factory.mktemp("tombo") / "vulgus")


def watches(*arguments):
    found = bunkai_json("run", *arguments)["watches"]
    return [(watch["address"], watch["access"], watch["pc"], watch["hits"]) for watch in found]


def values(*arguments):
    return [hit["value"] for hit in bunkai_json("run", *arguments, "--hits")["hits"]]


@pytest.mark.parametrize(
    "watch, expected",
    [
        ("0xE000:w", [(0xE000, "w", 0x13, 9)]),
        ("$E000:rw", [(0xE000, "r", 0x13, 9), (0xE000, "w", 0x13, 9)]),
        ("0xE000..0xE001:w", [(0xE000, "w", 0x13, 9), (0xE001, "w", 0x17, 9)]),
        ("0xE101..0xE1FF:r", [(0xE101, "r", 0x26, 27)]),
        ("0xC001:r", [(0xC001, "r", 0x14, 9)]),
        ("0xE010:r", []),
        ("0x10..0x2F:r", []),
        ("0x26:x", [(0x26, "x", 0x26, 36)]),
        ("0xE000:w if value > 7", [(0xE000, "w", 0x13, 2)]),
        ("0xE000:w if old == 0 && value == 1 && frame == 1", [(0xE000, "w", 0x13, 1)]),
        ("0x26:x if b == 1 && peek(0xE000) < 3", [(0x26, "x", 0x26, 2)]),
    ],
)
def test_watchpoints(counter, watch, expected):
    assert watches(*counter, "--frames", 10, "--watch", watch) == expected


def test_summary_and_hits(counter):
    text = bunkai("run", *counter, "--frames", 4, "--watch", "0xE001:w", "--watch", "0xE020:r", "--hits", "--press", "fire@2").stdout
    assert "frame 2: $E001 written by $0017: $EF\n" in text
    assert "  $E001 written by $0017, 3 hits in frames 1..3: $EF x1, $FF x2\n0xE020:r\n  no hits\n" in text


def test_mirrors_and_banks():
    make_board("galaxian", " ld ($4400),a\n ld ($4000),a\n halt\n")
    found = watches("roms/galaxian", "--profile", "galaxian", "--frames", 1, "--watch", "0x4000:w")
    assert found == [(0x4000, "w", 0, 1), (0x4000, "w", 3, 1)]
    folder = make_board("1942", " ld sp,$F000\n call $8000\n ld a,2\n ld ($C806),a\n call $8000\n halt\n")
    for chip, value in (("srb-05.m5", 5), ("srb-07.m7", 7)):
        write(folder / chip, bytes([0x3E, value, 0x32, 0, 0xE0, 0xC9]).ljust(0x4000))
    hits = bunkai_json("run", folder, "--profile", "1942", "--watch", "0xE000:w", "--hits")["hits"]
    assert [(hit["bank"], hit["pc"], hit["value"]) for hit in hits] == [(0, 0x8002, 5), (2, 0x8002, 7)]


def test_breakpoints(counter):
    result = bunkai_json("run", *counter, "--break", "0x26 if hl == 0xE102 && frame == 5", "--dump", "0xE000=ram.bin")
    assert (result["frames"], result["registers"]["pc"], result["registers"]["bc"]) == (5, 0x26, 0x200)
    assert Path("ram.bin").read_bytes() == b"\x05"
    result = bunkai_json("run", *counter, "--break", "0xE000:w if value == 3")
    assert (result["stopped"]["pc"], result["stopped"]["frame"], result["registers"]["pc"]) == (0x13, 3, 0x14)


def test_inputs_and_switches(counter):
    write("inputs.txt", "\ufeff# a comment\r\n2..3 left, fire\r\n\r\n3\tleft\r\n".encode())
    pressed = values(*counter, "--frames", 7, "--watch", "0xE001:w", "--inputs", "inputs.txt", "--press", "up@5..")
    assert pressed == [0xFF, 0xED, 0xED, 0xFF, 0xF7, 0xF7]
    switches = ["--frames", 2, "--watch", "0xE002:w"]
    assert values(*counter, *switches, "--dip", "lives=5") == [0xFC]
    assert values(*counter, *switches, "--dip", "dip1=0x10", "--dip", "lives=2") == [0x12]


def test_random_player_is_seeded(counter):
    games = [values(*counter, "--watch", "0xE001:w", "--random", seed) for seed in (1, 1, 2)]
    assert games[0] == games[1] != games[2] and len(set(games[0])) > 10


def test_pokes(counter):
    sums = ["--frames", 4, "--watch", "0xE010:w"]
    assert values(*counter, *sums, "--poke", "0xE100=1,2,3@2") == [0, 6, 6]
    assert values(*counter, *sums, "--poke", "0xE100=1,2,3", "--poke", "0x24=2@3") == [6, 6, 3]
    assert values(*counter, "--frames", 4, "--watch", "0xE000:w", "--poke", "0xE000=7") == [8, 8, 8]


def test_trace(counter):
    bunkai("run", *counter, "--frames", 5, "--trace", "trace.txt", "--trace-frames", "3")
    lines = Path("trace.txt").read_text().splitlines()
    assert lines[0] == "   (frame 3)" and len(lines) == 1 + 9 + 4 * 3 + 3 + 2
    assert lines[2].endswith("hl=E000 ix=FFFF iy=FFFF sp=EFFE 0013: inc (hl)")
    piped = bunkai("run", *counter, "--frames", 5, "--trace", "/dev/stdout", "--trace-frames", "3")
    assert piped.stdout.splitlines() == lines


def test_call():
    program = [write("bare.bin", assemble(UNPACKER)), "--cpu", "z80", "--load", "0x8000"]
    call = ["--call", "0x8003", "--reg", "hl=0x8010", "--reg", "DE=0xC000"]
    result = bunkai_json("run", *program, *call, "--dump", "0xC000..0xC005=out.bin")
    assert Path("out.bin").read_bytes() == b"aaabb\0"
    assert (result["registers"]["de"], result["call_cycles"]) == (0xC005, 2 * 46 + 5 * 26 + 22)
    assert "has not returned after 1000 cycles, and is halted" in refused("run", *program, "--call", "0x8000", "--limit", 1000)


@pytest.mark.parametrize(
    "options, status, message",
    [
        (["--watch", "0xE000:q"], 2, ":r, :w, :rw or :x"),
        (["--poke", "0xE000"], 2, "both sides of '='"),
        (["--press", "fire@soon"], 2, "wants frames"),
        (["--reg", "a=1"], 2, "need --call"),
        (["--watch", "0x10000:r"], 1, "wanted 0 to 0xFFFF"),
        (["--watch", "5..4:r"], 1, "runs backwards"),
        (["--watch", "E0CA:r"], 1, "unknown name 'E0CA'"),
        (["--watch", "0:r if valu"], 1, "unknown name 'valu'"),
        (["--watch", "0:r if " + "peek(" * 5000], 1, "peeks"),
        (["--press", "fier@1"], 1, "did you mean 'fire'"),
        (["--dip", "lives=9"], 1, "unknown setting '9'"),
        (["--dip", "dip1=256"], 1, "within the bits 0xFF"),
        (["--poke", "0=256"], 1, "wanted 0 to 0xFF"),
        (["--call", "0", "--reg", "q=1"], 1, "there is none"),
        (["--inputs", "program.asm"], 1, "program.asm:1"),
        (["--dump", "0..1=roms/vulgus/e8.bin"], 1, "would change the input"),
        (["--trace", "roms/vulgus/e8.bin"], 1, "would change the input"),
    ],
)
def test_mistakes(counter, options, status, message):
    before = snapshot(".")
    assert message in bunkai("run", *counter, *options, status=status).stderr
    assert snapshot(".") == before


@pytest.mark.parametrize(
    "change, message",
    [
        ("memory: {program: {region: nowhere}}", "called 'nowhere'"),
        ("memory: {work: {mirror: 0x800}}", "address bits"),
        ("memory: {program: {bank: flop, banks: 2}}", "did you mean 'flip'"),
        ("interrupts: [{line: 300}]", "only 262 lines"),
        ("video: {visible: 0..256}", "only 256 lines"),
        ("video: {layers: {text: {code: colum}}}", "unknown name 'colum'"),
        ("video: {layers: {text: {graphics: proms}}}", "kind tiles"),
        ("video: {layers: {extra: {type: sprites}}}", "needs the key 'count'"),
    ],
)
def test_faulty_profiles(counter, change, message):
    write("mine.yaml", f"include: vulgus\nmachine:\n  {change}\n")
    messages = refused("run", counter[0], "--profile", "mine.yaml", "--snapshot", "a.png")
    assert message in messages and "mine.yaml:3" in messages


def test_wild_formulas_stay_on_the_canvas(counter):
    wild = "(n - 9) * 0x7FFFFFFF77"
    layer = ", ".join(f"{key}: {wild}" for key in "code set bank x y height scroll_x scroll_y left bottom width".split())
    layers = f"text: {{{layer}}}, sprites: {{{layer}}}, dots: {{type: bullets, count: 99, y: 3 * n, width: {wild}, x: 1 / (n - 9)}}"
    write("mine.yaml", f"include: vulgus\nmachine: {{video: {{layers: {{{layers}}}}}}}\n")
    bunkai("run", counter[0], "--profile", "mine.yaml", "--frames", 1, "--snapshot", "a.png")
    assert Image.open("a.png").size == (224, 256)


def test_project_runs_edits_and_takes_names(counter):
    bunkai("unpack", *counter, "-o", "work")
    write("work/notes.txt", "maincpu/main 0xE000 name tick\nmaincpu/main 0x0026 name sum\n")
    bunkai("unpack", "work")
    replace("work/files/maincpu/main.asm", "inc (hl)", "dec (hl)")
    result = bunkai_json("run", "work", "--frames", 3, "--watch", "tick:w", "--watch", "tick+0x100:r")
    assert [value["value"] for value in result["watches"][0]["values"]] == [0xFE, 0xFF]
    assert result["watches"][1]["place"] == "sum"
    assert "0x0010.." not in Path("work/evidence.txt").read_text()
    assert "would change the input" in refused("run", "work", "--snapshot", "work/files/chars.png")


def test_evidence_is_merged_and_reaches_the_listing():
    source = " ld a,($9000)\n ld l,a\n ld h,$80\n jp (hl)\n org $10\n ld ($9001),a\n halt\n org $20\n ld a,($8030)\n halt\n org $30\n db 7\n"
    write("bare.bin", assemble(source))
    bunkai("unpack", "bare.bin", "-o", "work", "--cpu", "z80", "--load", "0x8000")
    bunkai("run", "work", "--poke", "0x9000=0x10", "--no-evidence")
    assert not Path("work/evidence.txt").exists()
    for target in (0x10, 0x20, 0x10):
        bunkai("run", "work", "--poke", f"0x9000={target}")
    assert [line.removeprefix("bare.bin/main ") for line in Path("work/evidence.txt").read_text().splitlines()[1:]] == [
        "0x8000..0x8006 executed",
        "0x8010..0x8013 executed",
        "0x8020..0x8023 executed",
        "0x8030..0x8030 read",
        "0x9000..0x9000 read",
        "0x9001..0x9001 written",
    ]
    bunkai("unpack", "work")
    assert Path("work/files/bare.bin/main.asm").read_text().count("halt") == 2


def test_shifted_code_keeps_its_names_and_gives_no_evidence():
    write("bare.bin", assemble(" org $8000\n call store\n halt\n jr $\nstore: ld ($9000),a\n ret\n"))
    bunkai("unpack", "bare.bin", "-o", "work", "--cpu", "z80", "--load", "0x8000")
    replace("work/files/bare.bin/main.asm", "    halt", "    nop\n    halt")
    found = bunkai_json("run", "work", "--watch", "sub_8006:x")["watches"]
    assert [(watch["pc"], watch["place"]) for watch in found] == [(0x8007, "sub_8006")]
    assert not Path("work/evidence.txt").exists()


def test_edited_art_is_drawn(tombo):
    bunkai("unpack", tombo, "-o", "work", "--profile", "vulgus")
    bunkai("run", "work", "--frames", 60, "--snapshot", "before.png")
    sheet = Image.open("work/files/tiles.png")
    sheet.paste(7, (0, 0, 16, 16))
    sheet.save("work/files/tiles.png")
    bunkai("run", "work", "--frames", 60, "--snapshot", "after.png")
    bunkai("build", "work", "-o", "out")
    bunkai("run", "out", "--profile", "vulgus", "--frames", 60, "--snapshot", "built.png")
    assert Path("before.png").read_bytes() != Path("after.png").read_bytes() == Path("built.png").read_bytes()


def test_screen(tombo):
    game = [tombo, "--profile", "vulgus"]
    dumps = ["--dump", "0..0xFFFF=all.bin", "--dump", "0xC800..0xCFFF=low.bin", "--dump", "0xD000..0xDFFF=high.bin"]
    bunkai("run", *game, "--frames", 900, "--random", 4, "--snapshot", "run.png", *dumps)
    for given in (["all.bin"], ["low.bin@0xC800", "high.bin@$D000"]):
        bunkai("gfx", "screen", *game, *given, "-o", "screen.png")
        assert Path("screen.png").read_bytes() == Path("run.png").read_bytes()
    bunkai("gfx", "screen", *game, "all.bin", "--latch", "flip=1", "-o", "flipped.png")
    assert Image.open("flipped.png").rotate(180).tobytes() == Image.open("run.png").tobytes()
    assert "FILE@ADDR" in refused("gfx", "screen", *game, "high.bin", "-o", "screen.png")
    assert "do not fit" in refused("gfx", "screen", *game, "all.bin@1", "-o", "screen.png")


@pytest.mark.parametrize("revision", [1, 2])
def test_sample_source_agrees_with_pasmo(revision):
    run("pasmo", f"revision{revision}.asm", Path("pasmo.bin").absolute(), cwd=ROOT / "examples/tombo")
    bunkai("asm", ROOT / f"examples/tombo/revision{revision}.asm", "-o", "ours.bin")
    assert Path("ours.bin").read_bytes() == Path("pasmo.bin").read_bytes()


def test_second_revision_plays_by_other_rules(tombo):
    play = ["--profile", "vulgus", "--frames", 20000, "--random", 1]
    assert not watches(tombo, *play, "--watch", "0xE008:w if value == old + 1")
    assert watches(build_tombo("second", 2), *play, "--watch", "0xE028:w if value == old + 1")


def test_a_patch_of_the_profile_runs_too(counter):
    write("mine.yaml", "include: vulgus\npatches:\n  down: {help: test, file: vulgus.002, changes: {at: 0x13, old: '34', new: '35'}}\n")
    bunkai("unpack", counter[0], "-o", "work", "--profile", "mine.yaml")
    watch = "--frames", 3, "--watch", "0xE000:w"
    assert values("work", *watch) == [1, 2]
    assert values("work", *watch, "--with", "down") == [0xFF, 0xFE]
    assert values(counter[0], "--profile", "mine.yaml", *watch, "--with", "down") == [0xFF, 0xFE]


def test_no_output_replaces_a_file_of_the_project(counter):
    bunkai("unpack", *counter, "-o", "work")
    write("work/translation.de.po", "")
    before = snapshot("work")
    for command in (
        ["gfx", "draw", "work", "chars", "-o", "work/notes.txt"],
        ["gfx", "draw", "work", "chars", "-o", "work/profile.yaml"],
        ["mame", "comments", "work", "-o", "work/files/vulgus.cmt"],
        ["run", "work", "--trace", "work/translation.de.po"],
    ):
        assert "would change the input" in refused(*command)
    assert snapshot("work") == before
