"""Runs bench_NAME.py for each NAME given, or all of them, in empty folders.

A module has `jobs`, for a table at two sizes (see table.py), or `main`, which prints for itself, or both."""

import importlib
import re
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "tests"))

from table import bunkai, empty_folder, print_table
from timing import TIMED


def commands_missed() -> list[str]:
    commands = re.findall(r"^  ([a-z]+(?: [a-z]+)?) +[A-Z]", bunkai("--help"), re.MULTILINE)
    assert "unpack" in commands, "the layout of --help has changed"
    return [name for name in commands if not any(line.startswith(f"{name} ") for line in TIMED)]


def main(names: list[str]) -> None:
    known = sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))
    if unknown := set(names) - set(known):
        sys.exit(f"no benchmark {', '.join(unknown)}; choose from {', '.join(known)}")
    started = time.monotonic()
    for name in names or known:
        module = importlib.import_module(f"bench_{name}")
        print(f"\n## {name}\n\n{module.__doc__}\n", flush=True)
        if hasattr(module, "jobs"):
            print_table(module.jobs)
        if hasattr(module, "main"):
            with empty_folder():
                module.main()
    print(f"\nThis took {time.monotonic() - started:.0f} s.")
    if not names and (missed := commands_missed()):
        sys.exit(f"no benchmark runs {', '.join(missed)}; add a job for each")


if __name__ == "__main__":
    main(sys.argv[1:])
