"""The includes of the source against the table of folders in docs/architecture.md."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]


def layers():
    """Each folder or file of the table, with the number of its row."""
    rows = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    return {name: row for row, cell in enumerate(rows) for name in re.findall("`(.*?)`", cell)}


class Layers(unittest.TestCase):
    def test_each_folder_includes_only_those_below_it(self):
        row_of = layers()

        def layer_of(path):
            names = [name for name in row_of if path.startswith(name)]
            self.assertTrue(names, f"the table has no row for {path}")
            return max(names, key=len)

        includes = 0
        for folder in {name.split("/")[0] for name in row_of}:
            for file in (ROOT / folder).rglob("*"):
                if file.suffix not in (".h", ".cpp", ".cuh", ".cu"):
                    continue
                own = layer_of(str(file.relative_to(ROOT)))
                for header in re.findall(r'^#include "(.*?)"', file.read_text(), re.MULTILINE):
                    other = layer_of(header)
                    includes += 1
                    self.assertTrue(
                        other == own or row_of[other] > row_of[own], f"{file} includes {header}"
                    )
        self.assertGreater(includes, 500)

    def test_the_files_that_the_page_names_exist(self):
        page = (ROOT / "docs/architecture.md").read_text()
        for path in re.findall(r"`((?!build/)\w+/[\w/.]*)`", page):
            self.assertTrue((ROOT / path).exists(), path)


if __name__ == "__main__":
    unittest.main()
