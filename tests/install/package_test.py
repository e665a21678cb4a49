"""Makes both packages with CPack, and looks inside."""

import re
import shutil
import tarfile
import tempfile
import unittest
from pathlib import Path

from tests.support.built import BUILD, PROGRAM, SOURCE, cached, main, manifest_kept, run


def pack(test, configuration, pattern):
    scratch = Path(tempfile.mkdtemp(prefix="bbppi-test-"))
    test.addCleanup(shutil.rmtree, scratch)
    options = ("--config", BUILD / configuration, "-B", scratch, "-D", "CPACK_BBPPI_AS_BUILT=ON")
    run(cached("CMAKE_CPACK_COMMAND"), *options)
    (package,) = scratch.glob(pattern)
    return package


class DebianPackage(unittest.TestCase):
    def test_has_the_right_files_and_dependencies(self):
        if not (shutil.which("dpkg-shlibdeps") and shutil.which("file")):
            self.skipTest("needs dpkg-dev and file")
        if re.search(r"=> /(?!(usr/)?lib)", run("ldd", PROGRAM)):
            self.skipTest("this build's libraries are not Debian's")
        with manifest_kept():
            package = pack(self, "CPackConfig.cmake", "*.deb")
        depends = run("dpkg-deb", "--field", package, "Depends")
        for name in ("openmpi-bin", "libopenmpi", "libprimesieve", "libc6"):
            self.assertIn(name, depends)
        self.assertEqual("libhwy" in depends, "libhwy" in run("ldd", PROGRAM))
        self.assertNotRegex(depends, "cuda|nvidia|-dev")
        contents = run("dpkg-deb", "--contents", package)
        for name in ("usr/bin/bbppi", "man1/bbppi.1.gz", "doc/bbppi/copyright", "bbppi/bbppi.h"):
            self.assertIn(f"/{name}\n", contents)
        run("dpkg-deb", "--extract", package, package.parent / "tree")
        notices = (package.parent / "tree/usr/share/doc/bbppi/copyright").read_text("utf-8")
        for holder in ("The bbppi authors", "Niels Lohmann", "NVIDIA Corporation"):
            self.assertIn(holder, notices)


class SourceArchive(unittest.TestCase):
    def test_holds_the_tracked_files_alone(self):
        if not (shutil.which("git") and (SOURCE / ".git").exists()):
            self.skipTest("needs a git checkout")
        with tarfile.open(pack(self, "CPackSourceConfig.cmake", "*.tar.gz")) as archive:
            modes = {file.name.split("/", 1)[1]: file.mode for file in archive if file.isfile()}
        tracked = run("git", "ls-files", "-z", cwd=SOURCE).split("\0")
        self.assertEqual(set(modes), {name for name in tracked if (SOURCE / name).is_file()})
        self.assertTrue(modes["scripts/quickstart"] & 0o100)


if __name__ == "__main__":
    main()
