import re
from pathlib import Path

import pytest
from clocktower import END, HEADER, RET, cells, file_name, generate, link, message, words
from PIL import Image
from po import CATALOGUE, originals, translate
from support import bunkai, grades, refused, replace, run, snapshot, write

SCRIPT = Path("work/files/CT.ADO.script")
CONDITION = words(0xFF29, 1, 1, 0xFF11, 0x25, 1, 0xFF1F)
SMALL = [
    RET, CONDITION, words(0xFF22, 1), words(0xFF2D, 1), words(0xFF39, 0) + file_name("FACE\\B.BMP"), *message("One"), words(0xFF21, 0),
    RET, *message("Hi\nソ"), words(0xFF36),
    RET, words(0xFF20, RET, 0xFF20),
]


def unpack(pieces=SMALL, **others):
    for name, data in {**dict(zip(("sce/ct.ado", "sce/ct.adt"), link(pieces))), **others}.items():
        write(f"game/{name}", data)
    return bunkai("unpack", "game", "-o", "work").stderr


def build(*options):
    bunkai("build", "work", "-o", "out", *options)
    return Path("out/sce/ct.ado").read_bytes(), Path("out/sce/ct.adt").read_bytes()


def fails():
    return refused("build", "work", "-o", "out")


def test_a_script_of_real_size_is_translated_to_exactly_the_expected_bytes():
    script = generate()
    assert script.count > 19000 and script.messages > 500
    assert "warning" not in unpack(script.pieces)
    assert grades() == {"CT.ADO": "exact"} and "defb" not in SCRIPT.read_text()
    assert originals() == [piece for piece in script.pieces if isinstance(piece, str)]
    english = lambda text: f"Line {text[2:].split()[0]} \\ \"x\"\nof it."
    translate(english)
    run("msgfmt", "-c", CATALOGUE)
    assert build("--with", "more-script") == link(script.pieces, english)


def test_the_listing_reads_well():
    unpack()
    text = re.sub(r" *;@.*", "", SCRIPT.read_text())
    assert "scene_0:\n    IF D37 == 1\n        CALL scene_1\n    ENDIF\n    BGLOAD 0, 'FACE\\B.BMP'\n" in text
    assert 'MSGOUT F0, F0, "Hi\\nソ"' in text and "{from 0110}" in SCRIPT.read_text()
    assert '#. Scene: scene_0\n#. Portrait: FACE\\B.BMP\n#. Limit: 127 bytes.' in CATALOGUE.read_text()
    assert "FACE" not in "".join(originals())


def test_adding_a_scene_and_nesting_a_block():
    unpack()
    replace(SCRIPT, "        CALL", "IF C2 > 5 || D1 != -1\nCALL extra\nENDIF\n        CALL")
    replace(SCRIPT, "    MSGWAIT", 'RET\nextra:\nMSGOUT 1, 2, "New"\n    MSGWAIT')
    pieces = SMALL.copy()
    pieces[-3:-3] = [RET, words(0xFF33, 1, 2), "New", words(END)]
    pieces.insert(2, words(0xFF29, 2, 2, 0xFF13, 0xC002, 5, 0xFF12, 1, 0xFFFF, 0xFF1F, 0xFF22, 3, 0xFF2D, 2))
    ado, adt = link(pieces)
    assert build() == (ado, adt[:8] + adt[12:] + adt[8:12])


def test_removing_a_scene_keeps_the_other_numbers():
    unpack()
    translate({"Hi\nソ": "Hello"})
    SCRIPT.write_text(re.sub(r"entry 1,.*MSGWAIT.*?\n.*?\n", "", SCRIPT.read_text(), flags=re.DOTALL))
    assert "'scene_1' is not defined" in fails()
    replace(SCRIPT, "CALL scene_1", "CALL scene_2")
    messages = bunkai("build", "work", "-o", "out").stderr
    assert "entry 1 is missing" in messages and "this translation is not used" in messages
    ado, adt = build()
    assert words(0xFF22, 2) in ado and len(adt) == 12 and adt[4:8] == adt[8:]


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("ENDIF", "NOP", "this IF is never closed"),
        ("ENDIF", "ENDWHILE", "the IF on line"),
        ("MSGWAIT", "MSGWIAT", "did you mean 'MSGWAIT'"),
        ("BGLOAD 0, 'FACE\\B.BMP'", "BGLOAD 0", "wants 2 operands"),
        ("BGLOAD 0", "BGLOAD 70000", "found 70000"),
        ("D37 == 1", "C200 == 1", "cannot be the variable C200"),
        ("D37 == 1", "D1 == 1 && D2 == 2 || D3 == 3", "cannot mix"),
        ("JMP scene_0", "JMP 77", "no entry 77"),
        ("JMP scene_0", "here: JMP here", "straight after RET"),
        ("B.BMP", "B" * 80, "the game takes 78"),
        ("MSGWAIT", "".join(f"RET\nx{n}: JMP x{n}\n" for n in range(2000)), "2003 entries, and the game takes 2000"),
    ],
    ids=range(11),
)
def test_faults_in_the_listing(old, new, message):
    unpack()
    replace(SCRIPT, old, new)
    assert message in fails()


def test_what_misleads_the_engine_draws_a_warning():
    unpack()
    replace(SCRIPT, "        CALL", "MOV D1, -211\nIF D2 == 0\nENDIF\nELSE\n        CALL")
    messages = bunkai("build", "work", "-o", "out").stderr
    assert "has the code of ENDIF" in messages and "can mislead this ELSE" in messages


def test_all_faults_come_in_one_run_with_the_po_line():
    unpack([RET, *message("a"), *message("b"), *message("c"), *message("d")])
    translate({"a": "x" * 128, "b": "café", "c": "ｱ", "d": "あ" * 63 + "x"})
    lines = CATALOGUE.read_text().splitlines()
    errors = re.findall(r"translation.po:(\d+): error: (.*)", fails())
    assert [lines[int(number) - 1][8] for number, _ in errors] == ["x", "c", "ｱ"]
    assert "1 byte over" in errors[0][1] and "write 'e'" in errors[1][1] and "write 'ア'" in errors[2][1]


@pytest.mark.parametrize(
    "text, wrapped, too_many",
    [
        ("Exactly twenty chars", None, False),
        ("This line is too wide for it", "This line is too\nwide for it", False),
        ("Twenty characters in, a break", "Twenty characters\nin, a break", False),
        ("It goes on and on and on and on and on and on", "It goes on and on\nand on and on and\non and on", True),
        ("あ" * 15, None, False),
    ],
)
def test_wrapping(text, wrapped, too_many):
    unpack()
    translate({"One": text})
    assert ("takes 3 lines" in bunkai("build", "work", "-o", "out").stderr) == too_many
    assert build() == link(SMALL, lambda old: (wrapped or text) if old == "One" else old)


def test_the_listing_and_the_catalogue_may_not_both_change_a_string():
    unpack()
    replace(SCRIPT, '"One"', '"Two"')
    assert cells("Two") in build()[0]
    translate({"One": "Eins"})
    assert "also changed in the listing, at work/files/CT.ADO.script:" in fails()


def test_translations_find_their_lines_without_marks():
    unpack()
    SCRIPT.write_text(re.sub(r";@.*", "", SCRIPT.read_text()))
    translate({"One": "Eins"})
    assert build() == link(SMALL, lambda old: old.replace("One", "Eins"))


def test_names_of_scenes_and_variables_are_harvested():
    unpack()
    replace(SCRIPT, "\nscene_1:", "\n; Greets.\ngreeting:")
    replace(SCRIPT, "D37:", "has_key:")
    replace(SCRIPT, "    MSGWAIT", "    NOP\n    MSGWAIT")
    bunkai("unpack", "work")
    assert all(text in SCRIPT.read_text() for text in ("IF has_key == 1", "CALL greeting", "; Greets.\ngreeting:", "NOP"))
    assert "Scene: greeting" in CATALOGUE.read_text() and "name has_key" in Path("work/notes.txt").read_text()
    assert build() == link([*SMALL[:-3], words(0xFF2B), *SMALL[-3:]])


def test_what_is_not_understood_is_kept():
    odd_cells = words(0xFF33, 0, 0) + b"AB\x83\0\xed\x40<\0#\0" + words(END)
    misnested = [words(0xFF2D, 7), CONDITION, words(0xFF2E, 1)]
    pieces = [RET, odd_cells, *misnested, *message("a"), words(0xFF31, 1, 2, 0xFF2B), RET, *message("b")]
    assert "CT.ADO at 0x0134: warning: unknown opcode 0xFF31, so 8 bytes are left as data" in unpack(pieces)
    assert grades() == {"CT.ADO": "exact"}
    translate({"a": "longer", "b": "too"})
    assert build() == link(pieces, {"a": "longer", "b": "too"}.get)


def test_odd_entries_are_kept_and_follow():
    ado, adt = link(SMALL)
    write("game/sce/ct.ado", ado)
    write("game/sce/ct.adt", adt + adt[4:8] + words(len(ado) - 12, 0) + words(0, 0))
    bunkai("unpack", "game", "-o", "work")
    assert grades() == {"CT.ADO": "exact"}
    translate({"One": "Once"})
    assert build()[1][-8:] == words(len(ado) - 10, 0, 0, 0)


def executable():
    data = bytearray(151552)
    data[0x529B] = 0x74
    for offsets, value in (("116B2 116E8 1195D", 5), ("BC8D 11729", 0xD0), ("BC7B BD35 BD62 D4DA D4FC DA58 DA79 103DA 10407 104F8 105BB 105E8 10703 10730 115FA 11720", 0x2A)):
        for offset in offsets.split():
            data[int(offset, 16)] = value
    return bytes(data)


def test_a_script_over_the_limit_names_the_patch():
    pieces = [RET, words(0xFF2B) * 81780, *message("a")]
    unpack(pieces, **{"CT32.EXE": executable()})
    translate({"a": "Now it is too long"})
    assert "--with more-script, which lifts that to 196608" in fails()
    build("--with", "more-script", "--with", "no-registry")
    patched = Path("out/CT32.EXE").read_bytes()
    assert patched == executable().translate(bytes.maketrans(b"\x74\x05\xd0\x2a", b"\xeb\x06\xcc\x2e"))
    write("game/CT32.EXE", patched)
    bunkai("unpack", "work", "--upgrade")
    assert len(build()[0]) > 163840
    assert "already has the patch" in bunkai("build", "work", "-o", "out", "--with", "more-script").stderr


def test_a_patch_checks_the_old_bytes():
    unpack(**{"ct32.exe": bytes(151552)})
    assert "ct32.exe at 0x529B: error" in refused("build", "work", "-o", "out", "--with", "no-registry")
    assert "did you mean 'no-registry'" in refused("build", "work", "-o", "out", "--with", "noregistry")
    assert not Path("out").exists()


def test_the_playstation_script_is_recognised():
    unpack([words(0xFF22, 0), RET, words(0xFF89, 1, 2, 3, 4, 5), words(0xFF2B) * 82000, *message("a")])
    assert "PlayStation" in Path("work/profile.yaml").read_text()
    translate({"a": "abc"})
    assert build()[0].startswith(HEADER + words(0xFF22, 0))


def test_a_map_is_drawn_with_the_bitmap_that_the_script_names():
    sheet = Image.effect_noise((256, 32), 60).convert("P")
    write("game/BG/x", b"")
    sheet.save("game/BG/TILES.BMP")
    load = words(0xFF53, 0) + file_name("BG\\TILES.BMP") + file_name("BG\\HALL.MAP")
    unpack([RET, load], **{"BG/HALL.MAP": words(2, 1, 17, 0)})
    picture = Image.open("work/files/BG/HALL.MAP.unconfirmed.png").convert("RGB")
    assert picture.size == (32, 16)
    assert picture.crop((0, 0, 16, 16)).tobytes() == sheet.convert("RGB").crop((16, 16, 32, 32)).tobytes()
    bunkai("build", "work", "-o", "out")
    assert snapshot("out") == snapshot("game")


@pytest.mark.parametrize("text", ["One", "Hi\nソ"])
@pytest.mark.parametrize("above", [False, True])
def test_a_translated_line_can_be_copied_and_reworded(text, above):
    unpack()
    translate(lambda original: "Uno" if original == text else "")
    (line,) = re.findall(rf'.*"{text[:2]}.*\n', SCRIPT.read_text())
    copy = re.sub('".*"', '"New"', line)
    replace(SCRIPT, line, copy + line if above else line + copy)
    pieces, at = SMALL.copy(), SMALL.index(text)
    pieces[at - 1 : at + 2] = message("New") + message("Uno") if above else message("Uno") + message("New")
    assert build() == link(pieces)


def test_building_after_renaming_only_a_definition_says_to_unpack():
    unpack()
    replace(SCRIPT, "scene_1:", "hall:")
    assert "'scene_1' was renamed to 'hall'" in fails()
