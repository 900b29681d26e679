"""The training data of `en-ner`: public entity corpora, and raw text that is model-labelled.

    pip install torch==2.13.0 transformers
    python recipes/entities.py --corpora CORPORA --cache FOLDER

Run alone, this fills the cache and cross-validates the data on `uner_ewt` dev. Once the cache is
full, `training_sentences` needs neither torch nor a network.
"""

import argparse
import lzma
import os
import random
import re
from collections import Counter, defaultdict
from itertools import chain, groupby
from pathlib import Path

from model_labels import model_labelled, usual_spellings

import tagsmith
from tagsmith import Sentence
from tagsmith.core.spans import Scheme, find_spans

# The labels are noisy, so a model that can fit them closely does worse.
SETTINGS = {"vectors": "en", "lexicon": "en", "epochs": 2, "margin": 2, "dropout": 0.3}

# Character ranges (the 9/11 report, government documents, biomedical articles), each with the
# number of sentences that one name may bring in.
OANC_PARTS = {(0, 2_200_000): 3, (28_550_000, 30_000_000): 3, (2_200_000, 5_000_000): 1}
DOCUMENT_SENTENCES = 100  # where a corpus marks no documents
CLAUSE_OPENERS = {",", "that", "when", "because", "if", "but", "while", "said"}
TWEETS = ["btc", "wnut17"]
TWEET_TYPES = {"person": "PER", "location": "LOC", "corporation": "ORG", "group": "ORG"}
TWEET_TYPES |= {"product": "O", "creative-work": "O"}
CASE_COPIES = {str.lower: 0.25, str.upper: 0.04, str.capitalize: 0.04}  # shares of the sentences
CLAUSE_COPIES = 3


def training_sentences(corpora, cache):
    """All that `en-ner` learns from. The teacher's answers are kept in the folder `cache`.

    People's labels come first, since probabilities are fitted on the first sentences.
    """
    return web_sentences(Path(corpora)) + common_sentences(Path(corpora), Path(cache))


def web_sentences(corpora):
    return list(tagsmith.read(corpora / "uner_ewt/dev.iob2.xz", column=2))


def common_sentences(corpora, cache):
    raw = treebanks(corpora)
    spellings = usual_spellings(sentence for part in raw for sentence in part)
    raw.append(list(oanc_sentences(corpora)))
    taught = [sentence for part in raw for sentence in model_labelled(part, spellings, cache)]
    sentences = [*taught, *tweets(corpora)]
    chance = random.Random(0)
    copies = list(renamed(list(clauses(taught)) * CLAUSE_COPIES, sentences, chance))
    for change, share in CASE_COPIES.items():
        copies += recased(taught, change, share, chance)
    return sentences + copies


def treebanks(corpora):
    masc = []
    for number, sentence in enumerate(tagsmith.read(corpora / "masc/train.mrg.xz")):
        pairs = zip(sentence.words, sentence.tags, strict=True)
        if spoken := [pair for pair in pairs if pair[1] not in ("CODE", "SU")]:
            document = ("masc", number // DOCUMENT_SENTENCES)
            masc.append(Sentence(*zip(*spoken, strict=True), document=document))
    paths = [corpora / f"{name}/train.conllu.xz" for name in ("ewt", "gum")]
    return [*(list(tagsmith.read(path, column="xpos")) for path in paths), masc]


def oanc_sentences(corpora):
    """Plain sentences that bring a name which few before them had."""
    text = lzma.decompress((corpora / "oanc/raw.txt.xz").read_bytes()).decode()
    seen = Counter()
    for (start, end), repeats in OANC_PARTS.items():
        for number, sentence in enumerate(tagsmith.tokenize(text[start:end])):
            words = sentence.words
            names = [word for word in words[1:] if re.fullmatch("[A-Z][a-z]{2,}", word)]
            is_prose = sum(word.isalpha() and word.islower() for word in words) > 0.45 * len(words)
            if is_prose and 6 <= len(words) <= 40 and any(seen[name] < repeats for name in names):
                seen.update(names)
                yield Sentence(words, document=("oanc", start, number // DOCUMENT_SENTENCES))


def tweets(corpora):
    """Handles and hashtags become one token that is not annotated: the corpora disagree on them."""
    paths = [corpora / f"{name}/{split}.conll.xz" for name in TWEETS for split in ("train", "dev")]
    for sentence in tagsmith.read(paths, tag_map=TWEET_TYPES):
        words, tags = [], []
        for word, tag in zip(sentence.words, sentence.tags, strict=True):
            if words[-1:] in (["@"], ["#"]) and tag != "O":
                words[-1] += word
            elif word:
                words.append(word)
                tags.append(None if word[0] in "@#" else tag)
        yield respanned(Sentence(words, tags), words)


def respanned(sentence, words):
    """The same entities over other words, in IOB2 and in no document."""
    tags = Scheme.IOB2.encode(find_spans(sentence.tags), len(sentence))
    return Sentence(words, [old and new for old, new in zip(sentence.tags, tags, strict=True)])


def recased(sentences, change, share, chance):
    """Copies of some of the sentences that have names, in another letter case."""
    return [
        respanned(sentence, list(map(change, sentence.words)))
        for sentence in sentences
        if find_spans(sentence.tags) and chance.random() < share
    ]


def renamed(sentences, donors, chance):
    """Copies in which each name is swapped for another of its type, so that context must count."""
    names = defaultdict(dict)
    for donor in donors:
        for kind, start, end in find_spans(donor.tags):
            if not donor.words[end - 1].islower():
                names[kind][tuple(donor.words[start:end])] = None
    names = {kind: list(found) for kind, found in names.items()}
    for sentence in sentences:
        words, tags = list(sentence.words), list(sentence.tags)
        for kind, start, end in reversed(find_spans(tags)):
            name = words[start:end] = chance.choice(names[kind])
            tags[start:end] = Scheme.IOB2.encode([(kind, 0, len(name))], len(name))
        yield Sentence(words, tags)


def clauses(sentences):
    """Clauses that open with a name, as sentences of their own.

    A first word's capital says nothing, so a model needs many examples to find new names there.
    """
    for sentence in sentences:
        for _, start, end in find_spans(sentence.tags):
            opens = start == 0 or sentence.words[start - 1] in CLAUSE_OPENERS
            rest = sentence.words[end:]
            if opens and len(rest) > 2 and rest[0].isalpha() and rest[0].islower():
                yield Sentence(sentence.words[start:], sentence.tags[start:])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    corpora = os.environ.get("TAGSMITH_CORPORA")
    parser.add_argument("--corpora", type=Path, default=corpora, required=not corpora)
    parser.add_argument("--cache", type=Path, required=True, help="folder for the model's labels")
    arguments = parser.parse_args()

    common = common_sentences(arguments.corpora, arguments.cache)
    documents = [
        list(part)
        for _, part in groupby(web_sentences(arguments.corpora), key=lambda each: each.document)
    ]
    halves = [list(chain.from_iterable(documents[first::2])) for first in (0, 1)]
    gold, predicted = [], []
    for seen, unseen in (halves, halves[::-1]):
        tagger = tagsmith.train(seen + common, **SETTINGS)
        gold += [sentence.tags for sentence in unseen]
        predicted += tagger.tag_many(unseen)
    print(f"F1 {100 * tagsmith.score(gold, predicted).f1:.1f} in two folds of uner_ewt dev")


if __name__ == "__main__":
    main()
