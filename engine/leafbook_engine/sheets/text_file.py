"""The cells of a CSV, TSV or other delimited text file.

The first rows are kept as text, because titles and the header are among them. They also show which columns
hold plain numbers, and pandas' C parser converts the rest of those without making a string of each cell.
"""

import csv
import io
import locale
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import BinaryIO, TextIO

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes
from charset_normalizer.utils import iana_name

from leafbook_engine.core.errors import InputError
from leafbook_engine.core.progress import Progress
from leafbook_engine.sheets.cells import Cells, Grid
from leafbook_engine.sheets.limits import check_bytes, check_size
from leafbook_engine.sheets.pasted import Pasted
from leafbook_engine.sheets.sheet import Dialect
from leafbook_engine.sheets.words import looks_like_value, means_no_value

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "vertical bars", ",": "commas", " ": "spaces"}

_HEAD_ROWS = 500
_TITLE_ROWS = 50
_BLOCK_BYTES = 65_536
_MOST_VERBATIM_BYTES = 20_000_000
_CHUNK_CELLS = 1_000_000
_SPARE_COLUMNS = 2  # room for a later row that has more cells than any of the first
_COMMA_NUMBER = re.compile(r"-?\d+(?:,\d+)?")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


def read_text_file(
    path: Path, encoding: str | None, progress: Progress, verbatim: bool = False
) -> tuple[Grid, Dialect]:
    """`verbatim` keeps every number's spelling, unless the file is so large that this would be slow."""
    check_bytes(path.name, path.stat().st_size)
    with path.open("rb") as file:
        height = _count_lines(file, path.name)
    encoding = encoding or _detect_encoding(path)
    progress.report(0.1)
    try:
        with path.open(encoding=encoding) as stream, _explaining_failure(path.name):
            verbatim = verbatim and path.stat().st_size <= _MOST_VERBATIM_BYTES
            grid, separator = _read(stream, path, height, progress.part(0.1, 1), verbatim)
    except LookupError as error:
        raise InputError(f'"{encoding}" is not a text encoding; use one such as utf-8 or cp1252.') from error
    except UnicodeError as error:
        raise InputError(f"{path.name} is not {encoding} text; choose another encoding.") from error
    return grid, Dialect(encoding, separator)


def read_pasted(pasted: Pasted, progress: Progress, verbatim: bool = False) -> Grid:
    content = pasted.text.encode(errors="replace")
    with io.TextIOWrapper(io.BytesIO(content), "utf-8") as stream, _explaining_failure(pasted.name):
        return _read(stream, pasted, _count_lines(io.BytesIO(content), pasted.name), progress, verbatim)[0]


@contextmanager
def _explaining_failure(name: str) -> Iterator[None]:
    try:
        yield
    except (csv.Error, pd.errors.ParserError) as error:
        cause = (
            "a row with too many cells" if "fields" in str(error) else "a quotation mark that never closes"
        )
        raise InputError(f"{name} has {cause}; correct it, or save the file again from Excel.") from error


def _count_lines(file: BinaryIO, name: str) -> int:
    lines = 1
    while block := file.read(_BLOCK_BYTES):
        codes = np.frombuffer(block, np.uint8)  # ten times as quick as bytes.count
        lines += int(np.count_nonzero(codes == ord("\n")) or np.count_nonzero(codes == ord("\r")))
        check_size(name, lines, 1)
    return lines


def _detect_encoding(path: Path) -> str:
    with path.open("rb") as file:
        # Blocks of plain ASCII say nothing about the encoding, and would hold a large file in memory.
        blocks = iter(lambda: file.read(_BLOCK_BYTES), b"")
        sample = b"".join(block for block in map(bytes, blocks) if not block.isascii())
    # Unrestricted detection garbles short Western files, and tables look messy to it, hence the threshold.
    likely = ["ascii", "utf_8", "utf_16", iana_name(locale.getencoding(), strict=False), "cp1252", "cp932"]
    matches = from_bytes(sample, cp_isolation=likely, threshold=math.inf, preemptive_behaviour=False)
    # Its own ranking needs prose. Bytes are not valid UTF by chance, and a wrong code page mixes alphabets.
    match = min(
        matches,
        key=lambda each: ("utf" not in each.encoding, len(each.alphabets), likely.index(each.encoding)),
        default=None,
    )
    if match is None:
        raise _not_text(path)
    return match.encoding.replace("_", "-")


def _not_text(path: Path | Pasted) -> InputError:
    return InputError(
        f"{path.name} is not a workbook or readable text; choose its encoding, "
        "or save it from Excel as .xlsx or CSV UTF-8."
    )


def _read(
    stream: TextIO, path: Path | Pasted, height: int, progress: Progress, verbatim: bool
) -> tuple[Grid, str]:
    lines = [stream.readline().removeprefix("\ufeff"), *islice(stream, _HEAD_ROWS - 1)]
    sample = "".join(lines)
    if len(_CONTROL.findall(sample)) > 1 + len(sample) / 100:
        raise _not_text(path)
    if declared := re.fullmatch(r'"?sep=(.)"?\W*', lines[0], re.IGNORECASE):
        separator, lines = declared[1], lines[1:]  # Excel does not count this line as a row
    elif isinstance(path, Pasted):
        is_from_excel = "\t" in sample or not re.search("[,;|]", sample)
        separator = "\t" if is_from_excel else _find_separator(lines, allow_spaces=False)
    else:
        separator = _find_separator(lines, allow_spaces=path.suffix.lower() != ".csv")
    padded = separator == " " or f'{separator} "' in sample

    head = _head(chain(lines, stream), separator, padded)
    check_size(path.name, max(height, len(head)), max(map(len, head)))
    if _has_row_names(head):
        head[0].insert(0, "")
    head_columns = list(zip_longest(*head, fillvalue=""))
    parts = [[Cells.of_texts(np.array(texts, object))] for texts in head_columns]
    if len(head) > _HEAD_ROWS and head_columns:
        parts += [[Cells.of_numbers(np.full(len(head), np.nan))] for _ in range(_SPARE_COLUMNS)]
        for chunk in _chunks(stream, head_columns, separator, padded, verbatim):
            for column, cells in zip(parts, chunk, strict=True):
                column.append(cells)
            progress.report(min(1, sum(len(part.codes) for part in parts[0]) / height))
    # Popping frees each column's chunks as soon as they are joined.
    columns = [Cells.joined(parts.pop(0)) for _ in range(len(parts))]
    return Grid(columns), separator


def _find_separator(lines: list[str], allow_spaces: bool) -> str:
    """The separator that gives the most rows the same number of cells."""
    lines = [line.strip(" \n") for line in lines if line.strip()]
    if "," in "".join(lines) and "," not in lines[0] and all(map(_COMMA_NUMBER.fullmatch, lines[1:])):
        return ";"  # one column, whose commas are decimal marks

    def agreeing_rows(separator: str) -> int:
        widths = Counter(map(len, csv.reader(lines, delimiter=separator, skipinitialspace=True)))
        single = widths.pop(1, 0)
        return max(widths.values(), default=0) if 2 * widths.total() >= single else 0

    best = max("\t;|,", key=agreeing_rows)
    if agreeing_rows(best):
        return best
    has_values = any(looks_like_value(word) for line in lines[-1:] for word in line.split())
    is_regular = has_values and " " in lines[0] and agreeing_rows(" ") >= max(2, len(lines) - 1)
    return " " if allow_spaces and is_regular else ","


def _head(lines: Iterable[str], separator: str, padded: bool) -> list[list[str]]:
    # The added line reads as an empty row, unless an open quotation mark swallows it.
    reader = csv.reader(chain(lines, ["\n"]), delimiter=separator, skipinitialspace=padded)
    rows = list(islice(reader, _HEAD_ROWS + 1))
    if len(rows) <= _HEAD_ROWS and rows[-1]:
        raise csv.Error("unclosed quotation mark")
    return rows


def _has_row_names(head: list[list[str]]) -> bool:
    """Whether the header lacks a field for a first column of distinct names, as R writes it."""
    header, rows = head[0], [row for row in head[1:] if row]
    return (
        len(rows) > 1
        and len(header) > 1  # one cell alone is more likely a title
        and all(header)
        and {len(row) for row in rows} == {len(header) + 1}
        and any(row[-1].strip() for row in rows)
        and len({row[0] for row in rows}) == len(rows)
        and not any(map(looks_like_value, header))
    )


def _chunks(
    stream: TextIO, head_columns: list[tuple[str, ...]], separator: str, padded: bool, verbatim: bool
) -> Iterator[list[Cells]]:
    plain = {
        mark: {n for n, texts in enumerate(head_columns) if _are_plain_numbers(texts, mark, separator)}
        for mark in ".,".replace(separator, "")
    }
    decimal = max(plain, key=lambda mark: len(plain[mark]))
    columns = range(len(head_columns) + _SPARE_COLUMNS)
    with pd.read_csv(
        stream,
        sep=separator,
        decimal=decimal,
        skipinitialspace=padded,
        header=None,
        names=list(columns),
        dtype={n: object for n in range(len(head_columns)) if verbatim or n not in plain[decimal]},
        keep_default_na=False,
        na_values=[""],
        skip_blank_lines=False,
        low_memory=False,
        chunksize=max(1, _CHUNK_CELLS // len(columns)),
    ) as chunks:
        for chunk in chunks:
            if len(chunk) and not isinstance(chunk.index, pd.RangeIndex):
                raise csv.Error("too many fields")  # pandas makes an index of the first row's surplus
            yield [
                Cells.of_numbers(values.to_numpy(np.float64))
                if values.dtype.kind in "iuf"
                else Cells.of_texts(values)
                for _, values in chunk.items()
            ]


def _are_plain_numbers(head_texts: tuple[str, ...], mark: str, separator: str) -> bool:
    """Whether a column's spelling is safe to forget."""
    texts = {text.strip() for text in head_texts[_TITLE_ROWS:] if not means_no_value(text.strip().lower())}
    plain = re.compile(rf"-?(?:0|[1-9][0-9]{{0,14}})(?:[{mark}][0-9]+)?(?:[eE][-+]?[0-9]+)?")
    if not all(map(plain.fullmatch, texts)):
        return False
    if fractions := [text for text in texts if mark in text]:
        maybe_thousands = re.compile(r"-?[1-9][0-9]{0,2}[.,][0-9]{3}")
        return not all(map(maybe_thousands.fullmatch, fractions))
    # Whole numbers of one length may be codes with leading zeros further down. Outside comma-separated
    # files, small whole numbers may be followed by 1.234 that means a thousand and more.
    return separator == "," and len(set(map(len, texts))) > 1
