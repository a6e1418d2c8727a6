"""Shipped with Python's library. Each interpreter in the page imports it by itself, early in its start."""

import gc

# Importing, and reading a long history, make many objects and next to no cycles. Collecting often only costs.
gc.set_threshold(500_000)
