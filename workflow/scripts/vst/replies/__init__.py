"""Reading a model's text: its thinking, and its tool calls."""
