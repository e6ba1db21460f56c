"""Actor-critic refinement, after CoRe-VLM, and the arms to set beside it."""

from vst.methods.method import Method, Span
from vst.methods.refine.settings import Refinement
from vst.methods.settings import Budgets, Extent


def _loop(description: str, answers: str, reviews: str) -> Method:
    def calls(n: Extent, budgets: Budgets, options: Refinement) -> dict[str, Span]:
        most_answers, most_critiques = options.most_calls
        return {
            answers: (n.items * options.samples, n.items * most_answers),
            reviews: (n.items, n.items * most_critiques),
        }

    return Method(
        "vst.methods.refine.loop",
        "direct",
        description,
        asks=(answers, reviews),
        prompts=("actor", "critic", "revision"),
        calls=calls,
        options=Refinement,
        opening="actor",
    )


def _one_call(description: str, role: str, prompt: str) -> Method:
    return Method(
        "vst.methods.refine.one_call",
        "direct",
        description,
        (role,),
        (prompt,),
        opening=prompt,
    )


# In each, the first role of `asks` is the one that answers.
LOOPS = {
    "refine": _loop("the actor, corrected by a critic", "actor", "critic"),
    "swapped": _loop("refinement with the roles swapped", "critic", "actor"),
}
METHODS = {
    **LOOPS,
    "single_pass": _one_call("the actor's first answer", "actor", "actor"),
    "chain_of_thought": _one_call("the actor, step by step", "actor", "stepwise"),
    "brief": _one_call("the actor, told to be brief", "actor", "brief"),
    "critic_alone": _one_call("the critic's own answer", "critic", "actor"),
}
