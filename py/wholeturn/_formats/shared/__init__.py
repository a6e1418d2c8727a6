"""What several formats have in common: rules, and ways of reading content."""
