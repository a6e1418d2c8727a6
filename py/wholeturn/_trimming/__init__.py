"""Shortening a history. Each module is one step from immutable values to immutable values.

Take a task of 100 tokens, three turns of 400, 300 and 200, and a budget of 650.

1. `outline` finds the turns and says which may be dropped: the first two, since the newest always stays.
2. `ladder` lists every change that may be made, in order, and the size after each: 1000, 600, 300. If the
   options ask for it, `shrink` puts steps that clip or clear results ahead of those that drop turns.
3. `plan` chooses the first level of the ladder that fits: level 1, with 600 tokens.
4. `retrieve` and `notes` may then bring old turns back, or put a note or a summary in their place.
5. The plan becomes edits, here "drop message 1" and "drop message 2", and the edits a new history.

`fit` runs these steps. Only steps 3 to 5 depend on the budget, so the page's slider repeats just those.
So does `measure`, which tries several plans against the provider's own count.
"""
