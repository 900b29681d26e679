"""The default tokenizer, which splits text as the English Web Treebank and GUM do."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import numpy as np

from tagsmith.core.sentence import Sentence
from tagsmith.text.conventions import Conventions
from tagsmith.text.custom import Splitter, split_with
from tagsmith.text.tokenizer import Tokenizer

SENTENCE_MODEL_FILE = Path(__file__).with_name("sentence-ends.int8")

CONVENTIONS = Conventions(
    leaders="""
        mr mrs Ms messrs mme mlle dr drs prof Rev Hon Gen Lt Col Maj Capt Cmdr Adm Sgt Cpl Pvt Gov
        Sen Sens Rep Reps Pres Supt Insp Det Atty Amb Msgr Fr Mt vs cf viz e.g i.e eg approx esp
        incl attn
    """,
    abbreviations="""
        etc al inc corp co cos ltd bros jr sr esq st ave blvd rd ft hwy dept univ assn govt intl
        mfg misc jan feb Mar apr jun jul aug sep sept oct nov dec Mon Tue tues Wed thu thur thurs
        fri Sat lb lbs oz yr yrs hr hrs mins sq tbsp tsp ibid eds spp resp
        Ala Ariz Ark Calif Colo Conn Del Fla Ga Ill Ind Kan Ky La Md Mass Mich Minn Miss Mo Mont
        Neb Nev Okla Ore Pa Tenn Tex Va Vt Wash Wis Wyo Ont Que
    """,
    before_numbers="""
        no nos nr fig figs eq eqs vol vols pp ch chap sec sect art para ref refs ext tel ca op ed
        est apt ste pt pg tab min max
    """,
    prefixes="""
        e anti arch bi co counter cross de eco ex extra hyper hypo inter intra macro mega meta
        micro mid mini mis multi neo non over pan para peri poly post pre pro proto pseudo psycho
        quasi re semi socio sub super trans tri ultra un uni vice
    """,
    suffixes="wise esque",
    units="""
        am pm k m mm cm km ft mi kg g mg lb lbs oz ml mph kb mb gb tb mhz ghz hr hrs min mins sec
        yr yrs bn mil million billion day days week weeks month months year years hours p
    """,
    clitics="s m d ll re ve",
    fused="""
        can+not gon+na wan+na got+ta out+ta lem+me gim+me do+nt does+nt did+nt ca+nt wo+nt is+nt
        are+nt was+nt were+nt has+nt have+nt had+nt could+nt would+nt should+nt ai+nt i+ve you+re
        you+ve you+ll they+re they+ve that+s what+s there+s he+s she+s
    """,
    common="""
        a an the this that these those some any all each every both many most much such no another
        i you he she it we they my your his her its our their me him us them there here
        who what which when where why how whether if because although though while since unless
        as so but and or nor yet however then also now thus therefore instead meanwhile moreover
        still just only even not never once perhaps maybe well yes please thanks thank let
        in on at by for from of to with without after before during about into over under between
        among through despite according is are was were be been am do does did has have had can
        could would should shall might must
    """,
)


def tokenize(
    text: str, *, abbreviations: Iterable[str] = (), tokenizer: Splitter | None = None
) -> list[Sentence]:
    """Split text into sentences, each word of which is `text[start:end]` for its offsets.

    `abbreviations` keep their period and never end a sentence. `tokenizer` is a function of your
    own to use instead, which returns `Sentence`s or lists of words.
    """
    if tokenizer is None:
        return default_tokenizer(abbreviations)(text)
    if abbreviations:
        raise ValueError("abbreviations are for the built-in tokenizer; give them to your own")
    return split_with(tokenizer, text)


def default_tokenizer(abbreviations: Iterable[str] = ()) -> Tokenizer:
    """The tokenizer of `tokenize`. Further `abbreviations` stay whole and never end a sentence."""
    if isinstance(abbreviations, str):
        raise TypeError("abbreviations is a list of strings, such as ['approx.']")
    return _tokenizer(frozenset(abbreviations))


@lru_cache(maxsize=16)
def _tokenizer(abbreviations: frozenset[str]) -> Tokenizer:
    return Tokenizer(CONVENTIONS, np.fromfile(SENTENCE_MODEL_FILE, np.int8), abbreviations)
