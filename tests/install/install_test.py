"""Installs under DESTDIR, moves the tree elsewhere, and uses it there."""

import shutil
import tempfile
import unittest
from pathlib import Path

from tests.support.built import BUILD, MPI_ENVIRONMENT, SOURCE, cached, main, manifest_kept, run

CMAKE = cached("CMAKE_COMMAND")
DIGITS = "26C65E52CB4593\n"


class InstalledTree(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.scratch = Path(tempfile.mkdtemp(prefix="bbppi-test-"))
        cls.addClassCleanup(shutil.rmtree, cls.scratch)
        with manifest_kept():
            run(CMAKE, "--install", BUILD, "--prefix", "/first", env={"DESTDIR": cls.scratch})
        cls.prefix = (cls.scratch / "first").rename(cls.scratch / "moved here")

    def test_has_every_part(self):
        for name in (
            "share/man/man1/bbppi.1",
            "share/bash-completion/completions/bbppi",
            "share/doc/bbppi/LICENSE",
            "share/doc/bbppi/NOTICES",
            "share/doc/bbppi/docs/commands.md",
        ):
            self.assertTrue((self.prefix / name).is_file(), name)

    def test_program_runs_under_mpirun(self):
        launcher = [cached("MPIEXEC_EXECUTABLE"), "-n", "2"]
        program = [self.prefix / "bin/bbppi", "--digit", "1e6", "--count", "14"]
        self.assertEqual(run(*launcher, *program, env=MPI_ENVIRONMENT, cwd=self.scratch), DIGITS)

    def test_consumer_builds_and_runs(self):
        build = self.scratch / "consumer"
        run(
            *(CMAKE, "-S", SOURCE / "examples/consumer", "-B", build),
            f"-G{cached('CMAKE_GENERATOR')}",
            f"-DCMAKE_PREFIX_PATH={self.prefix}",
            f"-DCMAKE_CXX_COMPILER={cached('CMAKE_CXX_COMPILER')}",
            f"-DCMAKE_CXX_FLAGS={cached('CMAKE_CXX_FLAGS')} -Wall -Wextra -Wpedantic -Werror",
        )
        run(CMAKE, "--build", build)
        self.assertEqual(run(build / "consumer"), DIGITS)

    def test_package_names_no_dependency_and_no_folder_of_the_build(self):
        text = "".join(file.read_text() for file in self.prefix.rglob("bbppi*.cmake"))
        self.assertIn("bbppi::bbp", text)
        for word in (f"{SOURCE}/", f"{BUILD}/", "/first", "LINK_LIBRARIES", "find_dependency"):
            self.assertNotIn(word, text)

    def test_library_exports_its_namespace_alone_and_needs_no_mpi_or_cuda(self):
        (library,) = self.prefix.rglob("libbbp.so")
        symbols = run(cached("CMAKE_NM"), "--dynamic", "--defined-only", library).splitlines()
        self.assertEqual([symbol for symbol in symbols if "5bbppi" not in symbol], [])
        self.assertNotRegex(run("ldd", library), "libmpi|libcuda|libboost|not found")


if __name__ == "__main__":
    main()
