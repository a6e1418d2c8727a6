"""The ways to stay inside a budget. Each only produces edits."""
