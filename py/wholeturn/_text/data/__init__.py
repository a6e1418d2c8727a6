"""A history written as data: JSON, JSON Lines or printed Python."""
