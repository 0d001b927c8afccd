"""Each adapter against its library called directly, on preprocessing that is done here by hand."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.optimize import curve_fit
from sklearn import discriminant_analysis, gaussian_process, linear_model, naive_bayes, neighbors, svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel
from sklearn.kernel_approximation import RBFSampler
from sklearn.model_selection import StratifiedKFold
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from leafbook_engine import TreeOptions, fit, ice, partial_dependence, read_table
from leafbook_engine.analysis.methods import method_named
from tests.engine.families.cases import shops

FRAME = shops(150).assign(Store=lambda frame: frame.Store.fillna("B"))
PREDICTORS, SEED, COUNT = ["Size", "Age", "Store"], 12345, 150
NUMBERS = pd.DataFrame({"Size": FRAME.Size, "Age": FRAME.Age.fillna(FRAME.Age.mean())})
BLANK, LEVELS = FRAME.Age.isna().rename("Age is blank"), pd.get_dummies(FRAME.Store, "Store", " = ")
RAW = sm.add_constant(pd.concat([NUMBERS, BLANK, LEVELS.drop(columns="Store = B")], axis=1).astype(float))
SCALED = pd.concat([NUMBERS / FRAME[["Size", "Age"]].std(ddof=0), BLANK, LEVELS], axis=1).astype(float)
SCALED = (SCALED - SCALED.mean()).to_numpy()
WIDTH = float(f"{np.sqrt(SCALED.var(axis=0).sum()):.3g}")
WON = (FRAME.Won == "Yes") * 1.0


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """As in the adapters. On a busy machine, more are also far slower."""
    with threadpool_limits(1):
        yield


def fitted(method, target, predictors=PREDICTORS, frame=FRAME, positive_class=None, **options):
    chosen = method_named(method).options(**options)
    return fit(frame, target, chosen, predictors=predictors, positive_class=positive_class)


def outputs(model, frame=FRAME):
    return model.predict_proba(frame).to_numpy() if model.target.classes else model.predict(frame)


def calibrated(method, **details):
    machine = svm.SVC(gamma=WIDTH**-2, **details)
    folds = StratifiedKFold(3, shuffle=True, random_state=SEED)
    return CalibratedClassifierCV(machine, method=method, cv=folds, ensemble=False)


def features(estimator):
    return make_pipeline(RBFSampler(gamma=1 / 9, n_components=50, random_state=SEED), estimator)


SHAPE = ConstantKernel(1, (1e-3, 1e3)) * RBF(WIDTH, (1e-2, 1e4))
NETWORK = {"hidden_layer_sizes": (16,), "activation": "tanh", "solver": "lbfgs", "alpha": 10, "tol": 1e-3}
NETWORK |= {"max_iter": 1000, "random_state": SEED}
LASSO = {"alpha": 0.02 * COUNT, "l1_ratio": 1, "solver": "saga", "tol": 1e-3, "random_state": SEED}
KERNEL = {"features": 50, "width": 3, "penalty": 0.01}
SCIKIT = [
    ("regularized", "Sales", {"penalty": 0.05}, linear_model.Lasso(0.05)),
    ("regularized", "Sales", {"penalty": 0.05, "kind": "elastic_net"}, linear_model.ElasticNet(0.05)),
    ("regularized", "Sales", {"penalty": 0.1, "kind": "ridge"}, linear_model.Ridge(0.1 * COUNT)),
    ("regularized", "Won", {"penalty": 0.02}, linear_model.LogisticRegression(**LASSO)),
    (
        "regularized",
        "Won",
        {"penalty": 0.02, "positive_class": "Yes"},
        linear_model.LogisticRegression(**LASSO),
    ),
    ("regularized", "Grade", {"penalty": 0.02}, linear_model.LogisticRegression(**LASSO)),
    ("gp", "Sales", {}, gaussian_process.GaussianProcessRegressor(SHAPE + WhiteKernel(0.1, (1e-6, 10)))),
    ("gp", "Won", {}, gaussian_process.GaussianProcessClassifier(SHAPE)),
    ("kernel", "Sales", KERNEL, features(linear_model.Ridge(0.01 * COUNT))),
    ("kernel", "Grade", KERNEL, features(linear_model.LogisticRegression(alpha=0.01 * COUNT))),
    ("svm", "Sales", {}, svm.SVR(gamma=WIDTH**-2)),
    ("svm", "Sales", {"kernel": "linear"}, svm.SVR(kernel="linear")),
    ("svm", "Won", {}, calibrated("sigmoid")),
    ("svm", "Won", {"kernel": "cubic"}, calibrated("sigmoid", kernel="poly", coef0=1)),
    ("svm", "Grade", {}, calibrated("temperature")),
    ("ecoc", "Won", {}, calibrated("sigmoid")),
    ("neural", "Sales", {"penalty": 10}, MLPRegressor(**NETWORK)),
    ("neural", "Grade", {"penalty": 10}, MLPClassifier(**NETWORK)),
    ("knn", "Sales", {"neighbours": 7}, neighbors.KNeighborsRegressor(7)),
    ("knn", "Grade", {"neighbours": 7, "smoothing": 0}, neighbors.KNeighborsClassifier(7)),
    *(
        (
            "discriminant",
            target,
            {"shrinkage": 0.1},
            discriminant_analysis.LinearDiscriminantAnalysis("lsqr", 0.1),
        )
        for target in ("Won", "Grade")
    ),
    (
        "discriminant",
        "Grade",
        {"shrinkage": 0.1, "kind": "quadratic"},
        discriminant_analysis.QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=0.1),
    ),
]


@pytest.mark.parametrize(("method", "target", "options", "estimator"), SCIKIT)
def test_scikit_learn(method, target, options, estimator):
    actual = FRAME[target]
    if target == "Sales":
        mean, spread = actual.mean(), actual.std(ddof=0)
        expected = mean + spread * estimator.fit(SCALED, (actual - mean) / spread).predict(SCALED)
    else:
        expected = estimator.fit(SCALED, actual.astype(str)).predict_proba(SCALED)
    # libsvm stops within 1e-3 of its optimum, at a point that the last bit of an input can move.
    tolerance = 2e-3 if method in ("svm", "ecoc") else 1e-6
    np.testing.assert_allclose(outputs(fitted(method, target, **options)), expected, tolerance, tolerance)


def assert_same_table(model, result):
    table = model.tables[0]
    assert table.words["Term"] == ("Intercept", *RAW.columns[1:])
    interval = np.asarray(result.conf_int())
    for name, expected in {
        "Coefficient": result.params,
        "Standard error": result.bse,
        "p-value": result.pvalues,
        "Lower 95%": interval[:, 0],
        "Upper 95%": interval[:, 1],
    }.items():
        np.testing.assert_allclose(table.numbers[name], expected, rtol=1e-5, atol=1e-9)


def test_least_squares():
    model, result = fitted("linear", "Sales"), sm.OLS(FRAME.Sales, RAW).fit()
    np.testing.assert_allclose(outputs(model), result.predict(), rtol=1e-12)
    assert_same_table(model, result)
    assert set(model.tables[0].words["Against"]) == {"", "B"}
    expected = [result.rsquared, result.rsquared_adj, result.scale**0.5, result.fvalue]
    np.testing.assert_allclose(model.tables[1].numbers["Value"][:4], expected)


def test_whole_weights_give_the_table_of_repeated_rows():
    repeats = np.arange(COUNT) % 3 + 1
    options = method_named("linear").options()
    weighted = fit(FRAME, "Sales", options, predictors=PREDICTORS, weights=repeats)
    repeated = fitted("linear", "Sales", frame=FRAME.loc[FRAME.index.repeat(repeats)])
    for one, other in zip(weighted.tables, repeated.tables, strict=True):
        np.testing.assert_allclose([*one.numbers.values()], [*other.numbers.values()], rtol=1e-8)


@pytest.mark.parametrize(
    ("target", "family"),
    [
        ("Won", sm.families.Binomial()),
        ("Visits", sm.families.Poisson()),
        ("Sales", sm.families.Gamma(sm.families.links.Log())),
    ],
)
def test_generalised_linear(target, family):
    model = fitted("glm", target, positive_class="Yes")
    result = sm.GLM(WON if target == "Won" else FRAME[target], RAW, family).fit(use_t=target == "Sales")
    np.testing.assert_allclose(outputs(model).reshape(COUNT, -1)[:, -1], result.predict(), rtol=1e-8)
    assert_same_table(model, result)


def test_gamma_regression_survives_a_far_out_row():
    random = np.random.default_rng(0)
    x = np.append(random.normal(size=2000), 60)
    frame = pd.DataFrame({"x": x, "y": np.exp(np.where(x < 60, x, 0)) * random.gamma(20, size=len(x))})
    frame.loc[0, "x"] = -60
    model = fitted("glm", "y", None, frame, distribution="gamma")
    relative_errors = frame.y / outputs(model, frame) - 1  # at the peak of the likelihood, these balance
    np.testing.assert_allclose([relative_errors.mean(), (relative_errors * frame.x).mean()], 0, atol=1e-4)
    assert "converge" not in str(model.notices)
    assert (model.tables[0].numbers["Standard error"] > 0).all()


def test_the_automatic_distribution_avoids_a_log_link_that_runs_away():
    random = np.random.default_rng(0)
    x, noise = random.lognormal(size=600), random.gamma(20, size=600)
    frame = pd.DataFrame({"x": x, "log_x": np.log(x), "y": x * noise})
    assert fitted("glm", "y", ["log_x"], frame).options.distribution == "gamma"
    assert fitted("glm", "y", ["x"], frame).options.distribution == "normal"


def test_multinomial():
    model = fitted("glm", "Grade", ["Size"], positive_class="c")
    result = sm.MNLogit(FRAME.Grade.cat.codes, RAW[["const", "Size"]]).fit(disp=False)
    np.testing.assert_allclose(outputs(model), result.predict(), rtol=1e-7)
    table = model.tables[0]
    assert table.words["Class"] == ("b", "b", "c", "c")
    np.testing.assert_allclose(table.numbers["Coefficient"], result.params.T.to_numpy().ravel(), rtol=1e-7)
    np.testing.assert_allclose(table.numbers["Standard error"], result.bse.T.to_numpy().ravel(), rtol=1e-7)


def test_mixed_adds_known_groups_effects_only():
    model = fitted("mixed", "Sales", ["Size", "Store"], group="Store")
    result = sm.MixedLM(FRAME.Sales, RAW[["const", "Size"]], FRAME.Store).fit()
    np.testing.assert_allclose(outputs(model), result.fittedvalues, rtol=1e-5)
    np.testing.assert_allclose(outputs(model, FRAME.assign(Store="New")), result.predict(), rtol=1e-5)
    np.testing.assert_allclose(model.tables[0].numbers["Standard error"], result.bse_fe, rtol=5e-3)


def test_mixed_finds_slopes_that_differ_by_numbered_group():
    random = np.random.default_rng(1)
    group, x, slopes = np.arange(400) % 10, random.normal(50, 10, 400), random.normal(2, 1, 10)
    frame = pd.DataFrame(
        {"g": group, "x": x, "y": slopes[group] * (x - 50) + group + random.normal(size=400)}
    )
    model = fitted("mixed", "y", ["g", "x"], frame, group="g", slope="x")
    found = model.tables[0].numbers["Coefficient"][1] + model.tables[1].numbers["Added to the slope of x"]
    np.testing.assert_allclose(found, slopes, atol=0.06)
    assert (outputs(model, frame) - frame.y).std() < 1.1


@pytest.mark.parametrize(("target", "kind"), [("Won", "Binomial"), ("Visits", "Poisson")])
def test_generalised_mixed(target, kind):
    fixed, groups = sm.add_constant(SCALED[:, :1]), LEVELS.to_numpy(float)
    actual = WON if target == "Won" else FRAME[target]
    direct = getattr(sm, f"{kind}BayesMixedGLM")(actual, fixed, groups, np.zeros(5, int), fe_p=5)
    result = direct.fit_vb(np.zeros(8), np.full(8, 0.5))
    expected = direct.family.link.inverse(fixed @ result.fe_mean + groups @ result.vc_mean)
    model = fitted("glmm", target, ["Size", "Store"], positive_class="Yes")
    np.testing.assert_allclose(outputs(model).reshape(COUNT, -1)[:, -1], expected, rtol=1e-3)


def test_nonlinear_needs_no_starting_values():
    days = np.linspace(1, 800, 60)
    frame = pd.DataFrame({"Days open": days, "y": 240 * (1 - np.exp(-0.004 * days)) + np.sin(days)})
    model = fitted("nonlinear", "y", None, frame, formula="=a * (1 - exp(-k * [days open]))")
    found, covariance = curve_fit(lambda x, a, k: a * (1 - np.exp(-k * x)), days, frame.y, [200, 0.005])
    np.testing.assert_allclose(outputs(model, frame), found[0] * (1 - np.exp(-found[1] * days)), rtol=1e-6)
    np.testing.assert_allclose(model.tables[0].numbers["Standard error"], covariance.diagonal() ** 0.5, 1e-3)


def test_naive_bayes_over_mixed_columns_passes_over_blanks():
    codes = FRAME.Store.astype("category").cat.codes.to_frame()
    numbers = naive_bayes.GaussianNB().fit(FRAME[["Size"]], FRAME.Won).predict_proba(FRAME[["Size"]])
    levels = naive_bayes.CategoricalNB().fit(codes, FRAME.Won).predict_proba(codes)
    both = numbers * levels / [1 - WON.mean(), WON.mean()]
    model = fitted("bayes", "Won", ["Size", "Store"])
    np.testing.assert_allclose(outputs(model), both / both.sum(axis=1, keepdims=True), rtol=1e-6)
    np.testing.assert_allclose(outputs(model, FRAME.assign(Store="New")), numbers, rtol=1e-6)
    np.testing.assert_allclose(outputs(model, FRAME.assign(Size=np.nan)), levels, rtol=1e-6)


def test_one_class_svm():
    likeness = svm.OneClassSVM(gamma=WIDTH**-2).fit(SCALED).score_samples(SCALED)
    model = fitted("one-class-svm", None, outlier_share=10)
    expected = 1 - likeness / np.quantile(likeness, 0.1, method="hazen")
    np.testing.assert_allclose(outputs(model), expected, atol=2e-3)
    assert (outputs(model) > 0).sum() == 15
    assert outputs(model, FRAME.assign(Size=99)).min() == pytest.approx(1)


def test_ecoc_couples_our_trees():
    odds = np.ones((COUNT, 3))
    for first, second in ("ab", "ac", "bc"):
        pair = FRAME[FRAME.Grade.isin([first, second])]
        tree = fit(pair, "Grade", TreeOptions(), predictors=["Size"]).predict_proba(FRAME)
        odds[:, "abc".index(first)] += tree[second] / tree[first]
        odds[:, "abc".index(second)] += tree[first] / tree[second]
    model = fitted("ecoc", "Grade", ["Size"], learner="tree")
    np.testing.assert_allclose(outputs(model), 1 / odds / (1 / odds).sum(axis=1, keepdims=True))


def test_a_row_has_the_same_neighbours_alone_as_among_others():
    model = fitted("knn", "Sales", ["Store"], neighbours=3)
    assert list(outputs(model)[:9]) == [outputs(model, FRAME[at : at + 1])[0] for at in range(9)]


def test_naive_bayes_gives_matlabs_partial_dependence(public_data):
    expected = json.loads((public_data / "reference/expected.json").read_text())["matlab_naive_bayes_pd"]
    frame, name = read_table(public_data / expected["file"]).frame, expected["predictor"]
    model = fitted("bayes", "Species", None, frame)
    values = partial_dependence(model, frame, [name], grid={name: [*map(float, expected["pd"])]}).values
    found = values[:, model.target.class_code(expected["class"])]
    np.testing.assert_allclose(found, list(expected["pd"].values()), atol=expected["tolerance"])


def test_a_gaussian_process_shows_two_fans():
    random = np.random.default_rng(0)
    x1, x2 = random.uniform(-1, 1, (2, 200))
    frame = pd.DataFrame({"x1": x1, "x2": x2, "y": x1 - 2 * x1 * (x2 > 0) + random.normal(0, 0.1, 200)})
    curves = ice(fitted("gp", "y", None, frame), frame, "x1", grid={"x1": [-0.8, 0.8]}).values
    slopes = (curves[:, 1] - curves[:, 0]) / 1.6
    np.testing.assert_allclose(slopes[x2 < -0.2], 1, atol=0.35)
    np.testing.assert_allclose(slopes[x2 > 0.2], -1, atol=0.35)
    assert abs(slopes.mean()) < 0.2


def test_an_svm_gives_weight_by_cylinders_on_chosen_points(public_data):
    frame = read_table(public_data / "reference/carsmall.csv").frame
    frame["Cylinders"] = frame.Cylinders.astype("category")
    model = fitted("svm", "MPG", ["Weight", "Cylinders", "Horsepower"], frame)
    points = np.linspace(frame.Weight.min(), frame.Weight.max(), 50)
    effect = partial_dependence(model, frame, ["Weight", "Cylinders"], grid={"Weight": points})
    assert effect.values.shape == (50, 3)
    np.testing.assert_array_equal(effect.grid["Weight"], points)
    assert list(effect.grid["Cylinders"]) == [4, 6, 8]
    assert (effect.values[0] > effect.values[-1]).all()
    assert effect.values[7, 1] == pytest.approx(
        model.predict(frame.assign(Weight=points[7], Cylinders=6)).mean()
    )
