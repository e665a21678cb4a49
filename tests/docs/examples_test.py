"""Runs the manual's `console` blocks, and checks every other command line against --help.

- A page's `$` commands run in order in one scratch folder, each in its own shell. The folder has
  build/, examples/ and tests/data/, and `bbppi` is on PATH.
- Standard output and error together must be what is shown, where `…` stands for any text. A command
  with no output shown must exit 0, and `echo $?` shows any other code.
- A command is not run if its comment has the word GPU, GPUs, cluster or hours.
"""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.docs.manual import PAGES, blocks, prose
from tests.support.built import BUILD, MPI_ENVIRONMENT, SOURCE, cached, main, options_by_command

TOO_DEMANDING = re.compile(r"\s# .*\b(GPUs?|cluster|hours)\b")
STEP = re.compile(r"^\$ ((?:.*\\\n)*.*\n(?:> .*\n)*)((?:(?!\$ ).*\n)*)", re.M)
INVOCATION = re.compile(r"(?:^|[\s(])(?:\S*/)?bbppi +([^|;&#\n]*)", re.M)


def steps(block):
    """Each command, with the output that is shown for it."""
    return [(command.replace("\n> ", "\n"), shown) for command, shown in STEP.findall(block)]


def matches(shown, printed):
    """An ellipsis stands for any text, and on a line of its own for any lines."""
    pattern = re.sub(r"(?m)^…\\\n", ".*", re.escape(shown)).replace("…", ".*")
    return re.fullmatch(pattern, printed, re.S) is not None


def furnish(folder):
    """What an example may expect of a checkout."""
    (folder / "build").symlink_to(BUILD)
    for name in ("examples", "tests/data"):
        shutil.copytree(SOURCE / name, folder / name)


def perform(command, folder, last_status):
    path = [str(BUILD), os.path.dirname(cached("MPIEXEC_EXECUTABLE")), os.environ["PATH"]]
    return subprocess.run(
        ["bash", "-o", "pipefail", "-c", f"(exit {last_status}); {command}"],
        cwd=folder,
        env=os.environ | MPI_ENVIRONMENT | {"PATH": ":".join(path)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=60,
    )


def command_lines(page):
    """From the blocks, the indented lines and the code within sentences."""
    yield from blocks(page, "sh")
    yield from (command for block in blocks(page, "console") for command, _ in steps(block))
    yield from re.findall(r"^    +(.*)", prose(page), re.M)
    yield from re.findall(r"`([^`]+)`", prose(page))


class ManualExamples(unittest.TestCase):
    def follow(self, page, folder):
        status = 0
        for command, shown in (step for block in blocks(page, "console") for step in steps(block)):
            if TOO_DEMANDING.search(command):
                continue
            done = perform(command, folder, status)
            status = done.returncode
            report = f"\n$ {command}exits {status}, and prints:\n{done.stdout}"
            self.assertTrue(matches(shown, done.stdout) if shown else status == 0, report)
            yield command

    def test_print_what_the_manual_shows(self):
        performed = []
        for page in PAGES:
            with self.subTest(page.name), tempfile.TemporaryDirectory() as folder:
                furnish(Path(folder))
                performed += self.follow(page, folder)
        self.assertGreater(len(performed), 0)

    def test_use_commands_and_options_that_exist(self):
        known = options_by_command()
        for page in PAGES:
            lines = "\n".join(command_lines(page)).replace("\\\n", " ")
            for arguments in INVOCATION.findall(lines):
                with self.subTest(page=page.name, arguments=arguments):
                    command = re.match(r"([a-z][\w-]*)?", arguments)[0]
                    self.assertIn(command, known)
                    self.assertLessEqual(set(re.findall(r"--[\w-]+", arguments)), known[command])

    def test_publish_calibrations_that_identify_no_card(self):
        files = list((SOURCE / "examples/calibrations").glob("*.json"))
        self.assertTrue(files)
        for file in files:
            self.assertNotRegex(file.read_text(), r'"(uuid|serial|pci)": *"|GPU-[0-9a-f]{8}')

    def test_show_the_consumer_that_is_built(self):
        shown = blocks(SOURCE / "docs/library.md", "cpp", "cmake")
        for name in ("consumer.cpp", "CMakeLists.txt"):
            self.assertIn((SOURCE / "examples/consumer" / name).read_text(), shown)


if __name__ == "__main__":
    main()
