"""Generated DOS and Windows programs, with the truth about them from their assembler or linker."""

import random
import re
import subprocess
from pathlib import Path

WORDS = "stage boss bullet cannot open file memory press any key to continue score error disk player".split()


def fasm(name, source):
    """Returns what the source displays."""
    Path(f"{name}.src").write_bytes(source.encode("cp932"))
    result = subprocess.run(["fasm", "-m", "900000", f"{name}.src", name], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


SHOW = """
macro show tag,value {
  display tag,' '
  repeat 8
    digit = '0' + (value) shr (32-%*4) and 15
    if digit > '9'
      digit = digit + 7
    end if
    display digit
  end repeat
  display 10
}
macro data_starts { show 'data',$ }
macro data_ends { show 'code',$ }
"""

BORLAND_START = """
start:
  mov dx,DGROUP
  mov [cs:saved_ds],dx
  mov ah,0x30
  int 0x21
  mov ds,dx
"""


def sentence(rng):
    return " ".join(rng.choices(WORDS, k=rng.randint(2, 6))).capitalize()


def blob(rng):
    """Data as library assembly keeps it among its code."""
    size = rng.randint(8, 60)
    values = rng.choice([
        lambda: [rng.randrange(256) for _ in range(size)],
        lambda: [rng.randrange(16) for _ in range(size)],
        lambda: [i * 5 & 255 for i in range(size)],
        lambda: [rng.choice([0, 0xFF, 0x80, 0x3C, 0x18, 0x7E]) for _ in range(size)],
        lambda: list(sentence(rng).encode()) + [0],
    ])()
    return "db " + ",".join(map(str, values))


class Borland:
    """Large-model code in the idioms of Turbo C++. A fifth of the routines are called by nothing."""

    PER_SEGMENT = 60

    def __init__(self, seed, count):
        self.rng, self.count = random.Random(seed), count
        self.called = [n for n in range(count) if n % 5 != 4]

    def statement(self, number):
        rng = self.rng
        variable, local, other = f"v{rng.randrange(200)}", f"bp-{rng.randrange(1, 9) * 2}", rng.choice(self.called)
        call = (f"call code{other // self.PER_SEGMENT}:fn{other}" if other // self.PER_SEGMENT != number // self.PER_SEGMENT
                else rng.choice(["", "nop\n"]) + f"push cs\ncall fn{other}")
        return rng.choice([
            f"mov ax,[{variable}]\nadd ax,[{local}]\nmov [{local}],ax",
            f"mov word [{variable}],{rng.randrange(640)}",
            f"cmp word [{local}],{rng.randrange(100)}\njl @f\ninc word [{variable}]\n@@:",
            f"push ds\npush word s{rng.randrange(self.count)}\n{call}\nadd sp,4",
            f"push dword {rng.randrange(400) << 16 | rng.randrange(640)}\n{call}",
            f"mov bx,[bp+6]\nadd bx,bx\nmov ax,[bx+{variable}]",
            "les bx,[bp+6]\nmov al,[es:bx+si]\nmov ah,0\nshl ax,4\ndb 0x8B,0xF8",
            f"xor si,si\n@@: mov byte [si+{variable}],0\ninc si\ncmp si,{rng.randrange(2, 40)}\njl @b",
            f"mov ax,[{local}]\ncwd\nmov bx,{rng.randrange(2, 20)}\nidiv bx\npush dx\n{call}\npop cx",
            f"mov dx,0x7C\nmov al,{rng.randrange(256)}\nout dx,al",
            f"db 0xCD,0x35,0x46,0xFC\ndb 0xCD,0x34,0x0E\ndw {variable}\ndb 0xCD,0x3C,0xDD,0x1F\ndb 0xCD,0x3D",
        ])

    def routine(self, number):
        rng = self.rng
        lines = [f"fn{number}:", rng.choice(["push bp\ndb 0x8B,0xEC\nsub sp,16", "enter 16,0"]), "push si"]
        lines += [self.statement(number) for _ in range(rng.randint(2, 12))]
        cases, form = rng.randint(4, 12), rng.choice(["", "", "", "dense", "sparse"])
        if form == "dense":
            lines.append(f"mov bx,[bp+6]\ncmp bx,{cases - 1}\nja .end\ndb 0x03,0xDB\njmp word [cs:word bx+.table]")
        elif form == "sparse":
            lines.append(f"mov cx,{cases}\nmov bx,.table\n@@: mov ax,[cs:bx]\ncmp ax,[bp-2]\nje @f\nadd bx,2\nloop @b\n"
                         f"jmp .end\n@@: jmp word [cs:bx+{cases * 2}]")
        lines += [f".c{case}:\n{self.statement(number)}\njmp .end" for case in range(cases if form else 0)]
        lines += [".end: pop si\nleave", rng.choice(["retf", "retf 4"]), "data_starts"]
        if form:
            lines.append(rng.choice(["", "db 0"]) + "\n.table:")
            lines += [f"dw {rng.randrange(0x5000)}" for _ in range(cases if form == "sparse" else 0)]
            lines += [f"dw .c{case}" for case in range(cases)]
        if rng.random() < 0.1:
            lines.append(blob(rng))
        return "\n".join(lines + ["data_ends"])

    def source(self):
        lines = ["format MZ\nentry code0:start", SHOW]
        for number in range(self.count):
            if number % self.PER_SEGMENT == 0:
                lines.append(("show 'end',$\n" if number else "") + f"segment code{number // self.PER_SEGMENT}")
            if number == 0:
                lines.append(BORLAND_START + "call code0:fn0\nmov ax,0x4C00\nint 0x21\ndata_starts\nsaved_ds dw 0\ndata_ends")
            lines.append(self.routine(number))
        lines.append("show 'end',$\nsegment DGROUP\ndb 32 dup 0,'Borland C++ - Copyright',0\ndb 0x90-$ dup 0")
        lines += [f"s{n} db '{sentence(self.rng)}',0" for n in range(self.count)]
        lines += [f"v{n} dw {self.rng.randrange(100)}" for n in range(200)]
        return "\n".join(lines) + "\n"


def truth_from(display, start=0):
    """The addresses of the code segments' instructions and of their data."""
    code, data, base, last = set(), set(), 0, start
    for tag, value in re.findall(r"^(data|code|end) ([0-9A-F]{8})$", display, re.M):
        here = base + int(value, 16)
        (data if tag == "code" else code).update(range(last, here))
        last = here
        if tag == "end":
            base = last = (here + 15) // 16 * 16
    return code, data


def msvc_source(seed, count, relocations=True):
    """32-bit code with MSVC's switch tables inside it, in both forms."""
    rng = random.Random(seed)

    def statement():
        variable, local, other = f"v{rng.randrange(200)}", f"ebp-{rng.randrange(1, 9) * 4}", rng.randrange(count)
        other -= other % 5 == 4
        return rng.choice([
            f"mov eax,[{variable}]\nadd eax,[{local}]\nmov [{local}],eax",
            f"mov dword [{variable}],{rng.randrange(640)}",
            f"cmp dword [{local}],{rng.randrange(100)}\njl @f\ninc dword [{variable}]\n@@:",
            f"push s{rng.randrange(count)}\ncall fn{other}\nadd esp,4",
            f"mov ecx,[ebp+8]\nmov edx,[ecx+{rng.randrange(30) * 4}]\npush edx\ncall fn{other}\npop ecx",
            f"lea esi,[{local}]\nmovzx eax,byte [esi+{rng.randrange(9)}]\nshl eax,{rng.randrange(2, 9)}\nor edi,eax",
            f"fld dword [{local}]\nfmul dword [{variable}]\nfstp dword [esi+{rng.randrange(30) * 4}]",
        ])

    lines = ["format PE console\nentry fn0", SHOW.replace("$", "0x400000+rva $"), "section '.text' code readable executable"]
    for number in range(count):
        lines.append(f"fn{number}: push ebp\ndb 0x8B,0xEC\nsub esp,32")
        lines += [statement() for _ in range(rng.randint(2, 12))]
        cases, form = rng.randint(4, 9), rng.choice(["", "", "", "", "", "plain", "bytes", "biased"])
        picks = list(range(cases)) + rng.choices(range(cases), k=rng.randint(4, 40))
        lines.append({
            "": "",
            "plain": f"mov eax,[ebp+8]\ncmp eax,{cases - 1}\nja .end",
            "bytes": f"mov ecx,[ebp+8]\ncmp ecx,{len(picks) - 1}\nja .end\nmovzx eax,byte [ecx+.bytes]",
            "biased": f"mov ecx,[ebp+8]\nlea edx,[ecx-40]\ncmp edx,{len(picks) - 1}\nja .end\nxor eax,eax\nmov al,[ecx+.bytes-40]",
        }[form] + ("\njmp dword [eax*4+.table]" if form else ""))
        lines += [f".c{case}:\n{statement()}\njmp .end" for case in range(cases if form else 0)]
        lines.append(".end: leave\nret\ndata_starts")
        if form:
            lines.append(".table: dd " + ",".join(f".c{case}" for case in range(cases)))
        if form in ("bytes", "biased"):
            lines.append(".bytes: db " + ",".join(map(str, picks)))
        lines.append("db (-(rva $)) and 15 dup 0xCC\ndata_ends")
    lines.append("section '.rdata' data readable")
    lines += [f"s{n} db '{sentence(rng)}',0" for n in range(count)]
    lines.append("section '.data' data readable writeable")
    lines += [f"v{n} dd {rng.randrange(100)}" for n in range(200)]
    return "\n".join(lines) + ("\nsection '.reloc' fixups data discardable\n" if relocations else "\n")


def c_source(seed, count):
    rng = random.Random(seed)

    def statement():
        return rng.choice([
            lambda: f"x += g[{rng.randrange(64)}] * {rng.randrange(2, 900)};",
            lambda: f"for (int i = 0; i < y; i++) g[i & 63] ^= x >> (i & {rng.choice([3, 7])});",
            lambda: f"if (x > {rng.randrange(1000)}) x = f{rng.randrange(count) // 2 * 2}(y, x);",
            lambda: f'say("{sentence(rng)}", x);',
            lambda: f"d = d * {rng.random():.3f} + x; y = (int)d;",
            lambda: "x = table[y & 3](x, y);",
            lambda: "if (x == y) quit(x);",
        ])()

    lines = ["int _fltused; volatile int g[64]; double d;", "__declspec(noinline) void say(const char *s, int n) { while (*s) g[n & 63] = *s++; }",
             "__declspec(noinline, noreturn) void quit(int n) { for (;;) g[0] = n; }"]
    lines += [f"__declspec(noinline) int f{n}(int x, int y);" for n in range(count)]
    lines.append("int (*table[])(int, int) = {f1, f3, f5, f7};")
    for number in range(count):
        body = [statement() for _ in range(rng.randint(0, 5))]
        if number % 3 == 0:
            body.append("switch (y) {" + " ".join(f"case {case + 3}: {statement()} break;" for case in range(rng.randint(5, 9))) + "}")
        lines.append(f"int f{number}(int x, int y) {{ {' '.join(body)} return x; }}")
    return "\n".join(lines) + "\nint start(void) { return f0(g[0], g[1]); }\n"


def clang(name, source, *options, link=()):
    """Returns the addresses of the routines' bytes and of the filler between them, by lld's map."""
    Path(f"{name}.c").write_text(source)
    subprocess.run(["clang-22", "--target=i686-pc-windows-msvc", "-ffunction-sections", *options, "-c", f"{name}.c", "-o", f"{name}.obj"], check=True)
    subprocess.run(["lld-link-22", "/nodefaultlib", "/entry:start", "/subsystem:console", "/opt:noref,noicf", f"/lldmap:{name}.map",
                    f"/out:{name}", f"{name}.obj", *link], check=True)
    code = set()
    for address, size in re.findall(r"^(\w{8}) (\w{8}) .*:\(\.text\)$", Path(f"{name}.map").read_text(), re.M):
        code.update(range(0x400000 + int(address, 16), 0x400000 + int(address, 16) + int(size, 16)))
    return code, set(range(min(code), max(code))) - code


def wrong_share(ranges, code, data):
    found = {address for first, last in ranges for address in range(first, last + 1)}
    return (len(code - found) + len(data & found)) / len(code | data)
