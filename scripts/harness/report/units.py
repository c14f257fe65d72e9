"""Numbers as people read them."""

_PREFIXES = ("", "k", "M", "G", "T", "P")


def rounded(value: float) -> str:
    """Three significant digits, and never an exponent."""
    value = float(f"{value:.3g}")
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def scaled(value: float) -> tuple[float, str]:
    """2,500,000 gives 2.5 and "M"."""
    steps = 0
    while value >= 999.5 and steps + 1 < len(_PREFIXES):
        value, steps = value / 1000, steps + 1
    return value, _PREFIXES[steps]


def amount(value: float) -> str:
    number, prefix = scaled(value)
    return f"{rounded(number)} {prefix}".rstrip()


def tally(count: int) -> str:
    return str(count) if count < 1000 else amount(count)


def times(ratio: float) -> str:
    return f"{rounded(ratio)}x"


def change(ratio: float) -> str:
    return f"{ratio - 1:+.1%}"


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60:02} min"
    return f"{minutes} min {rest:02} s" if minutes else f"{rest} s"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def part_of(count: int, whole: int, noun: str) -> str:
    """As in "2 of 27 targets", or just "27 targets"."""
    return counted(count, noun) if count >= whole else f"{count:,} of {counted(whole, noun)}"


def work(runs: int, cases: int) -> str:
    """No cases means that they were not counted."""
    return counted(runs, "run") + (f" ({counted(cases, 'case')})" if cases else "")
