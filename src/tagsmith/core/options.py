"""Options are dataclass fields, from which the command line makes flags of the same name."""

from collections.abc import Sequence
from dataclasses import field
from typing import TypeVar

T = TypeVar("T")


def option(
    default: T,
    help: str,
    *,
    parse: type = str,
    choices: Sequence[str] = (),
    metavar: str | None = None,
    short: str | None = None,
    multiple: bool = False,
) -> T:
    """A field that is also a flag. `parse` is the flag's type: str, int, float or bool."""
    flag = {
        "help": help,
        "parse": bool if isinstance(default, bool) else parse,
        "choices": choices,
        "metavar": metavar,
        "short": short,
        "multiple": multiple,
    }
    return field(default=default, metadata=flag)
