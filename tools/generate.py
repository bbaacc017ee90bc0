#!/usr/bin/env python3
"""Lists the sources, and writes the C that Meson cannot: registries and embedded files.

    generate.py sources FOLDER    the C files beneath FOLDER, one a line
    generate.py resources         the files to embed, one a line
    generate.py kinds|commands|embed OUTPUT INPUT...
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def relative(paths: list[Path]) -> list[str]:
    return sorted(path.resolve().relative_to(ROOT).as_posix() for path in paths)


def resources() -> list[str]:
    found = [*(ROOT / "profiles").rglob("*"), *(ROOT / "src").rglob("*")]
    code = {".c", ".h", ".inc"}
    return relative([p for p in found if p.is_file() and p.suffix not in code and p.name[0] != "."])


def registry(inputs: list[Path], header: str, c_type: str, table: str) -> str:
    definition = re.compile(rf"^const {c_type} (\w+) =", re.MULTILINE)
    names = sorted(n for path in inputs for n in definition.findall(path.read_text("utf-8")))
    declarations = "".join(f"extern const {c_type} {name};\n" for name in names)
    entries = "".join(f"&{name}, " for name in names)
    return f'#include "{header}"\n{declarations}const {c_type} *const {table}[] = {{{entries}NULL}};\n'


def embed(inputs: list[Path]) -> str:
    arrays, entries = "", ""
    for number, name in enumerate(relative(inputs)):
        arrays += f'static const uint8_t file{number}[] = {{\n#embed "{name}" suffix(,)\n0}};\n'
        entries += f'{{"{name}", {{file{number}, sizeof file{number} - 1}}}},\n'
    return f'#include "base/resources.h"\n{arrays}const BkResource bk_resources[] = {{\n{entries}{{}}}};\n'


def main(action: str, *arguments: str) -> None:
    if action == "sources":
        print("\n".join(relative(list((ROOT / arguments[0]).rglob("*.c")))))
        return
    if action == "resources":
        print("\n".join(resources()))
        return
    output, *inputs = map(Path, arguments)
    if action == "kinds":
        output.write_text(registry(inputs, "project/kind.h", "BkKind", "bk_kinds"))
    elif action == "commands":
        output.write_text(registry(inputs, "cli.h", "CliCommand", "cli_commands"))
    else:
        output.write_text(embed(inputs))


if __name__ == "__main__":
    main(*sys.argv[1:])
