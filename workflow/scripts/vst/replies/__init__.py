"""Reading a model's text: its thinking, its answer and its tool calls."""
