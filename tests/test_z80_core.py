"""The running Z80 against the SingleStepTests cases. Its other tests are in api/test_z80_core.c."""

import lzma

from support import BUILD, outside_test_set, run, write


def test_single_steps():
    cases = lzma.decompress((outside_test_set("z80-steps") / "z80-steps.jsonl.xz").read_bytes())
    output = run(BUILD / "test_z80_core", write("cases.jsonl", cases)).stdout
    assert "failed" not in output
    assert "# 33019 cases passed" in output
