"""Executables in a project: building, patches, strings and parts."""

import gzip
import random
import shutil
import struct
from pathlib import Path

import pefile
import pytest
from po import originals, translate
from support import bunkai, bunkai_json, grades, refused, replace, run, snapshot, write
from test_x86 import GZIP, LOADLIN, T32, dos_program
from x86_programs import fasm


def build(name, *options):
    bunkai("build", "work", "-o", "out", *options)
    return Path("out", name).read_bytes()


def unpack(name, description):
    write("game.yaml", f"files:\n  {name}: {description}\n")
    return bunkai("unpack", name, "-o", "work", "--profile", "game.yaml")


def test_real_programs_are_recognised_and_come_back():
    write("game/loadlin.exe", gzip.decompress(LOADLIN.read_bytes()))
    shutil.copy(T32, "game")
    write("game/tiny.com", b"\xb4\x4c\xcd\x21")
    bunkai("unpack", "game", "-o", "work")
    nodes = {node["path"]: (node["kind"], node["grade"]) for node in bunkai_json("verify", "work")["nodes"]}
    assert nodes == {"loadlin.exe": ("mz", "opaque"), "loadlin.exe/strings": ("strings", "exact"), "t32.exe": ("pe32", "opaque"),
                     "t32.exe/strings": ("strings", "exact"), "tiny.com": ("com", "opaque")}
    run("msgfmt", "-c", "-o", "/dev/null", "work/translation.po")
    bunkai("build", "work", "-o", "out")
    assert {name: data for name, data in snapshot("out").items() if not name.startswith(".")} == snapshot("game")


def test_names_and_comments_are_kept_and_edited_instructions_refused():
    fasm("A.EXE", dos_program("call helper\njmp done\nhelper: mov cx,1234\nret\ndone:", "db 1"))
    bunkai("unpack", "A.EXE", "-o", "work")
    listing = Path("work/files/A.EXE.asm")
    assert "is for reading" in listing.read_text()
    replace(listing, "sub_000A:", "; Counts.\nhelper:")
    replace(listing, ";@000D", ";@000D done")
    assert build("A.EXE") == Path("A.EXE").read_bytes()
    assert [found["address"] for found in bunkai_json("xref", "work", "helper")["references"]] == [5]
    bunkai("unpack", "work")
    assert "call helper" in listing.read_text() and "A.EXE 0x000D comment done" in Path("work/notes.txt").read_text()
    clean = listing.read_text()
    for old, new in ("cx,0x4D2", "cx,0x4D3"), ("helper:\n", "helper:\n    nop\n"), ("    mov cx", ";   mov cx"), ("call helper", "call entry_0000"):
        listing.write_text(clean.replace(old, new))
        said = refused("build", "work", "-o", "out")
        assert "A.EXE.asm:" in said and "named patch" in said
    write("work/notes.txt", "A.EXE 0x0A name ax\n")
    assert "notes.txt:1" in refused("unpack", "work")


@pytest.mark.parametrize("description", ["{}", "{parts: {rest: {at: 0x1000..0x10FF}}}"], ids=["recognised", "cut into parts"])
def test_a_patch_keeps_the_checksum_right(description):
    shutil.copy(T32, ".")
    write("game.yaml", f"""
        files: {{t32.exe: {description}}}
        patches:
          quiet: {{help: test, file: t32.exe, changes: {{find: "C1 F8 04 5A 89 85", at: 2, old: "04", new: "05"}}}}
    """)
    bunkai("unpack", "t32.exe", "-o", "work", "--profile", "game.yaml")
    pe = pefile.PE(data=build("t32.exe", "--with", "quiet"), fast_load=True)
    assert pe.get_data(0x46BB, 3) == b"\xc1\xf8\x05" and pe.OPTIONAL_HEADER.CheckSum == pe.generate_checksum() != 0x1A332


def test_dos_relocations_follow_a_patch():
    fasm("A.EXE", dos_program("call text:away\nnop\ncall text:away\nnop\nmov bx,vars\n" + "cld\n" * 20 + "away: retf", "db 1"))
    write("game.yaml", """
        files: {A.EXE: {}}
        patches:
          skip: {help: test, file: A.EXE, changes: {at: 0x35, old: 9A 28 00 00 00, new: B8 01 00 01 00}}
          delay: {help: test, file: A.EXE, changes: {at: 0x3B, old: 9A 28 00 00 00 90, new: 90 9A 28 00 00 00}}
          other: {help: test, file: A.EXE, changes: {at: 0x42, old: "03", new: "02"}}
          more: {help: test, file: A.EXE, changes: {at: 0x50, old: FC FC FC FC FC, new: 9A 28 00 00 00}}
    """)
    bunkai("unpack", "A.EXE", "-o", "work", "--profile", "game.yaml")

    def relocations(file):
        count, table = struct.unpack_from("<H", file, 6)[0], struct.unpack_from("<H", file, 24)[0]
        return sorted(segment * 16 + offset for offset, segment in struct.iter_unpack("<HH", file[table:table + 4 * count]))

    assert relocations(Path("A.EXE").read_bytes()) == [1, 8, 14, 18]
    assert relocations(build("A.EXE", "--with", "delay", "--with", "skip", "--with", "other")) == [1, 15, 18]
    assert "new far call" in bunkai("build", "work", "-o", "out", "--with", "more").stderr


def test_windows_relocations_follow_an_edit():
    fasm("a.exe", "format PE\nsection '.text' code executable\nhere: push here\ndb 20 dup 0xFC\npush here+1\nnop\npush here+2\nret\n"
                  "section '.reloc' fixups data discardable")
    bunkai("unpack", "a.exe", "-o", "work")
    write("work/files/a.exe", Path("a.exe").read_bytes().replace(b"h\0\x10@\0", b"\x90" * 5)
          .replace(b"h\1\x10@\0\x90", b"\x90h\1\x10@\0").replace(b"h\2\x10@", b"h\3\x10@"))
    pe = pefile.PE(data=build("a.exe"))
    assert [entry.rva for entry in pe.DIRECTORY_ENTRY_BASERELOC[0].entries if entry.type] == [0x101B, 0x1020]
    assert pe.OPTIONAL_HEADER.CheckSum == pe.generate_checksum()


def test_the_file_itself_may_be_edited_beside_its_strings():
    fasm("A.EXE", dos_program("mov dx,text1\nmov ah,9\nint 0x21", "text1 db 'Good morning$'\ndb 0xAA,0xBB"))
    original = Path("A.EXE").read_bytes()
    bunkai("unpack", "A.EXE", "-o", "work")
    write("work/files/A.EXE", original + b"more")
    assert build("A.EXE") == original + b"more"
    translate({"Good morning": "Hello"})
    assert "another size" in refused("build", "work", "-o", "out")
    write("work/files/A.EXE", original.replace(b"\xaa\xbb", b"\xaa\xcc"))
    assert build("A.EXE") == original.replace(b"Good morning$\xaa\xbb", b"Hello$$$$$$$$\xaa\xcc")
    write("work/files/A.EXE", original.replace(b"morning", b"evening"))
    assert "error" in refused("build", "work", "-o", "out")


def test_an_executable_that_was_unpacked_as_raw_keeps_its_edit():
    fasm("A.EXE", dos_program("", "db 'Some text',0"))
    unpack("A.EXE", "{kind: raw}")
    edited = Path("A.EXE").read_bytes().replace(b"Some", b"More")
    write("work/files/A.EXE", edited)
    replace("work/profile.yaml", "{kind: raw}", "{}")
    bunkai("unpack", "work")
    assert build("A.EXE") == edited


def test_scan_and_an_unrelated_build_do_not_analyse():
    fasm("A.EXE", dos_program("", "db 'Some text',0"))
    write("game/A.EXE", Path("A.EXE").read_bytes())
    write("game/words.bin", b"Words\0")
    write("game.yaml", "files: {words.bin: {kind: text}}")
    bunkai("unpack", "game", "-o", "work", "--profile", "game.yaml")
    translate({"Words": "Worte"})
    # Analysis would stumble over this.
    write("work/notes.txt", "A.EXE 0 name ax\n")
    assert build("words.bin") == b"Worte\0"
    assert "register" in refused("status", "work")
    assert [file["kind"] for file in bunkai_json("scan", "game")["files"]] == ["mz", "raw"]


DOS_STRINGS = dos_program("""
    push ds
    push word japanese
    mov dx,printed
    mov ah,9
    int 0x21
    mov di,template+7
    mov [di],al
    push word doubted
    call start
    mov si,[bx+table]
    les bx,dword [far_one]
    mov dx,template
    mov ah,9
    int 0x21""", """
    db 0x100 dup 0
    spare db 'FREE',60 dup 0
    table dw japanese,printed
    far_one dw japanese,vars
    japanese db '東方夢時空',0
    printed db 'Press a key',13,10,'$'
    template db 'Score: 0$'
    doubted db 'Perhaps used',0""")


def test_dos_strings_stay_in_place_or_move():
    fasm("A.EXE", DOS_STRINGS)
    original = Path("A.EXE").read_bytes()
    spare = original.index(b"FREE")
    data = spare - 0x100
    unpack("A.EXE", "{kind: mz, parts: {spare: {kind: free, at: %d..%d}}}" % (spare, spare + 63))
    assert originals() == ["東方夢時空", "Press a key<$0D><$0A>", "Score: 0", "Perhaps used"]
    translate({"東方夢時空": "Phantasmagoria of Dim.Dream", "Press a key<$0D><$0A>": "Taste<$0D><$0A>", "Score: 0": "Stand: 0"})
    built = build("A.EXE")
    assert built[spare:].startswith(b"Phantasmagoria of Dim.Dream\0") and b"Taste\r\n$" in built and b"Stand: 0$" in built
    old = struct.pack("<H", original.index("東方".encode("cp932")) - data)
    sites = [at for at in range(len(original)) if original[at:at + 2] == old]
    assert len(sites) == 3 and all(built[at:at + 2] == b"\0\1" for at in sites)
    translate({"Score: 0": "Sum: 0", "Perhaps used": "Vielleicht benutzt"})
    said = refused("build", "work", "-o", "out")
    assert "from byte 7 on" in said and "6 bytes over" in said and "note `A.EXE 0x0015 pointer`" in said
    translate({"Score: 0": ""})
    write("work/notes.txt", "A.EXE 0x0015 pointer\n")
    built = build("A.EXE")
    assert built[data + struct.unpack_from("<H", built, original.index(b"\x88\x05\x68") + 3)[0]:].startswith(b"Vielleicht benutzt\0")


def test_a_windows_string_moves_to_another_section():
    shutil.copy(GZIP, ".")
    before = pefile.PE("gzip.exe", fast_load=True)
    text = before.sections[0]
    unpack("gzip.exe", "{kind: pe32, encoding: cp1252, parts: {spare: {kind: free, at: %d..%d}}}"
           % (text.PointerToRawData + text.Misc_VirtualSize, text.PointerToRawData + text.SizeOfRawData - 1))
    old, new = "invalid compressed data--length mismatch", "Die gepackten Daten haben eine völlig falsche Länge"
    sites = [found["address"] for found in bunkai_json("xref", "gzip.exe", "--string", old)["references"]]
    translate({old: new})
    after = pefile.PE(data=build("gzip.exe"), fast_load=True)
    moved = text.VirtualAddress + text.Misc_VirtualSize
    assert after.get_string_at_rva(moved) == new.encode("cp1252") and after.OPTIONAL_HEADER.CheckSum == after.generate_checksum()
    assert sites and all(struct.pack("<I", 0x400000 + moved) in after.get_data(site - 0x400000, 8) for site in sites)


def test_windows_strings_that_are_wide_shared_or_counted():
    fasm("a.exe", """format PE
        section '.text' code readable executable
        push wide
        push whole
        push whole+8
        call done
        push 11
        push counted
        call done
        done: ret
        section '.rdata' data readable
        wide du 'Wide text',0
        whole db 'Unknown error',0
        counted db 'Eleven long',0
        db 'FREE',60 dup 0""")
    spare = Path("a.exe").read_bytes().index(b"FREE")
    unpack("a.exe", "{kind: pe32, parts: {spare: {kind: free, at: %d..%d}}}" % (spare, spare + 63))
    assert originals() == ["Wide text", "Unknown error", "error", "Eleven long"]
    translate({"Wide text": "Breit", "Unknown error": "Unbekannt", "Eleven long": "Elf"})
    pe = pefile.PE(data=build("a.exe"))
    wide, whole, tail = (pe.get_dword_at_rva(0x1001 + 5 * n) - 0x400000 for n in range(3))
    assert pe.get_data(wide, 12) == "Breit\0".encode("utf-16le")
    assert (pe.get_string_at_rva(whole), pe.get_string_at_rva(tail)) == (b"Unbekannt", b"error") and b"Elf        \0" in pe.__data__
    translate({"Eleven long": "Elf Zeichen lang"})
    assert "seems to hold its length" in refused("build", "work", "-o", "out")


RISKY_STRINGS = """format PE
    section '.text' code readable executable
    mov esi,array
    @@: add esi,4
    cmp esi,after_array
    jb @b
    mov edi,after_another
    cmp esi,edi
    mov edi,template
    mov [edi+6],al
    irp string, after_array, after_another, buffer, record, lives, percent, free_one, views {
        push string
        call done
    }
    done: db 64 dup 0xFC
    ret
    section '.data' data readable writeable
    db 'FREE',124 dup 0
    array dd 1,2
    after_array db 'After an array',0
    after_another db 'After another',0
    template db 'Stage 0 clear',0
    buffer db 'Buffer',58 dup 0
    record db 'Record',0,0,100,3,1,2
    lives db '%s has %3d lives',0
    percent db '100% sure',0
    viewed db 'In a view',0
    free_one db 'Free to go',0
    align 4
    views dd viewed,9
    section '.reloc' fixups data discardable"""


def test_a_translation_that_would_break_the_program_is_refused():
    fasm("a.exe", RISKY_STRINGS)
    spare = Path("a.exe").read_bytes().index(b"FREE")
    unpack("a.exe", "{kind: pe32, parts: {spare: {kind: free, at: %d..%d}}}" % (spare, spare + 127))
    cases = {"After an array": ("Hinter einem Feld", "0x401008 may point at it"), "After another": ("Hinter einem anderen", "0x401010 may point at it"),
             "Stage 0 clear": ("Ebene 0 frei", "from byte 6 on"), "Buffer": ("Zwischenspeicher", "rest of a buffer"),
             "Record": ("Datensatz", "reached through it"), "In a view": ("In einer Ansicht", "its length"),
             "%s has %3d lives": ("%d Leben: %s", "wrong arguments")}
    translate({old: new for old, (new, _) in cases.items()})
    said = [line for line in refused("build", "work", "-o", "out").splitlines() if "error" in line]
    assert len(said) == len(cases) and all(any(cause in line for line in said) for _, cause in cases.values()), said
    translate(dict.fromkeys(cases, "") | {"%s has %3d lives": "%s hat %i Leben, 5%%", "100% sure": "Zu 100% klar", "After an array": "Hinter einem Feld"})
    write("work/notes.txt", "a.exe 0x401008 number\n")
    built = build("a.exe")
    assert built[0x200:0x20E] == Path("a.exe").read_bytes()[0x200:0x20E]
    assert all(text in built[spare:spare + 128] for text in (b"Hinter einem Feld\0", b"%s hat %i Leben, 5%%\0", b"Zu 100% klar\0"))


def test_free_space_that_the_program_uses_is_refused():
    fasm("a.exe", RISKY_STRINGS)
    unpack("a.exe", "{kind: pe32, parts: {spare: {kind: free, at: 0x270..0x28F}}}")
    translate({"Free to go": "Kann jederzeit gehen"})
    assert "note `a.exe 0x401070..0x40108F settled`" in refused("build", "work", "-o", "out")
    write("work/notes.txt", "a.exe 0x401070..0x40108F settled\n")
    assert build("a.exe")[0x270:].startswith(b"Kann jederzeit gehen\0")


TH03_TABLES = "db 0xA0 dup 0\ndb 3,1,1,5,1,7,11,9,13\ndb 27 dup 0\ndb 3,1,5,13,7,11,9,5\ndd 600,1000,3200,500"


def test_th03s_tables_are_found_by_signature():
    fasm("OP.EXE", dos_program("mov al,[bx+0xA0]", TH03_TABLES))
    original = Path("OP.EXE").read_bytes()
    write("game/OP.EXE", original)
    shutil.copytree(Path(__file__).parent / "data/touhou/th03", "game", dirs_exist_ok=True)
    bunkai("unpack", "game", "-o", "work", "--profile", "th03")
    assert "stage7_opponents:" in Path("work/files/OP.EXE.asm").read_text()
    replace("work/files/OP.EXE/stage7_opponents.csv", "0,mima", "0,yumemi")
    replace("work/files/OP.EXE/demo_players.csv", "marisa,rikako", "marisa,marisa_2")
    replace("work/files/OP.EXE/demo_seeds.csv", "600", "318")
    built = build("OP.EXE")
    assert built == original.replace(b"\3\1\1\5", b"\x11\1\1\5").replace(b"\5\x0d\7", b"\5\6\7").replace(b"\x58\2\0\0", b"\x3e\1\0\0")
    assert grades()["OP.EXE/demo_seeds"] == "equivalent"
    write("game/OP.EXE", built)
    assert bunkai("unpack", "game", "-o", "again", "--profile", "th03").stderr.count("left out") == 3


def test_a_signature_must_occur_once():
    write("game.bin", b"..AB1234..AC5678")
    unpack("game.bin", '{parts: {after: {find: "41 42 ?? 32", at: 2..5}}}')
    assert Path("work/files/game.bin/after.bin").read_bytes() == b"1234"
    for signature, message in ("2E 41", "occurs 2 times"), ("41 44", "occurs 0 times"), ("4", "wants bytes"):
        write("bad.yaml", 'files: {game.bin: {parts: {a: {find: "%s"}}}}' % signature)
        assert message in refused("unpack", "game.bin", "-o", "other", "--profile", "bad.yaml")


def test_packed_and_damaged_files_are_named():
    def mz(at, mark):
        file = bytearray(struct.pack("<14H", 0x5A4D, 0, 2, 0, 2, 0, 0xFFFF, 0, 0, 0, 0, 0, 28, 0) + random.Random(1).randbytes(996))
        file[at:at + len(mark)] = mark
        return file

    pe = T32.read_bytes()
    files = {"diet.com": (mz(107, b"dlz"), "packed with DIET"), "lz.exe": (mz(28, b"LZ91"), "packed with LZEXE"),
             "pk.exe": (mz(30, b"PKLITE Copr."), "packed with PKLITE"), "upx.exe": (mz(0x55, b"UPX!\x0d"), "packed with UPX"),
             "upx32.exe": (pe.replace(b".text", b"UPX0\0", 1), "packed with UPX"), "short.exe": (pe[:30000], "cut short"),
             "t64.exe": (T32.with_name("t64.exe").read_bytes(), "for 64-bit")}
    for name, (contents, _) in files.items():
        write(f"game/{name}", contents)
    said = bunkai("unpack", "game", "-o", "work").stderr
    for name, (_, cause) in files.items():
        assert f"{name}: warning: not analysed: this is {cause}" in said
        assert ";@" not in Path(f"work/files/{name}.asm").read_text()
    assert build("lz.exe") == files["lz.exe"][0]
    assert "LZEXE" in refused("disasm", "game/lz.exe")
    assert "changed header" in bunkai("diff", "game/lz.exe", "game/pk.exe", status=1).stdout


def test_damage_anywhere_is_survived():
    rng = random.Random(5)
    fasm("A.EXE", DOS_STRINGS)
    fasm("B.EXE", "format PE\nsection '.text' code executable\npush here\njmp [eax*4+here]\nhere dd here,$$\ndb 'Some text',0\nsection '.reloc' fixups")
    for number in range(160):
        file = bytearray(Path("AB"[number % 2] + ".EXE").read_bytes())
        for _ in range(rng.choice([2, 8, 40])):
            file[rng.randrange(2, min(len(file), rng.choice([64, 560])))] = rng.choice([0, 1, 0xFF, rng.randrange(256)])
        write(f"game/{number}.exe", file)
    bunkai("unpack", "game", "-o", "work")
    assert "failed" not in grades().values()
