"""The words and signs that multiply a number: thousand, Mio., млрд, crore, 万 and their kin in other languages."""

import re
from functools import cache, lru_cache

# A word here is a scale wherever it follows a number. The first pattern that fits the whole word counts.
SCALE_WORDS = (
    (r"hundreds?|hundert", 10**2),
    (r"thousands?|tausend\w*|tsd|mille|mila|duizend|tusen|tusind|þúsund\w*|tis[ií]c\w*|tis|tys|tysi[ąę]c\w*", 10**3),
    (r"тыс|тысяч\w*|тис|тисяч\w*|хиляд\w*|хиљад\w*|hiljad\w*|tuhat\w*|ezer|ribu|nghìn|ألف|آلاف|هزار|אלף|हज़?ार", 10**3),
    (r"lakhs?|lacs?|लाख|লাখ", 10**5),
    (r"crores?|करोड़?|কোটি", 10**7),
    (r"mil[il]?[ij]?ard\w*|milj[aá]rd\w*|milli[aá]r[dð]\w*|milljar\w*|milijard\w*|milyar\w*|miliar|mrd|mld|mia", 10**9),
    (r"bn|bln|mds?|bilh\w+|млрд|м[иі]л[лиь]?[ияј]а?рд\w*|مليار\w*|میلیارد|מיליארד|δισ\w*|tỷ|अरब", 10**9),
    (r"mil[il]?[ijy]?[oó]n\w*|mill?i[oó]\w*|milj[o]+n\w*|milh[ãõ]\w+|milij[uo]n\w*|mio|mln|mn|juta|triệu", 10**6),
    (r"млн|м[иі]л[лиь]?[иій]?он\w*|مليون\w*|ملايين|میلیون|מיליון|εκατομμ\w*|मिलियन", 10**6),
    (r"trillions?|tn|trilh\w+|трлн|тр[иі]л[ль][ий]он\w*|bill[oó]n(?:es)?|billionen|biljoen|bili[oó]n\w*", 10**12),
)
# English has 10^9 for it. These languages have 10^12, so that to keep the word is to change the number.
BILLION = ("billion", "billions")
LONG_SCALE_LANGUAGES = ("da", "de", "fr", "nb", "no")
# These may be a scale, or else a unit or another word: "5m" is five million or five metres.
POSSIBLE_SCALES = {
    "k": (10**3,),
    "m": (10**6,),
    "mm": (10**6,),
    "b": (10**9,),
    "t": (10**12,),
    "mil": (10**3, 10**6),
    "mill": (10**6,),
    "mi": (10**6,),
    "bi": (10**9,),
    "bin": (10**3,),
    "mii": (10**3,),
    "grand": (10**3,),
    "割": (10,),
    "成": (10,),
}
# These follow the digits with no space, and multiply each other, as in 3千万.
SCALE_SIGNS = {
    **dict.fromkeys("百백", 10**2),
    **dict.fromkeys("千천", 10**3),
    **dict.fromkeys("万萬만", 10**4),
    **dict.fromkeys("亿億억", 10**8),
    **dict.fromkeys("兆조", 10**12),
}


@cache
def _any_scale_word() -> re.Pattern[str]:
    return re.compile("|".join(f"({pattern})" for pattern, _ in SCALE_WORDS))


@lru_cache(maxsize=4096)
def scale_of(word: str, language: str | None) -> int | None:
    """Give the number that a lower-case word multiplies by, or None if it is no scale."""
    if word in BILLION:
        return 10**12 if language in LONG_SCALE_LANGUAGES else 10**9
    match = _any_scale_word().fullmatch(word)
    return SCALE_WORDS[match.lastindex - 1][1] if match and match.lastindex else None
