"""The diagconv command, which the package carries with it."""

import os
import signal
import subprocess
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "bin", "diagconv")
    if sys.platform == "win32":  # where exec would not wait for the program
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the program gets Ctrl-C too
        sys.exit(subprocess.call([program + ".exe", *sys.argv[1:]]))
    for number in signal.SIGPIPE, signal.SIGXFSZ:  # Python ignores these, and exec would keep that
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
