"""In files that are compiled as one, a local function could silently overload another file's."""

import re
import unittest
from pathlib import Path

from tests.support.built import BUILD, main

UNNAMED = re.compile(r"^namespace \{\n(.*?)^\}  // namespace$", re.M | re.S)
FUNCTION = re.compile(r"^(?:[\w:\[][^\n(=;]*[ &*>])?(?!static_assert)([a-z]\w*)\((?!\*)", re.M)


class UnityBuilds(unittest.TestCase):
    def test_local_functions_have_names_of_their_own(self):
        bundles = [*BUILD.rglob("Unity/*.cxx"), *BUILD.glob("Unity/*.cu")]
        if not bundles:
            self.skipTest("each file is compiled alone")
        for bundle in bundles:
            files = re.findall(r'^#include "(.*)"', bundle.read_text(), re.M)
            texts = {file: Path(bundle.parent, file).read_text(encoding="utf-8") for file in files}
            every = {file: set(FUNCTION.findall(text)) for file, text in texts.items()}
            for file, text in texts.items():
                local = set(FUNCTION.findall("".join(UNNAMED.findall(text))))
                for other in texts.keys() - {file}:
                    self.assertEqual(local & every[other], set(), f"{file} and {other}")


if __name__ == "__main__":
    main()
