"""One short run, as each coding agent logs it."""

import json

RESULT = "A line of the file.\n" * 100


def lines_of(*lines):
    return "".join(json.dumps(line) + "\n" for line in lines)


class Pi:
    HEADER = {"type": "session", "id": "s", "cwd": "/repo"}  # noqa: RUF012

    def _line(self, role, content, **fields):
        return {"type": "message", "message": {"role": role, "content": content, "timestamp": 1, **fields}}

    def user(self, text):
        return self._line("user", [{"type": "text", "text": text}])

    def reply(self, content, tokens=9_000, cached=0, **fields):
        usage = {"input": 3, "cacheRead": cached, "cacheWrite": tokens - cached - 3}
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
        return self._line("assistant", blocks, model="claude-opus-4-6", usage=usage, **fields)

    def call(self, *ids):
        return self.reply([{"type": "toolCall", "id": name, "name": "read", "arguments": {}} for name in ids])

    def result(self, name, text="ok"):
        return self._line("toolResult", [{"type": "text", "text": text}], toolCallId=name)


class Codex:
    def item(self, kind, **fields):
        return {"type": "response_item", "payload": {"type": kind, **fields}}

    def user(self, text):
        return self.item("message", role="user", content=[{"type": "input_text", "text": text}])

    def reply(self, text):
        return self.item("message", role="assistant", content=[{"type": "output_text", "text": text}])

    def count(self, tokens, cached=0):
        usage = {"input_tokens": tokens, "cached_input_tokens": cached}
        info = {"last_token_usage": usage, "total_token_usage": usage}
        return {"type": "event_msg", "payload": {"type": "token_count", "info": info}}


def _claude_code(number, role, content, tokens=0, cached=0):
    usage = {"input_tokens": tokens - cached, "cache_read_input_tokens": cached}
    reply = {"id": f"m{number}", "model": "claude-opus-4-6", "usage": usage} if tokens else {}
    links = {"uuid": str(number), "parentUuid": str(number - 1) if number else None}
    return {"type": role, **links, "message": {"role": role, "content": content, **reply}}


pi, codex = Pi(), Codex()
LOGS = {
    "pi": lines_of(
        pi.HEADER, pi.user("Go"), pi.call("a"), pi.result("a", RESULT), pi.reply("Done", 9_700, 8_000)
    ),
    "Codex CLI": lines_of(
        {"type": "session_meta", "payload": {"id": "s"}},
        {"type": "turn_context", "payload": {"model": "gpt-5"}},
        codex.user("<environment_context>\n<cwd>/repo</cwd>\n</environment_context>"),
        codex.user("Go"),
        {"type": "event_msg", "payload": {"type": "user_message", "message": "Go"}},
        codex.item("ghost_snapshot"),
        codex.item("function_call", call_id="a", name="read", arguments="{}"),
        codex.item("function_call_output", call_id="a", output=RESULT),
        codex.count(9_000),
        codex.reply("Done"),
        codex.count(9_700, 8_000),
    ),
    "Claude Code": lines_of(
        _claude_code(0, "user", "Go"),
        _claude_code(1, "assistant", [{"type": "tool_use", "id": "a", "name": "read", "input": {}}], 9_000),
        _claude_code(2, "user", [{"type": "tool_result", "tool_use_id": "a", "content": RESULT}]),
        _claude_code(3, "assistant", [{"type": "text", "text": "Done"}], 9_700, 8_000),
    ),
}
