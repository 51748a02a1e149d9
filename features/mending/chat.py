"""What a language model's chat template leaves around a translation."""

import re

from sysselect.features.patterns import lazy_pattern

_REASONING_TAGS = "think|thinking|thought|thoughts|reasoning|reflection|analysis|scratchpad|seed:think"
_REASONING_START = lazy_pattern(rf"\s*(?:<(?:{_REASONING_TAGS})>|\[THINK\]|◁think▷|<\|[\w ]+\|>)", re.IGNORECASE)
_REASONING_END = lazy_pattern(
    rf"</(?:{_REASONING_TAGS})>|\[/THINK\]|◁/think▷|<\|end_of_thought\|>|<\|channel\|>final<\|message\|>", re.IGNORECASE
)
_ANSWER = lazy_pattern(r"\s*<(answer|translation|output|result)>(.*)</\1>\s*", re.DOTALL | re.IGNORECASE)

_TOKEN = lazy_pattern(
    r"<\|im_start\|>assistant|<start_of_turn>model|<\|start_header_id\|>assistant|<[|｜][\w▁ ]{1,40}[|｜]>|</?s>"
    r"|<(?:eos|bos|pad|eot|end_of_turn|end_of_text|endoftext)>|\[(?:EOS|PAD|/INST)\]",
    re.IGNORECASE,
)
_TOKENS = lazy_pattern(rf"(?:{_TOKEN.pattern})(?:\s*+(?:{_TOKEN.pattern}))*", re.IGNORECASE)
_WORD_AND_SPACE = lazy_pattern(r"[\w:] ")


def drop_reasoning(text: str, source: str) -> str:
    """Drop the reasoning that comes before a translation, and the tags that mark the answer."""
    if "<" not in text and "[" not in text and "◁" not in text:
        return text
    end = _REASONING_END.search(text)
    # Some templates put the opening <think> in the prompt, so that the output has only the closing one.
    opens = end and (_REASONING_START.match(text) or (end[0] == "</think>" and "<think>" not in text))
    if end and opens and _is_foreign(end[0], source):
        text = text[end.end() :].lstrip()
    answer = _ANSWER.fullmatch(text)
    if answer and source and _is_foreign(answer[1], source):
        return answer[2].strip()
    return text


def drop_end_tokens(text: str, source: str) -> str:
    """Drop a model's special tokens, such as `<|im_end|>`, from both ends of a text."""
    if "<" not in text and "[" not in text:
        return text
    theirs = set(_TOKEN.findall(source))
    runs = [run for run in _TOKENS.finditer(text) if theirs.isdisjoint(_TOKEN.findall(run[0]))]
    start = 0
    stop = len(text)
    if runs and not text[runs[-1].end() :].strip():
        last = runs.pop()
        # With no source to ask, a token that follows a word and a space may be what the sentence is about.
        if source or not _WORD_AND_SPACE.fullmatch(text, max(last.start() - 2, 0), last.start()):
            stop = last.start()
    if runs and not text[: runs[0].start()].strip():
        start = runs[0].end()
    kept = text[start:stop]
    # HTML strikes text out with <s>, and only the source can tell that from a model's tokens.
    drops_tag = kept.count("s>") < text.count("s>")
    may_be_html = drops_tag and "<s>" in text and "</s>" in text and (not source or "s>" in kept)
    return text if kept == text or may_be_html else kept.strip()


def _is_foreign(tag: str, source: str) -> bool:
    """Tell whether the source has no tag that this one could be a copy or a translation of."""
    lowered = source.lower()
    name = tag.strip("</[]>◁▷").lower()
    has_tag = any(name + closer in lowered for closer in ">]▷")
    return not has_tag and not lowered.lstrip().startswith("<think")
