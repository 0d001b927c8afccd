"""The public tables on which accuracy is judged. They are kept beside the checkout, never in it."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

from leafbook_engine import read_table
from tests.benchmarks.shapes import TARGET, Data
from tests.public_data import PUBLIC_DATA


@dataclass(frozen=True)
class RealFile:
    name: str
    path: str
    target: str
    has_classes: bool = False
    unused: tuple[str, ...] = ()  # IDs, and columns that give the target away
    is_slow: bool = False

    is_headline = False

    @property
    def title(self):
        rows, columns = self.make().training.shape
        return f"{self.name}, {rows:,} × {columns - 1}"

    def make(self):
        """For a race, as a Shape does."""
        return replace(next(self.partitions([0])), validation=None)

    def partitions(self, seeds):
        """For each seed, 50% of the rows to train, 25% to validate and 25% to test."""
        table = _read(self.path)
        frame = table.drop(columns=[self.target, *self.unused])
        frame.columns = [f"x{place}" for place in range(frame.shape[1])]  # some peers refuse punctuation
        for name in frame.select_dtypes(exclude="number"):
            frame[name] = frame[name].astype("str").astype("category")
        frame[TARGET] = pd.factorize(table[self.target])[0] if self.has_classes else table[self.target]
        classes = frame[TARGET].nunique() if self.has_classes else 0
        for seed in seeds:
            order = np.random.default_rng(seed).permutation(len(frame))
            parts = np.split(order, [len(frame) // 2, len(frame) * 3 // 4])
            training, validation, test = (frame.iloc[rows] for rows in parts)
            yield Data(training, test, classes, validation)


@cache
def _read(path):
    return read_table(PUBLIC_DATA / path).frame


def real_files_in(plan):
    """For races. The case "real" is all of them."""
    wanted = (each for each in REAL_FILES if plan.includes(each.name, slow=True) or "real" in plan.cases)
    return list(wanted) if PUBLIC_DATA.is_dir() else []


REAL_FILES = (
    RealFile("boston", "analyst/BostonHousing.xlsx", "MEDV", unused=("CAT. MEDV",)),
    RealFile("cancer", "analyst/xlminer_RT_cancer.xlsx", "TARGET_deathRate"),
    RealFile("ames", "analyst/AmesHousing.xls", "SalePrice", unused=("Order", "PID"), is_slow=True),
    RealFile("roxbury", "analyst/WestRoxbury.csv", "TOTAL VALUE", unused=("TAX",)),
    RealFile("diamonds", "analyst/diamonds.csv", "price", unused=("Column A",), is_slow=True),
    RealFile("credit", "analyst/GermanCredit.csv", "RESPONSE", True, ("OBS#",)),
    RealFile("ebay", "analyst/eBayAuctions.xls", "Competitive?", True),
    RealFile("bank", "analyst/bank-additional.csv", "y", True),
    RealFile("churn", "analyst/Telco-Customer-Churn.csv", "Churn", True, ("customerID",), is_slow=True),
    RealFile("adult", "analyst/xlminer_CT_adult.xlsx", "income", True, is_slow=True),
    RealFile("dropout", "analyst/student_dropout.csv", "Target", True, is_slow=True),
)
