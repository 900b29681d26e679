"""The Penn Treebank's tags, and the ones that a token's spelling alone decides."""

from enum import StrEnum

from tagsmith.core.surface import RULE_TAGS, surface_class


class PennTag(StrEnum):
    """A Penn Treebank tag. It equals, and prints as, the symbol that the bundled models emit.

    `description` says what it marks, and `universal` is the usual Universal Dependencies tag.
    """

    description: str
    universal: str

    def __new__(cls, symbol: str, universal: str = "X", description: str = "") -> "PennTag":
        tag = str.__new__(cls, symbol)
        tag._value_ = symbol
        tag.universal = universal
        tag.description = description
        return tag

    CC = "CC", "CCONJ", "Coordinating conjunction"
    CD = "CD", "NUM", "Cardinal number"
    DT = "DT", "DET", "Determiner"
    EX = "EX", "PRON", "Existential there"
    FW = "FW", "X", "Foreign word"
    IN = "IN", "ADP", "Preposition or subordinating conjunction"
    JJ = "JJ", "ADJ", "Adjective"
    JJR = "JJR", "ADJ", "Adjective, comparative"
    JJS = "JJS", "ADJ", "Adjective, superlative"
    LS = "LS", "X", "List item marker"
    MD = "MD", "AUX", "Modal verb"
    NN = "NN", "NOUN", "Noun, singular or mass"
    NNS = "NNS", "NOUN", "Noun, plural"
    NNP = "NNP", "PROPN", "Proper noun, singular"
    NNPS = "NNPS", "PROPN", "Proper noun, plural"
    PDT = "PDT", "DET", "Predeterminer"
    POS = "POS", "PART", "Possessive ending"
    PRP = "PRP", "PRON", "Personal pronoun"
    PRP_POSSESSIVE = "PRP$", "PRON", "Possessive pronoun"
    RB = "RB", "ADV", "Adverb"
    RBR = "RBR", "ADV", "Adverb, comparative"
    RBS = "RBS", "ADV", "Adverb, superlative"
    RP = "RP", "ADP", "Particle"
    SYM = "SYM", "SYM", "Symbol"
    TO = "TO", "PART", "Infinitival to"
    UH = "UH", "INTJ", "Interjection"
    VB = "VB", "VERB", "Verb, base form"
    VBD = "VBD", "VERB", "Verb, past tense"
    VBG = "VBG", "VERB", "Verb, gerund or present participle"
    VBN = "VBN", "VERB", "Verb, past participle"
    VBP = "VBP", "VERB", "Verb, present tense, not third person singular"
    VBZ = "VBZ", "VERB", "Verb, present tense, third person singular"
    WDT = "WDT", "DET", "Wh-determiner"
    WP = "WP", "PRON", "Wh-pronoun"
    WP_POSSESSIVE = "WP$", "PRON", "Possessive wh-pronoun"
    WRB = "WRB", "ADV", "Wh-adverb"

    DOLLAR = "$", "SYM", "Currency sign"
    SENT = ".", "PUNCT", "Sentence-final punctuation"
    COMMA = ",", "PUNCT", "Comma"
    COLON = ":", "PUNCT", "Colon, semicolon or ellipsis"
    DASH = "-", "PUNCT", "Dash"
    POUND = "#", "SYM", "Pound sign"
    OPENING_PARENTHESIS = "-LRB-", "PUNCT", "Opening bracket of any shape"
    CLOSING_PARENTHESIS = "-RRB-", "PUNCT", "Closing bracket of any shape"
    OPENING_QUOTATION = "``", "PUNCT", "Opening quotation mark"
    CLOSING_QUOTATION = "''", "PUNCT", "Closing quotation mark"

    HYPH = "HYPH", "PUNCT", "Hyphen between the parts of a word"
    NFP = "NFP", "PUNCT", "Superfluous punctuation, such as a rule or an emoticon"
    ADD = "ADD", "X", "Web or e-mail address"
    AFX = "AFX", "ADJ", "Affix written as a word of its own"
    GW = "GW", "X", "Piece of a word that was split by mistake"
    XX = "XX", "X", "Unintelligible or unfinished word"

    @classmethod
    def parse(cls, label: str) -> "PennTag":
        """The tag with this name (`SENT`), symbol (`.`) or alias (`?`)."""
        if label not in _LABELS:
            raise ValueError(f"{label!r} is not a Penn Treebank tag")
        return _LABELS[label]

    @property
    def text(self) -> str:
        """The symbol, with brackets and quotation marks as plain characters."""
        return _PLAIN.get(self, self.value)

    @property
    def open(self) -> bool:
        """Whether new words keep joining the class."""
        return self.startswith(("NN", "VB", "JJ", "RB")) or self in _ALSO_OPEN


_ALSO_OPEN = frozenset(["CD", "FW", "LS", "SYM", "UH", "NFP", "ADD", "GW", "XX"])
_PLAIN = {"-LRB-": "(", "-RRB-": ")", "``": '"', "''": '"'}
_ALIASES = {
    PennTag.SENT: "? !",
    PennTag.COLON: "; ... …",
    PennTag.DASH: "-- – —",
    PennTag.OPENING_PARENTHESIS: "( [ { < -LSB- -LCB-",
    PennTag.CLOSING_PARENTHESIS: ") ] } > -RSB- -RCB-",
    PennTag.OPENING_QUOTATION: "` “ ‘",
    PennTag.CLOSING_QUOTATION: "' ” ’",
}
_LABELS = {
    label: tag for tag in PennTag for label in (tag.name, tag.value, *_ALIASES.get(tag, "").split())
}


def rule_tag(token: str) -> PennTag | None:
    """CD for a number; NN for a phone number, extension, URL or e-mail address; else None."""
    tag = RULE_TAGS.get(surface_class(token))
    return None if tag is None else PennTag(tag)
