"""What is particular to English: the Penn tag set, a lexicon and the bundled files."""

from tagsmith.english.lexicons import Lexicon, load_lexicon
from tagsmith.english.penn import PennTag, rule_tag

__all__ = ["PennTag", "lexicon", "load_lexicon", "rule_tag"]

lexicon = Lexicon()
