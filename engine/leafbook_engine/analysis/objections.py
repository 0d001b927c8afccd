"""Why a method would refuse a study, as far as can be told without fitting or loading a library."""

from leafbook_engine.analysis.methods import method_of
from leafbook_engine.analysis.study import Study
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.options import Options
from leafbook_engine.data.encoding import Predictor
from leafbook_engine.data.partition import Part
from leafbook_engine.families.formula import typed_formula
from leafbook_engine.families.linear_options import NonlinearOptions


def objection(study: Study, options: Options) -> str:
    """Empty if there is none."""
    try:
        if (family := method_of(options).family) is not None:
            family.check(study.target, study.partition.count(Part.TRAINING), bool(study.settings.weights))
        if isinstance(options, NonlinearOptions):
            typed_formula(options, [Predictor(name, study.table.types[name]) for name in study.predictors])
    except InputError as error:
        return str(error)
    return ""
