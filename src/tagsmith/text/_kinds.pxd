# Types and constants shared by the tokenizer's kernels.

ctypedef const unsigned char* Bytes
ctypedef Py_ssize_t Index
ctypedef unsigned long long Hash

cdef struct Cluster:  # a character with all that is drawn as part of it
    unsigned int code
    int kind
    Index end

cdef struct Run:  # of letters and digits
    Index length  # in clusters
    int kind  # of the last
    Index end

cdef struct Piece:
    int shape
    Index end

cdef enum:  # kinds of character; 0 is "not looked up yet"
    SPACE = 1
    LINE_END
    EXTENDER  # belongs to the character before it
    SYMBOL
    PICTURE
    DIGIT  # from here on, what words are made of
    SMALL
    CAPITAL
    CASELESS

cdef enum:  # shapes of token
    NOTHING = 0
    LOWER
    TITLE
    UPPER
    UNCASED
    NUMBER
    INITIAL
    BEFORE_NUMBER  # an abbreviation only where a number follows
    LEADER  # an abbreviation that never ends a sentence
    ABBREVIATION
    OPENER
    CLOSER
    QUOTE
    COMMA
    MARK
    COLON  # from here on, what a sentence may well end in
    ADDRESS
    EMOTICON
    RULE
    ELLIPSIS
    STOP
    EXCLAMATION

cdef enum:  # a token's key is its shape, these flags, and from bit 8 a hash of its spelling
    SHAPE = 31
    SPACED = 32
    PARAGRAPH = 64
    COMMON = 128

cdef enum:  # what the word table says of a word, besides COMMON
    LEADS = 1
    ABBREVIATES = 2
    NUMBERS = 4
    NEEDS_CAPITAL = 8
    PREFIX = 16
    SUFFIX = 32
    UNIT = 64
    CLITIC = 256
    FUSED = 512  # times the length of the first of its two words

cdef struct Text:
    Bytes data
    Index length
    const Hash* table
    Index mask
    unsigned char[256] kinds  # of ASCII characters; 0 for other bytes
