"""What is particular to English: the Penn tag set, a lexicon, a tokenizer and the bundled files."""

from tagsmith.english.lexicons import Lexicon
from tagsmith.english.penn import RULE_TAGS, PennTag, rule_tag
from tagsmith.english.splitting import tokenizer

__all__ = ["RULE_TAGS", "PennTag", "lexicon", "rule_tag", "tokenizer"]

lexicon = Lexicon()
