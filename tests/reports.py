"""Projects to report on, and reading a report without a browser."""

import struct
from html.parser import HTMLParser
from pathlib import Path

import clocktower
import po
from boards import build_tombo
from PIL import Image
from support import ROOT, bunkai, write

TOMBO = ROOT / "examples/tombo"
MARKUP = "</noscript></script><img src=x onerror=alert(1)>&amp;'"
FILE_WITH_MARKUP = "<img src=x onerror=alert(1)>\"&amp;'.bin"


def tombo():
    build_tombo()
    bunkai("unpack", "roms/vulgus", "-o", "work", "--profile", TOMBO / "tombo.yaml")
    bunkai("run", "work", "--frames", 3000, "--random", 1)
    with open("work/notes.txt", "a") as notes:
        notes.write((TOMBO / "notes.txt").read_text())
    po.translate({"INSERT COIN": "MUENZE REIN", "GAME OVER": "DAS SPIEL IST AUS", "READY!": "FERTIG\u20ac"})


def clock_tower(labels=30):
    pieces = clocktower.generate(labels=labels).pieces
    for name, data in zip(("game/sce/ct.ado", "game/sce/ct.adt"), clocktower.link(pieces)):
        write(name, data)
    write("game/BG/HALL.MAP", clocktower.words(2, 1, 17, 0))
    Image.effect_noise((256, 32), 60).convert("P").save("game/BG/HALL.BMP")
    bunkai("unpack", "game", "-o", "work")


def markup_everywhere():
    """In the title, a file's name, a column, a cell, a string, its translation and comments."""
    text = MARKUP.encode().ljust(64, b"\0")
    code = b"\xc9" + bytes(7) + text
    write("game/game.bin", text + struct.pack("<H", 0x42) + text + code)
    write(f"game/{FILE_WITH_MARKUP}", MARKUP.encode())
    write(
        "game.yaml",
        f"""
        title: "{MARKUP}"
        files:
          game.bin:
            parts:
              table: {{kind: records, at: 0, count: 1, fields: {{"a<u>": {{type: text, size: 64, end: "00"}}, to: pointer}}}}
              words: {{kind: text, at: 0x42..0x81, count: 1}}
              main: {{kind: code, cpu: z80, at: 0x82}}
        """,
    )
    bunkai("unpack", "game", "-o", "work", "--profile", "game.yaml")
    with open("work/notes.txt", "a") as notes:
        notes.write(f"game.bin/main 0x82 comment {MARKUP}\ngame.bin/main 0x82 above {MARKUP}\n")
    po.translate(lambda original: original + "!")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.links, self.tags, self.words = [], [], set(), []
        self.feed(Path(path).read_text("utf-8"))
        self.text = " ".join(" ".join(self.words).split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.ids += [value for name, value in attributes if name == "id"]
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.words.append(data)


def check_links(site):
    """Every link stays inside and leads somewhere, and every page is linked. Returns the pages."""
    site = Path(site).resolve()
    pages = {path: Page(path) for path in site.rglob("*.html")}
    linked = set()
    for path, page in pages.items():
        assert len(set(page.ids)) == len(page.ids), path
        ids = set(page.ids)
        for link in set(page.links):
            file, _, anchor = link.partition("#")
            if not file:
                assert anchor in ids, f"{path.name}: {link}"
                continue
            target = (path.parent / file).resolve()
            assert target.is_file() and site in target.parents, f"{path.name}: {link}"
            # An address or a cell of another page is found by its script.
            assert not anchor or anchor.startswith(("x", "cell")) or anchor in pages[target].ids, link
            linked |= {target} - {path}
    assert linked >= set(pages)
    return {path.relative_to(site).as_posix(): page for path, page in pages.items()}
