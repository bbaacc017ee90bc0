"""The main job, step by step: demo.py BUNKAI FOLDER."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image

ROM = Path("/usr/share/cbios/cbios_main_msx1.rom")
TOMBO = Path(__file__).resolve().parent.parent / "examples/tombo"
MARKER = ".bunkai-demo"


def step(title: str) -> None:
    print(f"\n# {title}", flush=True)


def run(program: Path, *arguments: object) -> None:
    print("$ bunkai", *arguments, flush=True)
    subprocess.run([program, *map(str, arguments)], check=True)


def require_same(a: Path, b: Path) -> None:
    if a.read_bytes() != b.read_bytes():
        sys.exit(f"{a} and {b} differ")
    print(f"{a} is identical to {b}")


def underline_glyph(sheet: Path, character: str) -> None:
    image = Image.open(sheet)
    row, column = divmod(ord(character), image.width // 8)
    for x in range(6):
        image.putpixel((column * 8 + x, row * 8 + 7), 1)
    image.save(sheet)


def translate(catalogue: Path, original: str, translation: str) -> None:
    entry = f'msgid "{original}"\nmsgstr "'
    catalogue.write_text(catalogue.read_text("utf-8").replace(entry, entry + translation), "utf-8")


def edit_a_real_rom(bunkai: Path) -> None:
    project = Path("cbios")
    step("Take a real ROM apart into code, font and text")
    run(bunkai, "unpack", ROM, "-o", project)
    run(bunkai, "verify", project)
    step("Untouched, it builds back byte for byte")
    run(bunkai, "build", project, "-o", "cbios-out")
    built = Path("cbios-out") / ROM.name
    require_same(built, ROM)
    step("Underline the letter C in font.png, and lengthen a message in translation.po")
    underline_glyph(project / "files" / ROM.name / "font.png", "C")
    translate(project / "translation.po", "MEMORY NOT FOUND.", "This MSX has no memory that C-BIOS can use.")
    run(bunkai, "status", project)
    step("Build the ROM, and a patch that can be shared without it")
    run(bunkai, "build", project, "-o", "cbios-out", "--patch", "cbios.bps")
    run(bunkai, "patch", "apply", "cbios.bps", ROM, "-o", "patched.rom")
    require_same(Path("patched.rom"), built)


def watch_an_arcade_game(bunkai: Path) -> None:
    project = Path("tombo")
    play = ["--frames", 36000, "--random", 1]
    step("Build Tombo, the sample game for the Vulgus board, and take it apart")
    subprocess.run([TOMBO / "build.sh", "roms/vulgus"], check=True, env={**os.environ, "BUNKAI": str(bunkai)})
    run(bunkai, "unpack", "roms/vulgus", "-o", project, "--profile", TOMBO / "tombo.yaml")
    step("Let it play for ten minutes: who takes a life, and is the count of missed berries used?")
    run(bunkai, "run", project, *play, "--watch", "0xE008:w if value < old", "--watch", "0xE011:rw")
    run(bunkai, "unpack", project)
    step("Change that instruction, and play again")
    listing = project / "files/maincpu/main.asm"
    listing.write_text(re.sub(r"dec \(hl\)( *;@026C)", r"or (hl) \1", listing.read_text("utf-8")), "utf-8")
    run(bunkai, "run", project, *play, "--watch", "0xE008:w if value < old", "--snapshot", "tombo.png")
    step("Build a set that `mame vulgus -rompath hack` plays")
    run(bunkai, "build", project, "-o", "hack/vulgus")


def publish_the_findings(bunkai: Path) -> None:
    project = Path("tombo")
    step("Add some names, comments and a translation, and write it all up as a site")
    with open(project / "notes.txt", "a", encoding="utf-8") as notes:
        notes.write((TOMBO / "notes.txt").read_text("utf-8"))
    translate(project / "translation.po", "INSERT COIN", "MUENZE REIN")
    run(bunkai, "report", project, "-o", "tombo-report")


def main(bunkai: Path, folder: Path) -> None:
    if (folder / MARKER).exists():
        shutil.rmtree(folder)
    elif folder.exists():
        sys.exit(f"{folder} is not from an earlier demo; move it away")
    folder.mkdir()
    (folder / MARKER).write_text("The next demo replaces this folder.\n")
    os.chdir(folder)
    edit_a_real_rom(bunkai)
    watch_an_arcade_game(bunkai)
    publish_the_findings(bunkai)
    print(f"\nEverything is in {folder}/, which the next demo replaces.")
    print(f"To browse the sample game, open {folder}/tombo-report/index.html")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
