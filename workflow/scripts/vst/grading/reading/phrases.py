"""The turns of phrase by which a reply announces, withholds or takes back an answer."""

import re


def _phrases(pattern: str) -> re.Pattern[str]:
    """Compile a pattern in which `~` is the space between two words."""
    return re.compile(pattern.replace("~", r"[ ]{1,4}"), re.IGNORECASE | re.VERBOSE | re.ASCII)


_ADVERB = r"""(?:most~likely|likely|probably|clearly|therefore|thus|then|actually|indeed|really
    |definitely|still|approximately|about|around|roughly|simply|just)"""
_IS = rf"""(?:{_ADVERB}~)?
    (?:is|are|was|(?:would|should|must|will|has~to|seems~to|appears~to)~be|remains)\b
    (?:,?~{_ADVERB}\b,?)?"""

# What follows one of these is the answer.
CUE = _phrases(
    rf"""
    (?<!wrong[ ])(?<!incorrect[ ])(?<!tempting[ ])(?<!another[ ])
    (?: \b(?:(?:final|correct)[ _])?(?:answers?|ans)\b (?:~(?:choice|option|letter))?
      | \b(?:correct|right|best|closest|final|my|appropriate|accurate|likely|matching)
        ~(?:option|choice|letter|match|statement|guess|response)\b )
    (?: [ "']{{0,4}}(?::|=|->|→|-[ ]) | [ ]{{0,4}}(?=\n|\([A-Z]\)|(?-i:[A-Z])\.?$)
      | (?:~(?:to|for|of|from|among|based|here|that|given|in)\b[^.:\n]{{0,100}}?)?,?~{_IS}[ ]?:? )
    | (?<![^\n"'_])(?:option|choice|letter)["']?[ ]?:
    | <answer> | <\|begin_of_box\|> | \\boxed\{{? | \\fbox\{{?
    | \b(?:I(?:'d|'ll|~would|~will)?|we|let's)~(?:choose|pick|select|guess|go~with)\b:?
    | \b(?:change|revise|correct)~my~answer~to\b
    | 答: | (?:答案|正确的?选项)(?:应该|应)?(?:是|为|选|\]|[ ]?:):?
    | (?:故|应|应该|所以|因此|我|本题|(?<![^\n,。]))选(?!项)择?:?
    """
)

# What follows one of these may be the answer, if nothing is announced more plainly.
CONCLUSION = _phrases(
    rf"""
    \b(?:it|this|that)(?:'s|~{_IS})(?:,?~{_ADVERB}\b)?
    | \b(?:therefore|thus|hence|so|leaves|leaving|I~think|I~mean|I~meant|I'd~say|I~would~say
        |actually|correction|make~that|(?:corresponds?|corresponding|closest)~to|matches)\b[,:]?
    | \b(?:no|wait|sorry)[,.!] | (?<![^\n])(?:probably|likely|most~likely|definitely)\b
    """
)

REFUSAL = _phrases(
    r"""
    \b(?:can(?:not|'t|~not)|could(?:~not|n't)|unable~to|not~able~to|impossible~to|not~possible~to
        |no~way~to|hard~to|difficult~to)
      ~(?:\w{1,20}ly~)?(?:be~)?(?:\w{1,20}ly~)?
      (?:tell|say|see|view|read|determin|answer|identif|know|choose|decide|provide|help|assist
        |access|find|found|comply|make|calculat|infer|confirm|give|select|pick|analy[sz]|interpret)
    | \b(?:don't|do~not)~(?:know|have~(?:enough|access|the|an?)\b) | \bno~idea\b
    | \b(?:not|n't)~(?:sure|certain|enough|sufficient)\b | \b(?:unsure|unanswerable)\b
    | \binsufficient~(?:information|evidence|data|context)
    | \b(?:information|evidence|data)~is~insufficient | \bunclear~(?:whether|if|which|from)
    | \bno~(?:image|picture|chart|figure)~(?:is|was|has|provided|given|attached)
    | \bno~(?:data|information)~(?:for|on|about|is|to)\b | \bplease~(?:provide|upload|share)
    | \bnone~of~(?:the|these|them)\b
    | 无法(?:确定|判断|回答|识别|得知) | 不知道 | 不确定 | 信息不足
    """
)

# These refuse only where they are all that is said.
_BLANK = _phrases(r"n/a|unknown|unclear|undetermined|uncertain|not~(?:available|provided|given)")

SECOND_THOUGHT = _phrases(
    r"""
    \b(?:wait|actually|sorry|oops|hmm+|correction|(?:my|was~a|made~a)~mistake|misread|I~meant?
        |on~second~thoughts?|on~reflection|looking~(?:again|closer)|on~closer
        |reconsider\w{0,5}|scratch~that|make~that)\b
    | \b(?-i:However)\b | \bno, | 不对 | 等等 | 更正
    """
)

# Leads to a number, a name, yes or no. `It is approximate` corrects nothing.
CORRECTION = _phrases(
    r"""
    \b(?:it(?:'s|~is|~should~be)|I~meant?|make~that|correction:)~(?:actually~)?
    (?=(?:-?\d|(?-i:[A-Z])|yes\b|no\b)\S{0,40}+(?:[ ]\w{1,20}+)?[.!]?(?:\n|$|(?<=[.!])[ ]))
    """
)

# `The answer is based on ...` announces nothing.
EXPLAINS = _phrases(
    r"(?:based|derived|supported|consistent|obtained|calculated|found|determined|given|because)\b|$"
    r"|step~\d"
)

RETRACTION = _phrases(
    r"""
    \b(?:no|wait|sorry|actually),?~(?:that|this)(?:'s|~is|~was)~(?:wrong|incorrect|not~right)
    | \bscratch~that | \bI~take~that~back
    """
)

# Ends the words before an answer that is only supposed.
_SUPPOSITION = _phrases(
    r"""
    \b(?:possible|if|whether|unless|suppose|assuming|(?:might|may|could|to)~(?:think|say|assume)
        |not~(?:think|believe)|don't~(?:think|believe)|(?:might|may|could)~(?:seem|appear)
        |(?:first|initially),?~(?:I~)?(?:thought|assumed))
    (?:~that)?(?:~the)?(?:~correct)?[ ]{0,4}$
    """
)
_CONDITION = _phrases(r"\bif\b(?!~I\b)[^.\n]*+$")

# Closes the key of an answer in JSON.
JSON_KEY = re.compile(r"[\"'][ ]?:$")


def is_supposed(words: re.Match[str]) -> bool:
    """Say whether these words of a cue or conclusion only follow an `if` or the like."""
    before = words.string[max(words.start() - 100, 0) : words.start()]
    is_counterfactual = "would be" in words[0] and _CONDITION.search(before)
    return bool(is_counterfactual or _SUPPOSITION.search(before[-40:]))


def withholds(said: str) -> bool:
    """Say whether these words refuse to answer. After a `but`, an answer may still come."""
    outcome = re.split(r"\b(?:but|[Hh]owever)\b", said)[-1].strip(" .")
    is_hedge = outcome.lower().startswith("either ")
    return is_hedge or bool(REFUSAL.search(outcome) or _BLANK.fullmatch(outcome))
