"""The manual page and the completion that the build generates."""

import re

import pytest
from support import BUILD, BUNKAI, bunkai, run


def test_the_manual_page_has_every_command():
    page = (BUILD / "bunkai.1").read_text("utf-8")
    commands = re.findall(r"^  (\w+(?: \w+)?)  ", bunkai("--help").stdout, re.MULTILINE)
    assert len(commands) > 20 and all(f'.SS "bunkai {name} ' in page for name in commands)


@pytest.mark.parametrize("line, offers", [
    ("unp", "unpack"),
    ("archive ", "add create extract list remove replace"),
    ("archive extract a.dat --fo", "--force"),
    ("build --pa", "--patch"),
    ("build work --patch ", ""),
    ("build ", ""),
    ("unpack game --profile cbi", "cbios-msx1"),
])
def test_completion(line, offers):
    script = f'. {BUILD}/bunkai.bash; COMP_WORDS=("$0" "$@"); COMP_CWORD=$#; _bunkai "$0"; echo "${{COMPREPLY[*]}}"'
    result = run("bash", "-c", script, BUNKAI, *line.split(" "))
    assert (result.stdout.strip(), result.stderr) == (offers, "")
