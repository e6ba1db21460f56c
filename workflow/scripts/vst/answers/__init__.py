"""From a model's text to its answer. docs/reference/graders.md describes the steps.

1. `thinking` removes the thinking and the control tokens.
2. `sentences` cuts the rest into sentences, and `reader` chooses the one that answers.
3. `options`, `numbers` or `words`, depending on the item, finds what that sentence mentions.
4. `mentions` chooses the answer among them.

`phrases`, `numerals` and `text` hold the patterns that these share. `cue`, `explained`,
`tool_calls` and `literals` read replies whose form a prompt has prescribed.
"""
