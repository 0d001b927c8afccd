"""The class of interest in a label. "Yes rate" reads well, but "1 rate" does not."""

from leafbook_engine.data.target import Target


def positive_rows(target: Target) -> str:
    """'Yes rows', or 'the 1s'."""
    name = target.class_names[target.positive]
    return f"the {name}s" if name.isdecimal() else f"{name} rows"


def result_name(target: Target, of: str = "") -> str:
    """What some rows' outcomes come to: 'Yes rate', 'Rate of 1s', or with `of`, 'Training average'."""
    if not target.classes:
        return f"{of} average" if of else "Average"
    name = target.class_names[target.positive]
    if name[:1].isalpha():
        return f"{of} {name} rate".lstrip()
    return f"{f'{of} rate' if of else 'Rate'} of {name}{'s' * name.isdecimal()}"
