"""Runs each page's `sh` blocks in order, in an empty folder."""

import os
import re
import sys

import pytest
from support import BUILD, BUNKAI, ROOT, bunkai, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def script(page):
    return "".join(re.findall(r"^```sh\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL))


@pytest.mark.parametrize("page", [page for page in PAGES if script(page)], ids=lambda page: page.name)
def test_examples(page):
    for name in ("examples", "tests"):
        os.symlink(ROOT / name, name)
    run("bash", "-e", "-c", script(page), env={"PATH": f"{BUILD}:{os.environ['PATH']}:/usr/games"})


def test_links_lead_somewhere():
    for page in PAGES:
        for link in re.findall(r"\]\(([^):#]+)[)#]", page.read_text("utf-8")):
            assert (page.parent / link).exists(), f"{page.name}: {link}"


def test_the_references_are_current():
    assert (ROOT / "docs/commands.md").read_text("utf-8") == run(BUILD / "command_pages", "--markdown").stdout, "run ./dev docs"
    assert (ROOT / "docs/profile-keys.md").read_text("utf-8") == bunkai("profiles", "--keys").stdout, "run ./dev docs"


def test_demo():
    said = run(sys.executable, ROOT / "tools/demo.py", BUNKAI, "demo").stdout
    assert "patched.rom is identical" in said
    assert said.endswith("demo/tombo-report/index.html\n") and os.path.exists(said.split()[-1])
