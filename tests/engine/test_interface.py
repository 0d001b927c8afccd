"""What `leafbook_engine` exports."""

import leafbook_engine
from leafbook_engine.analysis.methods import METHODS


def test_every_method_can_be_chosen_from_python():
    exported = [getattr(leafbook_engine, name) for name in leafbook_engine.__all__]
    assert [each.name for each in METHODS if each.options not in exported] == []
