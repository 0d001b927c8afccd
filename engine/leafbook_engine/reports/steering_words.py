"""What steering by hand costs, in the words that the Tree tab and the workbook share."""

from leafbook_engine.core.number_style import local
from leafbook_engine.core.wording import compact, counted, percent, rounded
from leafbook_engine.trees.model import Change, TreeModel
from leafbook_engine.trees.steering import Below

_SAME = 1e-9  # relative


def direction(change: Change) -> int:
    """1 if the error rises, -1 if it falls."""
    gap = change.error_after - change.error_before
    return 0 if abs(gap) <= _SAME * change.error_before else 1 if gap > 0 else -1


def verdict_text(change: Change) -> str:
    """'2.1% worse'."""
    if not (way := direction(change)):
        return "no change"
    if not change.error_before:
        return "worse"
    share = abs(change.error_after / change.error_before - 1)
    size = local("<0.1%") if share < 0.0005 else percent(share, int(share < 0.1))
    if share >= 9:
        size = f"{compact(share + 1, 2)}×"
    return f"{size} {'worse' if way > 0 else 'better'}"


def dropped_text(model: TreeModel, node: int, below: Below) -> str:
    """What a forced split does to the questions under the node, unless they are grown again."""
    if below is Below.REGROW or (count := int(model.tree.leaf_counts[node]) - 2) < 1:
        return ""
    name = model.schema[model.tree.predictor[node]].name
    split = f"A split on anything but {name}" if below is Below.KEEP else "A split here"
    return f"{split} drops the {counted(count, 'question')} below."


def cost_text(change: Change) -> str:
    return (
        f"{change.measure} {rounded(change.error_before)} → {rounded(change.error_after)} "
        f"({verdict_text(change)}), with {counted(change.leaves_after, 'leaf', 'leaves')}."
    )
