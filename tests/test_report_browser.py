"""Reports as a reader uses them, from file://. No test may leave a message in the console."""

import array
import contextlib
import io
import wave

import pytest
import reports
from browser import open_browser, resize
from PIL import Image
from reports import FILE_WITH_MARKUP, MARKUP
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait
from support import DATA, SANITIZED, bunkai, write

pytestmark = [
    pytest.mark.xdist_group("browser"),
    pytest.mark.skipif(SANITIZED, reason="test_report.py writes the same reports"),
]


def long_program():
    write("game.bin", b"\xcd\x00\x30" + b"\x3c" * 0x2FFD + b"\x3e\x01\xc9")
    bunkai("unpack", "game.bin", "-o", "work", "--cpu", "z80")


PROJECTS = {
    "tombo": reports.tombo,
    "markup": reports.markup_everywhere,
    "long": long_program,
    "oggs": lambda: bunkai("unpack", DATA / "touhou/th175", "-o", "work"),
    "music": lambda: bunkai("unpack", DATA / "touhou/th06", "-o", "work"),
}


class Reader:
    def __init__(self, browser, folder):
        self.browser, self.folder, self.run = browser, folder, browser.execute_script

    def open(self, project, page):
        folder = self.folder / project
        if not folder.exists():
            folder.mkdir()
            with contextlib.chdir(folder):
                PROJECTS[project]()
                bunkai("report", "work", "-o", "site")
        self.browser.get(f"{(folder / 'site').as_uri()}/{page}")

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def wait(self, condition):
        return WebDriverWait(self.browser, 20, 0.02).until(lambda _: condition())

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def follow(self, selector):
        self.run("document.querySelector(arguments[0]).click()", selector)

    def arrives_at(self, text):
        """The marked row says that, and is in view."""
        script = """const row = document.querySelector(".target"), top = row?.getBoundingClientRect().top;
                    return top > 40 && top < innerHeight ? row.textContent : "" """
        self.wait(lambda: text in self.run(script))

    def search(self, text):
        self.press("/", text)
        self.wait(lambda: self.find("#results").is_displayed())
        return self.run("return [...document.querySelectorAll('#results span')].map(found => found.textContent)")


@pytest.fixture(scope="module")
def only_reader(tmp_path_factory):
    with open_browser() as browser:
        yield Reader(browser, tmp_path_factory.mktemp("reports"))


@pytest.fixture
def reader(only_reader):
    yield only_reader
    assert only_reader.browser.get_log("browser") == []


def test_following_links(reader):
    reader.open("tombo", "index.html")
    reader.find(".pages a[href$='unused.html']").click()
    reader.find("a[href$='#x0618']").click()
    reader.arrives_at("test_screen")
    assert not reader.run("return document.querySelector('#x0618 + div').matches('.ran')")
    assert reader.run("return document.querySelector('#x0250 + div').matches('.ran')")
    reader.follow("#x0269 code a")
    reader.arrives_at("lives: equ")
    reader.find("#xE008 .refs a[href='#x026C']").click()
    reader.arrives_at("dec (hl)")
    ActionChains(reader.browser, 0).move_to_element(reader.find("#x0270 code a")).perform()
    assert "change_screen" in reader.wait(lambda: reader.find(".preview").text)
    reader.follow("#x4000 small a")
    reader.wait(lambda: reader.find("h1").text == "strings")


def test_searching_by_keyboard(reader):
    reader.open("tombo", "index.html")
    assert reader.search("life") == ["lose_life", "Takes a life, and ends the game if it was the last."]
    reader.press(Keys.DOWN, Keys.ENTER)
    reader.arrives_at("lose_life")
    assert reader.search("$26d") == ["0x026D"]
    reader.press(Keys.ENTER)
    reader.arrives_at("ret nz")
    assert reader.search("ＭＵＥ") == ["MUENZE REIN"]
    reader.press(Keys.ENTER)
    reader.arrives_at("INSERT COIN")
    assert reader.search("zzz") == []


def test_rows_far_down_a_long_listing(reader):
    reader.open("long", "pages/game-bin-main.html#x3001")
    reader.arrives_at("sub_3000")
    reader.find("#x3000 .refs a").click()
    reader.arrives_at("entry_0000")
    reader.run("scrollTo(0, document.body.scrollHeight / 2)")
    reader.wait(lambda: "inc a" in reader.run("return document.elementFromPoint(600, 400).closest('.chunk').innerText"))


def test_palettes_and_tile_numbers(reader):
    reader.open("tombo", "pages/sprites.html#cell2")
    assert reader.find(".cell strong").text == "tile 2 (0x02)"
    stage = reader.find(".stage")
    tile = stage.size["width"] // 16
    pointer = ActionChains(reader.browser, 0)
    pointer.w3c_actions.pointer_action.move_to_location(stage.location["x"] + 5 * tile + 3, stage.location["y"] + tile + 3)
    pointer.perform()
    assert reader.find(".cell strong").text == "tile 21 (0x15)"
    reader.find(".viewport").send_keys(Keys.UP, Keys.LEFT, "+")
    assert reader.find(".cell strong").text == "tile 4 (0x04)"
    assert stage.size["width"] > 16 * tile

    work = reader.folder / "tombo/work/files"
    colours = [line.split("#")[1] for line in (work / "proms/palette.csv").read_text().splitlines()[1:]]
    lookup = [[int(cell) for cell in line.split(",")[1:]] for line in (work / "proms/sprite_lookup.csv").read_text().splitlines()[1:]]
    pens = Image.open(work / "sprites.png").crop((32, 0, 48, 16)).tobytes()
    shown = []
    for number in (0, 1):
        reader.run("document.querySelector('.swatches').replaceChildren()")
        Select(reader.find("select")).select_by_value(str(number))
        reader.wait(lambda: reader.find(".swatches i"))
        shown.append(bytes(reader.run("return [...document.querySelector('.stage canvas').getContext('2d').getImageData(32, 0, 16, 16).data]")))
        assert shown[-1].hex().upper() == "".join("00000000" if pen == 15 else colours[16 + lookup[number][pen]] + "FF" for pen in pens)
    assert shown[0] != shown[1]


def test_a_map_names_its_cells(reader):
    reader.open("tombo", "pages/maincpu-map.html")
    grid = (reader.folder / "tombo/roms/vulgus/1-8n.bin").read_bytes()[:128]
    cell = next(index for index, value in enumerate(grid) if value & 0x80)
    reader.open("tombo", f"pages/maincpu-map.html#cell{cell}")
    reader.wait(lambda: "flipped" in reader.find(".cell").text)
    assert reader.find(".cell strong").text.startswith(f"meta-tile {grid[cell] & 0x7F} ")


def test_a_track_loops_to_the_frame(reader):
    start, end = 211, 820
    reader.open("music", "pages/bgm-th06_01-wav.html")
    reader.wait(reader.find(".play").is_enabled)
    heard = reader.browser.execute_async_script(
        """const context = new OfflineAudioContext(2, arguments[0], 44100);
           players[0].then(player => player.startSource(context)).then(() => context.startRendering())
               .then(sound => arguments[1]([...sound.getChannelData(0)]))""",
        start + 5 * (end - start),
    )
    with wave.open(str(DATA / "touhou/th06/bgm/th06_01.wav")) as file:
        left = array.array("h", file.readframes(end))[::2]
    assert [32768 * sample for sample in heard] == pytest.approx([*left[:start], *left[start:] * 5], abs=1.01)

    reader.find(".play").click()
    state = "return players[0].then(player => [player.context.currentTime, player.position() * 44100])"
    reader.wait(lambda: reader.run(state)[0] > 0.1)
    assert start <= reader.run(state)[1] <= end and reader.find(".play").text == "Pause"
    reader.find(".repeat").click()
    reader.wait(lambda: reader.find(".play").text == "Play")


def test_an_ogg_that_loops_is_heard_to_its_end(reader):
    reader.open("oggs", "pages/data-cga-unnamed-96f4b18b-ogg.html")
    assert reader.run("return players[0].then(player => player.buffer.length)") == 11025
    reader.open("oggs", "pages/data-cga-data-bgm-op-ogg.html")
    reader.wait(reader.find(".play").is_enabled)
    assert not reader.find(".seam").is_displayed()


def test_markup_stays_text(reader):
    reader.open("markup", "pages/game-bin-main.html")
    assert reader.browser.title.endswith(MARKUP)
    found = reader.search("<img")
    assert {FILE_WITH_MARKUP, MARKUP, MARKUP + "!"} <= set(found)
    assert FILE_WITH_MARKUP in reader.find(".tree").text
    assert reader.run("return document.images.length") == 1


def test_narrow_and_dark(reader):
    resize(reader.browser, 360, 700)
    try:
        for page in ("pages/maincpu-main.html", "pages/maincpu-strings.html", "pages/proms-sprite_lookup.html", "pages/tiles.html", "index.html"):
            reader.open("tombo", page)
            assert reader.run("return document.documentElement.scrollWidth") <= 360, page
        assert not reader.find("#side").is_displayed()
        reader.find(".theme").click()
        reader.find(".menu").send_keys(Keys.ENTER)
        reader.find(".tree a[title=palette]").click()
        assert Image.open(io.BytesIO(reader.browser.get_screenshot_as_png())).convert("L").getpixel((2, 2)) < 40
    finally:
        resize(reader.browser, 1280, 800)
