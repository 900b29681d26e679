"""Errors about a user's files and models. The command line prints each as one line."""


class TagsmithError(Exception):
    """Base of every error about a file or a model."""


class InputError(TagsmithError, ValueError):
    """Data that cannot be used, with the place of the fault where it is known."""

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, file, line)
        self.cause = cause
        self.file = file
        self.line = line

    def __str__(self) -> str:
        place = [self.file, self.line and f"line {self.line}"]
        where = ", ".join(str(part) for part in place if part)
        return f"{where}: {self.cause}" if where else self.cause


class ModelError(TagsmithError):
    """A model that cannot be loaded, or cannot do what was asked of it."""
