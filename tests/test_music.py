"""The `music` commands, and tracks in projects. FFmpeg and flac are the judges."""

import array
import math
import random
import shutil
import struct
import wave
from pathlib import Path

import pytest
from support import SANITIZED, bunkai, bunkai_json, grades, refused, replace, run, snapshot, write
from touhou import SAMPLES, TRACKS, copy_game, members_of, names_option, sha256

ONE_OF_EACH = ["th06", "kog", "th07early", "th08", "th075", "th105", "th123", "th175", "th14tr"]


def listed(game, *options):
    return {t["name"]: t for t in bunkai_json("music", "list", game, *names_option(), *options)["tracks"]}


def export(game, *options):
    shutil.rmtree("album", ignore_errors=True)
    bunkai("music", "export", game, "-o", "album", *names_option(), *options)


def loop_of(track):
    return track["frames"], track["loop_start"], track["loop_end"]


def pcm(path):
    path = Path(path)
    if path.suffix == ".wav":
        with wave.open(str(path)) as file:
            return file.readframes(file.getnframes())
    if path.suffix == ".flac":  # this checks the CRCs and the MD5, as `flac -t` does
        return run("flac", "-dcsw", "--force-raw-format", "--endian=little", "--sign=signed", path, text=False).stdout
    return ffmpeg("-i", path, "-f", "s16le", "-")


def ffmpeg(*arguments):
    result = run("ffmpeg", "-nostdin", "-y", "-v", "error", *arguments, text=False)
    assert result.stderr == b""
    return result.stdout


def tone(path, frames, rate=44100, channels=2, pitch=440):
    samples = array.array("h", (int(9000 * math.sin(i // channels * math.tau * pitch / rate)) for i in range(frames * channels)))
    with wave.open(str(path), "wb") as file:
        file.setparams((channels, 2, rate, 0, "NONE", ""))
        file.writeframes(samples.tobytes())
    return samples.tobytes()


def noise_game(frames, start, end):
    """A loose WAV and its .pos."""
    audio = random.Random(frames).randbytes(frames * 4)
    write("game/bgm/a.pos", struct.pack("<II", start, end))
    with wave.open("game/bgm/a.wav", "wb") as file:
        file.setparams((2, 2, 44100, 0, "NONE", ""))
        file.writeframes(audio)
    return audio


@pytest.mark.parametrize("folder", TRACKS)
def test_tracks_match(folder):
    rows = {row["track"].split("/")[-1]: row for row in TRACKS[folder]}
    fields = ("rate", "frames", "loop_start", "loop_end", "title")
    found = {name: [str("-" if t[f] is None else t[f]) for f in fields] for name, t in listed(SAMPLES / folder).items()}
    assert found == {name: [row[f] for f in fields] for name, row in rows.items()}
    export(SAMPLES / folder)
    for name, row in rows.items():
        audio = pcm(f"album/{name}.flac")
        assert len(audio) == 4 * int(row["frames"]) and row["pcm_sha256"] in ("-", sha256(audio))
    export(SAMPLES / folder, "--format", "wav", "--loops", 2)
    for name, row in rows.items():
        audio = pcm(f"album/{name}.wav")
        assert len(audio) == 4 * int(row["two_loops_frames"]) and row["two_loops_sha256"] in ("-", sha256(audio))


def test_order_and_offsets():
    tracks = listed(SAMPLES / "th10")
    text = members_of(SAMPLES / "th10/th10.dat")["musiccmt.txt"].decode("cp932")
    assert list(tracks) == [Path(line).stem for line in text.splitlines() if line.startswith("@")]
    bank = (SAMPLES / "th10/thbgm.dat").read_bytes()
    for row in TRACKS["th10"]:
        track = tracks[row["track"]]
        assert sha256(bank[track["offset"] : track["loop_end_offset"]]) == row["pcm_sha256"]
    assert "First Tone" in bunkai("music", "list", SAMPLES / "th10").stdout


@pytest.mark.parametrize("folder", ["th06", "kog", "th08", "th13", "th105"])
def test_names_of_archives_do_not_matter(folder):
    game = copy_game(folder)
    for number, path in enumerate(sorted(game.glob("*.[dD][aA][tT]"))):
        path.rename(game / f"ìgûéï╜{number}")
    assert [loop_of(t) + (t["title"],) for t in listed(game).values()] == [
        loop_of(t) + (t["title"],) for t in listed(SAMPLES / folder).values()
    ]


def test_a_track_known_only_by_hash_finds_its_loop():
    tracks = bunkai_json("music", "list", SAMPLES / "th175/data.cga")["tracks"]
    assert [loop_of(track) for track in tracks] == [(11025, 2203, 8821), (3001, None, None)]


def test_a_later_archive_overrides_an_earlier_one():
    game = copy_game("th175")
    write("patch/data/bgm/st00.ogg.ini", b"[loop0]\nrepeatstart=5\nrepeatend=900\n")
    write("patch/data/bgm/op.ogg", members_of(game / "data.cga")["data/bgm/st00.ogg"])
    bunkai("archive", "create", "patch", "-o", game / "data.cgb", "--profile", "th175")
    assert [loop_of(t) for t in listed(game).values()] == [(11025, 5, 900), (11025, None, None)]


@pytest.mark.parametrize("format", ["flac", "ogg"])
def test_tags(format):
    export(SAMPLES / "th06", "th06_01", "--format", format)
    path = f"album/th06_01.{format}"
    tags = run("ffprobe", "-v", "error", "-show_entries", "format_tags:stream_tags", path).stdout
    for tag in ("LOOPSTART=211", "LOOPLENGTH=609", "LOOP_START=211", "LOOP_END=820", "TITLE=試験音その一　～ First Tone", "track=1"):
        assert f"TAG:{tag}\n" in tags
    assert len(ffmpeg("-i", path, "-f", "s16le", "-")) == 4 * 907


def test_a_wav_marks_its_last_frame():
    export(SAMPLES / "th06", "th06_01", "--format", "wav")
    data = Path("album/th06_01.wav").read_bytes()
    assert struct.unpack_from("<II", data, data.rindex(b"smpl") + 52) == (211, 819)
    assert ffmpeg("-i", "album/th06_01.wav", "-f", "s16le", "-") == pcm(SAMPLES / "th06/bgm/th06_01.wav")


def test_an_ogg_is_retagged_without_encoding():
    original = write("original.ogg", members_of(SAMPLES / "th105/th105b.dat")["data/bgm/st00.ogg"])
    export(SAMPLES / "th105", "--format", "ogg")
    assert b"LOOPLENGTH=6618" in Path("album/st00.ogg").read_bytes()
    assert pcm("album/st00.ogg") == pcm(original)


@pytest.mark.parametrize(
    "start, length", [(0, 4096), (5, 9000), (16, 8195), (4099, 4100), (300, 262144 + 3), (270000, 5000), (7, 1)]
)
def test_rendered_flac(start, length):
    audio = noise_game(start + length + 50, start, start + length)
    export("game", "--loops", 3, "--fade", "0.01", "--jobs", 3)
    loop = audio[4 * start :][: 4 * length]
    body, found = audio[: 4 * start] + loop * 3, pcm("album/a.flac")
    assert found[: len(body)] == body
    tail, source = array.array("h", found[len(body) :]), array.array("h", (loop * 441 if length < 441 else loop)[: 441 * 4])
    assert len(tail) == 882 and all(abs(tail[i] - source[i] * (441 - i // 2) / 441) < 1.01 for i in range(882))
    one_thread = bunkai("music", "export", "game", "-o", "-", "--loops", 3, "--fade", "0.01", "--jobs", 1, text=False)
    assert one_thread.stdout == Path("album/a.flac").read_bytes()
    if length > 5000:
        assert ffmpeg("-i", "album/a.flac", "-f", "s16le", "-") == found
        skipped = run("flac", "-dcs", f"--skip={start + length + 9}", "--force-raw-format", "--endian=little", "--sign=signed", "album/a.flac", text=False)
        assert skipped.stdout == found[4 * (start + length + 9) :]


def test_split():
    export(SAMPLES / "kog", "--split")
    audio = pcm(SAMPLES / "kog/WAVE/kog_00.wav")
    assert (pcm("album/kog_00.flac"), pcm("album/kog_00.loop.flac")) == (audio[: 211 * 4], audio[211 * 4 : 820 * 4])
    assert sorted(snapshot("album")) == ["kog_00.flac", "kog_00.loop.flac", "kog_00.mid", "kog_01.flac", "kog_01.mid"]


def midi_events(data):
    """(tick, bytes) of a file that uses no running status."""
    events, at = [], 14
    while at < len(data):
        end, at, tick = at + 8 + int.from_bytes(data[at + 4 : at + 8], "big"), at + 8, 0
        while at < end:
            delta = 0
            while data[at] & 0x80:
                delta, at = (delta | data[at] & 0x7F) << 7, at + 1
            tick, at = tick + (delta | data[at]), at + 1
            size = 3 + data[at + 2] if data[at] == 0xFF else 2 if data[at] >> 4 in (12, 13) else 3
            events, at = events + [(tick, data[at : at + size])], at + size
    return sorted(events, key=lambda event: event[0])


def test_midi():
    midi = {m["name"]: m for m in bunkai_json("music", "list", SAMPLES / "th06")["midi"]}
    assert [midi["th06_01"][f] for f in ("loop_start", "loop_end", "loop_start_seconds", "loop_end_seconds")] == [960, 4800, 1, 4.6]
    assert midi["th06_02"]["loop_end"] is None
    export(SAMPLES / "th06", "--format", "midi")
    members = members_of(SAMPLES / "th06/紅魔郷MD.DAT")
    assert snapshot("album") == {name: data for name, data in members.items() if name.endswith(".mid")}
    export(SAMPLES / "th06", "--format", "midi", "--loops", 3)
    assert bunkai_json("music", "list", "album/th06_01.mid")["midi"][0]["seconds"] == pytest.approx(1 + 3 * 3.6)
    events = midi_events(Path("album/th06_01.mid").read_bytes())
    notes = [(tick, event) for tick, event in events if event[0] >> 4 == 9 and event[2]]
    passes = [[(t - n * 3840, e) for t, e in notes if 0 <= t - 960 - n * 3840 < 3840] for n in range(3)]
    assert passes[0] and passes[0] == passes[1] == passes[2]
    assert "cut off" in refused("music", "list", write("cut.mid", members["th06_01.mid"][:-5]))


def test_replacing_a_midi_file():
    new = write("new.mid", members_of(SAMPLES / "th06/紅魔郷MD.DAT")["th06_02.mid"])
    assert "controllers 2 and 4" in bunkai("music", "replace", SAMPLES / "th08", "th08_01", new, "-o", "out").stderr
    assert members_of("out/th08.dat")["th08_01.mid"] == new.read_bytes()


@pytest.mark.parametrize("folder", [*ONE_OF_EACH, "th10", "th13"] if SANITIZED else TRACKS)
def test_a_longer_track_in_a_project(folder):
    bunkai("unpack", SAMPLES / folder, "-o", "work")
    loop_file = next(p for p in sorted(Path("work/files").rglob("*.loop.yaml")) if "loop_start" in p.read_text())
    audio_file = Path(str(loop_file).replace(".loop.yaml", "" if ".ogg" in loop_file.name else ".flac"))
    name, before = loop_file.name.split(".")[0], bunkai_json("music", "list", SAMPLES / folder)["tracks"]
    write(audio_file, struct.pack("<4sI4s4sIHHIIHH4sI", b"RIFF", 0xFFFFFFFF, b"WAVE", b"fmt ", 16, 1, 2, 44100, 176400, 4, 16, b"data", 0xFFFFFFFF) + b"\1\2\3\4" * 180000)
    write(loop_file, "rate: 44100\nloop_start: 1000\nloop_end: end\n")
    bunkai("build", "work", "-o", "out")
    after = bunkai_json("music", "list", "out")["tracks"]
    assert [loop_of(t) for t in after if t["name"] != name + "b"] == [
        (180000, 1000, 180000) if t["name"] == name else loop_of(t) for t in before if t["name"] != name + "b"
    ]
    export("out", "--format", "wav")
    for row in TRACKS[folder]:
        stem = row["track"].split("/")[-1]
        if row["pcm_sha256"] != "-" and stem != name + "b":
            assert sha256(pcm(f"album/{stem}.wav")) == (sha256(b"\1\2\3\4" * 180000) if stem == name else row["pcm_sha256"])


@pytest.mark.parametrize("folder", ONE_OF_EACH)
def test_replace_resamples_and_rescales(folder):
    name = next(name for name, track in listed(SAMPLES / folder).items() if track["loop_end"])
    tone("new.wav", 32000, rate=8000, channels=1)
    bunkai("music", "replace", SAMPLES / folder, name, "new.wav", "-o", "out", "--loop-start", 800, *names_option())
    assert loop_of(listed("out")[name]) == (176400, 4410, 176400)
    export("out", name, "--format", "wav")
    found, wanted = array.array("h", pcm(f"album/{name}.wav")), array.array("h", tone("wanted.wav", 3000))
    assert max(abs(a - b) for a, b in zip(found[4000:6000], wanted[4000:])) < 300


@pytest.mark.parametrize(
    "name, options", [("a.flac", "-ar 48000"), ("a.ogg", "-ar 48000"), ("a.opus", "")]
)
def test_loop_marks_come_along(name, options):
    tone("new.wav", 44100)
    ffmpeg("-i", "new.wav", *options.split(), "-metadata", "LOOPSTART=4800", "-metadata", "LOOPLENGTH=24000", name)
    bunkai("music", "replace", SAMPLES / "th06", "th06_01", name, "-o", "out")
    assert loop_of(listed("out")["th06_01"])[1:] == (4410, 26460)


@pytest.mark.parametrize("options", ["-f flac", "-f wav -c:a pcm_s24le", "-f wav -c:a pcm_f32le", "-f aiff"])
def test_audio_that_was_only_saved_again_is_unchanged(options):
    bunkai("unpack", SAMPLES / "th08", "-o", "work")
    path = Path("work/files/thbgm.dat/th08_01.flac")
    write(path, ffmpeg("-i", path, *options.split(), "-"))
    bunkai("build", "work", "-o", "out")
    assert snapshot("out") == snapshot(SAMPLES / "th08")
    assert grades()["thbgm.dat/th08_01"] == "exact"


def test_editing_only_the_loop_keeps_the_audio():
    bunkai("unpack", SAMPLES / "th06", "-o", "work")
    replace("work/files/bgm/th06_03.wav.loop.yaml", "307", "11")
    bunkai("build", "work", "-o", "out")
    assert snapshot("out/bgm") == snapshot(SAMPLES / "th06/bgm")
    assert members_of("out/紅魔郷MD.DAT")["th06_03.pos"] == struct.pack("<II", 11, 1016)
    replace("work/files/bgm/th06_03.wav.loop.yaml", "loop_end: end", "loop_end: 2000")
    assert "end within the audio" in refused("build", "work", "-o", "out")


def test_stale_marks_are_not_rescaled():
    bunkai("unpack", SAMPLES / "th06", "-o", "work")
    path = Path("work/files/bgm/th06_01.wav.flac")
    write(path, ffmpeg("-i", path, "-ar", 48000, "-f", "flac", "-"))
    assert "check the loop" in bunkai("build", "work", "-o", "out").stderr
    assert loop_of(listed("out")["th06_01"])[1:] == (211, 820)


@pytest.mark.parametrize("folder, frames, preload", [("th08", 177100, 4000), ("th14", 1100, 0)])
def test_older_games_get_four_seconds(folder, frames, preload):
    audio = tone("new.wav", 1200)
    bunkai("music", "replace", SAMPLES / folder, f"{folder}_01", "new.wav", "-o", "out", "--loop-start", 100, "--loop-end", 1100)
    table = members_of(f"out/{folder}.dat")["thbgm.fmt"]
    offset, *sizes = struct.unpack_from("<4I", table, table.index(f"{folder}_01".encode()) + 16)
    assert sizes == [4 * frames + preload, 400, 4 * frames]
    assert Path("out/thbgm.dat").read_bytes()[offset:][: 4 * frames] == audio[:400] + audio[400:4400] * (frames // 1000)


def test_partners_keep_equal_times():
    tone("a.wav", 32000, rate=8000)
    tone("b.wav", 33000, rate=8000, pitch=300)
    command = ["music", "replace", SAMPLES / "th13", "-o", "out", "--loop-start", 800, "th13_01", "a.wav"]
    assert "same loop" in refused(*command, "th13_01b", "b.wav")
    assert "replace both" in bunkai(*command).stderr
    assert [loop_of(listed("out")[n]) for n in ("th13_01", "th13_01b")] == [(176400, 4410, 176400), (88200, 2205, 88200)]


def test_what_cannot_be_done_is_refused():
    game, out = copy_game("th06"), ["-o", "out"]
    tone("new.wav", 5000)
    assert "plays" in refused("music", "replace", game, "th06_02", "new.wav", "--loop-start", 1, *out)
    assert "th06_01" in refused("music", "replace", game, "th06_O1", "new.wav", *out)
    assert "cut short" in refused("music", "replace", game, "th06_01", write("cut.wav", Path("new.wav").read_bytes()[:900]), *out)
    assert "save it as WAV" in refused("music", "replace", game, "th06_01", write("text.mp3", b"words" * 99), *out)
    assert "original" in refused("music", "export", game, "-o", game / "album")
    assert "one track" in refused("music", "export", game, "-o", "-")
    assert "whole folder" in refused("music", "list", SAMPLES / "th08/thbgm.dat")
    bunkai("music", "export", game, "--fade", "soon", *out, status=2)
    assert not Path("out").exists()


@pytest.mark.parametrize("path", ["th08/thbgm.dat", "th08/th08.dat", "th06/紅魔郷MD.DAT", "th06/bgm/th06_01.wav", "th105/th105b.dat"])
def test_a_cut_file_is_an_error(path):
    folder, name = path.split("/", 1)
    cut = copy_game(folder) / name
    cut.write_bytes(cut.read_bytes()[:-500])
    assert "cut short" in refused("music", "export", "game", "-o", "out")


@pytest.mark.parametrize("folder", ["th06", "th08", "th14", "th105"])
def test_backups_beside_the_game_do_not_take_the_edit(folder):
    game = copy_game(folder)
    for path in list(game.glob("*.[dD][aA][tT]")):
        shutil.copy(path, f"{path}.bak")
        shutil.copy(path, path.with_stem(path.stem + " - Copy"))
    assert list(listed(game)) == list(listed(SAMPLES / folder))
    name = next(name for name, track in listed(game).items() if track["loop_end"])
    tone("new.wav", 32000, rate=8000)
    bunkai("music", "replace", game, name, "new.wav", "-o", "out")
    for path in [*Path("out").glob("*.bak"), *Path("out").glob("* - Copy*")]:
        path.unlink()
    assert loop_of(listed("out")[name]) == (176400, 0, 176400)


def test_a_damaged_ogg_is_not_retagged():
    data = bytearray(members_of(SAMPLES / "th105/th105b.dat")["data/bgm/st00.ogg"])
    data[-200] ^= 1
    assert "damaged" in refused("music", "export", write("a.ogg", data), "-o", "out", "--format", "ogg")


def test_replace_notices_stale_marks():
    export(SAMPLES / "th06", "th06_01")
    ffmpeg("-i", "album/th06_01.flac", "-ar", 48000, "new.flac")
    assert "have not" in bunkai("music", "replace", SAMPLES / "th06", "th06_01", "new.flac", "-o", "out").stderr
    assert loop_of(listed("out")["th06_01"])[1:] == (211, 820)
