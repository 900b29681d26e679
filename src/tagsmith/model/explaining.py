"""Why a token got its tag: what each feature adds to its lead over the next likeliest."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.sentence import Sentence
from tagsmith.features._given import Describer
from tagsmith.features._listing import Listing
from tagsmith.lattice.scores import LEAST_POSSIBLE
from tagsmith.model._worker import Worker
from tagsmith.model.engine import Engine
from tagsmith.model.feeding import Feeder, Words
from tagsmith.model.naming import Namer
from tagsmith.model.parameters import Parameters, Weights


class Explanation(NamedTuple):
    """`features` add so much to the log odds of `tag` against `rival`, the largest first."""

    word: str
    tag: str
    probability: float
    rival: str
    features: list[tuple[str, float]]

    def __str__(self) -> str:
        head = f"{self.word}: {self.tag} ({self.probability:.3f}), not {self.rival}"
        return "\n".join([head, *(f"  {lead:+7.2f}  {name}" for name, lead in self.features)])


def explain(
    parameters: Parameters,
    engine: Engine,
    sentence: Words,
    inputs: Sequence[Sequence[str]] | None,
    top: int,
) -> list[Explanation]:
    describer = Describer(remember=True)
    _, batch, given = Feeder.of(parameters, describer).feed([sentence], inputs)
    wide = engine.for_sums._replace(slack=4 * engine.for_sums.slack)
    path, marginals, _ = engine.run(Worker.weigh, batch, given, None, wide, None)
    words = sentence.words if isinstance(sentence, Sentence) else sentence
    namer = Namer(parameters.plan, Listing(parameters.plan), describer.names)
    namer.listing.extractor.load(batch, given)
    namer.listing.extend()
    keys = np.empty(namer.listing.index.count, np.uint64)
    namer.listing.index.write_keys(keys)
    tag_of, edge = parameters.states.tag_of, len(parameters.states)
    neighbours = [edge, *path.tolist(), edge]
    explanations = []
    for token, state in enumerate(path.tolist()):
        chances = marginals.take(np.array([token])).to_dense(edge)[0]
        others = np.where(tag_of == tag_of[state], -1, chances)
        rival = int(others.argmax())
        leads: Counter[str] = Counter()
        if parameters.weights is not None:
            rows = _rows(engine, namer, keys, token)
            leads.update(_leads(parameters, parameters.weights, rows, state, rival))
        if engine.guesser is not None:
            scores = _usual_scores(parameters, engine, words[token])
            leads["the word's usual tags"] = scores[state] - scores[rival]
        leads.update(_step_leads(engine, neighbours[token], neighbours[token + 2], state, rival))
        ranked = sorted(filter(lambda pair: pair[1], leads.items()), key=lambda pair: -abs(pair[1]))
        features = [
            (name, float(lead * engine.transitions.sharpness)) for name, lead in ranked[:top]
        ]
        probability = float(chances[tag_of == tag_of[state]].sum())
        answers = engine.answers
        explanations.append(
            Explanation(words[token], answers[state], probability, answers[rival], features)
        )
    return explanations


def _usual_scores(parameters: Parameters, engine: Engine, word: str) -> NDArray[np.float64]:
    guessed = np.maximum(engine.run(Worker.guess, [word], 0)[0], 1e-12)
    weight = 1 if parameters.weights is None else parameters.weights.prior_weight
    return np.asarray((np.log(guessed) + engine.bias) * weight)


def _step_leads(
    engine: Engine, before: int, after: int, state: int, rival: int
) -> dict[str, float]:
    """Span rules are no evidence, so they are left out."""
    between = engine.transitions.between
    steps = {
        "the tag before": between(before, state) - between(before, rival),
        "the tag after": between(state, after) - between(rival, after),
    }
    return {name: lead for name, lead in steps.items() if -lead > LEAST_POSSIBLE}


def _rows(
    engine: Engine, namer: Namer, keys: NDArray[np.uint64], token: int
) -> list[tuple[str, NDArray[np.floating]]]:
    """What each of a token's features adds to its columns."""
    assert engine.network is not None
    features, vectors = namer.listing.token(token)
    rows: list[tuple[str, NDArray[np.floating]]] = []
    for feature, value in features:
        if (row := engine.table.row(keys[feature])).any():
            rows.append((namer.name(feature, int(keys[feature])), value * row))
    for term, vector, value in vectors:
        scores = engine.network.vector_scores(vector, *namer.plan.vector_terms[term, 2:].tolist())
        rows.append((namer.plan.vector_templates[term].text, value * scores))
    return rows


def _leads(
    parameters: Parameters,
    weights: Weights,
    rows: Sequence[tuple[str, NDArray[np.floating]]],
    state: int,
    rival: int,
) -> Counter[str]:
    """Once it is known which hidden units are awake, the score is a plain sum over features."""
    width, parts = parameters.states.unit_width, parameters.states.parts
    direction = np.bincount(parts[state], minlength=width) - np.bincount(
        parts[rival], minlength=width
    )
    awake = np.zeros(len(weights.hidden_weights)) + sum(row[width:] for _, row in rows) > 0
    by_column: NDArray[np.float64] = np.concatenate(
        [direction, awake * (weights.hidden_weights @ direction)]
    )
    leads: Counter[str] = Counter()
    for name, row in rows:
        leads.update({name: row @ by_column})
    return leads
