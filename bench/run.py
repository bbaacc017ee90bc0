"""Runs bench_NAME.py for each NAME given, or all of them, each in an empty folder."""

import importlib
import os
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "tests"))


def main(names: list[str]) -> None:
    known = sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))
    if unknown := set(names) - set(known):
        sys.exit(f"no benchmark {', '.join(unknown)}; choose from {', '.join(known)}")
    for name in names or known:
        print(f"\n## {name}")
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            importlib.import_module(f"bench_{name}").main()
            os.chdir(HERE)


if __name__ == "__main__":
    main(sys.argv[1:])
