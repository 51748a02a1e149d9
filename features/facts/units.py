"""Units of measure and currencies. The names of the measures in each language come from CLDR, through Babel."""

from collections import defaultdict
from functools import cache, lru_cache
from typing import NamedTuple

from sysselect.features.facts.cldr import cldr_words


class Unit(NamedTuple):
    """A measure or a currency."""

    dimension: str
    name: str
    size: float = 0.0
    """In the dimension's base unit. A currency has none."""


Units = frozenset[Unit]
"""All that a word may mean: "pound" is a mass or a currency."""

NO_UNIT: Units = frozenset()
CURRENCY = "currency"
TEMPERATURE = "temperature"
DAY = 86_400
DEGREES = "° degree grad grado degré stupňů градус 度"

# For each of CLDR's names, its size and the symbols and spellings that CLDR does not give for every language.
MEASURES = {
    "length-millimeter": (0.001, "mm millimetre"),
    "length-centimeter": (0.01, "cm centimetre センチ"),
    "length-meter": (1, "m metre"),
    "length-kilometer": (1000, "km kilometre キロ 千米"),
    "length-inch": (0.0254, "inch"),
    "length-foot": (0.3048, "ft"),
    "length-yard": (0.9144, "yd"),
    "length-mile": (1609.344, "mi milla"),
    "length-mile-scandinavian": (10_000, ""),
    "mass-microgram": (1e-6, "µg μg mcg"),
    "mass-milligram": (0.001, "mg"),
    "mass-gram": (1, "g"),
    "mass-kilogram": (1000, "kg kilo chilo chili quilo кило キロ 公斤"),
    "mass-ounce": (28.35, "oz"),
    "mass-pound": (453.6, "lb lbs"),
    "mass-stone": (6350, ""),
    "mass-tonne": (1e6, "tonne tons"),
    "volume-milliliter": (0.001, "ml millilitre"),
    "volume-centiliter": (0.01, "cl"),
    "volume-liter": (1, "l litre"),
    "volume-fluid-ounce": (0.0296, "oz fl"),
    "volume-teaspoon": (0.005, "tsp"),
    "volume-tablespoon": (0.015, "tbsp"),
    "volume-cup": (0.24, ""),
    "volume-pint": (0.52, ""),
    "volume-gallon": (3.785, "gal"),
    "volume-cubic-meter": (1000, "m³ cubic"),
    "volume-cubic-foot": (28.32, "cu cubic"),
    "area-hectare": (10_000, "ha"),
    "area-acre": (4047, ""),
    "area-square-meter": (1, "m² m2 sqm sq square"),
    "area-square-kilometer": (1e6, "km² km2 sq square"),
    "area-square-foot": (0.0929, "sq square"),
    "area-square-mile": (2.59e6, "sq square"),
    "speed-kilometer-per-hour": (1000, "km/h km/u km/t kmh kph км/ч"),
    "speed-mile-per-hour": (1609.344, "mph"),
    "speed-meter-per-second": (3600, "m/s м/с"),
    "speed-knot": (1852, "kn kt kts"),
    "consumption-mile-per-gallon": (0, "mpg"),
    "pressure-pound-force-per-square-inch": (6895, "psi"),
    "pressure-bar": (1e5, "bar"),
    "pressure-kilopascal": (1e3, "kpa"),
    "pressure-megapascal": (1e6, "mpa"),
    "energy-kilocalorie": (4184, "kcal"),
    "energy-kilojoule": (1e3, "kj"),
    "digital-kilobyte": (1e3, "kb"),
    "digital-megabyte": (1e6, "mb"),
    "digital-gigabyte": (1e9, "gb"),
    "digital-terabyte": (1e12, "tb"),
    "power-watt": (1, "w"),
    "power-kilowatt": (1e3, "kw"),
    "power-megawatt": (1e6, "mw"),
    "power-horsepower": (740, "hp bhp ps cv ch pk"),
    "duration-millisecond": (0.001, "ms"),
    "duration-second": (1, "sec"),
    "duration-minute": (60, "min mins m"),
    "duration-hour": (3600, "h hr hrs óráig órát órára 钟头 鐘頭"),
    "duration-day": (DAY, "сутки суток доба доби діб dnů doba doby"),
    "duration-week": (7 * DAY, "週 星期"),
    "duration-month": (30.4 * DAY, "ヶ月 カ月 ヵ月"),
    "duration-year": (365 * DAY, ""),
    "temperature-celsius": (0, f"°c ℃ {DEGREES}"),
    "temperature-fahrenheit": (0, f"°f ℉ {DEGREES}"),
}
CURRENCIES = {
    "dollar": "$ usd cad aud dollar dolar dólar dollari доллар долар долл ドル 米ドル 美元 美金 달러 دولار डॉलर",
    "euro": "€ eur euro евро євро ευρώ evr evra evrur ユーロ 欧元 歐元 유로 يورو यूरो",
    "pound": "£ gbp pound pfund livre libra lira libry liber sterlin pond pund funt фунт ポンド 英镑 英鎊 파운드",
    "yen": "¥ ￥ jpy yen иен йен 円 日元 日圓 엔",
    "yuan": "¥ ￥ cny rmb yuan юан юаней 元 人民币 人民元",
    "rupee": "₹ inr rs rupee rupie rupia рупи ルピー 卢比 रुपये",
    "rouble": "₽ rub rouble ruble rubel руб рубл ルーブル 卢布",
    "hryvnia": "₴ uah hryvnia грн гривен гривн",
    "franc": "chf franc franken franco франк",
    "crown": "kč czk sek nok dkk isk kr korun krone kronor krónur crown",
    "zloty": "zł pln zloty złoty",
    "peso": "$ mxn peso",
    "won": "₩ krw ウォン 韩元 원",
    "lira": "₺ tl lira",
    "forint": "ft huf forint",
    "leu": "lei ron",
    "lev": "лв лева bgn",
    "dinar": "rsd dinar дин динар دينار",
    "real": "r$ brl reais",
    "rupiah": "rp idr rupiah rupia rupie рупи ルピー",
    "dong": "₫ vnd vnđ",
    "baht": "฿ thb baht บาท",
    "shekel": "₪ ils nis shekel שקל שקלים",
    "ringgit": "rm myr ringgit",
}
# A name of so many letters may take an ending of so many more.
MIN_STEM_LETTERS = 4
MAX_ENDING_LETTERS = 2
# Scripts from here on have no spaces, so a unit is the start of a longer run of letters.
FIRST_UNSPACED_CHARACTER = "\u3000"
THAI_LETTERS = frozenset(map(chr, range(0x0E01, 0x0E4F)))

# A converted quantity is rounded, by up to this share.
ROUNDING = 0.08


def _unit(key: str, size: float) -> Unit:
    # A speed counts as the length of an hour's way, since only the first word of "miles per hour" is read.
    dimension, _, name = key.replace("speed-", "length-").partition("-")
    return Unit(dimension, name, size)


UNITS = {key: _unit(key, size) for key, (size, _) in MEASURES.items()}
# A word that is in no list is not taken for one of these, since nearly any number would then be some conversion.
RARE_UNITS = ("mile-scandinavian", "knot", "meter-per-second", "teaspoon", "tablespoon", "cup")
_COMMON_UNITS = [unit for unit in UNITS.values() if unit.name not in RARE_UNITS]
_MEASURE_KEYS = tuple(MEASURES)


def words_for(meaning: str, language: str | None) -> set[str]:
    """Give CLDR's words in a `language` for a `meaning`: a measure, a month's number, or the decimal mark."""
    return cldr_words(language, _MEASURE_KEYS).get(meaning, set())


@cache
def _units_by_name(language: str | None) -> dict[str, Units]:
    units = defaultdict(set)
    for key, (_, spellings) in MEASURES.items():
        for name in words_for(key, language).union(spellings.split()):
            units[name].add(UNITS[key])
    for currency, spellings in CURRENCIES.items():
        for name in spellings.split():
            units[name].add(Unit(CURRENCY, currency))
    return {name: frozenset(meanings) for name, meanings in units.items()}


@lru_cache(maxsize=4096)
def units_named(word: str, language: str | None) -> Units:
    """Give the units that a lower-case word or sign may stand for, in any of its inflected forms."""
    names = _units_by_name(language)
    if word >= FIRST_UNSPACED_CHARACTER or word[:1] in THAI_LETTERS:
        return next((names[word[:end]] for end in range(len(word), 0, -1) if word[:end] in names), NO_UNIT)
    stems = [word[:end] for end in range(max(MIN_STEM_LETTERS, len(word) - MAX_ENDING_LETTERS), len(word))]
    return NO_UNIT.union(*(names.get(stem, NO_UNIT) for stem in (word, *stems)))


@cache
def clash(first: Units, second: Units) -> bool:
    """Tell whether two units are of one dimension and cannot be the same, as miles and kilometres are."""
    same_size = any(one.size and one.size == other.size for one in first for other in second)
    if same_size or first & second:
        return False
    return any(one.dimension == other.dimension for one in first for other in second)


def conversions(value: float, units: Units, into: Units) -> list[float]:
    """Give what a quantity comes to in other units. If those are not known, it may be any of its dimension."""
    values = []
    for unit in units:
        for other in into or _COMMON_UNITS:
            if other == unit or other.dimension != unit.dimension:
                continue
            if unit.dimension == TEMPERATURE:
                values.append(abs(value - 32) / 1.8 if unit.name == "fahrenheit" else value * 1.8 + 32)
            elif unit.size and (into or _is_customary(unit) != _is_customary(other)):
                values.append(value * unit.size / other.size)
    return values


def is_about(exact: float, shown: float) -> bool:
    """Tell whether the value that is `shown` may be the `exact` result of a conversion, rounded."""
    return abs(exact - shown) <= ROUNDING * exact


def _is_customary(unit: Unit) -> bool:
    """Tell a foot or an ounce from a metric unit, whose size is a power of ten."""
    return unit.dimension != "duration" and f"{unit.size:e}"[:8] != "1.000000"
