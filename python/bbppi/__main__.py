"""The `bbppi` command, which is a program inside the package."""

import os
import sys
from pathlib import Path


def main() -> None:
    program = str(Path(__file__).with_name("bbppi"))
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
