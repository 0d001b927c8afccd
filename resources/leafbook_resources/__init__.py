"""Files that ship with Leafbook: icons, themes, sample workbooks and the user guide."""

from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent.resolve()  # in a macOS bundle it is a link
GUIDE = FOLDER / "guide"
NOTICES = FOLDER / "third-party-notices.txt"  # made when the app is packaged


@dataclass(frozen=True)
class Sample:
    """A workbook of synthetic data to try Leafbook on."""

    title: str
    description: str
    path: Path
    target: str


CUSTOMER_CHURN = Sample(
    "Customer churn",
    "Which broadband customers leave, and why?",
    FOLDER / "samples" / "Customer churn.xlsx",
    "Churned",
)
HOUSE_PRICES = Sample(
    "House prices",
    "What sets the price of a home?",
    FOLDER / "samples" / "House prices.xlsx",
    "Price",
)
SAMPLES = (CUSTOMER_CHURN, HOUSE_PRICES)
