"""Raw text: the tokenizer, the sentence splitter, and what a token's spelling gives away."""

from tagsmith.text.conventions import Conventions
from tagsmith.text.custom import Splitter, split_with
from tagsmith.text.tokenizer import Tokenizer, Tokens

__all__ = ["Conventions", "Splitter", "Tokenizer", "Tokens", "split_with"]
