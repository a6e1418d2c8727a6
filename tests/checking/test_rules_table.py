from tests.checking import rules_table


def test_the_table_in_the_docs_is_current():
    written = rules_table.PAGE.read_text("utf-8")
    assert written == rules_table.current_page(), "run python -m tests.checking.rules_table"
