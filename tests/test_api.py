"""Runs the C test programs in tests/api."""

import pytest
from support import BUILD, ROOT, run


@pytest.mark.parametrize("name", sorted(p.stem for p in (ROOT / "tests/api").glob("test_*.c")))
def test_program(name):
    assert "\nok 1 " in run(BUILD / name).stdout
