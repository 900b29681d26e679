"""Rebuilds the bundled lexicon from WordNet, SCOWL and the training splits of three treebanks.

apt-get install wordnet-base scowl
python recipes/lexicon.py --corpora CORPORA
"""

import argparse
import lzma
import os
import re
from collections import Counter, defaultdict
from pathlib import Path

import tagsmith
from tagsmith.english import PennTag, rule_tag
from tagsmith.english.lexicons import LEXICON_FILE

# How a lemma's uses divide among its forms: rough figures, which only order a word's tags.
SHARES = {"NN": 0.75, "NNS": 0.25, "NNP": 1, "NNPS": 0.3, "JJ": 1, "JJR": 0.1, "JJS": 0.1, "RB": 1}
SHARES |= {"RBR": 0.05, "RBS": 0.05}
SHARES |= {"VB": 0.3, "VBP": 0.1, "VBZ": 0.1, "VBD": 0.17, "VBN": 0.18, "VBG": 0.15}
DICTIONARY_WEIGHT = 2  # the dictionaries' opinion counts as this many corpus tokens
WELL_ATTESTED = 200  # a word seen this often has shown every tag it takes
NOISE_SHARE = 0.03  # a rarer tag that no dictionary confirms is taken for a slip

# WordNet has open classes only. Lines starting with `=` replace its entry; others come before it.
CLOSED_CLASSES = """
= DT a an the every another each
= CC and or nor
= PRP i I me you he him she it we us they them myself yourself himself herself itself ourselves
= PRP yourselves themselves oneself hers ours yours theirs thou thee ye
= PRP$ my your its our their thy
= PRP$,PRP his her
= MD could would should shall ought
= IN of at from with into onto upon among amongst amid amidst during against toward towards
= IN although because unless whereas whether if than until versus via per despite for beside
= IN without within whilst unto atop albeit lest
= IN,RB as since before after though above below behind beneath between beyond besides underneath
= IN,RP,RB in on by about across along around through
= TO,IN to
= WDT which whichever
= WP who whom whoever whomever
= WP,WDT what whatever
= WP$ whose
= WRB when where why how whenever wherever whereby wherein
= DT,IN,WDT that
= DT this these those
= EX,RB there
= NN anybody anyone anything everybody everyone everything nobody nothing somebody someone something
= CD zero two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
= CD sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
= CD hundred thousand million billion trillion
= UH oh ah aha hey hi hello wow oops ouch um uh huh hmm ugh yum yeah yep nope yes alas
= VB be
= VBP am are
= VBZ is has does
= VBD was were did
= VBN been
= JJR,RBR more less
= JJS,RBS most least
+ NNS people police cattle
+ MD can may might must will
+ DT all any both either neither no some
+ CC but plus
+ CD one
+ IN over under like near while except unlike throughout till inside outside
+ RP up out off down
"""
PARTS = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}  # in WordNet's sense keys
UNCHANGED_PAST = re.compile(
    r"(|re|un|up|in|out|off|over|under|mis|broad|fore|tele|proof|wide)"
    r"(bet|bid|burst|cast|cost|cut|hit|hurt|let|put|quit|read|rid|set|shed|shut|slit|split|spread"
    r"|thrust|beat)"
)
PARTICIPLE = re.compile(r".*(en|wn|[^e]rn|ne|lain)")
PAST_WITH_A = re.compile(r".*a(n|ng|nk|m|me)")


class Dictionary:
    """A weight for each word and tag, from WordNet's lemmas and the spellings that SCOWL has."""

    def __init__(self, wordnet, scowl):
        self.weights = defaultdict(Counter)
        self.spellings = read_scowl(scowl, "*", 95)
        self.irregular = {part: read_exceptions(wordnet / f"{part}.exc") for part in PARTS.values()}
        for (lemma, part), weight in read_wordnet(wordnet).items():
            self.add_lemma(lemma, part, weight)
        function_words = self.add_closed_classes()
        self.add_unlisted_words(read_scowl(scowl, "words", 80))
        self.add_names(read_scowl(scowl, "upper", 95) | read_scowl(scowl, "proper-names", 95))
        for word in function_words - {"I", "i", "may", "will"}:  # "In" is seldom indium
            self.weights.pop(word.capitalize(), None)

    def add_lemma(self, lemma, part, weight):
        forms = {"noun": self.noun, "verb": self.verb, "adj": self.graded, "adv": self.graded}
        for form, tag in dict.fromkeys(forms[part](lemma, part)):
            self.weights[form][tag] += weight * SHARES[tag]

    def spelt(self, *candidates):
        return [word for word in candidates if word in self.spellings]

    def noun(self, lemma, part):
        singular, plural = ("NN", "NNS") if lemma.islower() else ("NNP", "NNPS")
        # WordNet lists some plurals, such as "years", as lemmas of their own.
        is_plural = re.search("[^cisu']s$", lemma) and self.spelt(f"{lemma[:-1]}'s")
        is_plural = is_plural and not self.spelt(f"{lemma}'s")
        yield lemma, plural if is_plural and lemma.islower() else singular
        regular = self.spelt(with_s(lemma), lemma + "s", re.sub("man$", "men", lemma))
        regular += self.spelt(re.sub("child$", "children", lemma))
        for form in [*self.irregular[part][lemma], *regular]:
            if form != lemma:
                yield form, plural

    def verb(self, lemma, part):
        irregular = self.irregular[part][lemma]
        yield from [(lemma, "VB"), (lemma, "VBP")]
        present = [form for form in irregular if form.endswith("s")]
        for form in present or self.spelt(with_s(lemma), lemma + "es") or [with_s(lemma)]:
            yield form, "VBZ"
        gerunds = [form for form in irregular if form.endswith("ing")]
        for form in gerunds + self.spelt(*suffixed(lemma, "ing")) or suffixed(lemma, "ing")[:1]:
            yield form, "VBG"
        pasts = [form for form in irregular if form not in present + gerunds]
        if UNCHANGED_PAST.fullmatch(lemma):
            pasts.append(lemma)
        pasts += self.spelt(*suffixed(lemma, "ed")[:1])
        pasts = pasts or self.spelt(*suffixed(lemma, "ed")) or suffixed(lemma, "ed")[:1]
        yield from past_tags(lemma, pasts)

    def graded(self, lemma, part):
        tag = "JJ" if part == "adj" else "RB"
        yield lemma, tag
        forms = list(self.irregular[part][lemma])
        for pair in zip(suffixed(lemma, "er"), suffixed(lemma, "est"), strict=True):
            if len(self.spelt(*pair)) == 2:
                forms += pair
        for form in forms:
            if form != lemma:
                yield form, tag + ("S" if form.endswith("st") else "R")

    def add_closed_classes(self):
        added = set()
        for line in CLOSED_CLASSES.strip().splitlines():
            mode, tags, *words = line.split()
            added.update(words)
            for word in words:
                if mode == "=":
                    self.weights[word].clear()
                weight = 2 * self.weights[word].total() + 1
                for rank, tag in enumerate(tags.split(","), 1):
                    self.weights[word][tag] = weight / rank
        return added

    def add_unlisted_words(self, words):
        """Tag words that WordNet lacks by their other forms or, failing that, by their ending."""
        endings = defaultdict(Counter)
        for word, weights in self.weights.items():
            if word.isalpha() and word.islower():
                for length in range(1, min(len(word) - 1, 7)):
                    endings[word[-length:]][weights.most_common(1)[0][0]] += 1
        # Shortest first, so that a lemma claims its inflections before they are guessed at.
        for word in sorted(words, key=lambda word: (len(word), word)):
            if word in self.weights or "'" in word or len(word) < 3:
                continue
            is_verb = self.spelt(*suffixed(word, "ing")) and self.spelt(*suffixed(word, "ed"))
            is_noun = f"{word}'s" in self.spellings
            if is_verb:
                self.add_lemma(word, "verb", 1)
            if is_noun:
                self.add_lemma(word, "noun", 1)
            if not is_verb and not is_noun:
                self.add_by_ending(word, endings)

    def add_by_ending(self, word, endings):
        known = (endings[word[-length:]] for length in range(6, 0, -1))
        votes = next((votes for votes in known if votes.total() >= 5), Counter(NN=1))
        for tag, count in votes.items():
            if count >= 0.6 * max(votes.values()):
                if tag == "NN":
                    self.add_lemma(word, "noun", count / votes.total())
                else:
                    self.weights[word][tag] += count / votes.total()

    def add_names(self, names):
        for name in sorted(names):
            if "'" not in name[-2:] and name not in self.weights:
                is_plural = name.endswith("s") and name[:-1] in names and f"{name}'s" not in names
                self.weights[name]["NNPS" if is_plural else "NNP"] = 1


def with_s(lemma):
    if re.search("(s|x|z|ch|sh)$", lemma):
        return lemma + "es"
    return re.sub("(?<=[^aeiou])y$", "ie", lemma) + "s"


def suffixed(lemma, suffix):
    """The spellings that the lemma may take before a suffix with a vowel, the usual one first."""
    if lemma.endswith("e"):
        keeps_e = suffix == "ing" and (lemma.endswith(("ee", "oe", "ye")) or len(lemma) < 3)
        return [(lemma if keeps_e else lemma[:-1]) + suffix]
    if suffix != "ing" and re.search("[^aeiou]y$", lemma):
        return [lemma[:-1] + "i" + suffix]
    doubled = lemma + lemma[-1] + suffix
    if re.fullmatch("(qu|[^aeiou])*[aeiou][^aeiouwxy]", lemma):
        return [doubled]
    return [lemma + suffix, *([doubled] if re.search("[^aeiou][aeiou][^aeiou]$", lemma) else [])]


def past_tags(lemma, forms):
    """Which of a verb's past forms are tenses (sang, took) and which participles (sung, taken)."""
    with_a = [form for form in forms if PAST_WITH_A.fullmatch(form)]
    participles = [form for form in forms if PARTICIPLE.fullmatch(form) and len(forms) > 1]
    if with_a:
        participles += [form for form in forms if "u" in form[-3:]] or [lemma]
    for form in participles:
        yield form, "VBN"
    for form in forms:
        if form not in participles:
            yield form, "VBD"
            if not participles or form.endswith(("ed", "ot")):
                yield form, "VBN"


def read_wordnet(folder):
    """A weight for each one-word lemma and part of speech: its senses and their tagged uses."""
    uses = Counter()
    for line in (folder / "cntlist.rev").read_text().splitlines():
        key, _, count = line.split()
        lemma, sense = key.split("%")
        uses[lemma, PARTS[sense[0]]] += int(count)
    senses = Counter()
    for part in dict.fromkeys(PARTS.values()):
        for line in (folder / f"data.{part}").read_text().splitlines():
            if not line.startswith(" "):
                fields = line.split()
                for lemma in fields[4 : 4 + 2 * int(fields[3], 16) : 2]:
                    senses[re.sub(r"\(\w+\)$", "", lemma), part] += 1
    return {
        (lemma, part): count + uses[lemma, part]
        for (lemma, part), count in senses.items()
        if not re.search(r"[_\d]", lemma)
    }


def read_exceptions(path):
    forms = defaultdict(list)
    for form, *lemmas in map(str.split, path.read_text().splitlines()):
        for lemma in lemmas:
            if "_" not in form and form != lemma:
                forms[lemma].append(form)
    return forms


def read_scowl(folder, kind, largest_size):
    lists = [path for path in folder.glob(f"*-{kind}.*") if int(path.suffix[1:]) <= largest_size]
    return {word for path in lists for word in path.read_text(encoding="utf-8").split()}


def count_corpora(corpora, dictionary):
    """How often each word has each tag. A capital that marks no name is folded away."""
    treebanks = [
        tagsmith.read(corpora / "ewt/train.conllu.xz", column="xpos"),
        tagsmith.read(corpora / "gum/train.conllu.xz", column="xpos"),
        tagsmith.read(corpora / "masc/train.mrg.xz"),
    ]
    symbols = {tag.value for tag in PennTag}
    counts = defaultdict(Counter)
    for sentence in (sentence for treebank in treebanks for sentence in treebank):
        for word, tag in zip(sentence.words, sentence.tags, strict=True):
            if tag not in symbols or tag in ("GW", "XX", "ADD") or rule_tag(word):
                continue
            if not re.search(r"[\s\d]", word) and len(word) < 30:
                counts[word][tag] += 1
    for word, tags in list(counts.items()):
        if word != word.lower() and (word.lower() in dictionary or "'" in word):
            names = {"NNP", "NNPS", *dictionary.get(word, ())}
            common = Counter({tag: count for tag, count in tags.items() if tag not in names})
            if common:
                counts[word.lower()] += common
            if word not in dictionary and common.total() > tags.total() / 2:
                del counts[word]
    return counts


def ranked(weights):
    return " ".join(sorted(weights, key=lambda tag: (-weights[tag], tag)))


def blend(weights, counts):
    """Corpus counts without their slips, plus the dictionary's weights as a prior."""
    seen = counts.total()
    blended = Counter(
        {tag: n for tag, n in counts.items() if tag in weights or n >= NOISE_SHARE * seen}
    )
    for tag, weight in weights.items():
        if seen < WELL_ATTESTED or tag in counts:
            blended[tag] += DICTIONARY_WEIGHT * weight / weights.total()
    return blended


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    corpora = os.environ.get("TAGSMITH_CORPORA")
    parser.add_argument("--corpora", type=Path, default=corpora, required=not corpora)
    parser.add_argument("--wordnet", type=Path, default="/usr/share/wordnet")
    parser.add_argument("--scowl", type=Path, default="/usr/share/dict/scowl")
    parser.add_argument("--output", type=Path, default=LEXICON_FILE)
    arguments = parser.parse_args()

    dictionary = dict(Dictionary(arguments.wordnet, arguments.scowl).weights)
    counts = count_corpora(arguments.corpora, dictionary)
    groups = defaultdict(list)
    for word in sorted({*dictionary, *counts}):
        weights = dictionary.get(word, Counter())
        tags = blend(weights, counts[word]) if word in counts else weights
        groups[ranked(tags), ranked(weights)].append(word)
    lines = ["\t".join([*tags, " ".join(words)]) + "\n" for tags, words in sorted(groups.items())]
    arguments.output.write_bytes(lzma.compress("".join(lines).encode()))
    print(f"{sum(map(len, groups.values())):,} words, {arguments.output.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
