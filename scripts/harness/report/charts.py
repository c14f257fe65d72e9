"""Charts as SVG. Only this module needs matplotlib, so it is imported late."""

import io
import itertools
import math
import re
import warnings
from collections.abc import Callable

import matplotlib  # type: ignore
from matplotlib import ticker
from matplotlib.axes import Axes  # type: ignore
from matplotlib.figure import Figure  # type: ignore
from matplotlib.transforms import offset_copy  # type: ignore

from harness.records.fields import visible
from harness.report import units
from harness.report.document import Chart, Point, Shape

# Inches. A chart this wide can be read on a phone, and the page sets several side by side.
WIDTH = 4.0
_TALL = 6  # more than a phone shows at once, so the scale is given at the top too
_LONGEST_LABEL = 34
_LONGEST_LINE = 18
_LONGEST_LEGEND = 53  # characters in a row, counting 3 for each marker
_MOST_HISTORY_LABELS = 10

_INK, _QUIET, _RULE, _WASH = "#1f2328", "#59636e", "#e3e7eb", "#f6f8fa"
# Okabe and Ito's palette, which colour-blind readers can tell apart.
_PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9")
_GREY = "#8c959f"
_COLOURS = {
    **dict(zip(("avx2", "portable", "avx512", "neon", "candidate"), _PALETTE)),
    **{"libFuzzer": _PALETTE[0], "AFL++": _PALETTE[1], "reference": _GREY, "ceiling": _INK},
    **{"faster": "#1a7f37", "slower": "#cf222e", "inconclusive": "#bf8700", "unchanged": _GREY},
}
_STYLE = {
    "text.parse_math": False,  # a $ in a name is a $
    "svg.fonttype": "none",
    "svg.hashsalt": "flipdrop",  # the same input gives the same bytes
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "font.size": 9,
    "text.color": _INK,
    "axes.labelcolor": _QUIET,
    "axes.edgecolor": _GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": _RULE,
    "xtick.color": _QUIET,
    "ytick.color": _QUIET,
    "lines.markersize": 5,
}


def svg(chart: Chart, width: float = WIDTH) -> bytes:
    # The user's own matplotlibrc could ask for TeX, or change the look.
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        # The browser has fonts for the glyphs that matplotlib misses.
        warnings.simplefilter("ignore")
        figure = Figure(figsize=(width, _height(chart)), layout="constrained")
        figure.suptitle(_label(chart.title, 40), x=0.01, ha="left", size=10.5, weight="bold")
        axes = figure.add_subplot()
        _DRAWERS[chart.shape](axes, chart)
        _add_legend(axes, chart)
        output = io.BytesIO()
        figure.savefig(output, format="svg", metadata=dict.fromkeys(("Date", "Creator")))
    return output.getvalue()


def _height(chart: Chart) -> float:
    row = _row_height(chart)
    return min(100, 1.2 + row * len(chart.labels)) if row else 2.6


def _row_height(chart: Chart) -> float:
    rows = {Shape.RATES: 0.36, Shape.CHANGES: 0.24, Shape.RATIOS: 0.1 + 0.14 * len(chart.series)}
    return rows.get(chart.shape, 0)


def _label(text: str, longest: int = _LONGEST_LABEL) -> str:
    text = visible(text)
    return text if len(text) <= longest else f"{text[:longest // 2]}…{text[1 - longest // 2:]}"


def _coloured(chart: Chart) -> list[tuple[str, list[Point]]]:
    """A backend has one colour in all charts; other series take those left over."""
    taken = {_COLOURS.get(name) for name in chart.series}
    spare = [colour for colour in _PALETTE if colour not in taken] + [_INK] * len(chart.series)
    return [(_COLOURS.get(name) or spare.pop(0), points) for name, points in chart.series.items()]


def _add_legend(axes: Axes, chart: Chart) -> None:
    handles = [axes.plot([], [], "o", color=colour)[0] for colour, _ in _coloured(chart)]
    names = [_label(name, 16) for name in chart.series]
    widths = itertools.accumulate(sorted((len(name) + 3 for name in names), reverse=True))
    columns = sum(width <= _LONGEST_LEGEND for width in widths) or 1
    # The layout would shrink a plot narrower than its legend, so a blank title makes the room.
    room = 12 if _height(chart) > _TALL else 0  # points, for the scale at the top
    axes.set_title(" ", y=1, pad=room + 14 * math.ceil(len(names) / columns) - 8)
    above = offset_copy(axes.transAxes, axes.figure, y=room, units="points")
    axes.legend(
        handles, names, loc="lower right", bbox_to_anchor=(1, 1), bbox_transform=above,
        frameon=False, borderpad=0, borderaxespad=0.4, handlelength=1, handletextpad=0.2,
        columnspacing=0.8, ncol=columns,
    ).set_in_layout(False)


def _short_amount(value: float, _position: object = None) -> str:
    number, prefix = units.scaled(value)
    return f"{number:.3g}{prefix}"


def _whiskers(points: list[Point]) -> list[list[float]]:
    spreads = [(point.value, *(point.spread or (point.value, point.value))) for point in points]
    return [
        [max(0, value - low) for value, low, _ in spreads],
        [max(0, high - value) for value, _, high in spreads],
    ]


def _row_label(text: str, chart: Chart) -> str:
    """Takes two lines where the row has room, so that a long name leaves the plot its width."""
    breaks = [(text[: at.end()].rstrip(), text[at.end() :]) for at in re.finditer("[: ]", text)]
    if breaks and len(text) > _LONGEST_LINE and _row_height(chart) >= 0.36:
        lines = min(breaks, key=lambda lines: max(map(len, lines)))
        return "\n".join(_label(line, _LONGEST_LINE + 6) for line in lines)
    return _label(text)


def _lay_out_rows(axes: Axes, chart: Chart) -> None:
    rows = range(len(chart.labels))
    axes.set_yticks(rows, [_row_label(label, chart) for label in chart.labels], color=_INK)
    for row in rows[1::2]:
        axes.axhspan(row - 0.5, row + 0.5, color=_WASH, linewidth=0, zorder=-1)
    axes.set_xlabel(_label(chart.measure, 80))
    axes.set_ylim(len(chart.labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    if _height(chart) > _TALL:
        axes.tick_params(axis="x", labeltop=True, pad=1)
    axes.spines.left.set_visible(False)
    axes.grid(axis="x")


def _draw_dots(axes: Axes, chart: Chart, stagger: float = 0) -> None:
    _lay_out_rows(axes, chart)
    for index, (colour, points) in enumerate(_coloured(chart)):
        shift = stagger * ((index + 0.5) / len(chart.series) - 0.5)
        rows, values = [point.at + shift for point in points], [point.value for point in points]
        axes.errorbar(values, rows, xerr=_whiskers(points), fmt="o", color=colour, capsize=2.5)


def _draw_rates(axes: Axes, chart: Chart) -> None:
    _draw_dots(axes, chart, stagger=0.5)  # so that equal rates do not hide each other
    axes.set_xscale("log")
    low, high = map(math.log10, axes.dataLim.intervalx)
    axes.set_xlim(10.0 ** math.floor(low - 0.05), 10.0 ** math.ceil(high + 0.05))
    axes.xaxis.set_major_locator(ticker.LogLocator(numticks=7))
    axes.xaxis.set_major_formatter(_short_amount)
    axes.minorticks_off()


def _draw_changes(axes: Axes, chart: Chart) -> None:
    _draw_dots(axes, chart)
    axes.axvspan(-chart.band, chart.band, color=_RULE, alpha=0.6, linewidth=0, zorder=0)
    axes.axvline(0, color=_GREY, linewidth=0.8, zorder=1)
    axes.locator_params(axis="x", nbins=5)
    axes.xaxis.set_major_formatter(lambda value, _: f"{value:+.4g}%" if value else "0")


def _draw_ratios(axes: Axes, chart: Chart) -> None:
    _lay_out_rows(axes, chart)
    thickness = 0.76 / len(chart.series)
    for index, (colour, points) in enumerate(_coloured(chart)):
        rows = [point.at - 0.38 + (index + 0.5) * thickness for point in points]
        values = [point.value for point in points]
        bars = axes.barh(rows, values, thickness * 0.9, color=colour)
        axes.bar_label(bars, map(units.times, values), padding=3, size=8)
    axes.margins(x=0.28)
    axes.locator_params(axis="x", nbins=5)
    axes.xaxis.set_major_formatter(_short_amount)


def _draw_lines(axes: Axes, chart: Chart, style: str) -> None:
    for colour, points in _coloured(chart):
        places, values = [point.at for point in points], [point.value for point in points]
        marked = "o" if len(points) == 1 else style
        whiskers = _whiskers(points) if any(point.spread for point in points) else None
        axes.errorbar(places, values, yerr=whiskers, fmt=marked, color=colour, markersize=4)
    axes.set(xlabel=_label(chart.along), ylabel=_label(chart.measure))
    axes.set_ylim(0, max(1, axes.dataLim.y1 * 1.08))
    axes.locator_params(axis="y", nbins=5)
    axes.yaxis.set_major_formatter(_short_amount)
    axes.grid(axis="y")


def _draw_sweep(axes: Axes, chart: Chart) -> None:
    _draw_lines(axes, chart, "o-")
    places = sorted({point.at for points in chart.series.values() for point in points})
    axes.set_xscale("log")
    shown = places[:: 1 + len(places) // 9]
    axes.set_xticks(shown, [f"{place:.0f}" for place in shown])
    axes.minorticks_off()


def _draw_history(axes: Axes, chart: Chart) -> None:
    _draw_lines(axes, chart, "o-")
    shown = range(len(chart.labels))[:: -1 - (len(chart.labels) - 1) // _MOST_HISTORY_LABELS]
    labels = [_label(chart.labels[index], 16) for index in shown]
    axes.set_xticks(shown, labels, rotation=30, ha="right", rotation_mode="anchor")
    axes.set_xlim(-0.3, len(chart.labels) - 0.7)


def _draw_timeline(axes: Axes, chart: Chart) -> None:
    _draw_lines(axes, chart, "-")
    axes.set_xlim(left=0)
    axes.locator_params(axis="x", nbins=6)


_DRAWERS: dict[Shape, Callable[[Axes, Chart], None]] = {
    Shape.RATES: _draw_rates,
    Shape.RATIOS: _draw_ratios,
    Shape.CHANGES: _draw_changes,
    Shape.SWEEP: _draw_sweep,
    Shape.HISTORY: _draw_history,
    Shape.TIMELINE: _draw_timeline,
}
