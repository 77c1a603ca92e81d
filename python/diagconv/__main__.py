"""The diagconv command, which the package carries with it."""

import os
import signal
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "bin", "diagconv")
    for number in signal.SIGPIPE, signal.SIGXFSZ:  # Python ignores these, and exec would keep that
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
