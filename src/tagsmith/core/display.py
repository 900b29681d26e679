"""Sentences as HTML, for notebooks. Colours are translucent, so they suit light and dark themes."""

import zlib
from collections.abc import Iterator, Sequence
from html import escape

from tagsmith.core.sentence import Sentence, Span, Tag, spell
from tagsmith.core.spans import OUTSIDE

SHOWN_SENTENCES = 100
SHOWN_TOKENS = 2_000

_LABEL = "font-size:.7em;font-weight:700"


class Sentences(list[Sentence]):
    """An ordinary list, except that a notebook shows its sentences in colour."""

    def _repr_html_(self) -> str:
        rest = len(self) - SHOWN_SENTENCES
        more = f"<i>… and {rest:,} more sentences</i>" if rest > 0 else ""
        return "".join(map(sentence_html, self[:SHOWN_SENTENCES])) + more


def sentence_html(sentence: Sentence) -> str:
    """Spans are highlighted in the running text; plain tags stand under their words."""
    words, tags, spans = sentence.words, sentence.tags, sentence.spans
    shown = [escape(word) for word in words[:SHOWN_TOKENS]]
    if spans or all(tag in (OUTSIDE, None) for tag in tags):
        pieces = list(_highlighted(shown, spans))
    else:
        pieces = list(map(_tagged, shown, tags))
    if len(words) > SHOWN_TOKENS:
        pieces.append(f"<i>… and {len(words) - SHOWN_TOKENS:,} more words</i>")
    return (
        '<div class="tex2jax_ignore mathjax_ignore" dir="auto" style="line-height:2">'
        f"{' '.join(pieces)}</div>"
    )


def _highlighted(words: list[str], spans: Sequence[Span]) -> Iterator[str]:
    position = 0
    for span in spans:
        if span.start >= len(words):
            break
        yield from words[position : span.start]
        chance = "" if span.probability is None else f" {span.probability:.0%}"
        yield (
            f'<mark style="{_colour(span.type)};color:inherit;padding:.2em .4em">'
            f"{' '.join(words[span.start : span.end])} "
            f'<span style="{_LABEL}">{escape(span.type)}{chance}</span></mark>'
        )
        position = span.end
    yield from words[position:]


def _tagged(word: str, tag: Tag) -> str:
    label = spell(tag)
    return (
        '<span style="display:inline-block;margin:0 .15em .5em;text-align:center;line-height:1.5">'
        f'{word}<br><span style="{_LABEL};{_colour(label.partition("|")[0])};padding:.15em .45em">'
        f"{escape(label)}</span></span>"
    )


def _colour(label: str) -> str:
    hue = zlib.crc32(label.encode("utf-8", "surrogatepass")) % 360
    return f"background:hsla({hue},80%,55%,.3);border-radius:.35em"
