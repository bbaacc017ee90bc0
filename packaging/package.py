#!/usr/bin/env python3
"""Packs what `./dev package` has built: package.py deb|zip|libraries"""

import gzip
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import libraries
from libraries import HOST, PREFIX, SYSTEM

ROOT = Path(__file__).resolve().parent.parent
DIST = ROOT / "dist"
NATIVE = ROOT / "build-deb"
CONTROL = """\
Package: bunkai
Version: {version}
Architecture: {architecture}
Maintainer: The bunkai authors
Installed-Size: {size}
Depends: {depends}
Section: devel
Priority: optional
Description: take a classic game apart into editable files, and build it back
 Assembly, scripts, PO text, PNG, CSV and looped FLAC are built back
 byte-identical when untouched, and relocated when edited.
 This package holds the command, the C library and its headers.
"""
# What Windows itself supplies.
WINDOWS_DLLS = {"advapi32", "bcrypt", "kernel32", "msvcrt", "ole32", "shell32", "shlwapi", "user32", "ws2_32"}


def output(*command: object, folder: Path = ROOT) -> str:
    return subprocess.check_output([str(word) for word in command], cwd=folder, text=True).strip()


def version() -> str:
    return output(NATIVE / "bunkai", "--version").split()[-1]


def add_manual(folder: Path) -> None:
    """With the sample game already built, since that takes a Unix shell."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in "README.md", "CHANGELOG.md":
        shutil.copy(ROOT / name, folder)
    for name in "docs", "examples":
        shutil.copytree(ROOT / name, folder / name)
    output("env", f"BUNKAI={NATIVE}/bunkai", "examples/tombo/build.sh", folder / "examples/tombo/vulgus")


def make_deb(scratch: Path) -> Path:
    tree = scratch / "debian/bunkai"
    output("meson", "install", "-C", NATIVE, "--no-rebuild", "--strip", "--destdir", tree)
    add_manual(tree / "usr/share/doc/bunkai")
    shutil.copy(ROOT / "LICENSE", tree / "usr/share/doc/bunkai/copyright")
    page = tree / "usr/share/man/man1/bunkai.1"
    page.with_suffix(".1.gz").write_bytes(gzip.compress(page.read_bytes(), mtime=0))
    page.unlink()
    (scratch / "debian/control").write_text("Source: bunkai\n")
    (tree / "DEBIAN").mkdir()
    depends = output("dpkg-shlibdeps", "-O", "--warnings=0", tree / "usr/bin/bunkai",
                     *tree.glob("usr/lib/*/libbunkai.so"), folder=scratch).partition("=")[2]
    architecture = output("dpkg", "--print-architecture")
    control = CONTROL.format(version=version(), architecture=architecture, depends=depends,
                             size=output("du", "-sk", tree).split()[0])
    (tree / "DEBIAN/control").write_text(control)
    (tree / "DEBIAN/triggers").write_text("activate-noawait ldconfig\n")
    package = DIST / f"bunkai_{version()}_{architecture}.deb"
    output("dpkg-deb", "--root-owner-group", "--build", tree, package)
    return package


def add_with_dlls(binary: Path, folder: Path) -> None:
    output(f"{HOST}-strip", binary, "-o", folder / binary.name)
    compiler = Path(output(f"{HOST}-gcc", "-print-libgcc-file-name")).parent
    for name in re.findall(r"DLL Name: (\S+)", output(f"{HOST}-objdump", "-p", binary)):
        if Path(name).stem.lower() in WINDOWS_DLLS or (folder / name).exists():
            continue
        found = [place / name for place in (PREFIX / "bin", SYSTEM / "lib", compiler) if (place / name).exists()]
        if not found:
            sys.exit(f"{binary.name} needs {name}, which is neither built nor known to be part of Windows")
        add_with_dlls(found[0], folder)


def add_licences(folder: Path) -> None:
    shutil.copytree(PREFIX / "licences", folder)
    shutil.copy(libraries.WINDOWS / "licences.txt", folder / "README.txt")
    for package in "libz-mingw-w64", "mingw-w64-common", "gcc-mingw-w64-base":
        source = output("dpkg-query", "-Wf", "${source:Package} ${source:Version}", package)
        terms = Path("/usr/share/doc", package, "copyright").read_text("utf-8")
        (folder / f"{package}.txt").write_text(f"From Debian's source package {source}\n\n{terms}", "utf-8")
    shutil.copytree("/usr/share/common-licenses", folder / "common")


def make_zip(scratch: Path) -> Path:
    name = f"bunkai-{version()}-windows-x64"
    add_manual(scratch / name)
    shutil.copy(ROOT / "LICENSE", scratch / name)
    add_with_dlls(ROOT / "build-windows/bunkai.exe", scratch / name)
    add_licences(scratch / name / "licences")
    return Path(shutil.make_archive(str(DIST / name), "zip", scratch, name))


def main(action: str) -> None:
    if action == "libraries":
        libraries.build_all()
        print(PREFIX)
        return
    os.umask(0o022)
    DIST.mkdir(exist_ok=True)
    for old in DIST.glob(f"*.{action}"):
        old.unlink()
    with tempfile.TemporaryDirectory() as scratch:
        print({"deb": make_deb, "zip": make_zip}[action](Path(scratch)).relative_to(ROOT))


if __name__ == "__main__":
    main(*sys.argv[1:])
