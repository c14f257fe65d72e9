"""Runs `flipdrop NAME ...` as the `main` of the module flipdrop.NAME.command."""

import importlib
import signal
import sys

from flipdrop.program import EXIT_FINDING, EXIT_TROUBLE, Finding, Trouble


def main(arguments: list[str]) -> int:
    name, *rest = arguments
    # Names from users' files need not be valid in the terminal's encoding.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[attr-defined]
    try:
        status: int = importlib.import_module(f"flipdrop.{name}.command").main(rest)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        signal.raise_signal(signal.SIGPIPE)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except Finding as finding:
        print(f"flipdrop: {finding}", file=sys.stderr)
        return EXIT_FINDING
    except Trouble as trouble:
        print(f"flipdrop: {trouble}", file=sys.stderr)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"flipdrop: {place}{error.strerror or error}", file=sys.stderr)
    return EXIT_TROUBLE


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
