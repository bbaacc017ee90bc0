"""Reading and filling in a catalogue, the way a translator's tool would."""

import json
import re
from pathlib import Path

CATALOGUE = Path("work/translation.po")
ENTRY = re.compile(r'^msgctxt (".*")\nmsgid ((?:".*"\n)+)msgstr ((?:".*"\n)+)', re.MULTILINE)


def unquote(lines):
    return "".join(json.loads(line) for line in lines.splitlines())


def originals(path=CATALOGUE):
    return [unquote(match[2]) for match in ENTRY.finditer(Path(path).read_text("utf-8"))]


def translate(pairs, path=CATALOGUE):
    """`pairs` maps originals to translations, or is a function that does."""
    lookup = pairs if callable(pairs) else pairs.get

    def fill(match):
        new = lookup(unquote(match[2]))
        return match[0] if new is None else f"msgctxt {match[1]}\nmsgid {match[2]}msgstr {json.dumps(new, ensure_ascii=False)}\n"

    assert callable(pairs) or set(pairs) <= set(originals(path))
    Path(path).write_text(ENTRY.sub(fill, Path(path).read_text("utf-8")), "utf-8")
