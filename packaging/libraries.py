"""Cross-builds the libraries for Windows from Debian's source packages, once each.

All are DLLs, so that users can replace the LGPL ones.
"""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

HOST = "x86_64-w64-mingw32"
WINDOWS = Path(__file__).resolve().parent / "windows"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "bunkai" / HOST
PREFIX = CACHE / "prefix"
SYSTEM = Path("/usr") / HOST  # holds Debian's own build of zlib
JOBS = f"-j{os.cpu_count()}"
ENVIRONMENT = {
    **os.environ,
    "PKG_CONFIG_LIBDIR": f"{PREFIX}/lib/pkgconfig:{SYSTEM}/lib/pkgconfig",
    "LDFLAGS": f"-L{PREFIX}/lib",
    "CFLAGS": f"-O2 -I{PREFIX}/include",
}


def run(folder: Path, *command: object) -> None:
    with open(CACHE / "log.txt", "a") as log:
        subprocess.run([str(word) for word in command], cwd=folder, env=ENVIRONMENT, stdout=log,
                       stderr=log, check=True)


def cmake(source: Path, options: list[str]) -> None:
    settings = ["CMAKE_SYSTEM_NAME=Windows", "CMAKE_SYSTEM_PROCESSOR=x86_64",
                f"CMAKE_C_COMPILER={HOST}-gcc", f"CMAKE_CXX_COMPILER={HOST}-g++",
                f"CMAKE_RC_COMPILER={HOST}-windres", f"CMAKE_FIND_ROOT_PATH={PREFIX};{SYSTEM}",
                "CMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY", "CMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY",
                "CMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY", f"CMAKE_INSTALL_PREFIX={PREFIX}",
                "CMAKE_BUILD_TYPE=Release", "CMAKE_C_FLAGS_RELEASE=-DNDEBUG",
                # Several ask for the behaviour of a CMake that version 4 no longer imitates.
                "CMAKE_POLICY_VERSION_MINIMUM=3.5",
                "BUILD_SHARED_LIBS=ON", "BUILD_TESTING=OFF", *options]
    run(source, "cmake", "-GNinja", "-Bcross", *(f"-D{setting}" for setting in settings))
    run(source, "ninja", "-Ccross", JOBS, "install")


def autotools(source: Path, options: list[str]) -> None:
    run(source, "./configure", f"--host={HOST}", f"--prefix={PREFIX}", "--disable-static",
        "--disable-dependency-tracking", *options)
    # Debian's patches make the generated files look out of date.
    run(source, "make", JOBS, "install", "ACLOCAL=:", "AUTOCONF=:", "AUTOHEADER=:", "AUTOMAKE=:")


def describe_for_pkg_config(module: str) -> None:
    (PREFIX / f"lib/pkgconfig/{module}.pc").write_text(
        f"Name: {module}\nDescription: {module}\nVersion: 0\n"
        f"Cflags: -I{PREFIX}/include\nLibs: -L{PREFIX}/lib -l{module.removeprefix('lib')}\n")


def by_hand(source: Path, options: list[str]) -> None:
    """The options are its name for pkg-config, its header, and the compiler's arguments."""
    module, header, *arguments = options
    name = module.removeprefix("lib")
    run(source, f"{HOST}-gcc", "-O2", "-shared", *arguments, "-o", PREFIX / f"bin/lib{name}.dll",
        f"-Wl,--out-implib,{PREFIX}/lib/lib{name}.dll.a")
    shutil.copy(source / header, PREFIX / "include")
    describe_for_pkg_config(module)


def soxr(source: Path, options: list[str]) -> None:
    cmake(source, options)
    describe_for_pkg_config("soxr")


def glib(source: Path, options: list[str]) -> None:
    shutil.copy(WINDOWS / "libintl.h", source)
    run(source, "meson", "setup", "cross", "--cross-file", WINDOWS / "mingw.ini", "--prefix", PREFIX,
        f"-Dpkg_config_path={PREFIX}/lib/pkgconfig", "--wrap-mode=nodownload", *options)
    run(source, "ninja", "-Ccross", JOBS, "install")


@dataclass(frozen=True)
class Library:
    package: str
    build: Callable[[Path, list[str]], None]
    options: str = ""


# Each comes after those that it needs.
LIBRARIES = [
    Library("pcre2", cmake, "BUILD_STATIC_LIBS=OFF PCRE2_BUILD_TESTS=OFF PCRE2_BUILD_PCRE2GREP=OFF"),
    Library("glib2.0", glib, "-Dtests=false -Dnls=disabled -Doptimization=2 -Ddebug=false"),
    Library("jansson", cmake, "JANSSON_BUILD_SHARED_LIBS=ON JANSSON_BUILD_DOCS=OFF "
            "JANSSON_EXAMPLES=OFF JANSSON_WITHOUT_TESTS=ON"),
    Library("libyaml", by_hand, "yaml-0.1 include/yaml.h -Iinclude -DYAML_DECLARE_EXPORT "
            '-DYAML_VERSION_STRING="0.2" -DYAML_VERSION_MAJOR=0 -DYAML_VERSION_MINOR=2 '
            "-DYAML_VERSION_PATCH=0 src/api.c src/parser.c src/reader.c src/scanner.c src/loader.c"),
    Library("libcsv", by_hand, "csv csv.h -I. libcsv.c"),
    Library("xxhash", by_hand, "libxxhash xxhash.h xxhash.c"),
    Library("bzip2", by_hand, "bz2 bzlib.h blocksort.c bzlib.c compress.c crctable.c decompress.c "
            "huffman.c randtable.c"),
    Library("xz-utils", autotools, "--disable-xz --disable-xzdec --disable-lzmadec "
            "--disable-lzmainfo --disable-scripts --disable-doc --disable-nls --disable-threads"),
    Library("libarchive", autotools, "--disable-bsdtar --disable-bsdcat --disable-bsdcpio "
            "--without-xml2 --without-expat --without-openssl --without-iconv"),
    Library("libpng1.6", cmake, "PNG_STATIC=OFF PNG_TESTS=OFF PNG_EXECUTABLES=OFF"),
    Library("freetype", cmake, "FT_DISABLE_BZIP2=ON FT_DISABLE_HARFBUZZ=ON FT_DISABLE_BROTLI=ON"),
    Library("zycore-c", cmake, "ZYCORE_BUILD_SHARED_LIB=ON"),
    Library("zydis", cmake, "ZYDIS_BUILD_SHARED_LIB=ON ZYAN_SYSTEM_ZYCORE=ON ZYDIS_BUILD_TOOLS=OFF "
            "ZYDIS_BUILD_EXAMPLES=OFF ZYDIS_BUILD_DOXYGEN=OFF"),
    Library("libogg", autotools),
    # With the arithmetic that it chooses for itself on Linux, so that it decodes the same samples.
    Library("libvorbis", autotools, "--disable-docs --disable-examples --disable-oggtest "
            "CPPFLAGS=-ffast-math"),
    Library("flac", cmake, "BUILD_CXXLIBS=OFF BUILD_PROGRAMS=OFF BUILD_EXAMPLES=OFF BUILD_DOCS=OFF "
            "INSTALL_MANPAGES=OFF WITH_STACK_PROTECTOR=OFF WITH_FORTIFY_SOURCE=OFF"),
    Library("opus", autotools, "--disable-doc --disable-extra-programs --disable-stack-protector "
            "CPPFLAGS=-D_FORTIFY_SOURCE=0"),
    Library("mpg123", autotools),
    Library("lame", autotools, "--disable-frontend --disable-gtktest"),
    Library("libsndfile", cmake, "BUILD_PROGRAMS=OFF BUILD_EXAMPLES=OFF ENABLE_CPACK=OFF "
            "INSTALL_MANPAGES=OFF"),
    Library("libsoxr", soxr, "BUILD_TESTS=OFF WITH_OPENMP=OFF WITH_LSR_BINDINGS=OFF"),
]

# Changes to the sources: a file, a pattern and its replacement.
EDITS = {
    # GLib alone: without GObject and GIO it needs neither libffi nor a real gettext.
    "glib2.0": [("meson.build", rb"(?m)^(subdir\('(?!glib')|libffi_dep =).*", b""),
                ("meson.build", rb"dependency\('intl'", b"dependency(''"),
                ("meson.build", rb"subproject\('proxy-libintl'.*", b"declare_dependency()"),
                # Otherwise the DLL names the home folder of whoever built it.
                ("meson.build", rb"join_paths\(glib_datadir, 'locale'\)", b"'/share/locale'")],
    # It converts names to the locale, and this C library has none for UTF-8.
    "libarchive": [("libarchive/archive_string.c", rb"return \(CP_C_LOCALE\)", b"return (CP_UTF8)"),
                   ("libarchive/archive_string.c", rb"mbflag = 0", b"mbflag = MB_ERR_INVALID_CHARS")],
    # MinGW cannot read a resource script in UTF-16.
    "zydis": [("resources/VersionInfo.rc", rb"(?s).+", b'1 RCDATA {""}')],
    # It lists a function for export that it no longer has.
    "lame": [("include/libmp3lame.sym", rb"lame_init_old\n", b"")],
}


def fetch(package: str, folder: Path) -> Path:
    """From the system's own Debian mirror, with lists of our own so that its settings stay."""
    apt = ["apt-get", "-qq", f"-oDir::Etc::SourceList={CACHE}/sources.list",
           "-oDir::Etc::SourceParts=/dev/null", f"-oDir::State::Lists={CACHE}/work/lists",
           f"-oDir::Cache={CACHE}/work"]
    if not (CACHE / "work/lists").exists():
        (CACHE / "work/lists/partial").mkdir(parents=True)
        (CACHE / "sources.list").write_bytes(subprocess.check_output(
            ["apt-get", "indextargets", "--format", "deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)",
             "Origin: Debian", "Created-By: Packages"]))
        run(CACHE, *apt, "update")
    folder.mkdir()
    run(folder, *apt, "source", package)
    return next(path for path in folder.iterdir() if path.is_dir())


def build(library: Library) -> None:
    stamp = CACHE / "built" / library.package
    edits = EDITS.get(library.package, [])
    recipe = f"{library.build.__name__} {library.options} {edits}"
    if stamp.exists() and stamp.read_text() == recipe:
        return
    print(f"Building {library.package} for Windows", file=sys.stderr, flush=True)
    source = fetch(library.package, CACHE / "work" / library.package)
    for name, pattern, replacement in edits:
        (source / name).write_bytes(re.sub(pattern, replacement, (source / name).read_bytes()))
    library.build(source, library.options.split())
    version = subprocess.check_output(["dpkg-parsechangelog", "-SVersion"], cwd=source, text=True)
    (PREFIX / "licences" / f"{library.package}.txt").write_text(
        f"Built from Debian's source package {library.package} {version}\n"
        + (source / "debian/copyright").read_text("utf-8"), "utf-8")
    stamp.write_text(recipe)


def build_all() -> None:
    shutil.rmtree(CACHE / "work", ignore_errors=True)
    for folder in "work", "built", "prefix/bin", "prefix/include", "prefix/lib/pkgconfig", "prefix/licences":
        (CACHE / folder).mkdir(parents=True, exist_ok=True)
    (CACHE / "log.txt").write_text("")
    for library in LIBRARIES:
        try:
            build(library)
        except subprocess.CalledProcessError:
            sys.exit(f"{library.package} did not build; see {CACHE}/log.txt")
    shutil.rmtree(CACHE / "work")
