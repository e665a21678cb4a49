"""Runs the program under test among copies of the files that a release wrote."""

import json
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.support import built

DATA = built.SOURCE / "tests/data"
FILES = DATA / "release-0.1.0"
CPU = "--backend cpu --threads 1"


def published(position):
    rows = (line.split("\t") for line in (DATA / "published-digits.tsv").read_text().splitlines())
    return next(row[1] for row in rows if row[0] == str(position))


class ReleaseTest(unittest.TestCase):
    files = FILES

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        shutil.copytree(self.files, self.folder, dirs_exist_ok=True)
        shutil.copy(DATA / "published-digits.tsv", self.folder)
        # The digits at 1e6, claimed one position early.
        (self.folder / "shifted.csv").write_text("999999,26C65E52CB4593\n")

    def bbppi(self, arguments, code=0):
        """The standard output of a command that has to exit with `code`."""
        done = subprocess.run(
            [built.PROGRAM, *arguments.split()],
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
        )
        self.assertEqual(done.returncode, code, f"bbppi {arguments}\n{done.stdout}{done.stderr}")
        return done.stdout

    def report(self, arguments, code=0):
        return json.loads(self.bbppi(f"{arguments} --json", code))
