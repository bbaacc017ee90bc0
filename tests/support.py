"""Running the command. Every test starts in an empty folder of its own."""

import json
import os
import subprocess
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("BUNKAI_BUILD", ROOT / "build"))
BUNKAI = BUILD / "bunkai"
DATA = ROOT / "tests/data"
SANITIZED = "sanitize" in BUILD.name
ENVIRONMENT = {
    **os.environ,
    "ASAN_OPTIONS": "exitcode=99",
    "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1:exitcode=99",
    "G_DEBUG": "fatal-warnings",
    "G_SLICE": "always-malloc",
}


def run(*command, status=0, text=True, env={}, **options):
    result = subprocess.run(
        [str(word) for word in command],
        capture_output=True,
        env={**ENVIRONMENT, **env},
        timeout=300,
        **({"encoding": "utf-8", "errors": "replace"} if text else {}),
        **options,
    )
    assert result.returncode == status or (status is None and result.returncode in (0, 1)), f"{command}\n{result.stderr}\n{result.stdout[-2000:]}"
    return result


def bunkai(*arguments, **options):
    return run(BUNKAI, *arguments, **options)


def bunkai_json(*arguments, **options):
    return json.loads(bunkai(*arguments, "--json", **options).stdout)


def refused(*arguments, **options):
    """The messages of a command that must stop with status 1."""
    return bunkai(*arguments, status=1, **options).stderr


def write(path, contents):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(contents, str):
        contents = textwrap.dedent(contents).lstrip("\n").encode()
    path.write_bytes(contents)
    return path


def replace(path, old, new):
    """Edits a text file, in which `old` must occur."""
    text = Path(path).read_text("utf-8")
    assert old in text, f"{old!r} is not in {path}"
    Path(path).write_text(text.replace(old, new, 1), "utf-8")


def unpack(game, profile):
    """Writes game.bin and its profile, and unpacks them into work/."""
    write("game.bin", game)
    write("game.yaml", profile)
    return bunkai("unpack", "game.bin", "-o", "work", "--profile", "game.yaml")


def build(*options):
    """Builds work/ and returns the new game.bin."""
    bunkai("build", "work", "-o", "out", *options)
    return Path("out/game.bin").read_bytes()


def grades(project="work", **options):
    return {node["path"]: node["grade"] for node in bunkai_json("verify", project, **options)["nodes"]}


def snapshot(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in Path(folder).rglob("*") if p.is_file()}


def outside_test_set(name):
    """A test set that belongs to others and is not part of the project."""
    path = Path(os.environ.get("BUNKAI_TEST_SETS", ROOT.parent / "shared/data")) / name
    if not path.exists():
        pytest.skip(f"the test set {name} is not here; set BUNKAI_TEST_SETS to its parent folder")
    return path
