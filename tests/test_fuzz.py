"""What fuzzing has found stays mended. `./dev fuzz` finds more."""

import pytest
from fuzz_targets import CASES, SANITIZER_SETTINGS, TARGETS
from support import BUILD, run


@pytest.mark.parametrize("name", sorted(folder.name for folder in CASES.glob("*")))
def test_findings(name):
    _, harness = TARGETS[name].prepare()
    run(BUILD / "fuzz_replay", *sorted((CASES / name).iterdir()), *harness, text=False, env=SANITIZER_SETTINGS)
