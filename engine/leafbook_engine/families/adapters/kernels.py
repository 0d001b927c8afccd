"""Gaussian processes and their random-feature approximation, from scikit-learn."""

from dataclasses import replace

import numpy as np
from sklearn.gaussian_process import GaussianProcessClassifier, GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern, WhiteKernel
from sklearn.kernel_approximation import RBFSampler
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline

from leafbook_engine.core.errors import InputError
from leafbook_engine.core.progress import Progress
from leafbook_engine.families.adapters.estimators import Standardised
from leafbook_engine.families.design import MOST_CELLS
from leafbook_engine.families.learner_options import GaussianProcessOptions, KernelOptions
from leafbook_engine.families.learning import unsettled
from leafbook_engine.families.rules import Learned
from leafbook_engine.model.problem import Problem

_SMOOTHNESS = {"matern52": 2.5, "matern32": 1.5, "exponential": 0.5}


def gaussian_process(problem: Problem, options: GaussianProcessOptions, progress: Progress) -> Learned:
    rows = Standardised.of(problem)
    count, terms = rows.values.shape
    if options.separate_scales and count**2 * terms > MOST_CELLS / 2:  # the size of the kernel's gradient
        raise InputError(
            f"A scale for each of {terms:,} columns of numbers takes too much memory on {count:,} rows; "
            "turn it off, or use fewer rows or predictors."
        )
    scale, bounds = np.full(terms if options.separate_scales else 1, rows.usual_width), (1e-2, 1e4)
    shape = (
        RBF(scale, bounds)
        if options.kernel == "gaussian"
        else Matern(scale, bounds, _SMOOTHNESS[options.kernel])
    )
    kernel = ConstantKernel(1, (1e-3, 1e3)) * shape
    if problem.target.classes:
        estimator = GaussianProcessClassifier(kernel)
    else:
        estimator = GaussianProcessRegressor(kernel + WhiteKernel(0.1, (1e-6, 10)))
    notices = unsettled(rows.fit(estimator), "try another kernel")
    return Learned(rows.rule(estimator), options, "Gaussian process", notices=notices)


def random_features(problem: Problem, options: KernelOptions, progress: Progress) -> Learned:
    if (count := len(problem.training)) * options.features > MOST_CELLS:
        raise InputError(
            f"Kernel model takes at most {MOST_CELLS // options.features:,} training rows with "
            f"{options.features:,} random features, and there are {count:,}; use fewer of either."
        )
    rows = Standardised.of(problem)
    width, penalty = options.width or 2 * rows.usual_width, (options.penalty or 0) * rows.weights.sum()
    sampler = RBFSampler(gamma=width**-2, n_components=options.features, random_state=options.seed)
    estimator = (
        LogisticRegression(alpha=penalty, max_iter=options.max_steps)
        if problem.target.classes
        else Ridge(penalty)
    )
    notices = unsettled(rows.fit(estimator, sampler.fit_transform(rows.values)))
    rule = rows.rule(make_pipeline(sampler, estimator))
    return Learned(rule, replace(options, width=width), "Gaussian kernel model", notices=notices)
