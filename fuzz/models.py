"""A changed model is refused with a `TagsmithError`, or else tags without harm.

The input is a list of changes to one of the models that the tests keep. Most changes leave the file
well formed and its checksum right, so that wrong numbers get as far as they can.
"""

import copy
import io
import json
import random
from contextlib import suppress
from pathlib import Path

import atheris
import harness
import numpy as np

with harness.instrumented():
    from tagsmith import Sentence, Tagger, TagsmithError
    from tagsmith.features.templates import GROUPS, expand
    from tagsmith.model import explaining, inspecting  # noqa: F401
    from tagsmith.model.archive import write_archive

SAVED = sorted(Path(__file__).parent.parent.glob("tests/model/saved/*.model"))
WHOLE = [0, 1, -1, 2, 7, 8, 127, 128, 255, 2**15, 2**16 - 1, 2**24, 2**31 - 1, -(2**31), 2**63 - 1]
REAL = [0.0, -1.0, 1e-45, 1e-9, 6e4, 1e9, 1e14, 1e20, -1e30, 3e38, -3e38, 1e300, np.inf, np.nan]
TEXTS = ["", "O", "B-X", "I-LOC", "a|b", "\ud800", "hmm", "crf", "add-one", "ignore", "shapes"]
TEMPLATES = [*expand(GROUPS, 1), "mention.ngrams5[10]", "mention.vector2[-10]", "classroom1[0]"]
VALUES = [None, True, False, [], {}, [[]], [1], ["x"], {"x": ["O"]}, *WHOLE, *REAL, *TEXTS]
TYPES = "u1 u2 u4 u8 i1 i4 i8 f2 f4 f8 g >i4 ? c8 U1".split()  # noqa: SIM905


def contents(path):
    members = dict(np.load(path))
    manifest = json.loads(members.pop("tagsmith.json"))
    del members["checksum"]
    rows = map(json.loads, path.with_suffix(".jsonl").read_text().splitlines())
    sentences = [Sentence(words, columns=columns, document=0) for words, columns, _ in rows]
    return manifest, members, sentences


MODELS = [contents(path) for path in SAVED]


def change_array(draw, manifest, arrays):
    name = draw.PickValueInList(sorted(arrays))
    array = arrays[name].copy()
    how, place = draw.ConsumeIntInRange(0, 9), draw.ConsumeIntInRange(0, max(array.size - 1, 0))
    value = np.array(draw.PickValueInList(REAL if array.dtype.kind == "f" else WHOLE))
    axis = place % array.ndim
    if how < 3:
        array.reshape(-1)[place : place + 1] = value.astype(array.dtype)
    elif how == 3:
        array.reshape(-1)[place:] = value.astype(array.dtype)
    elif how == 4:  # keeps sums and ranges
        array = np.roll(array, place)
    elif how == 5:
        array = array.take(range(place % (array.shape[axis] + 1)), axis)
    elif how == 6:
        array = np.concatenate([array, array], axis)
    elif how == 7:
        array = array.astype(draw.PickValueInList(TYPES))
    elif how == 8:
        array = array.T if place % 2 else array.reshape(-1)
    else:
        array = arrays[draw.PickValueInList(sorted(arrays))]
    arrays[name] = array


def change_manifest(draw, manifest, arrays):
    name = draw.PickValueInList(sorted(manifest))
    holder, key = manifest, name
    while isinstance(holder[key], list | dict) and holder[key] and draw.ConsumeIntInRange(0, 7):
        holder[key] = holder = copy.copy(holder[key])
        key = draw.PickValueInList([*(holder if isinstance(holder, dict) else range(len(holder)))])
    if draw.ConsumeIntInRange(0, 7):
        holder[key] = draw.PickValueInList(TEMPLATES if name == "templates" else VALUES)
    else:
        del holder[key]


def transplant(draw, manifest, arrays):
    """Take a part, such as all of `vectors`, from another model, which may lack it."""
    other = draw.PickValueInList(MODELS)
    names = {name.split(".")[0] for name in (*manifest, *arrays, *other[0], *other[1])}
    part = draw.PickValueInList(sorted(names))
    for own, given in zip((manifest, arrays), other, strict=False):
        for name in [name for name in own if name.split(".")[0] == part]:
            del own[name]
        own.update({name: given[name] for name in given if name.split(".")[0] == part})


def changed_file(draw, manifest, arrays):
    damages = []
    for _ in range(draw.ConsumeIntInRange(1, 4)):
        change = draw.PickValueInList(
            [change_array] * 4 + [change_manifest] * 3 + [transplant, None]
        )
        if change is None:
            damages.append(
                (draw.ConsumeInt(2), draw.ConsumeBytes(2) * draw.ConsumeIntInRange(0, 2))
            )
        elif arrays and manifest:
            with np.errstate(all="ignore"), suppress(ValueError, np.exceptions.ComplexWarning):
                change(draw, manifest, arrays)
    file = io.BytesIO()
    write_archive(file, manifest, arrays)
    data = bytearray(file.getvalue())
    for place, replacement in damages:  # a negative place is in the zip's directory
        data[place // 16 : place // 16 + 2] = replacement
    return bytes(data)


def tag(tagger, sentences):
    for decoder in ("viterbi", "greedy", "beam"):
        for sentence, tags in zip(
            sentences, tagger.tag_many(sentences, decoder=decoder), strict=True
        ):
            assert len(tags) == len(sentence)
            assert set(tags) <= set(tagger.tags)
    tagger.tag(sentences[0], allowed=[tagger.tags[-1], *[None] * (len(sentences[0]) - 1)])


def weigh(tagger, sentences):
    assert np.isfinite(tagger.marginals(sentences[0])).all()
    assert tagger.nbest(sentences[2], 3)
    list(tagger.confidences(sentences))
    list(tagger.annotate(sentences, probabilities=True))


def describe(tagger, sentences):
    inspecting.summary(tagger)
    inspecting.heaviest(tagger, 5)
    tagger.knows("owls")
    tagger.explain(sentences[2])
    Tagger.from_bytes(tagger.to_bytes())


def export(tagger, sentences):
    next(inspecting.transitions(tagger))
    next(inspecting.emissions(tagger))
    tagger.word_probabilities(["owls", "x"])


def target(data):
    draw = atheris.FuzzedDataProvider(data)
    manifest, arrays, sentences = draw.PickValueInList(MODELS)
    try:
        tagger = Tagger.from_bytes(changed_file(draw, dict(manifest), dict(arrays)))
    except TagsmithError:
        return
    if tagger.parameters.plan.described != isinstance(sentences[0].words[0], dict):
        tokens = [{"word": "owls"}] * 3 if tagger.parameters.plan.described else ["owls"] * 3
        sentences = [Sentence(tokens)] * 3
    for use in (tag, weigh, describe, export):
        with suppress(TagsmithError):
            use(tagger, sentences)


harness.run(target, [random.Random(seed).randbytes(24) for seed in range(300)], longest=48)
