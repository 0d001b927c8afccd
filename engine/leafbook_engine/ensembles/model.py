"""A fitted ensemble."""

from dataclasses import dataclass

from leafbook_engine.core.arrays import Floats, Ints
from leafbook_engine.core.number_style import figure
from leafbook_engine.trees.sums import TreeSum, TreeSumModel


@dataclass(frozen=True, eq=False)
class History:
    """Error as trees are added. A fit publishes it through its Progress as it grows."""

    measure: str  # such as "RMSE" or "Log loss"
    trees: Ints  # the sizes at which it was measured; rounds, where a round has a tree per class
    errors: dict[str, Floats]  # by "Training", "Validation", "Out-of-bag" or "Held-out"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EnsembleModel(TreeSumModel):
    members: TreeSum
    noun: str  # such as "random forest"
    history: History
    rounds: int  # of the history, those that the model keeps
    ending: str  # a sentence on why it has this many trees
    out_of_bag: Floats | None = None  # outputs for the training rows; NaN for a row that every tree saw

    @property
    def tree_sum(self) -> TreeSum:
        return self.members

    @property
    def description(self) -> str:
        return f"{figure(len(self.members.trees))}-tree {self.noun}"
