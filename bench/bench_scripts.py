"""A generated Clock Tower script of real size (19,000 instructions), and Beneath a Steel Sky."""

from collections.abc import Iterator

from clocktower import generate, link, message
from po import translate
from support import write
from table import Job


def jobs(scale: int) -> Iterator[Job]:
    pieces = generate(2, 1200 * scale).pieces
    for folder, changed in ("game", pieces), ("new", pieces[:1] + message("new") + pieces[1:]):
        for name, data in zip(("CT.ADO", "CT.ADT"), link(changed)):
            write(f"{folder}/{name}", data)
    yield Job("unpack", "unpack game -o work")
    yield Job("verify", "verify work")
    translate(lambda text: f"No {text[2:].split()[0]}")
    yield Job("build, translated", "build work -o out")
    yield Job("diff", "diff game new --profile clocktower", status=1)
    if scale == 1:
        yield Job("unpack, Beneath a Steel Sky", "unpack /usr/share/scummvm/beneath-a-steel-sky -o sky")
