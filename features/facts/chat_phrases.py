"""What a chat model or its server writes in place of a translation, or before one. The patterns match lower case."""

import re

from sysselect.features.patterns import lazy_pattern

_APOLOGIES = """
    sorry|apolog|unfortunately|as an ai|leid\\b|leider|entschuldig|désolé|malheureusement|lo siento|lo lamento|desculp
    |sinto muito|lamento|dispiace|spiacente|spijt|przepraszam|przykro|omlouvám|bohužel|líto|üzgünüm|maaf|xin lỗi
    |извин|прости|сожалени|вибач|на жаль|申し訳|すみません|抱歉|对不起|對不起|죄송|عذر|آسف|क्षमा|माफ़?
"""
_SERVICES = """
    help|assist|translat|comply|fulfil|request|helfen|übersetz|anfrage|aider|tradu|demande|ayud|solicitud|ajud|aiut
    |helpen|vertal|pomóc|tłumacz|pomoc|přelož|yardım|çevir|membantu|giúp|помо[чщг]|перев[ео]|допомо|перекла
    |手伝|翻訳|対応|応え|帮|幫|协助|協助|翻译|翻譯|请求|도와|도움|번역|مساعد|ترجم|मदद|सहायता|अनुवाद
"""
_TRANSLATIONS = """
    translat|übersetz|tradu|vertal|tłumacz|překlad|preklad|prevod|översätt|oversæt|oversett|käännö|fordít|çeviri
    |terjemah|bản dịch|μετάφρασ|перевод|переклад|翻訳|訳文|翻译|译文|翻譯|譯文|번역|ترجم|תרגום|अनुवाद
"""


def _any_of(phrases: str) -> str:
    return "(?:{})".format(re.sub(r"\n\s*", "", phrases))


REFUSAL = lazy_pattern(
    rf"\A.{{0,25}}?{_any_of(_APOLOGIES)}.{{0,80}}?{_any_of(_SERVICES)}"
    r"|\Ai (?:can['’]t|cannot) (?:help|assist|translate)"
)
"""An apology at the start, and then the help that is not given."""
PREAMBLE = lazy_pattern(rf"\A[^:：]{{0,60}}?{_any_of(_TRANSLATIONS)}[^:：]{{0,40}}[:：]")
"""A few words that announce a translation, up to a colon."""

_ERROR_HEAD = lazy_pattern(
    r"\W*(?:\w* ?error|exception)(?: code)?(?: \d{3})?:|(?:http )?[45]\d\d\b[:\s-]+(?:bad|forbidden|unauthorized)"
)
_ERROR_PHRASES = (
    "too many requests",
    "rate limit",
    "internal server error",
    "service unavailable",
    "bad gateway",
    "quota exceeded",
)


def is_server_error(text: str) -> bool:
    """Tell whether a lower-case `text` starts as a server's error does, or has the words of one."""
    return _ERROR_HEAD.match(text) is not None or any(phrase in text for phrase in _ERROR_PHRASES)
