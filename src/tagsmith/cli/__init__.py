"""The `tagsmith` command. Each subcommand is the `command` of the module of its name."""

import signal
import sys
import threading
from importlib import import_module
from typing import Any

import click

from tagsmith import __version__
from tagsmith.core.errors import TagsmithError

COMMANDS = (
    "tag",
    "train",
    "evaluate",
    "crossval",
    "ablate",
    "inspect",
    "tokenize",
    "convert",
    "check",
    "merge",
    "adopt",
    "worksheet",
)


class Commands(click.Group):
    """Imports only the subcommand that runs, and turns errors into one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"tagsmith.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        if threading.current_thread() is threading.main_thread():
            # Leaving by an exception removes the draft of a half-written output.
            previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
            ctx.call_on_close(lambda: signal.signal(signal.SIGTERM, previous))
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly on it
        except OSError as error:
            message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise click.ClickException(message) from error
        except TagsmithError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="tagsmith")
def main() -> None:
    """Label each token of a text: parts of speech, morphology, chunks, named entities.

    \b
    Example:
      echo "Owls hoot." | tagsmith tag
    """
