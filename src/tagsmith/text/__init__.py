"""Raw text: the tokenizer, the sentence splitter, and what a token's spelling gives away."""

from tagsmith.text.conventions import Conventions
from tagsmith.text.custom import Splitter
from tagsmith.text.default import default_tokenizer, tokenize
from tagsmith.text.tokenizer import Tokenizer, Tokens

__all__ = ["Conventions", "Splitter", "Tokenizer", "Tokens", "default_tokenizer", "tokenize"]
