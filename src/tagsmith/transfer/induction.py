"""The default method of `adopt`: guess each word's tags, test them on the text, guess again."""

from collections.abc import Sequence
from unicodedata import normalize

import numpy as np

from tagsmith.core.sparse import Sparse
from tagsmith.features.wordlists import WordList
from tagsmith.model.counts import HmmCounts
from tagsmith.transfer.arrays import Floats, shares, sums_by
from tagsmith.transfer.clues import Affixes, Frequencies, Neighbours
from tagsmith.transfer.cognates import Cognates
from tagsmith.transfer.context import Context
from tagsmith.transfer.options import Adoption
from tagsmith.transfer.target import Target, require_room
from tagsmith.transfer.vocabulary import Vocabulary

ROUNDS = 6
UNRELATED_ODDS = 0.02  # that a word has no relative in the source, before its spelling is seen
DOUBT = 0.01  # the share of a word's tags that even a certain relative leaves open
AFFIX_WEIGHT_BESIDE_COGNATES = 0.5
EVEN_SHARE = 0.5  # of a dictionary word's prior: whoever listed a tag expects to meet it
GUESS_BESIDE_ANNOTATION = 0.15  # in annotated tokens
RESPELLINGS = 4  # of each source word, in the lexicon
NEGLIGIBLE = 0.005  # a smaller share of a word is not stored


def induce(source: HmmCounts, target: Target, steps: Adoption) -> tuple[HmmCounts, WordList]:
    """The counts that the text would give if it were tagged, and a lexicon of words it lacks."""
    tag_count = len(source.tags)
    require_room(len(source.words), tag_count)
    form_counts = shares(source.emissions.to_dense(tag_count)) * source.frequencies[:, None]
    capitalised = np.array([word[:1].isupper() for word in source.words])
    capitals = form_counts[capitalised].sum(0) / np.maximum(form_counts.sum(0), 1e-9)
    words = Vocabulary(target.forms, target.frequencies)
    context = Context(target, words, source.transitions.to_dense(tag_count + 1), capitals)
    guesser = Guesser(
        Vocabulary(source.words, source.frequencies), form_counts, words, target, steps
    )

    beliefs = np.zeros((len(words), tag_count))
    for remaining in reversed(range(ROUNDS)):
        priors = guesser.guess(beliefs)
        if steps.em:
            context.reestimate(priors)
        else:
            context.assume(priors)
        beliefs = shares(context.word_counts() + 1e-3 * priors)
        if remaining and steps.similar and steps.correspondences:
            guesser.learn_spelling(beliefs / np.maximum(priors, 1e-9))

    # A form has its own tokens' tags, and one token's worth of those of its word.
    allowed = target.choices[target.listed]
    of_word = shares(context.word_counts() + priors)[words.word_of] + 1e-12
    tags = shares(sums_by(context.forms, context.counts, len(allowed)) + shares(of_word * allowed))
    tags = shares(tags * (tags >= NEGLIGIBLE * tags.max(1, keepdims=True)))
    frequencies = np.maximum(target.frequencies, 1)
    counts = HmmCounts(
        source.tags,
        tuple(target.forms),
        Sparse.from_dense(tags * frequencies[:, None]),
        Sparse.from_dense(context.transitions) if steps.em else source.transitions,
        frequencies,
    )
    return counts, guesser.lexicon(
        source.tags, RESPELLINGS * (steps.similar and steps.correspondences)
    )


class Guesser:
    """Joins every clue but word order into `priors[word, tag]`."""

    def __init__(
        self,
        source: Vocabulary,
        form_counts: Floats,
        words: Vocabulary,
        target: Target,
        steps: Adoption,
    ) -> None:
        counts = sums_by(source.word_of, form_counts)
        frequencies = Frequencies(source, words, ignored=not steps.frequency)
        self._by_frequency = frequencies.tags(shares(counts))
        self._cognates = Cognates(source, counts, words, frequencies, only_equal=not steps.similar)
        self._affixes = Affixes(source, shares(counts), words) if steps.affixes else None
        word_of = words.word_of[target.form_of]
        self._neighbours = (
            Neighbours(word_of, target.bounds, len(words)) if steps.neighbours else None
        )
        self._allowed = sums_by(words.word_of, target.choices[target.listed] * 1.0) > 0
        annotated = word_of[target.annotated], target.choice_of[target.annotated]
        self._annotations = Sparse.from_triples(*annotated, 1.0, len(words))
        self._choices = target.choices
        self._unrelated = self._by_frequency
        self._source, self._source_counts = source, counts

    def guess(self, beliefs: Floats) -> Floats:
        odds = self._affixes.odds(beliefs) if self._affixes else np.ones_like(beliefs)
        self._unrelated = shares(self._by_frequency * odds)
        votes = self._cognates.votes()
        related = shares(votes * odds**AFFIX_WEIGHT_BESIDE_COGNATES) * votes.sum(1, keepdims=True)
        priors = shares(related + UNRELATED_ODDS * self._unrelated) + DOUBT * self._unrelated
        if self._neighbours and beliefs.any():
            priors *= self._neighbours.odds(beliefs)
        priors = shares((priors + 1e-9) * self._allowed)
        listed = ~self._allowed.all(1)
        priors[listed] += EVEN_SHARE * (shares(self._allowed[listed]) - priors[listed])
        return shares(self._annotated(priors) + GUESS_BESIDE_ANNOTATION * priors)

    def learn_spelling(self, fit: Floats) -> None:
        """`fit[word, tag]` is how much likelier the text made each tag of the last guess."""
        self._cognates.learn(fit, UNRELATED_ODDS * (self._unrelated * fit).sum(1))

    def lexicon(self, tags: Sequence[str], respellings: int) -> WordList:
        """Each source word's likeliest tag, under its own spelling and the target's likely ones."""
        random = np.random.default_rng(0)
        drawn = [self._cognates.spelling.respelt(random) for _ in range(respellings)]
        best, uses = self._source_counts.argmax(1).tolist(), self._source_counts.sum(1)
        words = [word for word in np.argsort(uses, kind="stable").tolist() if uses[word]]
        # Where spellings coincide the later holds: a real word, and then the more frequent.
        entries = {
            normalize("NFC", spellings[word]): tags[best[word]]
            for spellings in (*drawn, self._source.spellings)
            for word in words
        }
        return WordList.of_lexicon(entries)

    def _annotated(self, priors: Floats) -> Floats:
        """The tags that the text gives each word, with alternatives split by the priors."""
        words, (_, choices, counts) = self._annotations.rows(), self._annotations
        tags = shares((priors[words] + 1e-12) * self._choices[choices])
        return sums_by(words, tags * counts[:, None], len(priors))
