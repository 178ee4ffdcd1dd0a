# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The limits that make the command fail, for CI."""
import argparse
import re
from dataclasses import dataclass
from decimal import Decimal

from .baseline import Figures
from .results import Report


@dataclass(frozen=True)
class Growth:
    amount: Decimal
    is_percent: bool


@dataclass(frozen=True)
class Verdict:
    passed: bool
    text: str

    def __str__(self) -> str:
        return f"{'Passed' if self.passed else 'FAILED'}: {self.text}"


def parse_ratio(text: str) -> Decimal:
    if not re.fullmatch(r"\d*\.?\d+", text) or not Decimal(text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive number such as 0.98")
    return Decimal(text)


def parse_growth(text: str) -> Growth:
    if not re.fullmatch(r"\d+|\d*\.?\d+%", text):
        raise argparse.ArgumentTypeError(f"'{text}' is neither bytes, such as 64, nor a share, "
                                         "such as 0.5%")
    return Growth(Decimal(text.rstrip("%")), text.endswith("%"))


def check_ratio(report: Report, limit: Decimal) -> Verdict:
    allowed = int(limit * report.stock_bytes)
    return Verdict(report.refold_bytes <= allowed,
                   f"--max-ratio {limit} allows {allowed:,} code bytes for stock's "
                   f"{report.stock_bytes:,}, and Refold has {report.refold_bytes:,}.")


def check_growth(report: Report, before: Figures, limit: Growth) -> Verdict:
    more = limit.amount * before.refold_bytes / 100 if limit.is_percent else limit.amount
    allowed = before.refold_bytes + int(more)
    return Verdict(report.refold_bytes <= allowed,
                   f"--max-growth {limit.amount}{'%' * limit.is_percent} allows {allowed:,} code "
                   f"bytes for the baseline's {before.refold_bytes:,}, and Refold has "
                   f"{report.refold_bytes:,}.")
