"""A `Trimmer` as middleware for LangChain's and LangGraph's agents: `pip install "wholeturn[langchain]"`."""

from collections.abc import Awaitable, Callable
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain.agents.structured_output import ProviderStrategy, ToolStrategy
from langchain_core.utils.function_calling import convert_to_openai_tool

from wholeturn._trimming.loop.trimmer import Trimmer

__all__ = ["middleware"]


def middleware(trimmer: Trimmer) -> AgentMiddleware[Any, Any]:
    """Return middleware for `create_agent` that trims each request. The agent's state keeps every message.

    List it last, so that it counts what other middleware adds.
    """
    return _TrimmerMiddleware(trimmer)


class _TrimmerMiddleware(AgentMiddleware[Any, Any]):
    def __init__(self, trimmer: Trimmer) -> None:
        super().__init__()
        self._trimmer = trimmer

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        fitted = self._trimmer.fit(_body(request))
        return handler(request.override(messages=fitted.history["messages"]))

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        fitted = await self._trimmer.afit(_body(request))
        return await handler(request.override(messages=fitted.history["messages"]))


def _body(request: ModelRequest[Any]) -> dict[str, Any]:
    # Each provider's class has its own word for the model's name.
    names = (getattr(request.model, key, None) for key in ("model_name", "model", "model_id"))
    tools = [tool if isinstance(tool, dict) else convert_to_openai_tool(tool) for tool in request.tools]
    return {
        "model": next((name for name in names if isinstance(name, str)), None),
        "system": request.system_message and request.system_message.content,
        "tools": [*tools, *_output_tools(request.response_format)],
        "messages": request.messages,
    }


def _output_tools(strategy: Any) -> list[dict[str, Any]]:
    """The schema of a structured answer goes to the model too, and costs about what a tool does."""
    if strategy is None:
        return []
    if isinstance(strategy, ProviderStrategy):
        specs = [strategy.schema_spec]
    elif isinstance(strategy, ToolStrategy):
        specs = strategy.schema_specs
    else:  # LangChain has yet to choose between the two.
        specs = ToolStrategy(strategy.schema).schema_specs
    return [{"name": s.name, "description": s.description, "parameters": s.json_schema} for s in specs]
