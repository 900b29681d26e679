"""The one class of trained model, whichever learner made it."""

import io
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import chain, pairwise, repeat
from typing import IO, TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tagsmith.core._batch import label
from tagsmith.core.batch import Batch, Given, collector_paused
from tagsmith.core.errors import InputError, ModelError
from tagsmith.core.limits import MAX_NBEST, MAX_NBEST_TAGS
from tagsmith.core.output import StrPath, atomic_output
from tagsmith.core.sentence import Sentence
from tagsmith.core.sparse import Sparse
from tagsmith.core.workers import Workers
from tagsmith.features._spelling import Attribute
from tagsmith.features.wordlists import WordList, keys_of
from tagsmith.lattice.scores import UNLIMITED
from tagsmith.model import file, hmm
from tagsmith.model._worker import Worker
from tagsmith.model.counts import HmmCounts
from tagsmith.model.engine import Engine, Search
from tagsmith.model.feeding import Feeder, Words
from tagsmith.model.parameters import FeatureFunction, Parameters
from tagsmith.model.settings import Settings

if TYPE_CHECKING:
    from tagsmith.model.explaining import Explanation
    from tagsmith.text import Splitter

Allowed = Sequence[Collection[str] | str | None]
"""For each token a tag, a set of tags, or None for any."""

Inputs = Sequence[Sequence[str]]


class Tagger:
    """A trained model. It never changes, threads can share it, and it pickles."""

    def __init__(self, parameters: Parameters) -> None:
        self.parameters = parameters
        self.settings = parameters.settings
        self.algorithm = str(parameters.settings.algorithm)
        self.tags = parameters.states.tags
        self.column = parameters.column
        self.inputs = tuple(parameters.settings.inputs)
        self.dictionary = parameters.dictionary
        self.groups = parameters.groups
        self.history = list(parameters.history)
        self.uses_documents = parameters.plan.uses_documents
        self._engine = Engine(parameters)
        self._feeder = Feeder.of(parameters)
        self._needs_only_words = self._feeder.needs_only_words

    def tag(
        self,
        words: Words,
        *,
        allowed: Allowed | None = None,
        inputs: Inputs | None = None,
        decoder: str = "viterbi",
        beam: int | None = None,
    ) -> list[str]:
        """The best tags for one sentence."""
        usual = allowed is None and inputs is None and beam is None and decoder == "viterbi"
        if usual and self._needs_only_words:
            return self._engine.tag(words)
        search = self._engine.search(decoder, beam)
        states = self._engine.run(Worker.best, *self._one(words, allowed, inputs), search)
        return [*map(self._engine.answers.__getitem__, states.tolist())]

    def tag_many(
        self,
        sentences: Iterable[Words],
        threads: int = 1,
        *,
        decoder: str = "viterbi",
        beam: int | None = None,
    ) -> list[list[str]]:
        """The best tags for each sentence. `Sentence`s bring their documents and input columns."""
        search = self._engine.search(decoder, beam)

        def work(fed: tuple[Any, Batch, Given | None]) -> list[list[str]]:
            _, batch, given = fed
            states = self._engine.run(Worker.best, batch, given, None, search)
            return label(states, batch.bounds, self._engine.answers)

        # A stream runs the caller's code, which may well need its cycles collected.
        paused = collector_paused() if isinstance(sentences, list) else nullcontext()
        with Workers(threads) as workers, paused:
            return list(chain.from_iterable(workers.map(work, self._feeder.batches(sentences))))

    def tag_batch(
        self, batch: Batch, *, decoder: str = "viterbi", beam: int | None = None
    ) -> NDArray[np.int32]:
        """Each token's index in `tags`, with no Python object made for a token."""
        if self.parameters.plan.described:
            raise ModelError("this model needs features that only a Python program can give it")
        search = self._engine.search(decoder, beam)
        states = self._engine.run(Worker.best, batch, None, None, search)
        return self.parameters.states.tag_of[states]

    def tag_text(
        self,
        text: str,
        *,
        abbreviations: Iterable[str] = (),
        tokenizer: "Splitter | None" = None,
        probabilities: bool = False,
    ) -> list[Sentence]:
        """Split raw text, which counts as one document, and tag it."""
        from tagsmith.core.display import Sentences
        from tagsmith.text import tokenize

        sentences = tokenize(text, abbreviations=abbreviations, tokenizer=tokenizer)
        return Sentences(self.annotate(sentences, probabilities=probabilities))

    def annotate(
        self,
        sentences: Iterable[Words],
        *,
        probabilities: bool = False,
        decoder: str = "viterbi",
        beam: int | None = None,
    ) -> Iterator[Sentence]:
        """A tagged copy of each sentence. With `probabilities`, each of its spans has one."""
        engine, search = self._engine, self._engine.search(decoder, beam)
        has_span_tags = self.parameters.states.runs is not None
        runs = self.parameters.states.runs if probabilities else None
        if runs and search != engine.usual:
            raise InputError("span probabilities need the viterbi decoder, with no beam")
        for originals, batch, given in self._feeder.batches(sentences):
            chances: Iterable[list[float] | None] = repeat(None)
            if runs is None:
                states = engine.run(Worker.best, batch, given, None, search)
            else:
                states, _, spans = engine.run(
                    Worker.weigh, batch, given, None, engine.for_sums, runs
                )
                starts = np.flatnonzero(spans >= 0)
                found, edges = spans[starts].tolist(), starts.searchsorted(batch.bounds).tolist()
                chances = (found[first:end] for first, end in pairwise(edges))
            tagged = label(states, batch.bounds, engine.answers)
            for original, tags, sure in zip(originals, tagged, chances, strict=False):
                sentence = original if isinstance(original, Sentence) else Sentence(original)
                sentence = sentence.with_tags(tags, sure)
                sentence.has_span_tags = has_span_tags
                yield sentence

    def confidences(
        self, sentences: Iterable[Words]
    ) -> Iterator[tuple[list[str], NDArray[np.float64]]]:
        """Each sentence's best tags, and the marginal probability of each of them."""
        engine, tag_of = self._engine, self.parameters.states.tag_of
        for _, batch, given in self._feeder.batches(sentences):
            states, marginals, _ = engine.run(
                Worker.weigh, batch, given, None, engine.for_sums, None
            )
            chosen = tag_of[marginals.columns] == tag_of[states][marginals.rows()]
            sure = np.minimum(marginals.where(chosen).row_sums(), 1)
            tagged = label(states, batch.bounds, engine.answers)
            for tags, (start, end) in zip(tagged, pairwise(batch.bounds.tolist()), strict=True):
                yield tags, sure[start:end]

    def marginals(
        self, words: Words, *, allowed: Allowed | None = None, inputs: Inputs | None = None
    ) -> NDArray[np.float64]:
        """`probabilities[token, tag]`, with columns in the order of `tags`."""
        one = self._one(words, allowed, inputs)
        tag_of = self.parameters.states.tag_of
        return self._engine.run(Worker.table, *one, self._engine.for_sums, tag_of, len(self.tags))

    def nbest(
        self, words: Words, n: int, *, allowed: Allowed | None = None, inputs: Inputs | None = None
    ) -> list[tuple[list[str], float]]:
        """The `n` best taggings with their log probabilities, best first."""
        if not 1 <= n <= MAX_NBEST:
            raise InputError(f"n must be from 1 to {MAX_NBEST:,}, not {n}")
        if n * len(words) > MAX_NBEST_TAGS:
            raise InputError(f"{n:,} taggings of {len(words):,} words are too many to hold")
        one, search = self._one(words, allowed, inputs), self._engine.for_sums
        while True:
            paths, behind = self._engine.run(Worker.rank, *one, search, n)
            if search.slack >= UNLIMITED or (len(paths) == n and behind <= search.slack):
                return paths
            slack = behind * 1.01 if len(paths) == n else UNLIMITED
            search = Search(slack, max(slack, search.reach), max(n, search.beam))

    def explain(
        self, words: Words, *, inputs: Inputs | None = None, top: int = 8
    ) -> "list[Explanation]":
        """For each token, the `top` features that most set its tag apart from the runner-up."""
        from tagsmith.model.explaining import explain

        return explain(self.parameters, self._engine, words, inputs, top)

    def knows(self, word: str) -> bool:
        """Whether the word had a tag in the training data."""
        return isinstance(word, str) and bool(self.knows_each([word])[0])

    def knows_each(self, words: Iterable[str]) -> NDArray[np.bool_]:
        """`knows` for many words at once."""
        keys = keys_of(words, Attribute.LOWER if self.settings.lowercase else Attribute.WORD)
        known = self.parameters.known
        return np.not_equal(known.searchsorted(keys), known.searchsorted(keys, "right"))

    def with_dictionary(self, dictionary: Mapping[str, Iterable[str]]) -> "Tagger":
        """A copy that gives these words only their listed tags, in any letter case."""
        entries = {word: self._checked(tags) for word, tags in dictionary.items()}
        return Tagger(replace(self.parameters, dictionary=entries))

    @property
    def counts(self) -> HmmCounts:
        """An HMM's counts, or those of the HMM that an adopted model learnt from."""
        weights = self.parameters.weights
        if self.parameters.counts is None or (weights and weights.pairs is not None):
            raise ModelError(f"only an HMM is made of counts; this {self.algorithm} has weights")
        return self.parameters.counts

    @classmethod
    def from_counts(
        cls,
        counts: HmmCounts,
        settings: Settings | None = None,
        *,
        column: str | None = None,
        lexicon: WordList | None = None,
    ) -> "Tagger":
        counts.check()
        return cls(hmm.parameters_of(counts, settings or Settings("hmm"), lexicon, column))

    def word_probabilities(
        self, words: Sequence[str], *, as_unknown: bool = False
    ) -> NDArray[np.float64]:
        """An HMM's `P(tag | word)` as `[word, tag]`; `as_unknown` goes by the spelling alone."""
        guesses = self.parameters.plan.guesses
        if self.parameters.weights is not None:
            raise ModelError(f"only an HMM scores words without context, not a {self.algorithm}")
        skipped = sum(guess.startswith(("word", "lower")) for guess in guesses) if as_unknown else 0
        return self._engine.run(Worker.guess, list(words), skipped)

    def save(self, path: StrPath) -> None:
        """Write one file that needs no other. It appears whole or not at all."""
        with atomic_output(path) as output:
            output.write(self.to_bytes())

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        file.write(buffer, self.parameters)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes, feature_function: FeatureFunction | None = None) -> "Tagger":
        return cls.read(io.BytesIO(data), "model", feature_function=feature_function)

    @classmethod
    def read(
        cls,
        source: IO[bytes],
        name: str,
        shared: file.Shared | None = None,
        feature_function: FeatureFunction | None = None,
    ) -> "Tagger":
        with file.blaming(name):
            parameters = file.read(source, shared)
            return cls(replace(parameters, feature_function=feature_function))

    def __reduce__(self) -> tuple[Any, ...]:
        return Tagger.from_bytes, (self.to_bytes(), self.parameters.feature_function)

    def __repr__(self) -> str:
        return f"<Tagger: {self.algorithm}, {len(self.tags):,} tags>"

    def _one(
        self, words: Words, allowed: Allowed | None, inputs: Inputs | None
    ) -> tuple[Batch | list[str], Given | None, Sparse | None]:
        batch: Batch | list[str]
        if type(words) is list and self._needs_only_words and inputs is None:
            batch, given, length = words, None, len(words)
        else:
            _, batch, given = self._feeder.feed([words], inputs)
            length = int(batch.bounds[-1])
        if allowed is None:
            return batch, given, None
        if len(allowed) != length:
            raise InputError(f"{length} words but {len(allowed)} entries in allowed")
        of_tag = self.parameters.states.of_tag
        rows = [
            () if tags is None else [state for tag in self._checked(tags) for state in of_tag[tag]]
            for tags in allowed
        ]
        return batch, given, Sparse.from_sets(rows)

    def _checked(self, tags: Iterable[str] | str) -> tuple[str, ...]:
        listed = sorted({str(tags)} if isinstance(tags, str) else {*map(str, tags)})
        if not listed:
            raise InputError("an empty set allows no tag; None allows any")
        for tag in listed:
            if tag not in self.parameters.states.of_tag:
                raise InputError(f"the model has no tag {tag}")
        return tuple(listed)
