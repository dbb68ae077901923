"""Rates and averages, each with its 95% confidence interval."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, fmean, stdev
from typing import TypedDict

_Z = NormalDist().inv_cdf(0.975)


class Estimate(TypedDict):
    value: float
    low: float
    high: float


def rate(outcomes: Sequence[float]) -> Estimate:
    """The share of successes, with Wilson's interval, which also holds near 0 and 1."""
    share, weight = fmean(outcomes), _Z**2 / len(outcomes)
    centre = (share + weight / 2) / (1 + weight)
    reach = sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return _rounded(share, centre - reach, centre + reach)


def average(values: Sequence[float]) -> Estimate | None:
    """The mean of many values. Fewer than two give no interval, and so no estimate."""
    if len(values) < 2:
        return None
    mean, reach = fmean(values), _Z * stdev(values) / sqrt(len(values))
    return _rounded(mean, mean - reach, mean + reach)


def as_percent(estimate: Estimate) -> str:
    return f"{estimate['value']:.1%} ({estimate['low']:.1%} to {estimate['high']:.1%})"


def as_points(estimate: Estimate | None) -> str:
    if estimate is None:
        return "-"
    return f"{estimate['value']:+.1f} ± {estimate['high'] - estimate['value']:.1f}"


def _rounded(value: float, low: float, high: float) -> Estimate:
    """Adding 0.0 turns a rounded -0.0 into 0.0."""
    return {"value": round(value, 4), "low": round(low, 4) + 0.0, "high": round(high, 4)}
