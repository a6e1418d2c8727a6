"""Sends the requests in tests/cases to the real providers, and shows where their verdict differs from ours.

It costs money, so it runs only as `python3 build.py test --live`. tests/cases/README.md has the settings.
"""

import argparse
import json
import os
import sys
from collections import Counter
from http.client import HTTPException
from typing import NamedTuple
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

from tests.paths import CASES
from wholeturn import check

REPLY_TOKENS = 16  # The least that OpenAI's Responses API takes.
ADDRESSES = {
    "ANTHROPIC": "https://api.anthropic.com",
    "OPENAI": "https://api.openai.com/v1",
    "GEMINI": "https://generativelanguage.googleapis.com",
    "BEDROCK": "https://bedrock-runtime.us-east-1.amazonaws.com",
    "MISTRAL": "https://api.mistral.ai/v1",
    "DEEPSEEK": "https://api.deepseek.com",
    "MOONSHOT": "https://api.moonshot.ai/v1",
    "OPEN_WEIGHTS": "http://127.0.0.1:8000/v1",
}
CHAT_PROVIDERS = {"/": "OPEN_WEIGHTS", "mistral": "MISTRAL", "deepseek": "DEEPSEEK", "kimi": "MOONSHOT"}
AGREES, DIFFERS, NO_VERDICT, SKIPPED = "agrees", "DIFFERS", "no verdict", "skipped"


class Call(NamedTuple):
    provider: str
    path: str
    body: dict


def call_for(format, request, model):
    """Where a request goes, and its body as the API takes it, with a short reply."""
    body = {key: value for key, value in request.items() if key not in ("model", "modelId")}
    if format == "gemini":
        settings = {"generationConfig": {"maxOutputTokens": REPLY_TOKENS}}
        return Call("GEMINI", f"/v1beta/models/{quote(model)}:generateContent", settings | body)
    if format == "bedrock":
        settings = {"inferenceConfig": {"maxTokens": REPLY_TOKENS}}
        return Call("BEDROCK", f"/model/{quote(model, safe='')}/converse", settings | body)
    body["model"] = model
    if format == "anthropic":
        return Call("ANTHROPIC", "/v1/messages", {"max_tokens": REPLY_TOKENS} | body)
    if format == "openai-responses":
        return Call("OPENAI", "/responses", {"max_output_tokens": REPLY_TOKENS} | body)
    provider = next((name for word, name in CHAT_PROVIDERS.items() if word in model), "OPENAI")
    limit = "max_completion_tokens" if provider == "OPENAI" else "max_tokens"
    return Call(provider, "/chat/completions", {limit: REPLY_TOKENS} | body)


def key_name(provider):
    return "AWS_BEARER_TOKEN_BEDROCK" if provider == "BEDROCK" else f"{provider}_API_KEY"


def headers_for(call, key):
    if call.provider == "ANTHROPIC":
        beta = {"anthropic-beta": "compact-2026-01-12"} if "context_management" in call.body else {}
        return {"x-api-key": key, "anthropic-version": "2023-06-01", **beta}
    return {"x-goog-api-key": key} if call.provider == "GEMINI" else {"Authorization": f"Bearer {key}"}


def send(call, key, environment):
    """The status, or None if there was no answer, and the words of an error."""
    address = environment.get(f"{call.provider}_BASE_URL") or ADDRESSES[call.provider]
    try:
        request = Request(address.rstrip("/") + call.path, json.dumps(call.body).encode())
        for name, value in {"Content-Type": "application/json", **headers_for(call, key)}.items():
            request.add_unredirected_header(name, value)  # The key is for this address alone.
        with urlopen(request, timeout=120) as response:
            json.load(response)  # A web page, such as a network's login, is no acceptance.
            return response.status, ""
    except HTTPError as error:
        with error:
            return error.code, error.read().decode(errors="replace")
    except (OSError, HTTPException, ValueError) as error:
        return None, str(error)


def compare(case, model, environment):
    """The outcome of one case, and the words for it."""
    call = call_for(case["format"], case["request"], model)
    if not (key := environment.get(key_name(call.provider), "").strip()):
        return SKIPPED, f"{key_name(call.provider)} is not set"
    status, words = send(call, key, environment)
    words = " ".join(words.replace(key, "<key>").split())[:400]
    # Gemini answers a wrong key with a 400.
    if status not in (200, 400, 413, 422) or "API_KEY_INVALID" in words or "API key not valid" in words:
        return NO_VERDICT, f"{status or 'no answer'}: {words}"

    findings = check(case["request"], format=case["format"], model=model)
    errors = [finding for finding in findings if finding.severity == "error"]
    codes = ", ".join(dict.fromkeys(finding.code for finding in errors or findings))
    ours = f"we refuse it ({codes})" if errors else f"we warn ({codes})" if findings else "we accept it"
    if status == 200:
        return DIFFERS if errors else AGREES, f"{ours}, they accept it"
    return AGREES if findings else DIFFERS, f"{ours}, they refuse it: {words}"


def replacement(text):
    old, new = text.split("=")
    return old, new


def main(arguments, environment):
    parser = argparse.ArgumentParser(prog="python3 build.py test --live", description=__doc__)
    parser.add_argument("words", nargs="*", metavar="word", help="only cases whose name holds one of these")
    parser.add_argument("--model", action="append", default=[], type=replacement, metavar="OLD=NEW")
    options = parser.parse_args(arguments)

    outcomes = Counter()
    for path in sorted(CASES.rglob("*.json")):
        case = json.loads(path.read_text("utf-8"))
        request = case.get("request", {})
        model = request.get("model") or request.get("modelId")
        if not model or (options.words and not any(word in path.stem for word in options.words)):
            continue  # A case without a model is an error's wording or a log.
        outcome, words = compare(case, dict(options.model).get(model, model), environment)
        outcomes[outcome] += 1
        print(f"{outcome:10}  {path.stem}: {words}", flush=True)

    print("; ".join(f"{name}: {outcomes[name]}" for name in (AGREES, DIFFERS, NO_VERDICT, SKIPPED)))
    if outcomes[SKIPPED] == outcomes.total():
        print("Nothing was sent. tests/cases/README.md says which keys to set.")
        return 2
    return 1 if outcomes[DIFFERS] else 2 if outcomes[NO_VERDICT] else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:], os.environ))
