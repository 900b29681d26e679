"""How `adopt` works: its keywords, which are also its flags."""

from dataclasses import dataclass

from tagsmith.core.options import check_choices, option

METHODS = ("full", "plain")


@dataclass(frozen=True)
class Adoption:
    method: str = option(
        "full", "plain counts the given tags and guesses nothing.", choices=METHODS
    )
    frequency: bool = option(True, "Expect a word to behave like source words as frequent.")
    affixes: bool = option(True, "Guess tags from prefixes and suffixes.")
    similar: bool = option(True, "Guess tags from similarly spelt source words.")
    correspondences: bool = option(True, "Learn how the two languages' spellings correspond.")
    em: bool = option(True, "Re-estimate tags and transitions from the text's word order.")
    neighbours: bool = option(True, "Guess tags from the words that share a word's neighbours.")
    self_training: bool = option(True, "End by training a CRF on the text as the HMM tags it.")

    def __post_init__(self) -> None:
        check_choices(self)
