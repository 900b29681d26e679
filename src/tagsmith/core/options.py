"""Options are dataclass fields, from which the command line makes flags of the same name."""

from collections.abc import Sequence
from dataclasses import field, fields
from typing import TYPE_CHECKING, Any, TypeVar

from tagsmith.core.errors import InputError

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

T = TypeVar("T")
Options = TypeVar("Options", bound="DataclassInstance")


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


def check_choices(options: "DataclassInstance") -> None:
    for each in fields(options):
        choices, value = each.metadata["choices"], getattr(options, each.name)
        if choices and value not in (*choices, each.default):
            raise InputError(f"{each.name} must be one of {', '.join(choices)}, not {value!r}")


def take(options: type[Options], keywords: dict[str, Any]) -> Options:
    """The dataclass made from those of the keywords that are its fields, which are removed."""
    names = [field.name for field in fields(options) if field.name in keywords]
    return options(**{name: keywords.pop(name) for name in names})
