"""Every format that the package reads. A new one is one more entry here."""

from typing import Literal

from wholeturn._model.history import Format

from . import anthropic, bedrock, gemini, langchain, lesson, openai_chat, openai_responses, pydantic_ai

FORMATS: dict[str, Format] = {
    format.name: format
    for format in (
        lesson.Lesson(),
        anthropic.Anthropic(),
        openai_chat.OpenAIChat(),
        openai_responses.OpenAIResponses(),
        gemini.Gemini(),
        bedrock.Bedrock(),
        langchain.LangChain(),
        pydantic_ai.PydanticAI(),
    )
}

# The same names, as a type checker needs them.
FormatName = Literal[
    "lesson", "anthropic", "openai-chat", "openai-responses", "gemini", "bedrock", "langchain", "pydantic-ai"
]
