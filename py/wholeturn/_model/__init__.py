"""What all layers share: the view of a history, its turns and pairs, edits, findings and errors."""
