"""Project folders that a released version wrote."""

import shutil
from pathlib import Path

import pytest
from support import DATA, bunkai, grades, snapshot

RELEASES = sorted(path for path in (DATA / "released").iterdir() if path.is_dir())
TYPED = ["Prints text", "print:", "the first message", "(mode)", "djnz count", "to the screen", "; and the printer"]


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_it_builds_and_unpacks_again_whole(release):
    shutil.copytree(release, ".", dirs_exist_ok=True)
    notes = Path("work/notes.txt").read_text().splitlines()
    for number, options in enumerate([[], ["--upgrade"], None]):
        bunkai("build", "work", "-o", f"out{number}")
        assert snapshot(f"out{number}") == snapshot("built")
        if options is not None:
            assert "in conflict: 0" in bunkai("unpack", "work", *options).stderr
    assert "failed" not in grades().values()
    assert set(notes) | {"game.bin/main 0x001F name count"} <= set(Path("work/notes.txt").read_text().splitlines())
    listing = Path("work/files/game.bin/main.asm").read_text()
    assert [words for words in TYPED if words not in listing] == []
