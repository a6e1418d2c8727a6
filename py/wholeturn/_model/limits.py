"""Limits that lie well above what people bring. Input past one is refused before it costs much."""

MAX_MEGABYTES = 64
MAX_BYTES = MAX_MEGABYTES * 2**20
MAX_MESSAGES = 200_000
MAX_DEPTH = 200
MAX_BRACKETS = 20 * MAX_MESSAGES  # Each costs a hundred times its one byte in memory.
MAX_COUNT = 10**12
