#!/usr/bin/env python3
"""Puts the notices of the libraries that auditwheel has bundled into an unpacked wheel.

Usage: bundled_notices.py WHEEL_BEFORE_REPAIR WHEEL_AFTER_REPAIR

It fails if a library came from neither dpkg nor conda, since its terms are then unknown.
"""

from __future__ import annotations

import json
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Origin:
    package: str
    source: str  # how to get it, which the LGPL asks us to say
    notices: list[Path]


def output_of(*command: object) -> str:
    return subprocess.run(list(map(str, command)), capture_output=True, text=True).stdout


def from_conda(library: Path) -> Origin | None:
    for record in library.parents[1].glob("conda-meta/*.json"):
        package = json.loads(record.read_text())
        if f"lib/{library.name}" in package["files"]:
            licences = Path(package["extracted_package_dir"], "info/licenses")
            source = f"the recipe of conda-forge's package {record.stem} names it"
            return Origin(package["name"], source, [f for f in licences.rglob("*") if f.is_file()])
    return None


def from_dpkg(library: Path) -> Origin | None:
    if not shutil.which("dpkg-query"):
        return None
    # dpkg may know the file under /lib or under /usr/lib.
    owner = output_of("dpkg-query", "--search", f"*/{library.parent.name}/{library.name}")
    if not owner:
        return None
    package = owner.split(":")[0]
    source = output_of("dpkg-query", "-Wf", "${source:Package}=${source:Version}", package)
    notice = Path("/usr/share/doc", package, "copyright")
    cited = re.findall(r"/usr/share/common-licenses/[\w.+-]*\w", notice.read_text("utf-8"))
    system = re.findall(r'PRETTY_NAME="(.*)"', Path("/etc/os-release").read_text())[0]
    texts = [Path(name) for name in cited if Path(name).is_file()]
    return Origin(package, f"apt-get source {source}, on {system}", [notice, *texts])


def add_notices(before: Path, after: Path) -> None:
    linked = re.findall(r"=> (/.*) \(", output_of("ldd", *before.glob("bbppi/*")))
    libraries = {path.name: path for path in (Path(name).resolve() for name in linked)}
    (metadata,) = after.glob("*.dist-info")
    for copy in after.glob("bbppi.libs/*"):
        library = libraries[re.sub(r"(-[0-9a-f]{8})+\.", ".", copy.name)]
        origin = from_conda(library) or from_dpkg(library)
        if not origin or not origin.notices:
            sys.exit(f"No notice was found for {library}: take it from apt or conda-forge")
        folder = metadata / "licenses/bundled" / origin.package
        folder.mkdir(parents=True, exist_ok=True)
        for notice in origin.notices:
            shutil.copy(notice, folder)
        with (folder / "SOURCE").open("a") as file:
            file.write(f"The source of {copy.name}: {origin.source}\n")


if __name__ == "__main__":
    add_notices(*map(Path, sys.argv[1:]))
