"""A `Trimmer` as a capability of a Pydantic AI agent: `pip install "wholeturn[pydantic-ai]"`."""

from dataclasses import dataclass, replace
from typing import Any

from pydantic_ai import RunContext
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.models import ModelRequestContext, ModelRequestParameters

from wholeturn._trimming.loop.trimmer import Trimmer

__all__ = ["capability"]


def capability(trimmer: Trimmer) -> AbstractCapability[Any]:
    """Return a capability that trims each request. The run's `all_messages()` keeps every message."""
    return _TrimmerCapability(trimmer)


@dataclass
class _TrimmerCapability(AbstractCapability[Any]):
    trimmer: Trimmer

    @classmethod
    def get_serialization_name(cls) -> None:
        """A trimmer may hold functions, so an agent's spec file cannot name this capability."""

    # Unlike `process_history`, this hook changes one request and not the stored history. It also runs
    # late, when other capabilities have added their messages and the model has been chosen.
    async def prepare_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        parameters = request_context.model_request_parameters
        body: dict[str, Any] = {
            "model": request_context.model.model_name,
            "system": "\n\n".join(part.content for part in parameters.instruction_parts or ()),
            "tools": _tools(parameters),
            "messages": request_context.messages,
        }
        fitted = await self.trimmer.afit(body)
        return replace(request_context, messages=fitted.history["messages"])


def _tools(parameters: ModelRequestParameters) -> list[dict[str, Any]]:
    tools: list[dict[str, Any]] = [
        {"name": tool.name, "description": tool.description, "parameters": tool.parameters_json_schema}
        for tool in parameters.declared_tool_defs.values()
    ]
    tools += [{"type": tool.kind} for tool in parameters.native_tools]
    # The schema of a structured answer goes to the model too, and costs about what a tool does.
    if parameters.output_object and not parameters.output_tools:
        tools.append({"name": "output", "parameters": parameters.output_object.json_schema})
    return tools
