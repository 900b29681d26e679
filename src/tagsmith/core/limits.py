"""Sizes past which tagsmith refuses at once. Each is far above real use."""

MAX_LINE_BYTES = 1 << 26
MAX_TOKEN_BYTES = 1 << 20
MAX_SENTENCE_BYTES = 1 << 28
MAX_SENTENCE_TOKENS = 1 << 22
MAX_COLUMNS = 1_000
MAX_TAGS = 30_000
MAX_TREE_DEPTH = 1_000
MAX_ADOPTED_CELLS = 1 << 25  # words times tags
MAX_WORKBOOK_BYTES = 1 << 30  # unpacked
MAX_NBEST = 10_000
MAX_NBEST_TAGS = 1 << 27  # paths times tokens
MAX_MODEL_BYTES = 1 << 32
MAX_TEXT_SENTENCE_TOKENS = 10_000  # not refused: raw text with no sentence end is cut here
