"""Rewrite a build's compile commands for clang-tidy, which does not understand nvcc's options.

Usage: tidy_database.py BUILD FILE...

Writes compile_commands.json to BUILD/tidy, with two lists for those files. `bundles` has what
clang-tidy checks: the bundles of the unity build, since headers take most of its time. A bundle can
hide a missing include, so `alone` has the product's bundled files, to be parsed one by one.
"""

import functools
import json
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# Compiler warnings are the build's business, and clang's differ from GCC's.
QUIET = ["-w"]

# A template is then read only where it is used, which spares most of the standard library's.
LAZY = ["-fdelayed-template-parsing"]

# What clang 19 misses in order to read CUDA 13: a header that its wrapper includes and the toolkit
# no longer has, and the loads and stores with cache hints, which nvcc has built in.
STAND_INS = {
    "texture_fetch_functions.h": "",
    "cache_hints.h": "#pragma clang system_header\n"
    + "".join(
        f"template <class T> __attribute__((device)) T __ld{hint}(const T*);\n"
        for hint in ("ca", "cg", "cs", "cv", "lu")
    )
    + "".join(
        f"template <class T> __attribute__((device)) void __st{hint}(T*, T);\n"
        for hint in ("cg", "cs", "wb", "wt")
    ),
}


def expanded(words: list[str], directory: Path) -> Iterator[str]:
    """The words of an nvcc command, with its files of options read in and values split off."""
    rest = iter(words)
    for word in rest:
        if word == "--options-file":
            text = (directory / next(rest)).read_text()
            yield from expanded(shlex.split(text), directory)
        elif word.startswith("-isystem="):
            yield from word.split("=", 1)
        else:
            yield word


def preprocessor_options(words: Iterator[str]) -> Iterator[str]:
    for word in words:
        if word == "-isystem":
            yield from (word, next(words))
        elif word.startswith(("-I", "-D", "-U")):
            yield word


@functools.cache
def toolkit_of(nvcc: str) -> Path:
    """Only nvcc knows: the one on PATH is often a wrapper, far from the toolkit."""
    plan = subprocess.run([nvcc, "--dryrun", "-E", "any.cu"], capture_output=True, text=True)
    top = re.search(r"^#\$ TOP=(.+)$", plan.stderr, re.MULTILINE)
    return Path(top[1]).resolve() if top else Path("/usr/lib/cuda")  # Debian's has no TOP


def cuda_options(toolkit: Path, stand_ins: Path) -> list[str]:
    """Host mode is enough: clang parses and checks device functions in it too."""
    return [
        *("-x", "cuda", "-std=c++20", "--cuda-host-only", "--cuda-gpu-arch=sm_75", "-nocudalib"),
        f"--cuda-path={toolkit}",
        *("-isystem", str(toolkit / "include" / "cccl")),  # CUB's place from CUDA 13 on
        *("-idirafter", str(stand_ins), "-include", "cache_hints.h"),
    ]


def for_clang(entry: dict[str, str], stand_ins: Path) -> list[str]:
    words = shlex.split(entry["command"])
    if not entry["file"].endswith(".cu"):
        return [word for word in words if word != "-fsched-pressure"] + QUIET + LAZY
    toolkit = toolkit_of(next(word for word in words if Path(word).name == "nvcc"))
    options = preprocessor_options(expanded(words, Path(entry["directory"])))
    return ["clang++", *cuda_options(toolkit, stand_ins), *options, *QUIET, "-c", entry["file"]]


def unbundled(entry: dict[str, str]) -> Iterator[dict[str, str]]:
    """An entry for each file that a unity source includes."""
    source = Path(entry["file"])
    if source.parent.name != "Unity":
        yield entry
        return
    for file in re.findall(r'^#include "(.*)"', source.read_text(), re.MULTILINE):
        yield retargeted(entry, (source.parent / file).resolve())


def retargeted(entry: dict[str, str], file: Path) -> dict[str, str]:
    words = [str(file) if word == entry["file"] else word for word in shlex.split(entry["command"])]
    return entry | {"file": str(file), "command": shlex.join(words)}


def borrowed(entries: dict[Path, dict[str, str]], file: Path) -> dict[str, str]:
    """For a file that this build leaves out, such as a fuzzer: the public library's command."""
    lender = next(entry for path, entry in entries.items() if path.match("api/bbppi.cpp"))
    return retargeted(lender, file)


def main(build: Path, files: list[Path]) -> None:
    database = build / "compile_commands.json"
    if not database.exists():
        sys.exit(f"{database} is missing: run scripts/test first, or set BBPPI_BUILD_DIR")
    output = build / "tidy"
    output.mkdir(exist_ok=True)
    for name, text in STAND_INS.items():
        (output / name).write_text(text)

    # One entry a file: clang-tidy would check it again for each target that compiles it.
    entries: dict[Path, dict[str, str]] = {}
    bundle_of: dict[Path, Path] = {}
    for bundle in json.loads(database.read_text()):
        for entry in unbundled(bundle):
            file = Path(entry["file"]).resolve()
            entries[file] = entry
            bundle_of[file] = Path(bundle["file"]).resolve()
            entries[bundle_of[file]] = bundle
    for file in files:
        if file.suffix == ".cpp":
            entries.setdefault(file, borrowed(entries, file))
        elif file.suffix == ".cu" and file not in entries:
            print(f"skipped {file}: it is not part of {build}", file=sys.stderr)
    rewritten = [
        {"directory": e["directory"], "file": e["file"], "arguments": for_clang(e, output)}
        for e in entries.values()
    ]
    (output / "compile_commands.json").write_text(json.dumps(rewritten, indent=1))

    units = {file: bundle_of.get(file, file) for file in files if file in entries}
    tests = Path("tests").resolve()
    alone = [f for f, unit in units.items() if unit != f and not f.is_relative_to(tests)]
    for name, paths in (("bundles", dict.fromkeys(units.values())), ("alone", alone)):
        (output / name).write_text("".join(f"{path}\n" for path in paths))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), [Path(name).resolve() for name in sys.argv[2:]])
