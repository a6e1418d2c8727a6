"""Written by `tests/bench/estimate.py --refit`. docs/counting.md gives the method."""

from .families import Weights

# fmt: off
# One weight for each of `text.TERMS`.
TEXT: dict[str, tuple[float, ...]] = {
    "o200k": (
        1.011, 0.993, 0.679, 0.013, 0.0, 0.0, 0.012, 0.825, 0.216, 2.898, 1.266, 0.833, 0.262,
        0.577, 1.124, 0.224, 0.216, 0.762, 0.032, 0.0, 1.047, 0.254, 0.38, 0.381, 0.809, 1.445,
    ),
    "gemma": (
        0.977, 1.177, 0.968, 0.007, 0.0, 0.0, 0.0, 0.912, 0.257, 2.138, 1.129, 0.885, 0.959,
        0.92, 1.028, 0.199, 0.0, 1.5, 0.053, 0.032, 1.41, 0.231, 0.36, 0.304, 0.633, 1.176,
    ),
    "claude-3": (
        1.042, 1.703, 0.512, 0.02, 0.0, 0.0, 0.078, 1.593, 0.243, 2.879, 1.424, 0.898, 0.203,
        0.455, 0.857, 0.286, 0.05, 1.997, 0.017, 0.674, 3.069, 0.306, 0.634, 0.785, 1.071, 1.676,
    ),
    "claude-4.7": (
        0.433, 0.819, 0.609, 0.236, 0.357, 0.041, 0.734, 0.918, 0.504, 0.07, 1.401, 1.074, 0.188,
        0.698, 0.911, 0.55, 0.134, 1.226, 0.056, 0.651, 2.751, 0.304, 0.636, 0.786, 1.069, 2.047,
    ),
}
WEIGHTS = {
    "claude": Weights(
        text_rate=0.97, request=3.44, system=1.69, message=1.91,
        call=30.37, result=25.37, payload_rate=1.02, parallel=9.25,
        tool=7.02, field=2.1, json_rate=1.07, output=114.27,
        output_field=1.47, output_words_rate=0.01, output_json_rate=1.3, thinking=28.78,
    ),
    "claude-4.7": Weights(
        text_rate=0.97, request=3.09, system=1.6, message=1.75,
        call=29.07, result=24.07, payload_rate=1.02, parallel=9.25,
        tool=5.71, field=2.24, json_rate=1.05, output=114.27,
        output_field=1.47, output_words_rate=0.01, output_json_rate=1.3, thinking=28.78,
    ),
    "gpt-4": Weights(
        text_rate=1, request=2.87, system=3.21, message=3.52,
        call=4.02, result=4.02, payload_rate=1, parallel=22.59,
        tools=14.13, forced=0.68, added=100, tool=0.8,
        field=2.94, words_rate=1, json_rate=0.13, output=20.83,
        output_field=7.54, output_words_rate=1.02, output_json_rate=0.07,
    ),
    "gpt-5": Weights(
        text_rate=1, request=1.42, system=3.76, message=3.69,
        call=7.49, result=7.49, payload_rate=1.01, parallel=22.59,
        tools=16.09, forced=0.15, added=101.67, tool=1.21,
        field=4.95, words_rate=0.91, json_rate=0.09, output=20.83,
        output_field=7.54, output_words_rate=1.02, output_json_rate=0.07,
    ),
    "gpt-5-chat": Weights(
        text_rate=1, request=1.7, system=3.76, message=3.82,
        call=5.62, result=5.62, payload_rate=1.01, parallel=22.59,
        tools=96.49, added=101.67, tool=2.85, field=4.53,
        words_rate=0.92, json_rate=0.08, output=20.83, output_field=7.54,
        output_words_rate=1.02, output_json_rate=0.07,
    ),
    "gemini": Weights(
        text_rate=0.99, request=0.21, system=0.48, call=6.36,
        result=6.36, payload_rate=1, tool=17.38, field=8.76,
        words_rate=1, json_rate=0.02,
    ),
    "gemini-2.0": Weights(
        text_rate=1, payload_rate=0.99, field=0.08, words_rate=0.96,
    ),
    "gemini-3": Weights(
        text_rate=0.99, system=0.67, call=6.36, result=6.36,
        payload_rate=1, tool=9.91, field=10.79, words_rate=1.17,
        json_rate=0.13,
    ),
    "nova": Weights(
        text_rate=0.99, call=23.38, result=18.38, payload_rate=1,
        parallel=10, tools=316.46, forced=20.34, tool=13.72,
        field=0.05, json_rate=1.06, output_json_rate=1.2,
    ),
    "nova-2": Weights(
        text_rate=1, request=40.58, system=0.07, message=1.87,
        call=21.94, result=16.94, payload_rate=1, parallel=7.94,
        tools=797.72, tool=14.99, json_rate=1.09, output_json_rate=1.2,
        thinking=49.01,
    ),
    "other": Weights(
        text_rate=1, request=1.13, system=1.99, message=3.54,
        call=5.32, result=3.32, payload_rate=1, parallel=10,
        tools=1.81, tool=14.76, json_rate=1.09, output_json_rate=1.2,
    ),
}
# The median and the 90th percentile on the held-out requests, in percent.
ERRORS = {
    "anthropic": (2, 6),
    "openai-chat": (3, 11),
    "openai-responses": (3, 9),
    "gemini": (2, 8),
    "bedrock": (2, 9),
}
ERRORS_WITHOUT_MODEL = {
    "anthropic": (2, 25),
    "openai-chat": (5, 29),
    "openai-responses": (4, 10),
    "gemini": (2, 18),
    "bedrock": (16, 61),
}
