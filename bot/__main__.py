"""The entry point of `tonecheck` and `python -m bot`."""

import signal
import sys


def main() -> None:
    # SIGHUP reloads a running bot's rules, but would kill one that is still importing. Ignoring
    # it loses nothing, since the rules have not been read yet.
    if sys.argv[1:2] == ["serve"] and hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    from bot import cli

    cli.main()


if __name__ == "__main__":
    main()
