"""Runs topics and prints a Markdown table for each.

A topic is a module here with a `run(plan)` that prints its table, and a name in TOPICS.
"""

import argparse
import os
import platform
from importlib import import_module

from tests.benchmarks import THREADS
from tests.benchmarks.plan import Plan

TOPICS = [
    "tree",
    "forest",
    "bagging",
    "adaboost",
    "prediction",
    "boosting",
    "effects",
    "reading",
    "scaling",
    "window",
    "accuracy",
    "export",
    "commands",
    "cycles",
    "best",
]
QUICK_TOPICS = TOPICS[: TOPICS.index("export")]  # those that have a target against a peer or the clock


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks")
    parser.add_argument(
        "--quick", action="store_true", help="every target in a few minutes, on fewer trees and rows"
    )
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help=f"a topic ({', '.join(TOPICS)}), or TOPIC:CASE,CASE for some of its cases; all by default",
    )
    arguments = parser.parse_args()
    chosen = [
        name.partition(":") for name in arguments.names or (QUICK_TOPICS if arguments.quick else TOPICS)
    ]
    if unknown := [topic for topic, _, _ in chosen if topic not in TOPICS]:
        parser.error(f"there is no topic {unknown[0]!r}")

    # The libraries read these as they load, which is why topics are imported only now.
    os.environ["OMP_NUM_THREADS"] = str(THREADS)
    os.environ.pop("OPENBLAS_CORETYPE", None)
    os.environ.pop("OPENBLAS_L2_SIZE", None)

    _prepare_engine()
    system = f"{platform.platform()}, Python {platform.python_version()}"
    print(f"{system}, {os.cpu_count()} cores, {THREADS} threads")
    for topic, _, cases in chosen:
        plan = Plan(arguments.quick, frozenset(cases.split(",")) - {""})
        import_module(f"tests.benchmarks.{topic}").run(plan)


def _prepare_engine():
    """So that no case is charged with the time or memory of loading the kernels."""
    from leafbook_engine.analysis.methods import TREE_METHODS
    from leafbook_engine.analysis.warm_up import EFFECTS, warm_up
    from leafbook_engine.core.progress import Progress
    from leafbook_engine.core.threads import prefer_threads

    prefer_threads(THREADS)
    for name in (*(each.name for each in TREE_METHODS), EFFECTS):
        warm_up(name, Progress())


if __name__ == "__main__":
    main()
