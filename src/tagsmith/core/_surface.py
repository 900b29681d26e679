"""Recognises numbers, phone numbers and addresses in a token's code points."""

import cython
from cython.cimports.cpython.mem import PyMem_Free
from cython.cimports.cpython.unicode import PyUnicode_AsUCS4Copy

Characters = cython.typedef(cython.pointer[cython.const[cython.uint]])
Index = cython.typedef(cython.Py_ssize_t)

NONE = cython.declare(cython.int, 0)
NUMBER = cython.declare(cython.int, 1)
PHONE = cython.declare(cython.int, 2)
EXTENSION = cython.declare(cython.int, 3)
URL = cython.declare(cython.int, 4)
EMAIL = cython.declare(cython.int, 5)

# Endings that make `name.ending` an address with no scheme or `www.`; none is a common word.
DOMAINS = cython.declare(
    cython.p_const_char, b"com org net edu gov mil info biz io uk de fr nl ca au nz ru jp cn eu ch "
)


def classify_token(token: str) -> int:
    characters = PyUnicode_AsUCS4Copy(token)
    surface = classify(cython.cast(Characters, characters), len(token))
    PyMem_Free(characters)
    return surface


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def classify(characters: Characters, length: Index) -> cython.int:
    at: Index = 0
    while at < length and is_letter(characters[at]):
        at += 1
    if at == length:
        return NONE
    if at == 0 and is_number(characters, length):
        return NUMBER
    if at == 0 and is_phone(characters, length):
        return PHONE
    if is_extension(characters, at, length):
        return EXTENSION
    if is_url(characters, at, length):
        return URL
    return EMAIL if is_email(characters, length) else NONE


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_letter(character: cython.uint) -> cython.bint:
    """True for ASCII letters and, near enough for addresses, those of other alphabets."""
    return ord("a") <= (character | 32) <= ord("z") or 0xC0 <= character < 0x2000


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_digit(character: cython.uint) -> cython.bint:
    return ord("0") <= character <= ord("9")


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_among(character: cython.uint, choices: cython.p_const_char) -> cython.bint:
    while choices[0] and cython.cast(cython.uint, choices[0]) != character:
        choices += 1
    return choices[0] != 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_listed(characters: Characters, length: Index, words: cython.p_const_char) -> cython.bint:
    """Whether the letters, in any case, are one of `words`, each of which ends in a space."""
    while words[0]:
        at: Index = 0
        while at < length and words[at] != ord(" "):
            if (characters[at] | 32) != cython.cast(cython.uint, words[at]):
                break
            at += 1
        if at == length and words[at] == ord(" "):
            return True
        while words[0] != ord(" "):
            words += 1
        words += 1
    return False


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def skip_digits(characters: Characters, at: Index, length: Index) -> Index:
    while at < length and is_digit(characters[at]):
        at += 1
    return at


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_number(characters: Characters, length: Index) -> cython.bint:
    """`-7`, `.5`, `1,200.50`, `1,00,000`, `6e-3`, `3/4`, `3\\/4`, `1½`."""
    start: Index = is_among(characters[0], b"+-") or characters[0] in (0xB1, 0x2212)
    at: Index = skip_digits(characters, start, length)
    if at == length:
        return at > start
    if 0xBC <= characters[at] <= 0xBE or 0x2150 <= characters[at] <= 0x215E:
        return at + 1 == length
    slash: Index = at + (characters[at] == ord("\\"))
    if at > start and slash + 1 < length and characters[slash] in (0x2F, 0x2044):
        return skip_digits(characters, slash + 1, length) == length
    if 0 < at - start <= 3:
        group: Index = 3
        while at < length and characters[at] == ord(","):
            group = skip_digits(characters, at + 1, length) - at - 1
            if group != 2 and group != 3:
                return False
            at += group + 1
        if group != 3:
            return False
    if at + 1 < length and characters[at] == ord(".") and is_digit(characters[at + 1]):
        at = skip_digits(characters, at + 1, length)
    if start < at < length - 1 and is_among(characters[at], b"eE"):
        at += 1 + is_among(characters[at + 1], b"+-")
        return at < length and skip_digits(characters, at, length) == length
    return at == length


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_phone(characters: Characters, length: Index) -> cython.bint:
    """Groups of digits that end like `544-3333`, or that follow a `+` and a country code."""
    international: cython.bint = characters[0] == ord("+")
    at: Index = international
    groups: Index = 0
    digits: Index = 0
    last: Index = 0
    before_last: Index = 0
    while at < length:
        if groups and is_among(characters[at], b"-./ "):
            at += 1
        bracketed: cython.bint = at < length and characters[at] == ord("(")
        at += bracketed
        before_last = last
        last = skip_digits(characters, at, length) - at
        at += last
        if last == 0 or (bracketed and (at == length or characters[at] != ord(")"))):
            return False
        at += bracketed
        groups += 1
        digits += last
    if international:
        return groups > 1 and 8 <= digits <= 15
    return before_last == 3 and last == 4 and (digits == 10 or digits == 11 or length == 8)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_extension(characters: Characters, letters: Index, length: Index) -> cython.bint:
    """`x123`, `x3-0977`, `ext.45`; the token opens with `letters` letters."""
    if not is_listed(characters, letters, b"x ext "):
        return False
    start: Index = letters + (letters > 1 and characters[letters] == ord("."))
    at: Index = skip_digits(characters, start, length)
    if start < at < length - 1 and characters[at] == ord("-"):
        at = skip_digits(characters, at + 1, length)
    return start < at == length


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def skip_host(characters: Characters, at: Index, length: Index) -> Index:
    """The end of a host name with at least one dot and a last part of letters, or -1."""
    start: Index = at
    part: Index = at
    alphabetic: cython.bint = True
    while at < length:
        character: cython.uint = characters[at]
        if character == ord(".") and at > part:
            part = at + 1
            alphabetic = True
        elif is_digit(character) or character == ord("-"):
            alphabetic = False
        elif not is_letter(character):
            break
        at += 1
    return at if part > start and at - part > 1 and alphabetic else -1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_url(characters: Characters, letters: Index, length: Index) -> cython.bint:
    if letters and letters + 3 < length and characters[letters] == ord(":"):
        slashes: cython.bint = characters[letters + 1] == characters[letters + 2] == ord("/")
        return slashes or is_listed(characters, letters, b"mailto ")
    end: Index = skip_host(characters, 0, length)
    if end < 0 or (end < length and not is_among(characters[end], b"/:?#")):
        return False
    if end < length and characters[end] != ord("/"):
        if end + 1 == length:
            return False
        if characters[end] == ord(":") and not is_digit(characters[end + 1]):
            return False
    part: Index = end
    while characters[part - 1] != ord("."):
        part -= 1
    has_path: cython.bint = end + 1 < length and characters[end] == ord("/") and end - part == 2
    return (
        (is_listed(characters, letters, b"www ") and part > letters + 1)
        or is_listed(characters + part, end - part, DOMAINS)
        or has_path
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_email(characters: Characters, length: Index) -> cython.bint:
    at: Index = 0
    while at < length and (
        is_letter(characters[at])
        or is_digit(characters[at])
        or (at and is_among(characters[at], b"._%+-'="))
    ):
        at += 1
    if at == 0 or at == length or characters[at] != ord("@"):
        return False
    return skip_host(characters, at + 1, length) == length
