"""A pasted curl command gives the body that a shell would have sent."""

import json
import shutil
import subprocess

import pytest

from wholeturn import UnreadableHistory
from wholeturn._text.reading import read

BODY = {"messages": [{"role": "user", "content": 'I\'m "here"!\n$5 `ls` C:\\new سلام'}]}
JSON = json.dumps(BODY, indent=1, ensure_ascii=False)
SIMPLE = {"messages": [{"role": "user", "content": 'I\'m "here"\n'}]}


def escaped(text, characters):
    return "".join(f"\\{each}" if each in characters else each for each in text)


COMMANDS = {
    "single": ("-d '" + JSON.replace("'", "'\\''") + "'", BODY),
    "double": ('-d "' + escaped(JSON, '"\\$`') + '"', BODY),
    "dollar": (
        "--data-raw $'" + escaped(JSON, "'\\").replace("\n", "\\n").replace("!", "\\u0021") + "'",
        BODY,
    ),
    "quoted document": (f"-d @- <<'EOF' | cat\n{JSON}\nEOF", BODY),
    "plain document": (f"--data-binary @- << END\n{json.dumps(SIMPLE)}\nEND", SIMPLE),
}


@pytest.mark.parametrize(
    "above", ["", "\ufeff$ ", "#!/bin/bash\nexport KEY='a'\n\n# It's [refused]\n", "See:\n  "]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("option", "body"), COMMANDS.values(), ids=COMMANDS)
def test_every_quoting_gives_the_body(above, line_end, option, body):
    text = f'{above}curl localhost -H "x-api-key: $KEY" \\\n  {option}\n'
    assert read(text.replace("\n", line_end)).history == body


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(("option", "body"), COMMANDS.values(), ids=COMMANDS)
def test_bash_agrees(option, body):
    script = f'send() {{ if [ "$2" = @- ]; then cat; else printf %s "$2"; fi; }}\nsend {option}\n'
    assert json.loads(subprocess.check_output(["bash", "-c", script])) == body


@pytest.mark.parametrize("code", ["$TEXT", "$5", "`date`", "\\\nmore"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "option",
    [
        '-d "{\\"messages\\": [{\\"role\\": \\"user\\", \\"content\\":\n\\"%s\\"}]}"',
        '-d @- <<EOF\n{"messages": [{"role": "user", "content":\n"%s"}]}\nEOF',
    ],
)
def test_what_only_the_shell_knows_is_refused_at_its_place(option, line_end, code):
    with pytest.raises(UnreadableHistory, match="The shell changes the text here") as caught:
        read(f"curl localhost -H 'a: b' {option % code}".replace("\n", line_end))
    above = option.partition("%s")[0].split("\n")
    assert (caught.value.line, caught.value.column) == (len(above), len(above[-1]) + 1)


def test_bytes_that_the_shell_would_decode_are_refused():
    with pytest.raises(UnreadableHistory):
        read(r"""curl localhost -d $'{"messages": [{"role": "user", "content": "\xc3\xa9"}]}'""")


def test_spaces_may_follow_the_end_of_a_here_document():
    assert read(f"curl localhost -d @- <<'EOF' \n{JSON}\nEOF  \n").history == BODY


def test_a_budget_may_stand_above_the_command():
    assert read(f"budget 900\ncurl localhost {COMMANDS['single'][0]}").budget == 900


def test_a_second_command_is_not_passed_over():
    command = """curl localhost -d '{"messages": [{"role": "user", "content": "Hi"}]}'\n"""
    with pytest.raises(UnreadableHistory, match=r"line 2.*more than one history"):
        read(command * 2)


def test_a_command_inside_a_message_stays_text():
    said = """\ncurl localhost -d '{"messages": []}'\n"""
    assert read(f'[{{"role": "user", "content": """{said}"""}}]').history == [
        {"role": "user", "content": said}
    ]


@pytest.mark.parametrize("apostrophe", ["'\\''", "'\"'\"'"])
def test_a_shell_may_spell_an_apostrophe(apostrophe):
    command = f"""curl localhost -d '{{"messages": [\n{{"role": "user", "content": "I{apostrophe}m"}}\n]}}'"""
    assert read(command).history == {"messages": [{"role": "user", "content": "I'm"}]}
    with pytest.raises(UnreadableHistory, match="line 3"):
        read(command.replace("]}", ", oops]}"))
