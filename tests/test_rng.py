"""Sweeps and single trials, through the command."""

import json
import re
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import BUNKAI, DATA, ENVIRONMENT, ROOT, SANITIZED, bunkai, bunkai_json, refused, run, write

EXAMPLES = ROOT / "examples/rng"
STORY = [EXAMPLES / "th03_story.c", "--param", "player=0..8"]


def routine(body, above="uint8_t seed;", head="void"):
    return write("routine.c", f"{above}\nvoid trial({head}) {{\n{body}\n}}\n")


def sweep(*arguments, **options):
    return bunkai_json("rng", "sweep", *arguments, **options)


@pytest.mark.parametrize("path", [STORY[0], *sorted(DATA.glob("rng/story_*.c"))])
def test_story_opponents(path):
    seeds = "0x099BD000..0x099BFFFF"
    worst = sweep(path, *STORY[1:], "--seeds", seeds)["records"]["stage6_draws"]
    assert (worst["max"], worst["max_at"]) == (134, {"seed": 0x099BDA86, "player": 6})
    if not SANITIZED and path.stem != "story_search":
        result = sweep(path, *STORY[1:], "--seeds", "0..0x3FFFFF")
        assert (result["trials"], result["hangs"], result["records"]["draws"]["sum"]) == (9 << 22, 0, 647537869)


@pytest.mark.parametrize(
    "player, seed, opponents, draws",
    [(0, 0, "034652", 10), (0, 600, "364520", 23), (6, "0x099BDA86", "640213", 140), (0, 318, "540236", None)],
)
def test_run_shows_the_opponents(player, seed, opponents, draws):
    command = ["rng", "run", STORY[0], "--seed", seed, "--param", f"player={player}"]
    assert "".join(re.findall(r"opponent\[\d\] = (\d)", bunkai(*command).stdout)) == opponents
    last = bunkai_json(*command)["steps"][-1]
    assert last["name"] == "draws" and draws in (None, last["value"])


@pytest.mark.parametrize("name", ["th03_story", "critical_hits", "treasure", "battle", "lfsr_spawn"])
def test_every_way_of_running_agrees(name):
    parameter = {"th03_story": STORY[1:], "treasure": ["--param", "floor=0..2"]}.get(name, [])
    command = ["rng", "sweep", EXAMPLES / f"{name}.c", *parameter, "--seeds", "0..20000", "--max-steps", 2000]
    ways = [["--jobs", 1], ["--jobs", 5], ["--portable", "--no-automaton"]]
    assert len({bunkai(*command, *way).stdout for way in ways}) == 1


@pytest.mark.parametrize(
    "above, body, value",
    [
        ("typedef unsigned short u16;", "u16 x = -1; record(\"v\", x);", 65535),
        ("enum E { A, B = 5, C }; typedef enum { N = -1 } F;", "enum E e = C; F f = N; record(\"v\", (e > -1) + f);", -1),
        ("const int t[][2] = {{1}, {3, 4}, [3] = {7}};", "record(\"v\", t[1][1] + t[3][0] + sizeof t);", 43),
        ("int n(void) { static int k = 4; return k++; }", "n(); record(\"v\", n());", 5),
        ("int f(int); void record(const char *, long long);\nint f(int x) { return -x; }", "record(\"v\", f(2));", -2),
        ("const int N = 3;", "char a[N]; a[2] = '\\xFF'; record(\"v\", (a[0], a[2] + 'a' + 010));", 104),
        ("", "long long x = INT32_MAX; x++; int y = INT32_MIN; record(\"v\", x + y / -1);", 0),
        ("", "int x = 1; { int x = 2; x++; } // x = 9;\nrecord(\"v\", x /* 7 */ << 33);", 2),
        ("", "int a[99] = {[98] = 6}, s = 0; for (int i = 0; i < 99; i++) s += a[i]++; record(\"v\", s + a[seed % 99 / 99]);", 7),
    ],
)
def test_the_subset(above, body, value):
    path = routine(body, f"#include <stdint.h> /* a\ncomment */\nuint8_t seed;\n{above}")
    record = sweep(path)["records"]["v"]
    assert (record["count"], record["min"], record["max"]) == (256, value, value)
    assert bunkai_json("rng", "run", path, "--seed", 3)["steps"][-1]["value"] == value


@pytest.mark.parametrize(
    "body, message",
    [
        ("float x;", "'float'"),
        ("int x = 1.5;", "floating-point"),
        ("struct a b;", "'struct'"),
        ("goto end;", "'goto'"),
        ("#define N 3", "'#define'"),
        ("int *p;", "pointer"),
        ("int x = &seed;", "pointer"),
        ("int a[2]; int x = a;", "pointer"),
        ("trial();", "recursion"),
        ("int a[seed];", "variable-length"),
        ("rand();", "'rand' is not defined"),
        ("sede++;", "did you mean 'seed'"),
        ("int x = 1\nint y;", "wanted ';'"),
        ("break;", "outside any loop"),
        ("const int x = 1; x++;", "const"),
        ("int a[1] = {1, 2};", "no room"),
        ("switch (seed) { case 1: case 1: ; }", "already has"),
        ("record(seed, 1);", "double quotes"),
        ("record(“x”, 1);", "U+201C"),
        ("int x = " + "(" * 5000 + "1;", "nested"),
        ("int x = seed" + "+seed" * 5000 + ";", "too long"),
        ("int a[1 << 30];", "smaller"),
    ],
    ids=lambda text: text[:20],
)
def test_errors_name_the_construct_and_the_line(body, message):
    errors = refused("rng", "sweep", routine(body))
    assert errors.startswith("routine.c:3: error") and message in errors


def test_a_routine_that_doubles_with_each_call_is_refused():
    calls = "".join(f"void f{i + 1}(void) {{ f{i}(); f{i}(); }}\n" for i in range(60))
    path = routine("f60();", "uint8_t seed; void f0(void) { seed++; }\n" + calls)
    assert "too large" in refused("rng", "sweep", path)


@pytest.mark.parametrize(
    "options, message",
    [
        ([], "--param p=0..8"),
        (["--param", "q=1"], "no parameter 'q'"),
        (["--param", "p=0..256"], "0..255"),
        (["--param", "p=1", "--seeds", "9..256"], "0..255"),
        (["--param", "p=1", "--where", "w>1"], "no record 'w'"),
        (["--param", "p=1", "--where", "v"], "wanted a condition"),
        (["--param", "p=1", "--shard", "1/300"], "N up to 256"),
    ],
)
def test_faulty_options(options, message):
    assert message in refused("rng", "sweep", routine('record("v", p);', head="uint8_t p"), *options)


@pytest.mark.parametrize("way", [[], ["--portable"], ["--jobs", 7]])
@pytest.mark.parametrize(
    "body, message",
    [
        ("int x = 1 / (seed % 9000 + p - 7001);", "division by zero, with seed 0x1B58 (7000), p 1"),
        ("int a[3]; if (seed > 40) a[seed / 20000 + p] = 1;", "index 3 is out of range for 'a'"),
        ("int a[3]; while (seed < 3) {} a[seed]++;", "with seed 0x0003 (3), p 0"),
        ("int n = 0; do { seed = seed * 77 + 1; n += 6 / (int)(seed / 256 % 5); } while (seed / 256 % 5 > 2);",
         "division by zero, with seed 0x0000 (0), p 0"),
    ],
)
def test_the_first_fault_is_reported(body, message, way):
    path = routine(body, "uint16_t seed;", "int p")
    errors = refused("rng", "sweep", path, "--param", "p=0..1", "--max-steps", 500, *way)
    assert errors.startswith("routine.c:3: error") and message in errors


def test_hangs_give_no_records_and_the_limit_is_exact():
    path = routine('for (int i = 0; i < seed % 128 * 20; i++) record("i", i);')
    result = sweep(path, "--max-steps", 2500)
    assert [hang["seed"] for hang in result["hangs_at"]] == [126, 127, 254, 255]
    assert result["records"]["i"]["sum"] == 2 * sum(sum(range(n * 20)) for n in range(126))
    assert bunkai_json("rng", "run", path, "--seed", 126, "--max-steps", 2519)["hangs"]
    assert not bunkai_json("rng", "run", path, "--seed", 126, "--max-steps", 2520)["hangs"]


def test_a_trial_may_record_more_than_is_held():
    path = routine('for (int i = 0; i < 9000 || seed == 5; i++) record("v", seed);')
    result = sweep(path, "--max-steps", 9000)
    assert (result["hangs"], result["records"]["v"]["sum"]) == (1, 9000 * (sum(range(256)) - 5))


@pytest.mark.parametrize("first, last", [(0, 65535), (5, 1000), (250, 260)])
def test_unused_bits_of_the_seed(first, last):
    path = routine('while (seed % 256 == 7) {} record("v", seed * 3 & 0xFF);', "uint16_t seed;")
    result = sweep(path, "--seeds", f"{first}..{last}", "--max-steps", 9)
    hangs = [seed for seed in range(first, last + 1) if seed % 256 == 7]
    values = [seed * 3 % 256 for seed in range(first, last + 1) if seed % 256 != 7]
    assert (result["trials"], result["hangs"]) == (last - first + 1, len(hangs))
    assert [hang["seed"] for hang in result.get("hangs_at", [])] == hangs[:10]
    assert result["records"]["v"]["sum"] == sum(values)


def test_signed_and_wide_seeds():
    record = sweep(routine('record("v", seed * seed);', "int8_t seed;"))["records"]["v"]
    assert record["max_at"] == {"seed": -128}
    path = routine('record("v", seed / 2);', "uint64_t seed;")
    record = sweep(path, "--seeds", f"{2**64 - 9}..0xFFFFFFFFFFFFFFFF")["records"]["v"]
    assert (record["sum"], record["max_at"]) == (sum(n // 2 for n in range(2**64 - 9, 2**64)), {"seed": 2**64 - 2})


def test_seeds_that_meet_conditions():
    path = routine('record("a", seed % 7 + p); record("b", seed % 5);', "uint16_t seed;", "int p")
    options = [path, "--param", "p=-1..1", "--where", "a>=6", "--where", "b=1..2"]
    wanted = [(s, p) for s in range(65536) for p in (-1, 0, 1) if s % 7 + p >= 6 and s % 5 in (1, 2)]
    assert bunkai("rng", "sweep", *options).stdout == "".join(f"{s},{p}\n" for s, p in wanted)
    result = sweep(*options)
    assert (result["matches"], result["matches_at"]) == (len(wanted), [{"seed": s, "p": p} for s, p in wanted])
    assert sweep(*options, "--where", "b<0")["matches_at"] == []


def test_conditions_through_the_automaton():
    command = ["rng", "sweep", *STORY, "--seeds", "0..60000", "--where", "draws=50..52"]
    assert bunkai(*command).stdout == bunkai(*command, "--no-automaton").stdout != ""


def test_names_stay_text_in_histograms():
    bunkai("rng", "sweep", routine('record("=<a>&\\"", seed / 100);'), "--csv", "h.csv", "--svg", "h.svg")
    assert Path("h.csv").read_text().splitlines()[1:] == [f'"\'=<a>&""",{n},{n},{c}' for n, c in enumerate([100, 100, 56])]
    assert any('=<a>&"' in (item.text or "") for item in ElementTree.parse("h.svg").iter())
    assert "routine.c" in refused("rng", "sweep", "routine.c", "--csv", "routine.c")


def test_shards_under_gnu_parallel():
    options = [*STORY, "--seeds", "0..50000"]
    run("parallel", "--will-cite", "-q", BUNKAI, "rng", "sweep", *options, "--shard", "{}/3", "-o", "s{}.json",
        ":::", 1, 2, 3, env={"HOME": str(Path.cwd())})
    assert bunkai("rng", "merge", "s3.json", "s1.json", "s2.json").stdout == bunkai("rng", "sweep", *options).stdout
    assert "missing: 1 of 3 shards (2)" in refused("rng", "merge", "s1.json", "s3.json")
    assert '"saved"' in refused("rng", "sweep", *options, "--shard", "1/3", "-o", "s1.json/no")
    assert "given before" in refused("rng", "merge", "s1.json", "s2.json", "s3.json", "s1.json")
    write("other.json", bunkai("rng", "sweep", *STORY, "--seeds", "0..99", "--shard", "2/3", "--json").stdout)
    assert "other options" in refused("rng", "merge", "s1.json", "other.json", "s3.json")
    write("s2.json", Path("s2.json").read_text().replace('"numbers": "', '"numbers": "1'))
    assert "unedited" in refused("rng", "merge", "s1.json", "s2.json", "s3.json")


def interrupt(*arguments):
    """Presses Ctrl-C as soon as the command listens for it."""
    with open("listed", "w") as listed:
        child = subprocess.Popen([BUNKAI, *map(str, arguments)], stdout=listed, stderr=subprocess.PIPE, env=ENVIRONMENT)
    status = Path(f"/proc/{child.pid}/status")
    while not int(re.search(r"SigCgt:\s*(\w+)", status.read_text())[1], 16) & 1 << signal.SIGTERM - 1:
        time.sleep(0.005)
    child.send_signal(signal.SIGINT)
    assert b"saved here" in child.communicate(timeout=60)[1] and child.returncode == 1
    return Path("listed").read_text()


def test_an_interrupted_sweep_goes_on():
    # A round ends once it holds this many matches, however fast the machine.
    path = routine('record("v", seed % 1000);', "uint32_t seed;")
    command = ["rng", "sweep", path, "--seeds", "0..799999", "--where", "v>0", "--jobs", 1]
    before = interrupt(*command)
    assert "--resume" in refused(*command)
    after, whole = bunkai(*command, "--resume"), bunkai(*command)
    assert before and before + after.stdout == whole.stdout and after.stderr.endswith(whole.stderr)
    assert not list(Path().glob("*.checkpoint"))


def test_a_checkpoint_belongs_to_one_sweep():
    path = routine('record("v", seed % 1000);', "uint64_t seed;")
    trials = []
    for _ in range(2):
        interrupt("rng", "sweep", path, "--checkpoint", "kept")
        trials.append(json.loads(Path("kept").read_text())["trials"])
    assert 0 < trials[0] < trials[1]
    assert "no checkpoint of this" in refused("rng", "sweep", path, "--seeds", "0..9", "--checkpoint", "kept")
    refused("rng", "sweep", path, "--seeds", "0..9", "--checkpoint", path)
    assert path.exists()
