"""The command's entry. It imports the rest late, so that Ctrl-C is caught from the start."""

import sys

_INTERRUPTED = 130  # how typer exits on Ctrl-C


def main() -> None:
    try:
        from wolfagents_ui import cli

        cli.main()
    except (KeyboardInterrupt, SystemExit) as stopped:
        if isinstance(stopped, SystemExit) and stopped.code != _INTERRUPTED:
            raise
        print("Stopped.", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
