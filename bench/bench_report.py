"""Writing reports, and opening a long listing in Chromium."""

import shutil
import statistics
import subprocess
import time
from pathlib import Path

from bench_code import write_program
from bench_music import FRAME_SIZE, TOTAL, make_game
from browser import open_browser
from timing import BUILD, BUNKAI, measure, report

# The time from the start of the navigation until two frames after everything has loaded.
PAINTED = "requestAnimationFrame(() => requestAnimationFrame(() => arguments[0](performance.now())))"
SEARCHED = """
    const input = document.querySelector(".search input"), started = performance.now();
    input.value = arguments[0];
    input.oninput().then(() => arguments[1](performance.now() - started));
"""


def time_report(label: str, game: str, *options: str, runs: int = 7) -> None:
    shutil.rmtree("work", ignore_errors=True)
    subprocess.run([BUNKAI, "unpack", game, "-o", "work", *options], check=True, capture_output=True)
    timing = measure([BUNKAI, "report", "work", "-o", "site"], runs, lambda: shutil.rmtree("site", ignore_errors=True))
    size = sum(path.stat().st_size for path in Path("site").rglob("*"))
    report(f"report, {label}", timing, f"{size / 1e6:.1f} MB written")


def write_script(lines: int) -> None:
    """No Z80 program has so many lines. Every tenth is a label and every tenth a jump."""
    scenes = lines // 10
    body = [b"\x01\x05\x00" * 8 + b"\x02" + (29 * (scene * 7919 % scenes)).to_bytes(4, "little") for scene in range(scenes)]
    Path("script.bin").write_bytes(b"".join(body))
    Path("script.yaml").write_text(
        "files: {script.bin: {kind: script, bytecode: long}}\n"
        "bytecodes: {long: {head: {opcode: u8}, types: {to: {is: jump, format: {size: 4}}}, opcodes: {1: wait u16, 2: go to}}}\n"
    )


def time_opening(label: str, page: Path) -> None:
    with open_browser() as browser:
        last = page.read_text("utf-8").rsplit(' id="', 1)[1].split('"')[0]
        for place, anchor in (("top", ""), ("end", f"#{last}")):
            times = []
            for _ in range(5):
                browser.get("about:blank")
                time.sleep(0.3)
                browser.get(page.resolve().as_uri() + anchor)
                times.append(browser.execute_async_script(PAINTED))
            print(f"{f'open {label} at its {place}':<46}{statistics.median(times):9.1f} ms")
        first, later = (browser.execute_async_script(SEARCHED, text) for text in ("_1", "_2"))
        print(f"{'search them: first key, later keys':<46}{first:9.1f} ms  {later:9.1f} ms")


def main() -> None:
    write_program(Path("game.bin"))
    time_report("64 KB of code", "game.bin", "--cpu", "z80")
    for lines, runs in ((100_000, 5), (1_000_000, 1)):
        write_script(lines)
        time_report(f"a listing of {lines:,} lines", "script.bin", "--profile", "script.yaml", runs=runs)
        time_opening(f"{lines:,} lines", Path("site/pages/script-bin.html"))
    subprocess.run([BUILD / "game_data", "pcm", str(TOTAL * FRAME_SIZE), "1", "track.pcm"], check=True)
    make_game(Path("music"), 23)
    time_report("600 MB of music", "music", runs=1)
