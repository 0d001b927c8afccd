"""Runs a parsed command."""

import io
import os
import sys
from argparse import Namespace
from typing import Any

from leafbook_app.cli.arguments import BAD_INPUT
from leafbook_engine.core.errors import InputError
from leafbook_engine.data.reading import read_table


def run(arguments: Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack the letters of a column's name
    reading = _reading(arguments)
    try:
        # Imported late, so that `inspect` does not wait for Numba.
        if arguments.command == "inspect":
            from leafbook_app.cli.inspect_command import inspect

            print(inspect(read_table(arguments.file, **reading), arguments.json))
        elif arguments.command == "score":
            from leafbook_app.cli.score_command import score

            print(score(arguments, reading))
        else:
            from leafbook_app.cli.fit_command import fit

            print(fit(arguments, reading))
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again at exit
    except InputError as error:
        print(" ".join(str(error).split("\n")), file=sys.stderr)
        return BAD_INPUT
    return 0


def _reading(arguments: Namespace) -> dict[str, Any]:
    """The arguments of `read_table` that the user gave."""
    reading = {
        "sheet": arguments.sheet,
        "cells": arguments.cells,
        "header": arguments.header,
        "totals": arguments.keep_totals or None,
        "encoding": arguments.encoding,
        "decimal": arguments.decimal,
        "day_first": arguments.date_order and arguments.date_order == "dmy",
    }
    return {name: value for name, value in reading.items() if value is not None}
