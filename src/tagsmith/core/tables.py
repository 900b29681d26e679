"""A table of results, described once and shown in a terminal, in Markdown or in a notebook."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import rich.console
    import rich.table


@dataclass(frozen=True)
class Table:
    """A float is a ratio, shown in percent; an int is a count; None is a blank."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str | int | float | None]]

    def __rich__(self) -> "rich.table.Table":
        from rich import box, table
        from rich.text import Text  # plain Text, or a tag such as `[b]` would be read as markup

        shown = table.Table(
            title=Text(self.title, "bold", no_wrap=True, overflow="ignore"),
            title_justify="left",
            min_width=len(self.title),
            box=box.SIMPLE_HEAD,
            show_header=any(self.headers),
            show_edge=False,
            pad_edge=False,
        )
        for header, side in zip(self.headers, self._sides(), strict=True):
            shown.add_column(Text(header), justify=side, overflow="fold")
        for row in self._cells():
            shown.add_row(*map(Text, row))
        return shown

    def markdown(self) -> str:
        rule = ["---:" if side == "right" else "---" for side in self._sides()]
        rows = [self.headers, rule, *self._cells()]
        return "\n".join(
            "| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows
        )

    def _repr_html_(self) -> str:
        def line(element: str, cells: Sequence[str]) -> str:
            return "".join(
                f'<{element} style="text-align:{side}">{escape(cell)}</{element}>'
                for cell, side in zip(cells, self._sides(), strict=True)
            )

        body = "".join(f"<tr>{line('td', row)}</tr>" for row in self._cells())
        return (
            '<table class="tex2jax_ignore mathjax_ignore">'  # or `$` tags would start formulas
            f'<caption style="text-align:left;font-weight:600">{escape(self.title)}</caption>'
            f"<thead><tr>{line('th', self.headers)}</tr></thead><tbody>{body}</tbody></table>"
        )

    def _sides(self) -> list["rich.console.JustifyMethod"]:
        first = self.rows[0] if self.rows else self.headers
        return ["left" if isinstance(value, str) else "right" for value in first]

    def _cells(self) -> list[list[str]]:
        return [[_cell(value) for value in row] for row in self.rows]


def _cell(value: str | int | float | None) -> str:
    if isinstance(value, float):
        return f"{100 * value:.2f}"
    return f"{value:,}" if isinstance(value, int) else value or ""
