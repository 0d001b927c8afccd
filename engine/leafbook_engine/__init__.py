"""Leafbook's engine: everything that computes.

Names resolve on first use, so that the window can show before pandas and Numba load.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from leafbook_engine.analysis.fitting import fit
    from leafbook_engine.core.errors import InputError
    from leafbook_engine.data.reading import read_table
    from leafbook_engine.effects.interface import ice, partial_dependence
    from leafbook_engine.ensembles.additive.options import GamOptions
    from leafbook_engine.ensembles.boosting.options import GradientBoostingOptions
    from leafbook_engine.ensembles.options import AdaBoostOptions, BaggingOptions, ForestOptions
    from leafbook_engine.families.learner_options import (
        BayesOptions,
        DiscriminantOptions,
        EcocOptions,
        GaussianProcessOptions,
        KernelOptions,
        NeighboursOptions,
        NeuralOptions,
        OneClassSvmOptions,
        SvmOptions,
    )
    from leafbook_engine.families.linear_options import (
        GlmmOptions,
        GlmOptions,
        LinearOptions,
        MixedOptions,
        NonlinearOptions,
        RegularizedOptions,
    )
    from leafbook_engine.trees.options import TreeOptions

__all__ = [
    "AdaBoostOptions",
    "BaggingOptions",
    "BayesOptions",
    "DiscriminantOptions",
    "EcocOptions",
    "ForestOptions",
    "GamOptions",
    "GaussianProcessOptions",
    "GlmOptions",
    "GlmmOptions",
    "GradientBoostingOptions",
    "InputError",
    "KernelOptions",
    "LinearOptions",
    "MixedOptions",
    "NeighboursOptions",
    "NeuralOptions",
    "NonlinearOptions",
    "OneClassSvmOptions",
    "RegularizedOptions",
    "SvmOptions",
    "TreeOptions",
    "fit",
    "ice",
    "partial_dependence",
    "read_table",
]

_MODULES = {
    "AdaBoostOptions": "ensembles.options",
    "BaggingOptions": "ensembles.options",
    "ForestOptions": "ensembles.options",
    "GamOptions": "ensembles.additive.options",
    "GradientBoostingOptions": "ensembles.boosting.options",
    "GlmOptions": "families.linear_options",
    "GlmmOptions": "families.linear_options",
    "LinearOptions": "families.linear_options",
    "MixedOptions": "families.linear_options",
    "NonlinearOptions": "families.linear_options",
    "RegularizedOptions": "families.linear_options",
    "BayesOptions": "families.learner_options",
    "DiscriminantOptions": "families.learner_options",
    "EcocOptions": "families.learner_options",
    "GaussianProcessOptions": "families.learner_options",
    "KernelOptions": "families.learner_options",
    "NeighboursOptions": "families.learner_options",
    "NeuralOptions": "families.learner_options",
    "OneClassSvmOptions": "families.learner_options",
    "SvmOptions": "families.learner_options",
    "InputError": "core.errors",
    "TreeOptions": "trees.options",
    "fit": "analysis.fitting",
    "ice": "effects.interface",
    "partial_dependence": "effects.interface",
    "read_table": "data.reading",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
