"""Flags made from the library's option fields, so that each option is defined once."""

from collections.abc import Callable, Mapping
from dataclasses import Field, fields
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Function = TypeVar("Function", bound=Callable[..., Any])


def flags_of(
    options: "type[DataclassInstance]", *, only: tuple[str, ...] = (), without: tuple[str, ...] = ()
) -> Callable[[Function], Function]:
    """Give a command one flag for each `option` field of a dataclass."""

    def decorate(command: Function) -> Function:
        for field in reversed(fields(options)):
            if field.metadata and field.name not in without and (not only or field.name in only):
                command = _flag(field)(command)
        return command

    return decorate


def keywords_of(options: "type[DataclassInstance]", given: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a command's arguments that are fields of the dataclass."""
    return {field.name: given[field.name] for field in fields(options) if field.name in given}


def _flag(field: Field[Any]) -> Callable[[Function], Function]:
    about = field.metadata
    name = field.name.replace("_", "-")
    switch = about["parse"] is bool
    long = f"--{name}/--no-{name}" if switch and field.default is not False else f"--{name}"
    return click.option(
        *filter(None, [about["short"], long]),
        field.name,
        type=click.Choice(about["choices"]) if about["choices"] else about["parse"],
        is_flag=switch or None,
        default=None if field.default == () else field.default,
        show_default=bool(field.default),
        metavar=about["metavar"],
        multiple=about["multiple"],
        help=about["help"],
    )
