"""Gets the engine ready in the background, after the window has shown."""

import gc
import threading
from importlib import import_module

from leafbook_app.jobs.processes import Processes
from leafbook_engine.core.progress import Progress

_POLL_SECONDS = 0.02


def _compile(method: str, progress: Progress) -> None:
    """In a helper process, which ends before the compiler's garbage could matter."""
    from leafbook_engine.analysis.warm_up import warm_up

    gc.disable()
    warm_up(method, progress)


class EngineStart:
    """Each stage runs once, on the thread of the first job that needs it, while others wait."""

    def __init__(self, processes: Processes) -> None:
        self._processes = processes
        self._importing = threading.Lock()
        self._compiling = threading.Lock()
        self._ready: set[str] = set()

    @property
    def is_loading(self) -> bool:
        return not self._ready

    def everything(self, progress: Progress) -> None:
        self._processes.keep_one_ready()
        with self._importing:
            from leafbook_engine.analysis.methods import METHODS
            from leafbook_engine.analysis.warm_up import EFFECTS, needs_compiling

        if needs_compiling("tree"):  # the longest wait of a first launch, so nothing goes before it
            self.kernels("tree", progress)
        self.imports()
        for method in METHODS:
            if method.family is None:  # the others' libraries load on first use
                self.kernels(method.name, progress)
        self.kernels(EFFECTS, progress)

    def imports(self) -> None:
        # One thread at a time: two that import the same circular packages can see them half-made.
        with self._importing:
            import_module("leafbook_app.shell.workspace")

    def kernels(self, method: str, progress: Progress) -> None:
        from leafbook_engine.analysis.warm_up import needs_compiling, warm_up

        waiting = progress.part(0, 0, "Getting ready; this takes longest the first time")
        while method not in self._ready:
            waiting.report(0)
            if not self._compiling.acquire(timeout=_POLL_SECONDS):
                continue
            try:
                if needs_compiling(method):
                    self._processes.call(_compile, progress.silent(), method)
                if method not in self._ready:
                    warm_up(method, progress.apart())
                if self.is_loading:
                    gc.freeze()  # modules live for ever, and walking them would take the collector 100 ms
                self._ready.add(method)
            finally:
                self._compiling.release()
