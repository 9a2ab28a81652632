"""Draws the speed-ups as an SVG bar chart."""
import math
from collections.abc import Sequence
from typing import NamedTuple
from xml.sax.saxutils import escape

WIDTH, LEFT, RIGHT, TOP, BOTTOM, ROW = 820, 330, 50, 38, 32, 22
INK, GRID, BAR = "#1f2328", "#d8dee4", "#2f6fb3"


class Bar(NamedTuple):
    label: str
    speed_up: float


def text(x: float, y: float, words: str, anchor: str = "start", weight: str = "normal") -> str:
    return (f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" font-weight="{weight}">'
            f"{escape(words)}</text>")


def upright_line(x: float, top: float, bottom: float) -> str:
    return f'<path d="M{x:.1f} {top}V{bottom}" stroke="{GRID}"/>'


def draw(bars: Sequence[Bar]) -> str:
    largest = max(bar.speed_up for bar in bars)
    step = math.ceil(largest / 10)
    unit = (WIDTH - LEFT - RIGHT) / largest
    bottom = TOP + ROW * len(bars)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + BOTTOM}"'
        f' font-family="sans-serif" font-size="13" fill="{INK}">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(12, 22, "How many times as fast as LLVM 22, by processor time", weight="bold")]
    for tick in range(0, int(largest) + 1, step):
        parts += [upright_line(LEFT + unit * tick, TOP, bottom),
                  text(LEFT + unit * tick, bottom + 18, str(tick), "middle")]
    for index, bar in enumerate(bars):
        top = TOP + ROW * index
        end = LEFT + unit * bar.speed_up
        parts += [text(LEFT - 8, top + 15, bar.label, "end"),
                  f'<rect x="{LEFT}" y="{top + 4}" width="{unit * bar.speed_up:.1f}"'
                  f' height="{ROW - 8}" fill="{BAR}"/>',
                  text(end + 6, top + 15, f"{bar.speed_up:.1f}")]
    return "\n".join([*parts, "</svg>\n"])
