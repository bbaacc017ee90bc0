"""The miniature games, and what is known to be in them."""

import csv
import hashlib
import shutil
from collections import defaultdict
from pathlib import Path

from support import DATA, bunkai, snapshot

SAMPLES = DATA / "touhou"


def grouped(table, key):
    groups = defaultdict(list)
    with open(SAMPLES / table, encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            groups[row[key]].append(row)
    return dict(groups)


MEMBERS = grouped("members.tsv", "archive")
TRACKS = grouped("tracks.tsv", "folder")
FOLDERS = sorted(path.name for path in SAMPLES.iterdir() if path.is_dir())


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def copy_game(folder):
    return Path(shutil.copytree(SAMPLES / folder, "game"))


def names_option():
    """The one track of th175 whose name the bundled list lacks."""
    Path("names.txt").write_text("data/bgm/st00.ogg\r\n")
    return ["--names", "names.txt"]


def members_of(archive, *options):
    shutil.rmtree("members", ignore_errors=True)
    bunkai("archive", "extract", archive, "-o", "members", *names_option(), *options)
    return snapshot("members")
