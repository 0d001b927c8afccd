"""The helper process that fits inside libraries. It imports this module, which must stay light."""

import multiprocessing
import os

import pytest

from leafbook_app.jobs.processes import Processes
from leafbook_engine.core.errors import Cancelled, InputError
from leafbook_engine.core.progress import Progress


def process_id(progress):
    return os.getpid()


def cancelled_midway(progress):
    while True:
        progress.report(0.5)


def missing_file(progress):
    raise FileNotFoundError(2, "No such file")


def die(progress):
    os._exit(1)


@pytest.fixture
def processes():
    processes = Processes()
    yield processes
    processes.shut_down()


def test_a_helper_that_dies_gives_a_message(processes):
    with pytest.raises(InputError, match="could not be finished"):
        processes.call(die, Progress())


def test_a_call_passes_on_its_own_error_and_leaves_a_helper_ready(processes):
    with pytest.raises(FileNotFoundError):
        processes.call(missing_file, Progress())
    assert len(multiprocessing.active_children()) == 1


def test_library_fits_share_one_helper_until_one_is_cancelled(processes):
    cancelling = Progress(lambda *_: cancelling.cancel())
    first = processes.isolate(process_id, Progress())
    assert processes.isolate(process_id, Progress()) == first != os.getpid()
    with pytest.raises(Cancelled):
        processes.isolate(cancelled_midway, cancelling)
    assert first not in [each.pid for each in multiprocessing.active_children()]
