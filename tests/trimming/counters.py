"""The three sources of counts, with a counter for each of the two that a caller supplies."""

import json

from tests.histories import messages_of

COUNTING = ("estimate", "count_message", "count_request")


def size(message):
    return 3 + len(json.dumps(message)) // 5


def request_size(request):
    return 40 + sum(map(size, messages_of(request)))
