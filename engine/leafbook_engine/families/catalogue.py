"""The families, and what each can be asked to do. Nothing here loads a library."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal, cast

from leafbook_engine.core.errors import InputError
from leafbook_engine.core.number_style import figure
from leafbook_engine.core.options import Options
from leafbook_engine.core.progress import Progress
from leafbook_engine.data.target import Target
from leafbook_engine.families import learner_options as learners
from leafbook_engine.families import linear_options as linear
from leafbook_engine.families.options import FamilyOptions
from leafbook_engine.families.rules import Learned
from leafbook_engine.model.problem import Problem

Adapter = Callable[[Problem, Any, Progress], Learned]


@dataclass(frozen=True)
class Family:
    name: str
    title: str
    summary: str
    options: type[FamilyOptions]
    adapter: str  # module.function, in `adapters`
    predicts: Literal["anything", "numbers", "categories", "nothing"] = "anything"
    instead: str = "Linear regression"  # for the other kind of target
    most_rows: int | None = None  # of training
    takes_weights: bool = True

    def load(self) -> Adapter:
        module, _, function = self.adapter.partition(".")
        try:
            return cast(Adapter, getattr(import_module(f"{__package__}.adapters.{module}"), function))
        except (ImportError, AttributeError) as error:
            raise InputError(
                f"The library behind {self.title} cannot be loaded; set Leafbook up again."
            ) from error

    def check(self, target: Target, rows: int, has_weights: bool) -> None:
        holds = "categories" if target.classes else "numbers"
        if self.predicts in ("numbers", "categories") and self.predicts != holds:
            raise InputError(
                f"{self.title} predicts {self.predicts}, but '{target.name}' holds {holds}; "
                f"use {self.instead} instead."
            )
        if self.most_rows is not None and rows > self.most_rows:
            other = ", or use Kernel model or Boosting" * target.is_known
            raise InputError(
                f"{self.title} takes at most {figure(self.most_rows)} training rows, "
                f"and there are {figure(rows)}; "
                f"give training a smaller share{other}."
            )
        if has_weights and not self.takes_weights:
            raise InputError(f"{self.title} cannot use weights; remove them, or choose another method.")


_GLM = "Logistic or GLM"

FAMILIES = (
    Family(
        "linear",
        "Linear regression",
        "Least squares, with a coefficient and a p-value for each predictor.",
        linear.LinearOptions,
        "glm.least_squares",
        "numbers",
        _GLM,
    ),
    Family(
        "glm",
        _GLM,
        "Logistic regression for categories; Poisson or gamma regression for counts and amounts.",
        linear.GlmOptions,
        "glm.generalised",
    ),
    Family(
        "regularized",
        "Ridge or lasso",
        "Linear or logistic regression with shrunken coefficients, for tables with many columns.",
        linear.RegularizedOptions,
        "regularized.regularized",
    ),
    Family(
        "mixed",
        "Mixed effects",
        "Linear regression for rows that come in groups, such as stores or patients.",
        linear.MixedOptions,
        "mixed.linear_mixed",
        "numbers",
        "Mixed GLM",
        most_rows=100_000,
        takes_weights=False,
    ),
    Family(
        "glmm",
        "Mixed GLM",
        "Logistic or Poisson regression for rows that come in groups.",
        linear.GlmmOptions,
        "mixed.generalised_mixed",
        most_rows=100_000,
        takes_weights=False,
    ),
    Family(
        "nonlinear",
        "Nonlinear regression",
        "Least squares on a formula that you type, such as a growth curve.",
        linear.NonlinearOptions,
        "nonlinear.nonlinear",
        "numbers",
        _GLM,
    ),
    Family(
        "gp",
        "Gaussian process",
        "A smooth surface of any shape. Accurate on small tables.",
        learners.GaussianProcessOptions,
        "kernels.gaussian_process",
        most_rows=2_000,
        takes_weights=False,
    ),
    Family(
        "kernel",
        "Kernel model",
        "A smooth surface made of random features, for tables too long for a Gaussian process or an SVM.",
        learners.KernelOptions,
        "kernels.random_features",
    ),
    Family(
        "svm",
        "SVM",
        "A support vector machine: a smooth boundary or surface that rests on the hardest rows.",
        learners.SvmOptions,
        "svm.support_vectors",
        most_rows=20_000,
    ),
    Family(
        "ecoc",
        "ECOC",
        "An SVM or a tree for each pair of classes, and a vote among them.",
        learners.EcocOptions,
        "ecoc.one_versus_one",
        "categories",
        "SVM",
        most_rows=20_000,
    ),
    Family(
        "neural",
        "Neural network",
        "A small network of weighted sums that can learn curves and interactions.",
        learners.NeuralOptions,
        "neural.network",
        most_rows=200_000,
    ),
    Family(
        "knn",
        "Nearest neighbours",
        "The average of the most similar training rows.",
        learners.NeighboursOptions,
        "neighbours.nearest_neighbours",
        most_rows=100_000,
    ),
    Family(
        "discriminant",
        "Discriminant analysis",
        "Gives each class a bell-shaped cloud, and picks the likeliest.",
        learners.DiscriminantOptions,
        "discriminant.discriminant",
        "categories",
        takes_weights=False,
    ),
    Family(
        "bayes",
        "Naive Bayes",
        "Multiplies the evidence of each predictor, as if they were unrelated.",
        learners.BayesOptions,
        "bayes.naive_bayes",
        "categories",
    ),
    Family(
        "one-class-svm",
        "One-class SVM",
        "Scores how unusual each row is. It needs no target.",
        learners.OneClassSvmOptions,
        "svm.one_class",
        "nothing",
        most_rows=20_000,
    ),
)


def family_of(options: Options) -> Family:
    return next(each for each in FAMILIES if type(options) is each.options)
