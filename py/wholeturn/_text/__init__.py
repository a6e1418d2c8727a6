"""Turn the text that people have at hand into a history, or say where and why it cannot be done.

Start at `reading.py`. It finds the history among what was pasted (`layout.py`) and gives it to the reader
in `lesson/` or in `data/`. A reader is imported only when a text needs it, so that the page starts sooner.
"""
