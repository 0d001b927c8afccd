"""Each predictor sorted once, for every tree that will be grown on it.

A key is `rank << 32 | row`. Equal values or levels share a rank, and blanks come last.
Growth partitions the keys stably, so a node is one range, still sorted, in every predictor.
Where a node looks at few of the predictors, it is quicker to sort its rows by their ranks in those alone.
"""

import numpy as np

from leafbook_engine.core.arrays import Codes, Flags, Floats, Ints
from leafbook_engine.core.kernel import CancelFlag, cancel_flag, inner_kernel, is_raised, kernel
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.threads import map_on_threads, threads_for

ROW = 0xFFFFFFFF
RANK_SHIFT = 32
BLANK_RANK = 0x7FFFFFFF
MOST_DIGIT_BITS = 11
_FEWEST_FOR_RADIX_SORT = 32


def sort_keys(matrix: Floats, threads: int, progress: Progress) -> Ints:
    """[predictor + 1, row]. The extra line lists the rows themselves."""
    predictors, rows = matrix.shape
    keys = np.empty((predictors + 1, rows), np.int64)
    keys[predictors] = np.arange(rows)
    row_bits = rows.bit_length()

    def sort(predictor: int) -> None:
        progress.check()
        values, line = matrix[predictor], keys[predictor]
        # Sorting integers is three times as fast as argsort, and leaves equal values in row order.
        _pack(values, values.view(np.int64), row_bits, line)
        line.sort()
        if not _rank(values, (1 << row_bits) - 1, line):
            # Many values differ only in the bits that made room for the row. The rest are in order already.
            order = line & ((1 << row_bits) - 1)
            line[:] = order[np.argsort(values[order], kind="stable")]
            _rank(values, ROW, line)

    map_on_threads(sort, range(predictors), threads_for(matrix.size, threads))
    return keys


def keys_of_weighted_rows(keys: Ints, weights: Floats, progress: Progress) -> Ints:
    """A copy that holds only the rows with weight, for a tree to consume."""
    is_kept = weights > 0
    kept = np.empty((len(keys), np.count_nonzero(is_kept)), np.int64)
    _keep(keys, is_kept, kept, cancel_flag(progress))
    progress.check()
    return kept


def ranks_of_rows(keys: Ints, progress: Progress) -> Codes:
    """[predictor, row]."""
    ranks = np.empty(keys[:-1].shape, np.int32)
    for line, its_ranks in zip(keys, ranks, strict=False):
        progress.check()
        _fill_ranks(line, its_ranks)
    return ranks


@kernel
def renumber(keys: Ints, start: int, end: int, new_numbers: Codes) -> None:
    """Number a node's rows from 0, in the same order. `new_numbers` [row] is working space."""
    for place in range(start, end):
        new_numbers[keys[-1, place]] = place - start
    for line in range(len(keys)):
        its_keys = keys[line][start:end]
        if its_keys[0] ^ its_keys[-1] <= ROW and line < len(keys) - 1:
            continue  # a constant predictor's keys are no longer kept up, and may name any rows
        for place in range(len(its_keys)):
            key = its_keys[place]
            its_keys[place] = key & ~ROW | np.uint32(new_numbers[key & ROW])


@kernel
def _pack(values: Floats, bits: Ints, row_bits: int, packed: Ints) -> None:
    """An integer that sorts as the value does, its last bits replaced by the row."""
    for row in range(len(values)):
        size = bits[row] & 0x7FFFFFFFFFFFFFFF
        ordered = -size if values[row] < 0 else size
        if np.isnan(values[row]):
            ordered = 0x7FFFFFFFFFFFFFFF
        packed[row] = ordered >> row_bits << row_bits | row


@inner_kernel
def _rise(values: Floats, row_mask: int, one: int, other: int) -> int:
    """The sign of the change in value from one packed row to the next, if only their last bits could tell."""
    # Where the rest tells, row 0 is read in their place. That spares a trip to memory, and takes no branch.
    mask = row_mask if one ^ other <= row_mask and one ^ other >= 0 else 0
    before, after = values[np.uint64(one & mask)], values[np.uint64(other & mask)]
    return int((after > before) | (mask == 0)) - int(after < before)


@kernel
def _rank(values: Floats, row_mask: int, line: Ints) -> bool:
    """Turn packed, sorted rows into keys. False, with the rows still packed, if many are out of order."""
    present = len(line)
    while present and np.isnan(values[line[present - 1] & row_mask]):
        present -= 1
    moves_left = present
    for start in range(1, present):
        place = start
        while place and _rise(values, row_mask, line[place - 1], line[place]) < 0:
            line[place - 1], line[place] = line[place], line[place - 1]
            place -= 1
        if (moves_left := moves_left - (start - place)) < 0:
            return False
    rank, previous = 1, line[0] if present else 0
    for place in range(present):
        rank += _rise(values, row_mask, previous, line[place])
        previous = line[place]
        line[place] = rank << RANK_SHIFT | previous & row_mask
    for place in range(present, len(line)):
        line[place] = BLANK_RANK << RANK_SHIFT | line[place] & row_mask
    return True


@kernel
def _keep(keys: Ints, is_kept: Flags, kept: Ints, cancel: CancelFlag) -> None:
    for predictor in range(len(keys)):
        if is_raised(cancel):
            return
        line, kept_line = keys[predictor], kept[predictor]
        count = place = np.uint64(0)
        while count < np.uint64(len(kept_line)):
            kept_line[count] = line[place]
            count += np.uint64(is_kept[line[place] & ROW])
            place += np.uint64(1)


@inner_kernel
def sort_rows(ranks: Codes, rows: Ints, keys: Ints, spare: Ints, counts: Ints) -> None:
    """Fill `keys` for one predictor, just as partitioning would have left them. `rows` are rising."""
    size, any_rank = len(rows), 0
    for place in range(size):
        rank = ranks[np.uint64(rows[place])]
        spare[place] = rank << RANK_SHIFT | rows[place]
        any_rank |= (rank + 1) & BLANK_RANK  # a blank's low bits are all set, so it needs no more of them
    if size <= _FEWEST_FOR_RADIX_SORT:
        # Counting the smaller keys has no branch to mispredict, and compiles to vector instructions.
        for place in range(size):
            smaller = np.uint64(0)
            for other in range(size):
                smaller += np.uint64(spare[other] < spare[place])
            keys[smaller] = spare[place]
        return

    bits = _bit_length(any_rank | 1)
    passes = -(-bits // min(_bit_length(size) + 1, MOST_DIGIT_BITS))
    digit_bits = -(-bits // passes)
    source, into = spare[:size], keys
    for each in range(passes):
        sort_by_digit(source, into, RANK_SHIFT + each * digit_bits, counts[: 1 << digit_bits])
        source, into = into, source
    if passes % 2 == 0:
        for place in range(size):
            keys[place] = spare[place]


@inner_kernel
def _bit_length(number: int) -> int:
    length = 0
    while number >> length:
        length += 1
    return length


@inner_kernel
def sort_by_digit(source: Ints, into: Ints, shift: int, counts: Ints) -> None:
    for digit in range(len(counts)):
        counts[digit] = 0
    for key in source:
        counts[np.uint64(key >> shift & (len(counts) - 1))] += 1
    before = 0
    for digit in range(len(counts)):
        counts[digit], before = before, before + counts[digit]
    for key in source:
        its_digit = np.uint64(key >> shift & (len(counts) - 1))
        into[np.uint64(counts[its_digit])] = key
        counts[its_digit] += 1


@kernel
def _fill_ranks(line: Ints, ranks: Codes) -> None:
    for key in line:
        ranks[key & ROW] = key >> RANK_SHIFT
