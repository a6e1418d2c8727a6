"""Every format that the package reads. A new one is one more line here."""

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
