"""Guessing a language from its commonest words, in order to choose its word lists where the user has not named it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

from sysselect.features.patterns import lazy_pattern

# So much text shows the language, and it is taken from all over the input.
SAMPLE_TEXTS = 200
SAMPLE_CHARACTERS = 300

# A tie goes to the language that comes first.
COMMON_WORDS = {
    "en": "the of and to is in it you that for with this be are was not do we your have on will can't don't no",
    "de": "der die das und ist nicht sie ein eine zu den mit von wird ich wir es auf für kein keine im werden",
    "fr": "le la les de des et est un une ne pas vous que en du pour dans il nous ce au sur être",
    "es": "el la los las de que y en un una es no se por con para del su al lo está puede antes como más pero",
    "pt": "o a os as de que e em um uma é não se por com para do da no na foi você ser",
    "it": "il lo la di che e è un una non per con del della in si sono le gli al essere può",
    "nl": "de het een en van is niet dat je te op voor met zijn geen wordt u ik worden",
    "ru": "и в не на что с по это как я он вы из для к был его от нет или мы быть",
    "uk": "і в не на що з це як я він ви до для у та був його від немає або ми є",
    "pl": "i w nie na się z do to że jest jak po co od przez dla są być czy można",
    "cs": "a v se na je že to s z do pro jsem ale jako by není jsou byl nebo být při ve jsme jste vaši vaše bude",
    "sk": "a v sa na je že to s z do pre som ale ako by nie sú bol alebo byť pri vo sme ste",
    "sv": "och att det är en på som inte för med av jag till har den ett kan du",
    "da": "og at det er en på som ikke for med af jeg til har den et kan du blev",
    "no": "og å det er en på som ikke for med av jeg til har den et kan du ble",
    "is": "og að er í á sem ekki það við um til með var ég hann en fyrir",
    "fi": "ja on ei että se oli kun hän ole tai ovat mutta voi tämä älä",
    "et": "ja on ei et see oli kui ta ole või aga ka mis saa ära",
    "hu": "a az és hogy nem egy is van meg ez de volt vagy ne nincs",
    "ro": "și de în la nu cu este un o să pe din că pentru se a fost",
    "ca": "el la els les de que i en un una és no es per amb del al aquest",
    "tr": "ve bir bu için ile değil da de çok olarak en daha var yok lütfen veya ama her gibi kadar sonra",
    "el": "και το η ο να του της δεν με για την σε είναι από μην",
    "bg": "и в не на да се е за от с че това са ще няма като",
    "sr": "и у не на да се је за од са су није као ће што",
    "hr": "i u ne na da se je za od sa su nije kao će što biti",
    "sl": "in v ne na da se je za od so ni kot bo ki pa tudi",
    "lt": "ir yra kad į su iš ne kaip tai buvo bet nėra arba",
    "lv": "un ir ka ar no uz par nav kā tas bija bet vai",
    "id": "yang dan di ini itu tidak dengan untuk dari anda ke akan jangan",
    "vi": "và của là không có các được trong một cho này bạn với",
    "sw": "na ya wa kwa ni katika za la kuwa hii cha",
    "af": "die en van is nie het 'n om te wat vir met sal",
    "ar": "في من على أن إلى لا هذا عن مع لم هذه التي تم",
    "fa": "و در به از که این را است با برای یک نیست",
    "ur": "کے میں کی ہے اور سے کو نہیں کا یہ",
    "he": "של את לא על עם זה הוא אין אל כל או אני",
    "hi": "के में है की और से को का नहीं यह पर हैं",
    "bn": "এবং এই না করে একটি থেকে জন্য হয় করুন",
}
_HANGUL = lazy_pattern("[가-힣]")
_PUNCTUATION = '.,:;!?¿¡"“”„«»()।،'


@cache
def _languages_by_word() -> dict[str, list[str]]:
    languages = defaultdict(list)
    for language, words in COMMON_WORDS.items():
        for word in words.split():
            languages[word].append(language)
    return dict(languages)


def guess_language(texts: Sequence[str]) -> str | None:
    """Name the language whose common words the texts use most, or give None if they use none."""
    sample = texts[:: len(texts) // SAMPLE_TEXTS + 1]
    words = " ".join(text[:SAMPLE_CHARACTERS] for text in sample).lower().split()
    if 2 * sum(bool(_HANGUL.match(word)) for word in words) > len(words):
        return "ko"
    known = _languages_by_word()
    counts = Counter(language for word in words for language in known.get(word.strip(_PUNCTUATION), ()))
    return max(COMMON_WORDS, key=counts.__getitem__) if counts else None
