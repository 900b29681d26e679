"""An HMM's probabilities, worked out from its counts."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.sparse import Sparse
from tagsmith.core.surface import RULE_TAGS, surface_class
from tagsmith.features._extractor import Extractor
from tagsmith.features._guesser import Guesser
from tagsmith.features._spelling import Attribute
from tagsmith.features.guessing import (
    LAST_LEVEL,
    Cut,
    Level,
    build_guesser,
    spelling_levels,
    variety_of,
    word_levels,
)
from tagsmith.features.plan import Plan
from tagsmith.features.wordlists import WordList, keys_of
from tagsmith.model.counts import HmmCounts, scheme_of
from tagsmith.model.parameters import Parameters
from tagsmith.model.settings import Settings
from tagsmith.model.states import DENSE_TAGS, MAX_DENSE_STATES, States, pieces_of

HMM_CUT = Cut(longest=24, ratio=1e-3)
WEIGHTS_CUT = Cut(longest=64, ratio=1e-4)
_WORD_SMOOTHING = {False: 0.4, True: 0.8}  # with a lexicon, the back-off deserves more trust
_TRANSITION_SMOOTHING = 3.0
# One token of each surface class, from which to work out the class's key.
_EXAMPLES = ("1", "544-3333", "x123", "http://example.org", "a@b.org")


def levels_of(settings: Settings, *, lexicon: bool) -> list[Level]:
    """The steps by which a word's tags are guessed."""
    smoothing = 0 if settings.smoothing == "add-one" else _WORD_SMOOTHING[lexicon]
    literal = Level("lower1[0]" if settings.lowercase else "word1[0]", smoothing)
    if settings.unknown == "ignore":
        return [literal, LAST_LEVEL]
    if settings.unknown == "shapes":
        shapes = Level(f"classroom{int(settings.lowercase)}[0]", smoothing, up_to=1)
        return [literal._replace(above=1), shapes, LAST_LEVEL]
    words = word_levels(smoothing, lowercase=settings.lowercase)
    return [*words, *spelling_levels(lowercase=settings.lowercase, lexicon=lexicon), LAST_LEVEL]


def parameters_of(
    counts: HmmCounts, settings: Settings, lexicon: WordList | None, column: str | None
) -> Parameters:
    if settings.lowercase:
        counts = counts.renamed(str.lower)
    guesses = tuple(level.template for level in levels_of(settings, lexicon=lexicon is not None))
    keys = keys_of(counts.words, Attribute.LOWER if settings.lowercase else Attribute.WORD)
    starts = counts.transitions.row_sums()[-1]
    return Parameters(
        settings,
        States.plain(counts.tags),
        Plan(guesses=guesses, lexicon=lexicon),
        np.unique(keys[counts.emissions.row_sums() > 0]),
        counts,
        column=column,
        trained_on={"sentences": round(starts), "tokens": round(counts.frequencies.sum())},
    )


def guess_keys(plan: Plan, words: Sequence[str]) -> NDArray[np.uint64]:
    extractor = Extractor(Plan(guesses=plan.guesses, lexicon=plan.lexicon))
    numbers = extractor.number_words(list(words))
    return extractor.guess_keys()[numbers]


def guesser_of(parameters: Parameters, bias: NDArray[np.float64], cut: Cut) -> Guesser:
    counts, plan = parameters.counts, parameters.plan
    assert counts is not None
    levels = levels_of(parameters.settings, lexicon=plan.lexicon is not None)
    keys, examples = np.split(guess_keys(plan, [*counts.words, *_EXAMPLES]), [len(counts.words)])
    rules = {}
    if parameters.weights is None and "surface[0]" in plan.guesses:
        surfaces = examples[:, plan.guesses.index("surface[0]")].tolist()
        tags = [RULE_TAGS[surface_class(example)] for example in _EXAMPLES]
        pairs = zip(surfaces, tags, strict=True)
        rules = {key: counts.tags.index(tag) for key, tag in pairs if tag in counts.tags}
    return build_guesser(levels, keys, counts.emissions, bias, cut, rules)


class Steps(NamedTuple):
    """`log P(following | previous)` in parts, the sentence's edge last. It is the sum of

    `leaving[previous]`, `between[heads[previous], heads[following]]`, `entering[following]`
    and `pairs[previous, following]`.
    """

    leaving: NDArray[np.float64]
    heads: NDArray[np.int64]
    between: NDArray[np.float64]
    entering: NDArray[np.float64]
    pairs: Sparse

    def table(self) -> NDArray[np.float64]:
        table = self.between[self.heads][:, self.heads] + self.pairs.to_dense(len(self.heads))
        return table + self.leaving[:, None] + self.entering


def steps_of(counts: HmmCounts, settings: Settings) -> Steps:
    seen, edge = counts.transitions, len(counts.tags)
    if settings.smoothing == "add-one":
        seen = seen.where(seen.columns != edge)
        leaving = -np.log(seen.row_sums() + edge)
        every = np.arange(edge + 1)
        no_end = (every, np.full(edge + 1, edge), -leaving)
        pairs = Sparse.stacked(
            [(seen.rows(), seen.columns, np.log1p(seen.values)), no_end], edge + 1
        )
        return Steps(leaving, 0 * every, np.zeros((1, 1)), np.zeros(edge + 1), pairs)

    # Witten-Bell, backing off to the parts of speech in a large set, then to each tag's frequency.
    heads = np.zeros(edge + 1, np.int64)
    if edge > DENSE_TAGS:
        firsts = [pieces[0] for pieces in pieces_of(counts.tags)]
        common = {head: rank for rank, (head, _) in enumerate(Counter(firsts).most_common(500), 1)}
        heads[:edge] = [common.get(head, len(common)) for head in firsts]
    arrivals = seen.column_sums(edge + 1) + 0.1
    head_arrivals = np.bincount(heads, arrivals)
    within = arrivals / head_arrivals[heads]
    rows = seen.rows()
    between = np.tile(head_arrivals / head_arrivals.sum(), (len(head_arrivals), 1))
    np.add.at(between, (heads[rows], heads[seen.columns]), seen.values)
    between /= between.sum(axis=1, keepdims=True)
    unseen = (_TRANSITION_SMOOTHING if edge > DENSE_TAGS else 1) * np.maximum(
        variety_of(seen), 1e-3
    )
    expected = unseen[rows] * between[heads[rows], heads[seen.columns]] * within[seen.columns]
    pairs = seen._replace(values=np.log1p(seen.values / expected))
    leaving = np.log(unseen / (seen.row_sums() + unseen))
    return Steps(leaving, heads, np.log(between), np.log(within), pairs)


def legal_steps(counts: HmmCounts, settings: Settings) -> NDArray[np.bool_] | None:
    """Which tag may follow which, where the tags are spans."""
    if settings.is_classroom or len(counts.tags) > MAX_DENSE_STATES:
        return None
    scheme = scheme_of(counts.tags, counts.transitions)
    if scheme is None:
        return None
    tags = (*counts.tags, None)
    legal = np.array([[scheme.allows(first, second) for second in tags] for first in tags])
    # Without a tag that can stand anywhere, some sentences would have no legal tags at all.
    return legal if (legal[-1] & legal[:, -1] & legal.diagonal())[:-1].any() else None
