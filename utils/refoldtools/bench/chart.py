# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""A bar chart as SVG."""
from collections.abc import Sequence
from html import escape

WIDTH, LABEL_WIDTH, VALUE_WIDTH, TOP, ROW = 720, 190, 70, 48, 22


def bar_chart(title: str, bars: Sequence[tuple[str, float]]) -> str:
    """One horizontal bar for each (label, percentage). Negative ones go left of the axis."""
    low = min([0.0, *(value for _, value in bars)])
    high = max([0.0, *(value for _, value in bars)])
    scale = (WIDTH - LABEL_WIDTH - VALUE_WIDTH) / (high - low or 1)
    axis = LABEL_WIDTH - low * scale
    height = TOP + ROW * len(bars) + 12
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" '
             f'width="{WIDTH}" font-family="sans-serif" font-size="13" fill="#222">',
             '<rect width="100%" height="100%" fill="#fff"/>',
             f'<text x="12" y="26" font-size="15" font-weight="bold">{escape(title)}</text>']
    for row, (label, value) in enumerate(bars):
        top, end = TOP + ROW * row, axis + value * scale
        parts += [f'<text x="{LABEL_WIDTH - 8}" y="{top + 13}" text-anchor="end">'
                  f'{escape(label)}</text>',
                  f'<rect x="{min(axis, end):.1f}" y="{top}" width="{abs(end - axis):.1f}" '
                  f'height="{ROW - 5}" fill="{"#2f6fb3" if value >= 0 else "#c8553d"}"/>',
                  f'<text x="{max(axis, end) + 6:.1f}" y="{top + 13}">{value:.3f}%</text>']
    parts.append(f'<path d="M{axis:.1f} {TOP - 4}V{height - 12}" stroke="#888"/>\n</svg>\n')
    return "\n".join(parts)
