"""Measures `merge` and `adopt`, with German and Dutch as the sources.

    python benchmarks/transfer.py --corpora CORPORA {steps,tuning,rem}

steps   Low Saxon test accuracy, as each step of `adopt` is added
tuning  the targets that the method's constants were chosen on
rem     Middle High German test accuracy, trained and adopted
"""

import random
from collections import Counter, defaultdict
from pathlib import Path

import tagsmith
from tagsmith import Sentence
from tagsmith.core.tables import Table

SIZES = {"0": 0, "100": 100, "300": 300, "all": None}
STEPS = ["frequency", "affixes", "similar", "correspondences", "em", "neighbours", "self_training"]
REM_TO_UPOS = Path(__file__).with_name("rem-upos.tsv")


def read(corpora, *names):
    return list(tagsmith.read([corpora / f"{name}.conllu.xz" for name in names]))


def read_rem(corpora, split):
    return list(tagsmith.read(corpora / "rem" / f"{split}.tsv.xz", 1, tag_map=REM_TO_UPOS))


def sources(corpora):
    german = read(corpora, "de_gsd/dev", "de_gsd/test")
    dutch = read(
        corpora, "nl_alpino/dev", "nl_alpino/test", "nl_lassysmall/dev", "nl_lassysmall/test"
    )
    return [tagsmith.train(sentences, algorithm="hmm") for sentences in (german, dutch)]


def dictionary_of(sentences, size, tags):
    """The most frequent lower-cased words, each with the tags of at least a tenth of its uses."""
    uses = defaultdict(Counter)
    for sentence in sentences:
        for word, tag in zip(sentence.words, sentence.tags, strict=True):
            if tag in tags:
                uses[word.lower()][tag] += 1
    words = sorted(uses, key=lambda word: -uses[word].total())[:size]
    return {
        word: [tag for tag, count in uses[word].items() if 10 * count >= uses[word].total()]
        for word in words
    }


def accuracies(source, train, test, sizes=None, **options):
    """For each size of dictionary. `adopt` sees the words of `train`, and none of its tags."""
    text = [sentence.words for sentence in train]
    row = []
    for size in SIZES.values() if sizes is None else sizes:
        dictionary = dictionary_of(train, size, source.tags)
        if options.get("method") == "plain" and not dictionary:
            row.append(None)
        else:
            adopted = tagsmith.adopt(source, text, dictionary=dictionary, **options)
            row.append(tagsmith.evaluate(adopted, test).accuracy)
    return row


def unadopted(source, train, test):
    dictionaries = [dictionary_of(train, size, source.tags) for size in SIZES.values()]
    return [tagsmith.evaluate(source.with_dictionary(each), test).accuracy for each in dictionaries]


def steps(corpora):
    source = tagsmith.merge(sources(corpora))
    data = source, read(corpora, "nds_lsdc/train"), read(corpora, "nds_lsdc/test")
    rows = [["source with the dictionary", *unadopted(*data)]]
    rows.append(["plain", *accuracies(*data, method="plain")])
    for count, name in enumerate(["every step off", *(f"+ {step}" for step in STEPS)]):
        rows.append([name, *accuracies(*data, **dict.fromkeys(STEPS[count:], False))])
    return Table("Low Saxon", ["Words in the dictionary", *SIZES], rows)


def tuning(corpora):
    german, dutch = sources(corpora)
    both = tagsmith.merge([german, dutch])
    saxon, swiss = read(corpora, "nds_lsdc/train"), read(corpora, "gsw_uzh/test")
    afrikaans = read(corpora, "af_afribooms/train")[::3], read(corpora, "af_afribooms/dev")
    standard, english = read(corpora, "de_gsd/dev", "de_gsd/test"), read(corpora, "ewt/dev")
    targets = {
        "Low Saxon train": (both, [one for n, one in enumerate(saxon) if n % 4], saxon[::4]),
        "Low Saxon train, by halves": (both, saxon[:250], saxon[250:]),
        "Afrikaans": (both, *afrikaans),
        "Swiss German": (both, swiss[::2], swiss[1::2]),
        "German, from Dutch": (dutch, standard[::2], standard[1::2]),
        "English": (both, english[::2], english[1::2]),
    }
    rows = [
        [name, sum(map(len, data[1])), unadopted(*data)[0], *accuracies(*data)]
        for name, data in targets.items()
    ]
    return Table("Tuning targets", ["Target", "Tokens", "Source", *SIZES], rows)


def rem(corpora):
    test, rows = read_rem(corpora, "test"), []
    for split in ("train", "dev"):
        sentences = read_rem(corpora, split)
        for algorithm in ("hmm", "crf"):
            model = tagsmith.train(sentences, algorithm=algorithm)
            name = f"{algorithm.upper()} trained on {split}"
            rows.append([name, tagsmith.evaluate(model, test).accuracy])
    source = tagsmith.merge(sources(corpora))
    rows.append(["German and Dutch, merged", tagsmith.evaluate(source, test).accuracy])
    for size, accuracy in zip(SIZES, accuracies(source, sentences, test), strict=True):
        rows.append([f"Adopted on the words of dev, {size} in the dictionary", accuracy])
    return Table("Middle High German", ["Tagger", "Accuracy"], rows)


def write_large_task(corpora, folder, tokens, types):
    """Real words with Zipf's frequencies: ReM's as `source`, five languages' as `text`."""
    draw = random.Random(0)
    tags = {
        word.lower(): tag
        for sentence in read_rem(corpora, "train")
        for word, tag in zip(sentence.words, sentence.tags, strict=True)
        if tag
    }
    files = [*corpora.glob("[dfn]*/*.conllu.xz"), *corpora.glob("af_*/*.conllu.xz")]
    others = Counter(word.lower() for one in tagsmith.read(sorted(files)) for word in one.words)

    def text(words):
        words = [word for word in words if " " not in word]
        while len(words) < types:  # compounds make up the number
            words = list(
                dict.fromkeys([*words, *map("".join, zip(words[::7], words[3::5], strict=False))])
            )
        words = words[:types]
        drawn = words + draw.choices(
            words, [1 / rank for rank in range(1, types + 1)], k=tokens - types
        )
        draw.shuffle(drawn)
        return [drawn[start : start + 20] for start in range(0, tokens, 20)]

    tagged = (Sentence(words, [tags.get(word, "NOUN") for word in words]) for words in text(tags))
    tagsmith.train(tagged, algorithm="hmm").save(folder / "source")
    lines = map(" ".join, text(word for word, _ in others.most_common()))
    (folder / "text").write_text("\n".join(lines), "utf-8")


if __name__ == "__main__":
    from common import arguments_parser  # here, since tests load this file by its path

    parts = {part.__name__: part for part in (steps, tuning, rem)}
    parser = arguments_parser(__doc__)
    parser.add_argument("part", choices=parts)
    arguments = parser.parse_args()
    print(parts[arguments.part](arguments.corpora).markdown())
