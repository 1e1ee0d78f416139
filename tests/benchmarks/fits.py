"""The library's fits against scikit-learn's, each checked to reach the same answer."""

import timeit

import numpy as np
from sklearn import gaussian_process, linear_model

from lib267.bayes import weights_posterior
from lib267.classification import logistic_regression
from lib267.gaussian_process import RadialKernel, gp_predict
from lib267.lasso import lasso
from lib267.regression import least_squares, ridge


def best_seconds(fit):
    timer = timeit.Timer(fit)
    number = timer.autorange()[0]
    return min(timer.repeat(3, number)) / number


def race(title, ours, theirs):
    gap = np.abs(ours() - theirs()).max()
    assert gap < 1e-4, (title, gap)
    mine, other = best_seconds(ours), best_seconds(theirs)
    print(
        f"{title:<32}{1000 * mine:>9.3f} ms {1000 * other:>9.3f} ms {other / mine:>6.1f}x  gap {gap:.0e}"
    )


def linear_fits(n, d, rng):
    inputs = rng.normal(size=(n, d)) + 0.5 * rng.normal(size=(n, 1))
    X = np.column_stack([np.ones(n), inputs])
    scores = X @ (rng.normal(size=d + 1) * (rng.random(d + 1) < 0.6)) * 2 / np.sqrt(d)
    y, labels = scores + rng.normal(size=n), (scores > rng.logistic(size=n)).astype(float)

    def fitted(model, targets=y):
        def fit():
            model.fit(inputs, targets)
            return np.r_[model.intercept_, model.coef_.ravel()]

        return fit

    # Fixed precisions, so that scikit-learn too computes one posterior and does not search.
    bayesian = linear_model.BayesianRidge(
        max_iter=1, alpha_1=1e15, alpha_2=1e15, lambda_1=1e15, lambda_2=1e15
    )
    logistic = linear_model.LogisticRegression(tol=1e-6, max_iter=1000)
    for name, ours, theirs in [
        ("least squares", lambda: least_squares(X, y), fitted(linear_model.LinearRegression())),
        ("ridge", lambda: ridge(X, y, 1.0), fitted(linear_model.Ridge(1.0))),
        ("logistic", lambda: logistic_regression(X, labels, 1.0), fitted(logistic, labels)),
        ("lasso", lambda: lasso(X, y, 0.1 * n), fitted(linear_model.Lasso(0.05, tol=1e-6))),
        ("Bayesian", lambda: weights_posterior(X, y, 1.0, 1.0).mean, fitted(bayesian)),
    ]:
        race(f"{name}, {n:,} x {d}", ours, theirs)


def gaussian_processes(n, rng):
    x, new = rng.uniform(0, 10, n), np.linspace(0, 10, 200)
    y = np.sin(x) + 0.3 * rng.normal(size=n)
    kernel = gaussian_process.kernels.RBF(1.0)
    model = gaussian_process.GaussianProcessRegressor(kernel, alpha=0.09, optimizer=None)
    race(
        f"Gaussian process, {n:,}",
        lambda: gp_predict(RadialKernel(1.0), x, y, 0.09, new)[0],
        lambda: model.fit(x[:, None], y).predict(new[:, None], return_std=True)[0],
    )


if __name__ == "__main__":
    generator = np.random.default_rng(267)
    for size in [(100, 5), (10_000, 20), (200_000, 50)]:
        linear_fits(*size, generator)
    for count in (100, 2_000):
        gaussian_processes(count, generator)
