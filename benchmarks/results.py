"""Measurements, and the Markdown tables that show them."""

from dataclasses import dataclass, field, replace

from common import in_child

from tagsmith.core.tables import Table


@dataclass(frozen=True)
class Row:
    """`accuracy` is span F1 where tags are spans. `ratios` maps a column's header to its value."""

    name: str
    seconds: float
    tokens: int | None = None
    accuracy: float | None = None
    peak_mb: float | None = None
    file_mb: float | None = None
    ratios: dict[str, float] = field(default_factory=dict)

    @property
    def speed(self):
        return (self.tokens or 1) / self.seconds

    def named(self, name):
        return replace(self, name=name)

    def with_ratio(self, header, value):
        return replace(self, ratios={**self.ratios, header: value})


@dataclass(frozen=True)
class Report:
    title: str
    note: str
    rows: list[Row]

    def markdown(self):
        cells = [_cells(row) for row in self.rows]
        headers = dict.fromkeys(header for row in cells for header in row)
        used = [header for header in headers if any(row.get(header) for row in cells)]
        rows = [
            [row.name, *(_number(shown.get(header)) for header in used)]
            for row, shown in zip(self.rows, cells, strict=True)
        ]
        head, _, *body = Table(self.title, ["", *used], rows).markdown().split("\n")
        rule = "| --- |" + " ---: |" * len(used)
        return section(self.title, self.note, "\n".join([head, rule, *body]))


def section(title, note, table):
    return "\n\n".join(filter(None, [f"### {title}", note, table])) + "\n"


def measured(case):
    """The row that `case()` returns in a process of its own, with that process's peak memory."""
    row, peak_mb = in_child(case)
    return replace(row, peak_mb=peak_mb)


def against(peer, header, rows):
    """The rows, each with how many times as fast as the peer it is."""
    return [row.with_ratio(header, row.speed / peer.speed) for row in rows]


def _cells(row):
    return {
        "Tokens": row.tokens and f"{row.tokens:,}",
        "Seconds": row.seconds,
        "Tokens/s": row.tokens and row.speed,
        "Score": row.accuracy and f"{100 * row.accuracy:.2f}",
        "Peak MB": row.peak_mb and round(row.peak_mb),
        "File MB": row.file_mb,
        **row.ratios,
    }


def _number(value):
    """Three significant digits, since timings have no more."""
    if value is None or isinstance(value, str):
        return value
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 or isinstance(value, int) else f"{rounded:#.3g}"
