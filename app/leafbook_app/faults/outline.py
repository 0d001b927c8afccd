"""What is safe to tell of an error: its kind, and where in the code it arose.

Messages, notes and arguments are left out whole. They quote cells and the names of columns, sheets and files,
in too many ways to be weeded.
"""

import traceback
from collections.abc import Iterator

_MOST_FRAMES = 40  # of each error, the innermost
_MOST_ERRORS = 8
_FROM_HELPER = "outline_from_helper"


def outline(error: BaseException) -> str:
    return "\n".join(_lines(error, "", []))


def keep_outline(error: BaseException) -> None:
    """Before it is sent to another process, since pickling drops its frames and causes."""
    setattr(error, _FROM_HELPER, outline(error))


def _lines(error: BaseException, relation: str, seen: list[BaseException]) -> Iterator[str]:
    if len(seen) == _MOST_ERRORS or any(error is each for each in seen):
        return
    seen.append(error)
    kind = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    has_code = isinstance(error, OSError) and isinstance(error.errno, int)
    yield f"{relation}{kind}" + (f" {getattr(error, 'errno', '')}" if has_code else "")
    for frame, line in list(traceback.walk_tb(error.__traceback__))[-_MOST_FRAMES:]:
        # The module, and not its path, which has the user's name in it.
        yield f"  {frame.f_globals.get('__name__')}, line {line}, in {frame.f_code.co_qualname}"
    if from_helper := vars(error).get(_FROM_HELPER):
        yield f"in a helper process: {from_helper}"
    if (cause := error.__cause__ or error.__context__) is not None:
        yield from _lines(cause, "after ", seen)
    for member in error.exceptions if isinstance(error, BaseExceptionGroup) else ():
        yield from _lines(member, "including ", seen)
