"""Model-labelled entities: the teacher's answers, checked against what the treebanks know."""

import re
from collections import Counter, defaultdict

import numpy as np
import teacher

from tagsmith import Sentence
from tagsmith.core.spans import Scheme, find_spans

TYPES = ["MISC", "PER", "ORG", "LOC"]  # in the teacher's order; MISC is not kept
PROPER = {"NNP", "NNPS"}
GUM_TYPES = {"person": "PER", "organization": "ORG", "place": "LOC"}
SURE = 0.6  # below this share of the votes, words are left not annotated
GUM_VOTE = 1.5  # against 1 for the teacher
CORPUS_VOTE = 0.7  # against 1 for the mention itself and 1 for its document


def model_labelled(sentences, spellings, cache):
    """The sentences with entity tags in place of their Penn tags, which they need not have."""
    asked = [at for at, each in enumerate(sentences) if may_name(each.tags)]
    cased = [truecased(sentences[at], spellings) for at in asked]
    answers = dict(zip(asked, teacher.probabilities(cased, cache), strict=True))
    mentions = {at: list(find_mentions(sentences[at], answers[at])) for at in asked}
    votes = defaultdict(list)
    for at, found in mentions.items():
        for name, _, _, vote in found:
            votes[name].append(vote)
            votes[name, sentences[at].document].append(vote)
    means = {key: np.mean(cast, axis=0) for key, cast in votes.items()}

    labelled = []
    for at, sentence in enumerate(sentences):
        spans, doubtful = [], set()
        if at in answers:
            is_unsure = (answers[at][:, 0] < SURE) & (answers[at][:, 0] >= answers[at].max(axis=1))
            doubtful = set(np.flatnonzero(is_unsure).tolist())
        for name, start, end, vote in mentions.get(at, ()):
            vote = vote + means[name, sentence.document] + CORPUS_VOTE * means[name]
            if vote.max() < SURE * (2 + CORPUS_VOTE):
                doubtful.update(range(start, end))
            elif vote.argmax():
                spans.append((TYPES[vote.argmax()], start, end))
        tags = Scheme.IOB2.encode(spans, len(sentence))
        tags = [None if place in doubtful else tag for place, tag in enumerate(tags)]
        labelled.append(Sentence(sentence.words, tags, document=sentence.document))
    return labelled


def may_name(tags):
    return any(tag is None or tag in PROPER for tag in tags)


def usual_spellings(sentences):
    """The most common spelling with a capital of each proper noun, by its lower case."""
    counts = Counter(
        word
        for sentence in sentences
        for word, tag in zip(sentence.words, sentence.tags, strict=True)
        if tag in PROPER and not word.islower() and not (word.isupper() and len(word) > 4)
    )
    return {word.lower(): word for word, _ in reversed(counts.most_common())}


def truecased(sentence, spellings):
    """The words as an editor would write them: the teacher has only read newspapers."""
    if sentence.tags[0] is None:
        return sentence.words
    words = []
    for word, tag in zip(sentence.words, sentence.tags, strict=True):
        if tag in PROPER and (word.islower() or word.isupper()):
            is_acronym = word.isupper() and len(word) <= 4
            word = spellings.get(word.lower(), word if is_acronym else word.title())
        elif word.isupper() and len(word) > 4:
            word = word.lower()
        words.append(word)
    return [words[0][:1].upper() + words[0][1:], *words[1:]]


def find_mentions(sentence, probabilities):
    """Each name's lower-cased text, start and end, and a share of one vote for each type."""
    by_type = probabilities[:, 1::2] + probabilities[:, 2::2]
    heads = mention_heads(sentence)
    for start, end in name_ranges(probabilities):
        if may_name(sentence.tags[start:end]):
            vote = by_type[start:end].mean(axis=0)
            known = [heads[at] for at in range(start, end) if at in heads]
            if known and vote.argmax():
                vote = (vote + GUM_VOTE * np.eye(len(TYPES))[TYPES.index(known[-1])]) / (
                    1 + GUM_VOTE
                )
            yield " ".join(sentence.words[start:end]).lower(), start, end, vote


def name_ranges(probabilities):
    """A name whose type wavers midway is still one name."""
    begins, continues = probabilities[:, 1::2].sum(axis=1), probabilities[:, 2::2].sum(axis=1)
    best = np.stack([probabilities[:, 0], begins, continues]).argmax(axis=0)
    return [span[1:] for span in find_spans(["O", "B-NAME", "I-NAME"][at] for at in best)]


def mention_heads(sentence):
    """GUM's type for the head words of each mention; the mention that opens last wins."""
    heads = {}
    if "Entity=" in "".join(sentence.columns.get("misc", ())):
        for at, cell in enumerate(sentence.columns["misc:Entity"]):
            for kind, places in re.findall(r"\(\d+-(\w+)-[^-]*-[^-]*-[^-]*-([\d,]+)", cell):
                for place in places.split(","):
                    heads[at + int(place) - 1] = GUM_TYPES.get(kind, "MISC")
    return heads
