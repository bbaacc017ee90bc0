"""What the analysis finds in executables, against objdump, pefile, fasm and lld."""

import gzip
import re
import shutil
from pathlib import Path

import pefile
import pytest
from support import bunkai, bunkai_json, refused, run, write
from x86_programs import Borland, c_source, clang, fasm, msvc_source, truth_from, wrong_share

T32 = Path("/usr/lib/python3/dist-packages/distlib/t32.exe")
GZIP = Path("/usr/share/win32/gzip.exe")
LOADLIN = Path("/usr/lib/loadlin/loadlin.exe.gz")


def code_of(file):
    return bunkai_json("disasm", file)["code"]


def statements(file):
    """By address, with the remark."""
    lines = re.findall(r"^    (.*?) +;@([0-9A-F]+)(.*)$", bunkai("disasm", file).stdout, re.M)
    return {int(address, 16): statement + remark for statement, address, remark in lines}


def references(*question):
    return [(found["address"], found["access"]) for found in bunkai_json("xref", *question)["references"]]


def objdump(file):
    lines = re.findall(r"^ +([0-9a-f]+):\t(.*)$", run("objdump", "-d", "-Mintel", "--no-show-raw-insn", file).stdout, re.M)
    return {int(address, 16): text for address, text in lines}


def test_borland_idioms():
    truth = truth_from(fasm("a.exe", Borland(11, 130).source()))
    assert wrong_share(code_of("a.exe"), *truth) < 0.005
    listing = bunkai("disasm", "a.exe").stdout
    for wanted in (r"mov dx,DGROUP", r"call far sub_", r'push data_\w+ +;@\w+\{"[A-Z]', r"push dword 0x", r"jmp word \[cs:bx\+data_",
                   r"dw loc_", r"fld dword \[bp-4\] +;@\w+\{emulated", r"fmul dword \[data_", r"fstp qword \[es:bx\]", "Borland's DGROUP"):
        assert re.search(wanted, listing), wanted
    assert bunkai_json("xref", "a.exe", "DGROUP:0x90")["unresolved"] == []


def test_data_that_runs_into_an_uncalled_routine():
    routine = "push bp\nmov bp,sp\nsub sp,16\npush si\n" + "mov ax,[bp+6]\nadd ax,[bp-4]\nmov [bp-2],ax\n" * 12 + "pop si\nleave\nretf"
    fasm("A.COM", "org 0x100\nint 0x20\ndb 1,1,3,3,8,9,14,13,0,12,6,12,9,4,8,10,0,4,3,3,7\n" + routine)
    assert [first for first, _ in code_of("A.COM")] == [0x100, 0x117]


@pytest.mark.parametrize("relocations", [True, False])
def test_both_forms_of_msvc_switch(relocations):
    truth = truth_from(fasm("a.exe", msvc_source(12, 100, relocations)), 0x401000)
    assert wrong_share(code_of("a.exe"), *truth) < 0.001


def test_a_biased_table_in_uncalled_code_starts_no_routine():
    body = "mov eax,[ebp+8]\nadd eax,[ebp-4]\nmov [ebp-8],eax\n" * 6
    fasm("a.exe", "format PE\nsection '.text' code executable\nret\npush ebp\nmov ebp,esp\nmov al,[ecx+inner+1]\n"
                  f"inner: mov cl,0x55\n{body}leave\nret\nsection '.reloc' fixups data discardable")
    assert statements("a.exe")[0x40100A] == "mov cl,0x55"


@pytest.mark.parametrize("level, link", [("-O0", []), ("-O2", ["/fixed"])])
def test_clang(level, link):
    truth = clang("a.exe", c_source(13, 24), level, link=link)
    assert wrong_share(code_of("a.exe"), *truth) < 0.001


def test_every_switch_table_of_t32():
    jumps = {address: int(found[1], 16) for address, text in objdump(T32).items() if (found := re.match(r"jmp .*\*4\+0x(\w+)\]", text))}
    assert len(jumps) == 20
    lines = statements(T32)
    unresolved = {found["address"] for found in bunkai_json("xref", T32, "0x401000")["unresolved"]}
    for address, table in jumps.items():
        assert lines[address].startswith("jmp dword") and address not in unresolved
        assert any(lines.get(table + step, "").startswith("dd loc_") for step in (0, 4, -4)), hex(address)


@pytest.mark.parametrize("file", [T32, GZIP], ids=lambda file: file.name)
def test_a_real_program_agrees_with_objdump_and_pefile(file):
    pe, listing, theirs = pefile.PE(file), bunkai("disasm", file).stdout, objdump(file)
    base, image, lines = pe.OPTIONAL_HEADER.ImageBase, pe.get_memory_mapped_image(), statements(file)
    imports = [f"0x{symbol.address:06X}  {library.dll.decode()}  {symbol.name.decode()}" for library in pe.DIRECTORY_ENTRY_IMPORT for symbol in library.imports]
    assert re.findall(r"^;\|   (0x\w+  \S+\.dll  \w+)$", listing, re.M | re.I) == imports
    relocations = [base + entry.rva for block in pe.DIRECTORY_ENTRY_BASERELOC for entry in block.entries if entry.type == 3]
    assert [int(word, 16) for word in listing.split("as addresses:")[1].replace(";|", "").split()] == relocations
    constants = next(section for section in pe.sections if section.Name.startswith(b".rdata"))
    wanted = {}
    for address, text in theirs.items():
        found = re.fullmatch(r"(?:push +|mov +.*,)0x(4\w{5})", text)
        rva = int(found[1], 16) - base if found else 0
        if constants.contains_rva(rva) and (string := re.match(rb"([ !#-\[\]-|]{3,60})\0", image[rva:rva + 62])):
            wanted[address] = string[1].decode()
    assert len(wanted) >= 20
    assert {address: lines[address].split('{"')[-1][:-2] for address in wanted} == wanted
    for string in sorted(set(wanted.values()), key=len)[-2:]:
        in_code = [found for found in references(file, "--string", string) if found[0] in theirs]
        assert in_code == [(address, "take") for address in wanted if wanted[address] == string]
    slot = next(symbol.address for library in pe.DIRECTORY_ENTRY_IMPORT for symbol in library.imports if symbol.name == b"GetLastError")
    assert [address for address, _ in references(file, "GetLastError")] == [address for address, text in theirs.items() if f"0x{slot:x}" in text]


def test_loadlin():
    write("loadlin.exe", gzip.decompress(LOADLIN.read_bytes()))
    assert statements("loadlin.exe")[0x6A18].startswith("mov [cs:data_6568],es")
    assert references("loadlin.exe", "--string", "comspec") == [(0x6A8B, "take")]
    assert "20166 more bytes follow" in bunkai("disasm", "loadlin.exe").stdout


def test_a_com_file_and_its_strings():
    fasm("A.COM", """org 0x100
        mov dx,greeting
        mov ah,9
        int 0x21
        mov si,[bx+names]
        cbw
        push dword 0x10002
        es lodsb
        mov ax,0x4C00
        int 0x21
        greeting db 'ソフトを終了します',13,10,'$'
        names dw one,two
        one db 'first } ;@0100 "',0
        two db 'NOREG',0""")
    assert list(statements("A.COM").values()) == [
        'mov dx,data_0119{"ソフトを終了します\\r\\n"}', "mov ah,9", "int 0x21", "mov si,[bx+0x12E]", "cbw", "push dword 0x10002", "es lodsb",
        "mov ax,0x4C00", "int 0x21", 'db "ソフトを終了します\\r\\n","$"', 'dw data_0132{"first \\x7D \\x3B@0100 \\""}', 'dw data_0143{"NOREG"}',
        'db "first \\x7D \\x3B@0100 \\"",0', 'db "NOREG",0']
    assert code_of("A.COM") == [[0x100, 0x118]]
    assert references("A.COM", "--string", "終了") == [(0x100, "take")]
    assert references("A.COM", "--string", "NOREG") == [(0x130, "take")]
    # The second byte of ソ is a backslash.
    assert "no string contains" in refused("xref", "A.COM", "--string", "\\")


@pytest.mark.parametrize("start, option", [("mov dx,cs\nadd dx,0x12\nmov ds,dx", ""), ("mov dx,0x12\nmov ax,cs\nadd ax,dx\nmov ds,ax", ", data_segment: 0x12")])
def test_a_com_file_with_a_data_segment_of_its_own(start, option):
    fasm("A.COM", f"org 0x100\njmp near go\nuse: mov bx,4\npush bx\nret\ngo: {start}\ncall use\nint 0x20\ndb 0x124-$ dup 0\ndb 'NOREG',0")
    write("a.yaml", "files: {A.COM: {kind: com%s}}" % option)
    assert references("A.COM", "--profile", "a.yaml", "--string", "NOREG") == [(0x103, "take")]


def test_a_z80_com_file_is_not_taken_for_x86():
    write("A.COM", bytes.fromhex("0e09 110901 cd0500 c9") + b"Hello$")
    assert "ld c,0x09" in bunkai("disasm", "A.COM").stdout


def dos_program(body, data):
    return f"format MZ\nentry text:start\nsegment text\nstart: mov ax,vars\nmov ds,ax\n{body}\nmov ax,0x4C00\nint 0x21\nsegment vars\n{data}\n"


def test_a_variable_over_all_executables():
    Path("game").mkdir()
    fasm("A.EXE", dos_program("mov [score],ax\ninc [score]", "dw 1,2\nscore dw 0"))
    fasm("B.EXE", dos_program("nop\nmov bx,score\nmov eax,[bx]", "db 40 dup 1\nscore dw 0,0"))
    for name in "A.EXE", "B.EXE":
        shutil.move(name, "game")
    bunkai("unpack", "game", "-o", "work")
    write("work/notes.txt", "A.EXE 0x0018..0x0019 data\nA.EXE 0x0024 name score\nB.EXE 0x0048 name score\n")
    found = [(line["node"], line["address"], line["access"]) for line in bunkai_json("xref", "work", "score")["references"]]
    assert found == [("A.EXE", 5, "write"), ("A.EXE", 8, "read"), ("A.EXE", 8, "write"), ("B.EXE", 6, "take"), ("B.EXE", 9, "read")]
    assert references("game", "DGROUP:4") == [(5, "write"), (8, "read"), (8, "write")]
    assert "entry_0000" in bunkai("xref", "work", "--graph").stdout


def test_position_independence_rises_as_notes_settle_numbers():
    fasm("A.EXE", dos_program("and ax,0x104\ncmp ax,0x108\npush 0x10C\nmov al,[bx+0x110]\nmov ax,[0x114]\npush 0x5000\nmov dx,0x118\nout dx,al", "db 0x200 dup 1"))
    bunkai("unpack", "A.EXE", "-o", "work")

    def status(*notes):
        write("work/notes.txt", "".join(f"A.EXE {note}\n" for note in notes))
        state = bunkai_json("status", "work")
        return state["position_independence"][0]["percent"], [(number["value"], number["use"]) for number in state["possible_addresses"]]

    assert status() == (0, [(0x110, "indexed"), (0x10C, "argument"), (0x108, "compared"), (0x104, "arithmetic")])
    assert status("5 number", "0x0E pointer") == (50, [(0x10C, "argument"), (0x108, "compared")])
    assert status("5 number", "0x0E pointer", "8 settled", "0x13C name buffer") == (100, [])
    assert "100.0%  A.EXE: 4 of 4" in bunkai("status", "work").stdout
    bunkai("unpack", "work")
    assert re.search(r"push buffer .*\n.*mov al,\[bx\+data_0140\]", Path("work/files/A.EXE.asm").read_text())


ROUTINES = "\n".join(f"fn{n}: push bp\nmov bp,sp\nmov ax,[value{n}]\nadd ax,{n + 3}\nimul ax,{n + 70}\npush ds\npush word text{n}\npop dx\npop cx\nxchg bx,cx\npop bp\nretf" for n in range(4))
DATA = "\n".join(f"value{n} dw {n}\ntext{n} db 'Message number {n}',0" for n in range(4))
REVISION = dos_program("\n".join(f"call library:fn{n}" for n in range(4)), DATA).replace("segment vars", f"segment library\n{ROUTINES}\nsegment vars")


def differences(old, new, *options):
    result = bunkai_json("diff", old, new, *options, status=None)
    return [(item["kind"], [line["sign"] + line["text"] for line in item["lines"] if line["sign"] in "+-"]) for item in result["differences"]]


def test_diff_takes_equivalent_encodings_and_reordered_relocations_for_equal():
    fasm("old.exe", REVISION)
    fasm("new.exe", REVISION.replace("mov bp,sp", "db 0x8B,0xEC").replace("add ax,4", "db 0x81,0xC0,4,0").replace("xchg bx,cx", "xchg cx,bx")
         .replace("mov ax,[value2]", "db 0x8B,0x06\ndw value2").replace("imul ax,70", "db 0x69,0xC0,70,0"))
    new = bytearray(Path("new.exe").read_bytes())
    new[28:36] = new[32:36] + new[28:32]
    write("new.exe", new)
    assert "5 the same (3 of them moved)" in bunkai("diff", "old.exe", "new.exe").stdout
    new[14] -= 1
    write("new.exe", new)
    assert "above the stack" in bunkai("diff", "old.exe", "new.exe", status=1).stdout


@pytest.mark.parametrize("old, new, wanted", [
    ("fn1: push bp", "fn1: push bp\n" + "cld\n" * 20, [("routine", ["+cld"] * 20)]),
    ("add ax,5", "add ax,6", [("routine", ["-add ax,5", "+add ax,6"])]),
    ("mov ax,[value1]", "mov ax,[value2]", [("routine", ["-mov ax,[data_0093]", "+mov ax,[data_00A6]"])]),
    ("number 0", "number 00", [("data", ["+defb 0x30"])]),
    ("format MZ", "format MZ\nstack 0x2000", [("header", ["-least extra paragraphs 0x0100", "+least extra paragraphs 0x0200", "-initial SP 0x1000", "+initial SP 0x2000"])]),
], ids=["insertion", "constant", "variable", "string", "header"])
def test_diff_shows_only_the_change(old, new, wanted):
    fasm("old.exe", REVISION)
    fasm("new.exe", REVISION.replace(old, new))
    assert differences("old.exe", "new.exe") == wanted
    bunkai("diff", "old.exe", "new.exe", status=1)


def test_diff_of_a_windows_program():
    source = msvc_source(14, 60)
    fasm("old.exe", source)
    fasm("new.exe", source.replace("fn7: push ebp", "fn7: push ebp\n" + "db 0x66,0x98\n" * 9))
    assert differences("old.exe", "new.exe") == [("routine", ["+cbw"] * 9)]
    pe, lost = pefile.PE("old.exe"), bytearray(Path("old.exe").read_bytes())
    at = pe.DIRECTORY_ENTRY_BASERELOC[0].entries[3].struct.get_file_offset()
    lost[at:at + 2] = b"\0\0"
    write("lost.exe", lost)
    assert "relocations" in dict(differences("old.exe", "lost.exe"))
    fasm("writable.exe", source.replace("readable executable", "readable writeable executable"))
    assert "rights" in dict(differences("old.exe", "writable.exe"))["header"][0]


def test_shared_routines_and_port():
    fasm("old.exe", REVISION)
    fasm("other.exe", REVISION.replace("start:", "start: push si\ncall far [bx]\npop si\n").replace("fn0: push bp", "fn0: retf\nunused: push di")
         .replace("value0 dw", "db 50 dup 7\nvalue0 dw"))
    shared = bunkai_json("diff", "old.exe", "other.exe", "--shared")["shared"]
    assert sum(item["change"] == "same" for item in shared) == 3
    for name in "old", "other":
        bunkai("unpack", f"{name}.exe", "-o", name)
    routine = shared[-1]
    write("old/notes.txt", f"old.exe {routine['old']['address']} name last_one\n")
    bunkai("port", "old", "other")
    assert "call far last_one" in Path("other/files/other.exe.asm").read_text()
