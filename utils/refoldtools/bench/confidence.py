# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Confidence intervals for ratios of times."""
import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

# Student's t for a two-sided 95% interval, by degrees of freedom. Between entries the lower one
# serves, which widens the interval by at most 2%.
STUDENT_T = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776, 5: 2.571, 6: 2.447, 7: 2.365, 8: 2.306,
             9: 2.262, 10: 2.228, 11: 2.201, 12: 2.179, 14: 2.145, 17: 2.110, 20: 2.086, 24: 2.064,
             30: 2.042, 40: 2.021, 60: 2.000, 120: 1.980}


@dataclass(frozen=True)
class Estimate:
    ratio: float
    interval: tuple[float, float] | None
    """One sample gives none."""

    @property
    def verdict(self) -> str:
        if self.interval and self.interval[1] < 1:
            return "gain"
        if self.interval and self.interval[0] > 1:
            return "loss"
        return "inconclusive"


def estimate(ratios: Sequence[float]) -> Estimate:
    """The geometric mean of independent samples, with the t-interval of their logarithms."""
    logarithms = list(map(math.log, ratios))
    mean, count = fmean(logarithms), len(logarithms)
    if count == 1:
        return Estimate(math.exp(mean), None)
    student_t = STUDENT_T[max(degrees for degrees in STUDENT_T if degrees < count)]
    margin = student_t * stdev(logarithms) / math.sqrt(count)
    return Estimate(math.exp(mean), (math.exp(mean - margin), math.exp(mean + margin)))
