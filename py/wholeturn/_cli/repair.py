"""`wholeturn repair`."""

from argparse import ArgumentParser, Namespace

from wholeturn._checking.repair import repair_view
from wholeturn._model.edits import Edit

from .arguments import add_file, add_output, add_reading_flags
from .report import Report, edited_index, edits_as_data, finding_line, findings_as_data
from .source import open_source

SUMMARY = "clear a history's errors with as few edits as possible"


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)
    add_output(parser)
    add_reading_flags(parser)


def run(arguments: Namespace) -> Report:
    source = open_source(arguments)
    result = repair_view(source.history)
    source.save(result.history)
    lines = [f"{edit.action} {_place(edit)}: {edit.reason}" for edit in result.edits]
    lines += [f"not fixed: {finding_line(finding)}" for finding in result.unmended]
    is_unsaved = result.edits and arguments.output is None
    hints = ["Nothing was written. Add -o FILE to save the repaired history."] if is_unsaved else []
    data = {"edits": edits_as_data(result.edits), "unmended": findings_as_data(result.unmended)}
    return source.report(int(bool(result.unmended)), lines or ["nothing to repair"], hints, data)


def _place(edit: Edit) -> str:
    if (index := edited_index(edit)) is None:
        return f"`{edit.path[0]}`"
    return f"at message {index}" if edit.action == "insert" else f"message {index}"
