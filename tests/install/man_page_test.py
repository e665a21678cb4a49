"""Renders the man page, and finds all of every --help in it."""

import re
import shutil
import subprocess
import unittest

from tests.support.built import BUILD, PROGRAM, main, options_by_command, run

HEADINGS = re.compile(r"^(Usage|Options|Options for experts|Examples):", re.M)


def squeezed(text):
    return " ".join(text.split())


class ManPage(unittest.TestCase):
    @unittest.skipUnless(shutil.which("man") and shutil.which("groff"), "needs man-db")
    def test_renders_cleanly_and_says_all_that_the_help_does(self):
        command = ["env", "LC_ALL=C", "MANWIDTH=80", "man", "--warnings=w", "-l", BUILD / "bbppi.1"]
        page = subprocess.run(command, capture_output=True, text=True, check=True)
        if "minimized" in page.stdout:
            self.skipTest("Ubuntu's container images have a stand-in for man")
        self.assertEqual(page.stderr, "")
        for name in options_by_command():
            for paragraph in run(PROGRAM, *name.split(), "--help").split("\n\n"):
                self.assertIn(squeezed(HEADINGS.sub("", paragraph)), squeezed(page.stdout))


if __name__ == "__main__":
    main()
