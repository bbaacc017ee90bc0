"""The report of a long listing, and opening it in Chromium."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from browser import open_browser
from table import Job, bunkai

# The time from the start of the navigation until two frames after everything has loaded.
PAINTED = "requestAnimationFrame(() => requestAnimationFrame(() => arguments[0](performance.now())))"
SEARCHED = """
    const input = document.querySelector(".search input"), started = performance.now();
    input.value = arguments[0];
    input.oninput().then(() => arguments[1](performance.now() - started));
"""


def write_script(lines: int) -> None:
    """No Z80 program has so many lines. Every tenth is a label and every tenth a jump."""
    scenes = lines // 10
    body = [b"\x01\x05\x00" * 8 + b"\x02" + (29 * (scene * 7919 % scenes)).to_bytes(4, "little") for scene in range(scenes)]
    Path("script.bin").write_bytes(b"".join(body))
    Path("script.yaml").write_text(
        "files: {script.bin: {kind: script, bytecode: long}}\n"
        "bytecodes: {long: {head: {opcode: u8}, types: {to: {is: jump, format: {size: 4}}}, opcodes: {1: wait u16, 2: go to}}}\n"
    )


def time_opening(page: Path) -> str:
    with open_browser() as browser:
        last = page.read_text("utf-8").rsplit(' id="', 1)[1].split('"')[0]
        times = []
        for anchor in ["", f"#{last}"] * 3:
            browser.get("about:blank")
            time.sleep(0.3)
            browser.get(page.resolve().as_uri() + anchor)
            times.append(browser.execute_async_script(PAINTED))
        top, end = statistics.median(times[::2]), statistics.median(times[1::2])
        first, later = (browser.execute_async_script(SEARCHED, text) for text in ("_1", "_2"))
    return f"opens in {top:.0f} ms, at its end {end:.0f}; a search's first key {first:.0f}, later ones {later:.0f}"


def jobs(scale: int) -> Iterator[Job]:
    write_script(100_000 * scale)
    bunkai("unpack script.bin -o work --profile script.yaml")
    yield Job("report, 100,000 lines", "report work -o site", remark=lambda: time_opening(Path("site/pages/script-bin.html")))
