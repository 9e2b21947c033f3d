"""The `textgauge` program."""

import signal
import sys

from ._native import run_program


def main() -> None:
    """Run the program on this process's arguments, and exit."""
    # Python's own handler would wait until the program returns.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(run_program(["textgauge", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
