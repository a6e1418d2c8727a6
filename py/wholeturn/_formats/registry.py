"""Every format that the package reads. A new one is one more entry here."""

from typing import Literal

from wholeturn._model.history import Format

from . import anthropic, bedrock, gemini, lesson, openai_chat, openai_responses

FORMATS: dict[str, Format] = {
    format.name: format
    for format in (
        lesson.Lesson(),
        anthropic.Anthropic(),
        openai_chat.OpenAIChat(),
        openai_responses.OpenAIResponses(),
        gemini.Gemini(),
        bedrock.Bedrock(),
    )
}

# The same names, as a type checker needs them.
FormatName = Literal["lesson", "anthropic", "openai-chat", "openai-responses", "gemini", "bedrock"]
