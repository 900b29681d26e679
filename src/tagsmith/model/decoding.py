"""How a tagger searches for a sentence's tags."""

from dataclasses import dataclass

from tagsmith.core.errors import InputError
from tagsmith.core.options import check_choices, option

DECODERS = ("viterbi", "greedy", "beam", "exhaustive")
DEFAULT_BEAM = 8


@dataclass(frozen=True)
class Decoding:
    decoder: str = option("viterbi", "How to search for the best tags.", choices=DECODERS)
    beam: int | None = option(
        None, "Tags to keep at each token: fewer is faster.", parse=int, metavar="K"
    )

    def __post_init__(self) -> None:
        check_choices(self)
        if self.beam is not None and self.beam < 1:
            raise InputError(f"beam must be at least 1, not {self.beam}")
        if self.decoder == "greedy" and self.beam not in (None, 1):
            raise InputError("the greedy decoder keeps one tag at each token, so it takes no beam")

    @property
    def width(self) -> int:
        """The beam, or 0 to leave it to the model."""
        return self.beam or {"greedy": 1, "beam": DEFAULT_BEAM}.get(self.decoder, 0)
