"""Web and e-mail addresses."""

from sysselect.features.patterns import lazy_pattern
from sysselect.features.placeholders.base import Syntax, broken_if, distinct, keeps
from sysselect.features.settings import Settings
from sysselect.features.text.placeholders import EMAIL, URL, Damage

_AT_A_DOMAIN = lazy_pattern(r"@[\w-]++\.")
_HOST = lazy_pattern(r"(?:\w+://)?(?:www\.)?([\w.-]*)")
# What follows a bracket or a sentence's end without a space is no longer part of the address.
_END = lazy_pattern(r"[()]|[,;.!?][A-Z][a-z]*+$")


def addresses_in(text: str) -> list[str]:
    """List the different addresses in a text, without the punctuation after them."""
    found = []
    if "/" in text or "www." in text:
        found += [_END.split(url, maxsplit=1)[0].rstrip(".,;:!?*_/-") for url in URL.findall(text)]
    if _AT_A_DOMAIN.search(text):
        found += EMAIL.findall(text)
    return distinct(address for address in found if "." in address or "://" in address)


def _check(source: str, text: str, _: Settings) -> Damage:
    theirs = addresses_in(source)
    if not all(keeps(source, text, address) for address in theirs):
        return Damage.BROKEN
    return broken_if(any(_is_invented(address, theirs, source) for address in addresses_in(text)))


def _is_invented(address: str, theirs: list[str], source: str) -> bool:
    """Tell a new address, or a longer path, from one that the source has in some form."""
    if address in source or "://" not in address:
        return False
    if any(address.startswith(f"{known}/") for known in theirs):
        return True
    host = _HOST.findall(address)[0].lower()
    return host not in source.lower().replace(" ", "") and not address.startswith(tuple(theirs))


ADDRESSES = Syntax(_check, lazy_pattern(r"/(?:/|(?<=\.[a-z]{3}/)|(?<=\.io/))|@[\w-]++\.|www\."), invented="://")
