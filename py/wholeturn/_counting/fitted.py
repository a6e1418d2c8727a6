"""Written by `tests/bench/estimate.py --refit`. docs/counting.md gives the method."""

from .families import Weights

# fmt: off
# One weight for each of `text.TERMS`.
TEXT: dict[str, tuple[float, ...]] = {
    "o200k": (
        0.978, 0.859, 0.686, 0.016, 0.052, 0.0, 0.017, 0.0, 1.958, 1.327, 0.757, 0.217, 0.661,
        1.212, 0.215, 0.203, 0.787, 0.0, 0.016, 0.0, 1.166, 0.25, 0.379, 0.377, 0.814, 1.427,
    ),
    "gemma": (
        0.977, 0.934, 1.105, 0.0, 0.106, 0.008, 0.0, 0.0, 1.684, 1.113, 0.854, 0.906, 1.103,
        1.083, 0.153, 0.035, 1.52, 0.0, 0.041, 0.0, 1.507, 0.23, 0.367, 0.305, 0.626, 1.189,
    ),
    "claude-3": (
        1.062, 1.404, 0.539, 0.012, 0.022, 0.0, 0.071, 0.0, 2.574, 1.533, 0.688, 0.115, 0.638,
        0.894, 0.219, 0.139, 2.117, 0.0, 0.013, 0.641, 3.188, 0.304, 0.64, 0.778, 1.061, 1.669,
    ),
    "claude-4.7": (
        0.458, 0.568, 0.787, 0.213, 0.627, 0.113, 0.731, 0.0, 0.893, 1.316, 0.993, 0.141, 0.922,
        0.851, 0.453, 0.206, 1.416, 0.0, 0.031, 0.615, 2.903, 0.301, 0.642, 0.78, 1.059, 2.035,
    ),
}
WEIGHTS = {
    "claude": Weights(
        text_rate=0.98, request=3.5, system=1.71, message=1.79, call=30.43, result=25.43,
        payload_rate=1.02, parallel=9.43, tool=6.98, field=2.04, words_rate=0.02, json_rate=1.09,
        output=114.55, output_field=1.35, output_words_rate=0.01, output_json_rate=1.3, thinking=28.81,
    ),
    "claude-4.7": Weights(
        text_rate=0.98, request=3.07, system=1.6, message=1.61, call=29.07, result=24.07,
        payload_rate=1.02, parallel=9.43, tool=5.54, field=2.14, words_rate=0.01, json_rate=1.06,
        output=114.55, output_field=1.35, output_words_rate=0.01, output_json_rate=1.3, thinking=28.81,
    ),
    "gpt-4": Weights(
        text_rate=1, request=3.06, system=3.39, message=3.51, call=3.96, result=3.96,
        payload_rate=1, parallel=22.93, tools=14.34, forced=0.99, added=100, tool=0.36,
        field=2.75, words_rate=1.04, json_rate=0.14, output=21.53, output_field=7.47, output_words_rate=1.02,
        output_json_rate=0.07,
    ),
    "gpt-5": Weights(
        text_rate=1, request=1.59, system=3.93, message=3.69, call=7.55, result=7.55,
        payload_rate=1.01, parallel=22.93, tools=16.23, forced=0.59, added=101.75, tool=1.04,
        field=5, words_rate=0.93, json_rate=0.09, output=21.53, output_field=7.47, output_words_rate=1.02,
        output_json_rate=0.07,
    ),
    "gpt-5-chat": Weights(
        text_rate=1, request=1.72, system=3.93, message=3.81, call=6.04, result=6.04,
        payload_rate=1.01, parallel=22.93, tools=97.44, added=101.75, tool=2.41, field=4.76,
        words_rate=0.93, json_rate=0.08, output=21.53, output_field=7.47, output_words_rate=1.02, output_json_rate=0.07,
    ),
    "gemini": Weights(
        text_rate=1, request=0.24, system=0.56, call=6.21, result=6.21, payload_rate=1,
        tool=17.53, field=8.76, words_rate=1.01, json_rate=0.03,
    ),
    "gemini-2.0": Weights(
        text_rate=1, payload_rate=0.99, field=0.67, words_rate=0.99,
    ),
    "gemini-3": Weights(
        text_rate=1, system=0.9, call=6.21, result=6.21, payload_rate=1, tool=9.49,
        field=10.95, words_rate=1.19, json_rate=0.15,
    ),
    "nova": Weights(
        text_rate=0.99, call=23.59, result=18.59, payload_rate=1, parallel=10, tools=317.17,
        forced=20.54, tool=13.96, field=0.32, json_rate=1.08, output_json_rate=1.2,
    ),
    "nova-2": Weights(
        text_rate=1, request=40.83, system=0.13, message=1.91, call=22.07, result=17.07,
        payload_rate=1, parallel=7.94, tools=799.03, tool=14.99, json_rate=1.1, output_json_rate=1.2,
        thinking=49.15,
    ),
    "other": Weights(
        text_rate=1, request=1.12, system=2.07, message=3.53, call=5.38, result=3.38,
        payload_rate=1, parallel=10, tools=1.27, tool=14.75, field=0.29, words_rate=0.01,
        json_rate=1.11, output_json_rate=1.2,
    ),
}
# The median and the 90th percentile on the held-out requests, in percent.
ERRORS = {
    "anthropic": (2, 6),
    "openai-chat": (4, 12),
    "openai-responses": (4, 11),
    "gemini": (1, 8),
    "bedrock": (1, 7),
}
ERRORS_WITHOUT_MODEL = {
    "anthropic": (2, 25),
    "openai-chat": (5, 32),
    "openai-responses": (3, 11),
    "gemini": (1, 17),
    "bedrock": (16, 61),
}
