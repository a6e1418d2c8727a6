"""Markdown tables, printed a row at a time so that a slow benchmark shows progress."""


def table(title, header, rows):
    print(f"\n{title}:\n")
    print(f"| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
