"""What a request body asks for that the provider turns into part of the prompt.

Gateways and frameworks carry one API's spelling in another's body, so each spelling is read in every format.
"""

from typing import Any

from wholeturn._model.data import Json, as_dict, as_text

_SCHEMA_KEYS = ("input_schema", "inputSchema", "parameters", "parametersJsonSchema", "parameters_json_schema")
_OUTPUT_SCHEMAS = (
    "output_config.format.schema",
    "output_format.schema",
    "response_format.json_schema.schema",
    "text.format.schema",
    "outputConfig.textFormat.structure.jsonSchema.schema",
)


def _at(value: Any, path: str) -> Any:
    for key in path.split("."):
        if not (value := as_dict(value).get(key)):
            return None
    return value


def forces_call(body: Json) -> bool:
    choice = body.get("tool_choice")
    if as_text(_at(choice, "type") or choice) in ("any", "tool", "required", "function"):
        return True
    return not {"any", "tool"}.isdisjoint(as_dict(_at(body, "toolConfig.toolChoice")))


def thinks(body: Json) -> bool:
    extra = body.get("additionalModelRequestFields")
    settings = (
        body.get("thinking"),
        *(_at(extra, key) for key in ("thinking", "reasoning_config", "reasoningConfig")),
    )
    return any(_at(setting, "type") == "enabled" for setting in settings)


def output_schema(body: Json) -> Any:
    """Gemini's is left out, since its recorded counts do not include it."""
    return next(filter(None, (_at(body, path) for path in _OUTPUT_SCHEMAS)), None)


def definition(tool: Json) -> Json | None:
    """A tool without its format's wrapping, or None if it is one that the provider defines."""
    inner = as_dict(tool.get("function") or tool.get("toolSpec") or tool.get("custom")) or tool
    schema = next((inner[key] for key in (*_SCHEMA_KEYS, "format", "tools") if inner.get(key)), None)
    if schema is None and not (inner.get("name") and tool.get("type") in (None, "function", "custom")):
        return None
    return {
        "name": inner.get("name"),
        "description": inner.get("description") or "",
        "parameters": _at(schema, "json") or schema or {},
    }
