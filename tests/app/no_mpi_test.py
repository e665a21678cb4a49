"""The program as BBPPI_MPI=OFF links it."""

import os
import subprocess
import unittest

from tests.support.built import BUILD, MPI_ENVIRONMENT, cached, main, run

PROGRAM = BUILD / "tests/bbppi_without_mpi"


class WithoutMpi(unittest.TestCase):
    def launched(self, ranks, *arguments):
        command = [cached("MPIEXEC_EXECUTABLE"), "-n", str(ranks), PROGRAM, *arguments]
        environment = os.environ | MPI_ENVIRONMENT
        return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")

    def test_computes_alone_and_as_the_only_rank(self):
        arguments = ("--digit", "1e6", "--count", "14", "--verify")
        self.assertEqual(run(PROGRAM, *arguments), "26C65E52CB4593\n")
        self.assertEqual(self.launched(1, *arguments).stdout, "26C65E52CB4593\n")

    def test_refuses_several_ranks_with_the_reason(self):
        for command in ("--digit 1", "hash --up-to 9", "selftest", "calibrate"):
            with self.subTest(command):
                done = self.launched(2, *command.split())
                self.assertEqual((done.returncode, done.stdout), (1, ""))
                self.assertIn("2 tasks were started, but this bbppi was built without", done.stderr)


if __name__ == "__main__":
    main()
