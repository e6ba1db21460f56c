"""Notice from its replies that a server cuts prompts, or ignores the budget, thinking or images.

We do not have the server's tokeniser. So each test uses a bound that holds for any of them, and
would rather miss a problem than stop a sound run.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from vst.answers.thinking import split
from vst.models.finish import ending
from vst.models.model import Model
from vst.models.request import Request, budget, frame
from vst.models.response import Received
from vst.records import Reply

# Thai, Japanese and Chinese, which put no spaces between words.
UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]")
TOKENS_A_WORD = 0.75  # at least. English takes about 1.3.
SMALLEST_CONTEXT = 256
# An image takes at least a token for so many pixels, up to so many tokens.
PIXELS_A_TOKEN, IMAGE_TOKENS = 2048, 64
SLACK = 8  # servers differ in the control tokens that they count
ALIKE = 3  # replies that must show the same sign, where one could do so by chance
WITHOUT_THOUGHT, WATCHED_FOR_THOUGHT = 8, 32

LONGER_CONTEXT = (
    "Give the server a longer context: OLLAMA_CONTEXT_LENGTH for Ollama, -c for llama.cpp, "
    "--max-model-len for vLLM."
)
UNTRUE_COUNTS = "If the server's counts are not true, set the model's `check_token_counts: false`."


class Seen(NamedTuple):
    """What is kept of a request and its reply."""

    key: str
    words: int
    tokens: int  # in the prompt, as the server counts them; 0 if it does not
    image_tokens: int  # at least
    saw_images: bool  # the count is too high for the text alone
    thought: bool | None  # None if it cannot be told, or is not watched


class Problem(NamedTuple):
    message: str
    # Which of the job's replies have the problem too. None if it is known of just this one.
    spoils: Callable[[Seen], bool] | None = None


def count_words(text: str) -> int:
    return len(text.split()) + (0 if text.isascii() else len(UNSPACED.findall(text)) // 3)


def prompt_words(request: Request) -> int:
    turns = [text for turn in request.turns for text in (turn.said, turn.feedback)]
    # A chat template may drop the thinking of earlier turns.
    kept = [text.rpartition("</think>")[2] for text in turns]
    return sum(map(count_words, [request.system or "", request.prompt, *kept]))


class Watch:
    """The replies of one model in one job."""

    def __init__(self, model: Model) -> None:
        self.seen: list[Seen] = []
        self._model = model
        self._uses_counts = model.check_token_counts is not False
        switch = model.chat_template_kwargs.get("enable_thinking")
        self._thinking = switch if model.thinking is None else model.thinking
        self._thoughts: list[bool] = []
        self._counts: set[int] = set()
        self._sizes: set[int] = set()
        self._longest: list[Seen] = []  # those with the highest count
        self._conversations: dict[int, int] = {}  # the tokens of each, by its hash

    def is_sound(self, key: str, request: Request, stored: Reply) -> bool:
        """Test a cached reply, which an earlier release may have stored without watching it."""
        seen = self._summary(key, request, Received.model_construct(**vars(stored)))
        at_a_limit = seen.tokens >= SMALLEST_CONTEXT and seen.tokens % SMALLEST_CONTEXT < SLACK
        if (at_a_limit and _is_short(seen)) or self._text_is_over_budget(request, stored):
            return False
        # The cache lacks the counts that would show hidden thinking.
        self._remember(seen._replace(thought=seen.thought or None) if self._thinking else seen)
        return True

    def over_budget(self, request: Request, reply: Received) -> str | None:
        """Some providers limit only the answer, so thinking beyond the budget proves nothing."""
        allowed, written = budget(self._model, request), reply.output_tokens or 0
        answer_tokens = 0 if reply.reasoning else written - reply.reasoning_tokens
        is_counted_over = self._uses_counts and answer_tokens > allowed + SLACK
        if not is_counted_over and not self._text_is_over_budget(request, reply):
            return None
        return (
            f"its server ignores the token limit: it wrote {written or 'far more'} tokens where "
            f"{allowed} were allowed. Remove `max_tokens_field` if the model has it, and check "
            "that no proxy drops or replaces the limit."
        )

    def check(
        self, key: str, request: Request, reply: Received, context: int | None
    ) -> Problem | None:
        """Test a new reply. `context` is the server's maximum length, if it states one."""
        seen = self._summary(key, request, reply)
        if seen.tokens and (problem := self._cut(request, reply, seen, context)):
            return problem
        self._remember(seen)
        if problem := self._stuck_at_limit(seen) or self._ignores_images(seen, reply):
            return problem
        is_as_asked = seen.thought in (None, self._thinking)
        return None if is_as_asked else self._ignores_thinking(ALIKE, WITHOUT_THOUGHT)

    def check_at_end(self) -> Problem | None:
        """A small job has to be judged by the few replies that it got."""
        return self._ignores_thinking(1, ALIKE)

    def _summary(self, key: str, request: Request, reply: Received) -> Seen:
        counted = self._uses_counts and reply.input_tokens
        tokens = counted or 0
        words = prompt_words(request)
        if counted and tokens < words + IMAGE_TOKENS * len(request.images):
            tokens += reply.cached_tokens  # some servers count them apart
        image_tokens = least_image_tokens(self._model, request)
        characters = len(request.prompt.encode()) + len(request.system or "")
        saw_images = tokens > characters // 2 + 2 * IMAGE_TOKENS and not request.turns
        return Seen(key, words, tokens, image_tokens, saw_images, self._thought(request, reply))

    def _remember(self, seen: Seen) -> None:
        self.seen.append(seen)
        if seen.thought is not None:
            self._thoughts.append(seen.thought)
        if not seen.tokens:
            return
        self._counts.add(seen.tokens)
        self._sizes.add(seen.words)
        if not self._longest or seen.tokens > self._longest[0].tokens:
            self._longest = [seen]
        elif seen.tokens == self._longest[0].tokens and len(self._longest) < SMALLEST_CONTEXT:
            self._longest.append(seen)

    @property
    def _counts_vary(self) -> bool:
        """Some servers state the same count for any prompt, and that says nothing."""
        return len(self._counts) > 1

    def _text_is_over_budget(self, request: Request, reply: Reply) -> bool:
        limit = budget(self._model, request) + SLACK
        if len(reply.content) <= limit or (reply.output_tokens or limit + 1) <= limit:
            return False
        return TOKENS_A_WORD * count_words(reply.content) > limit

    def _cut(
        self, request: Request, reply: Received, seen: Seen, context: int | None
    ) -> Problem | None:
        """Find the signs that one reply is enough to show."""
        read, written = reply.input_tokens or 0, reply.output_tokens or 0
        allowed = budget(self._model, request)
        if context and (read >= context or read + written > context + SLACK):
            cause = f"to fit its context of {context} tokens"
        elif _is_short(seen) and (seen.tokens >= SMALLEST_CONTEXT or _is_round(seen.tokens)):
            cause = f"of {seen.words} words to {seen.tokens} tokens"
        elif context and self._has_lost_turns(request, seen):
            cause = f"to fit its context of {context} tokens, by dropping earlier turns"
        elif (
            ending(reply.finish_reason) == "token_limit"
            and SMALLEST_CONTEXT <= written < allowed - reply.reasoning_tokens - SLACK
            and written % SMALLEST_CONTEXT == 0
        ):
            return Problem(
                f"its server ended a reply at {written} tokens, where {allowed} were allowed. "
                f"Raise the server's own limit, or set the model's `max_tokens: {written}`."
            )
        else:
            return None
        return Problem(f"its server cut a prompt {cause}, without saying so. {LONGER_CONTEXT}")

    def _has_lost_turns(self, request: Request, seen: Seen) -> bool:
        """A conversation's count grows with each turn, unless the server drops earlier ones."""
        start = (request.system, request.prompt, request.images, len(request.tools))
        self._conversations[hash((start, request.turns))] = seen.tokens
        if not request.turns or not self._counts_vary:
            return False
        return seen.tokens < self._conversations.get(hash((start, request.turns[:-1])), 0)

    def _stuck_at_limit(self, seen: Seen) -> Problem | None:
        """Prompts of clearly different lengths have the same count, and none has a higher one."""
        limit = seen.tokens
        if len(self._longest) < ALIKE or limit != self._longest[0].tokens:
            return None
        sizes = [other.words for other in self._longest]
        if max(sizes) < 1.25 * min(sizes) + 40 or not (self._counts_vary or _is_round(limit)):
            return None
        return Problem(
            f"its server cuts prompts without saying so: those of {min(sizes)} to {max(sizes)} "
            f"words all came to {limit} tokens. {LONGER_CONTEXT} {UNTRUE_COUNTS}",
            spoils=lambda other: other.tokens == limit,
        )

    def _ignores_images(self, seen: Seen, reply: Reply) -> Problem | None:
        if not seen.image_tokens or not 0 < seen.tokens < seen.words + seen.image_tokens:
            return None
        # Captions all have one prompt, so its count cannot vary. Then both counts must fit their
        # text. A prompt's is well above its words, for the punctuation and the chat template.
        said = count_words(f"{reply.reasoning} {reply.content}")
        fits = said >= SLACK and said <= (reply.output_tokens or 0) <= 2 * said
        fits = fits and seen.tokens >= 1.1 * seen.words
        is_one_prompt = len(self._sizes) == 1 and len(self.seen) >= ALIKE
        if not self._counts_vary and not (is_one_prompt and fits):
            return None
        return Problem(
            f"its server ignores images: it counted only {seen.tokens} tokens for an image and "
            f"{seen.words} words. Serve a vision-language model (for llama.cpp, with --mmproj), "
            f"and try it with `vst check --servers`. {UNTRUE_COUNTS}",
            spoils=lambda other: bool(other.image_tokens) and not other.saw_images,
        )

    def _thought(self, request: Request, reply: Received) -> bool | None:
        if self._thinking is None or len(self._thoughts) >= WATCHED_FOR_THOUGHT:
            return None
        thinking, _, is_cut = split(reply)
        if thinking or reply.reasoning_tokens:
            return True
        if is_cut or request.schema:
            return None
        if not self._thinking:
            return False
        # A server may hide the thinking, and then only its count shows that there was some.
        shown = reply.content + "".join(call.arguments for call in reply.calls)
        written = self._uses_counts and reply.output_tokens
        return written > len(shown.encode()) // 2 + 2 * SLACK if written else None

    def _ignores_thinking(self, least_with: int, least_without: int) -> Problem | None:
        """A model may think, or not, against its switch now and then."""
        replies, thoughts = len(self._thoughts), sum(self._thoughts)
        if self._thinking is False and thoughts >= max(least_with, replies / 2):
            return Problem(
                f"it thought in {thoughts} of {replies} replies, although `thinking` is false. "
                "Use the server's own switch, such as `extra_body: {reasoning_effort: none}` for "
                "Ollama, or remove `thinking` if the model always thinks.",
                spoils=lambda other: other.thought is not False,
            )
        if self._thinking and not thoughts and replies >= least_without and self._counts_vary:
            return Problem(
                f"it thought in none of {replies} replies, although `thinking` is true. Use the "
                "server's own switch, such as `extra_body: {reasoning_effort: medium}`, and its "
                "reasoning parser, or remove `thinking` if the model cannot think.",
                spoils=lambda other: not other.thought,
            )
        return None


def least_image_tokens(model: Model, request: Request) -> int:
    sizes = [frame(model, picture).size for picture in request.images]
    return sum(min(width * height // PIXELS_A_TOKEN, IMAGE_TOKENS) for width, height in sizes)


def _is_short(seen: Seen) -> bool:
    return seen.tokens < TOKENS_A_WORD * seen.words


def _is_round(tokens: int) -> bool:
    """Whether this could be a context's length."""
    return tokens % 64 == 0
