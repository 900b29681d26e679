import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tagsmith
from tagsmith import Sentence
from tagsmith.core.limits import MAX_TEXT_SENTENCE_TOKENS
from tagsmith.text import Conventions, Tokenizer, default_tokenizer


def split(text, **options):
    """Words with spaces between them, and ` | ` between sentences."""
    return " | ".join(" ".join(each.words) for each in tagsmith.tokenize(text, **options))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I can't, won't and cannot", "I ca n't , wo n't and can not"),
        ("they're gonna see Jo's dogs' bowls", "they 're gon na see Jo 's dogs ' bowls"),
        ("DON'T go, i dont mind", "DO N'T go , i do nt mind"),
        ("O'Neill came at six o'clock", "O'Neill came at six o'clock"),
        ("a well-known non-profit sent an e-mail", "a well - known non-profit sent an e-mail"),
        ("$1,200.50, or 3/4 of it (12%)", "$ 1,200.50 , or 3/4 of it ( 12 % )"),
        ("at 10:30 on 2024-05-17 or in 1914-18", "at 10:30 on 2024-05-17 or in 1914 - 18"),
        ("call 914-544-3333 x123 by 5pm", "call 914-544-3333 x123 by 5 pm"),
        ("it fell to -3.5 in the '90s", "it fell to -3.5 in the '90s"),
        ("AT&T uses C++ and/or C#", "AT&T uses C++ and / or C#"),
        ("open notes.txt at WWW.EXAMPLE.ORG, then", "open notes.txt at WWW.EXAMPLE.ORG , then"),
        ("see http://example.org/Owl_(bird), too", "see http://example.org/Owl_(bird) , too"),
        ("wait... what?! :-) #fun @jo", "wait ... what ?! :-) #fun @jo"),
        ("yes--no—maybe", "yes -- no — maybe"),
    ],
)
def test_words(text, expected):
    assert split(text).replace(" | ", " ") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("“It isn’t far.” We left.", "“ It is n’t far . ” | We left ."),
        (
            "Dr. Oak sells nuts, e.g. pecans. He began in 1998. It pays.",
            "Dr. Oak sells nuts , e.g. pecans . | He began in 1998 . | It pays .",
        ),
        (
            "Look (https://example.org/a?b=1). Mail jo@example.org.",
            "Look ( https://example.org/a?b=1 ) . | Mail jo@example.org .",
        ),
        ("we left early. it rained. nobody came", "we left early . | it rained . | nobody came"),
        ("We walked to\nLondon and\r\nswam there.", "We walked to London and swam there ."),
        ("no stop\n\nnor here\r\n \r\nor here\u2029end", "no stop | nor here | or here | end"),
        ("She moved to the U.S. The move paid.", "She moved to the U.S. | The move paid ."),
        ("The U.S. Senate met J. R. Smith.", "The U.S. Senate met J. R. Smith ."),
        (
            "See Fig. 3 there. I said no. Then left.",
            "See Fig. 3 there . | I said no . | Then left .",
        ),
        ('He said "Stop!" and left.', 'He said " Stop ! " and left .'),
        ("Er kam spät. Über Nacht blieb er.", "Er kam spät . | Über Nacht blieb er ."),
        ("Он пришёл. Она ушла.", "Он пришёл . | Она ушла ."),
        ("वह आया। वह गई।", "वह आया । | वह गई ।"),
        ("¿Vienes? ¡Sí!", "¿ Vienes ? | ¡ Sí !"),
    ],
)
def test_sentences(text, expected):
    assert split(text) == expected


def test_offsets_count_characters_of_the_original_text():
    text = "  Go \u200c to Bern.  Go."
    first, second = tagsmith.tokenize(text)
    assert first.offsets[first.words.index("Bern")] == (10, 14)
    assert second.offsets == [(17, 19), (19, 20)]
    assert first.document is second.document is not None


def test_grapheme_clusters_stay_whole():
    family, finland, sweden = "👩\u200d👩\u200d👧", "🇫🇮", "🇸🇪"
    assert split(f"ok{family}{finland}{sweden}") == f"ok {family} {finland} {sweden}"
    assert split("go👍🏽1\ufe0f\u20e3") == "go 👍🏽 1\ufe0f\u20e3"


def test_curly_and_straight_quotes_split_alike():
    curly = "“We’re late,” she said. ‘It’s Jo’s.’ They didn’t mind."
    straighten = str.maketrans("“”‘’", "\"\"''")
    assert split(curly).translate(straighten) == split(curly.translate(straighten))


def test_composed_and_decomposed_accents_split_alike():
    text = "Zoë's café shut. Élodie É. Müller-Brühl left for Málaga."
    decomposed = split(unicodedata.normalize("NFD", text))
    assert decomposed == unicodedata.normalize("NFD", split(text))


@pytest.mark.parametrize("text", ["", " ", "\n\n\t\u00a0"])
def test_blank_text_has_no_sentences(text):
    assert tagsmith.tokenize(text) == []


@pytest.mark.parametrize(
    ("piece", "repeats", "sentences", "tokens"),
    [("We row. ", 300_000, 300_000, 900_000), ("ha", 100_000, 1, 1), (".", 100_000, 1, 1)],
)
def test_long_input(piece, repeats, sentences, tokens):
    bounds = default_tokenizer().scan(piece.encode() * repeats).batch.bounds
    assert (len(bounds) - 1, bounds[-1]) == (sentences, tokens)


@pytest.mark.parametrize("piece", ["a.", "a-", "1,", "a@", "(", "'a", "http://", "e\u0301", "1-"])
def test_a_megabyte_without_spaces_is_covered(piece):
    """A rule that looked back or ahead without bound would never finish these."""
    data = piece.encode() * 500_000
    _, starts, ends = default_tokenizer().scan(data).batch.words
    assert (ends - starts).sum() == len(data)


def test_text_without_sentence_ends_is_cut():
    lengths = list(map(len, tagsmith.tokenize("and " * (MAX_TEXT_SENTENCE_TOKENS + 5))))
    assert lengths == [MAX_TEXT_SENTENCE_TOKENS, 5]


@pytest.mark.parametrize("listed", ["Übers.", "übers", " ÜBERS. "])
def test_a_users_abbreviations(listed):
    text = "Siehe Übers. Drei hier."
    assert split(text) == "Siehe Übers . | Drei hier ."
    assert split(text, abbreviations=[listed]) == "Siehe Übers. Drei hier ."


@pytest.mark.parametrize("listed", ["z.B.", "u.s.w.", "Dipl.-Ing.", "op.cit.", "Kto.-Nr.", "d. h."])
def test_a_users_abbreviation_may_have_marks_inside(listed):
    assert (
        split(f"Wir sehen {listed} Meier.", abbreviations=[listed]) == f"Wir sehen {listed} Meier ."
    )


def test_other_conventions():
    never = np.zeros(1 << 16, np.int8)
    [sentence] = Tokenizer(Conventions(prefixes="well"), never)("A well-known non-fan can't.")
    assert sentence.words[:5] == ["A", "well-known", "non", "-", "fan"]
    with pytest.raises(ValueError, match="weights"):
        Tokenizer(Conventions(), never[:10])


def test_a_users_tokenizer_gets_offsets():
    [sentence] = tagsmith.tokenize(" it's  well-known", tokenizer=str.split)
    assert (sentence.words, sentence.offsets) == (["it's", "well-known"], [(1, 5), (7, 17)])
    by_line = tagsmith.tokenize("a a\na", tokenizer=lambda text: map(str.split, text.split("\n")))
    assert [each.offsets for each in by_line] == [[(0, 1), (2, 3)], [(4, 5)]]


def test_a_users_tokenizer_may_rewrite_words_or_give_sentences():
    [rewritten] = tagsmith.tokenize("Go on", tokenizer=lambda text: text.lower().split())
    assert (rewritten.words, rewritten.offsets) == (["go", "on"], None)
    ready = Sentence(["Go"])
    assert tagsmith.tokenize("Go", tokenizer=lambda text: [ready])[0] is ready


def test_mistaken_arguments():
    with pytest.raises(TypeError, match="not bytes"):
        tagsmith.tokenize(b"Go.")
    with pytest.raises(TypeError, match="list of strings"):
        tagsmith.tokenize("Go.", abbreviations="approx.")
    with pytest.raises(ValueError, match="built-in"):
        tagsmith.tokenize("Go.", abbreviations=["approx."], tokenizer=str.split)


def test_threads_share_a_tokenizer():
    texts = [f"Owl {chr(0x4E00 + number)} hoots. Mice don't. " * 200 for number in range(32)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(split, texts)) == list(map(split, texts))
