"""The `leafbook` entry point: a command if one is named, else the window."""

import os
import sys
from pathlib import Path

from leafbook_app.cli.arguments import COMMANDS, command_parser, window_parser


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    # The engine spreads work over threads itself, and BLAS's own would spin against them and the window.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Each side loads only what it needs: the commands no Qt, and the window no pandas until it shows.
    if arguments and arguments[0] in COMMANDS:
        parsed = command_parser().parse_args(arguments)
        from leafbook_app.cli.commands import run

        return run(parsed)
    if len(arguments) == 2 and arguments[0] == "--self-check":
        from leafbook_app.self_check import self_check

        return self_check(Path(arguments[1]))
    file: Path | None = window_parser().parse_args(arguments).file
    from leafbook_app.shell.launch import launch

    return launch(file)
