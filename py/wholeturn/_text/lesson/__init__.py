"""The lesson format, as people type it: a title, a budget, a header and one message a line."""
