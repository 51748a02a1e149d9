"""How some fifty languages say "not".

A plain negation is the word or affix that negates a clause. An implied one is whatever a translator may use in its
place: a negative prefix, or a word such as "without", "only", "unless" or "fail". Where a language doubles its
negations, as in Czech "nikdo nepřišel" or French "ne … pas", one word is listed as implied,
so that a clause counts once.

Each entry is a regular expression for one whole word in lower case, or for any part of a text in a language that does
not space its words. The guard compares translations with each other, so a word that matches by mistake mostly cancels.
"""

import re
from dataclasses import dataclass
from functools import cache

from sysselect.features.text.languages import UNSPACED_LANGUAGES

# Czech and Slovak negate a verb with the prefix that they also use for "un-".
_ADJECTIVE_ENDINGS = ".n[ýáéě]|ých|ého|ost|ými"
_NO_ADJECTIVE = f"(?<!{_ADJECTIVE_ENDINGS})"

# The plain negations, and then the implied ones. A space separates entries, * stands for any letters, and $ for
# the end of the word.
NEGATIONS = {
    "af": ("nie geen nooit niks niemand moenie", "sonder slegs net tensy nee on* *loos"),
    "ar": (
        "[وف]?(لا|لم|لن|ليس|ليست|لست|لسنا|ليسوا) ألا",
        "[وب]?(غير|دون|عدم) بلا و?ما إلا فقط سوى أبد* *تعذر* *فشل* ممنوع مستحيل *حظر* *جنب*",
    ),
    "be": ("не няма нельга", "без* ні* толькі не* ня*"),
    "bg": ("не няма* недей*", "без* ни* само освен не* забран* липс*"),
    "bn": ("না নয় নয় নেই নাই *নি", "ছাড়া শুধু* কেবল অ* ব্যর্থ"),
    "ca": ("no mai", "sense ni cap res ningú tampoc només excepte i[nml]* des*"),
    "cs": (
        "ne nikoli* ne(?!bo$|boť|j(?!s(em|i$|me|te|ou)|d[eoř]|e)|ž$|be$|děl[eií]$|moc(n|$|i$)|rv|t$|hod[aěuy]|ch[aáť]"
        f"|smysl|ustál|dalek|dávn|přátel|přítel|čistot|shod[auy]$)*{_NO_ADJECTIVE}",
        "bez* ani aniž nikd* nic ničí* ničeho nik[oý]* nijak* žádn* jen jenom pouze až teprve zak[aá]z* chyb* selh* "
        f"ne*({_ADJECTIVE_ENDINGS})",
    ),
    "da": ("ikke ingen intet aldrig ej", "uden kun medmindre hverken nej næppe mangl* mislyk* forbud* u(?!d|n)* *løs*"),
    "de": (
        "nicht nichts kein(e[mnrs]?|s|erlei|esfalls|eswegs)? nie niemals niemand* nirgend* weder",
        "ohne nur erst kaum nein nö außer ausser wenig* selten nicht* "
        "un(?!d$|s$|ser|ter|i|verzüg|bedingt|gefähr$|fall|fäll|garn|mittelb)* *los(e[mnrs]?)? "
        "*frei(e[mnrs]?)? fehl* *verbot* untersag* *meid* *hinder* *weiger* mangel* egal falsch* "
        "auf(zu|ge)?hör* hör schlecht* (an)?statt stattdessen höchstens mindestens spätestens maximal",
    ),
    "el": ("δεν? μην? όχι", "χωρίς ούτε ποτέ καν[εέ]* καμία τίποτ* μόνο εκτός αδύνατ* αποτυχ* απαγορ* [αά]ν*"),
    "en": (
        "not no never cannot none nothing nobody nowhere neither *n['’]t (do|does|did|is|ca|wo|was)nt",
        "without only unless until except nor hardly barely scarcely rarely seldom few little less nope nah non* "
        "un(?!der|i[tqov]|(do|lock|install|plug|pack|load|zip|subscribe|screw)s?$|leash|veil|cover|fold)* "
        "i(?!nit|nte|ndivid|ndust|ndicat|ncident|nvest|mpact|mplement|mprov|mmediat)"
        "(n|m|l|r)*(ble|bly|ent|ate|al|ct|id|ete|ive) "
        "dis(abled|agree|allow|approv|belie|hon|like|regard|satisf|simil|trust|qualif|continu|courag)* "
        "mis* *less *free fail* lack* avoid* "
        "prevent* refus* den(y|ie)* forbid* prohibit* ban(ned|s)? stop* absen* yet instead rather regardless wrong",
    ),
    "es": (
        "no nunca jamás tampoco",
        "sin ni nada nadie ning* s[oó]lo solamente únicamente salvo excepto menos apenas poc[oa]s? "
        "i[nmlr]*(ble|válid|complet|correct|activ|existen|suficien|útil|egal|capa)* "
        "des(conoc|acuerd|agrad|aconsej|autoriz|confi|contento|emple|habilitad|activad|igual|aprob)* "
        "fal[lt]* evit* prohib* carec* impid* imped*",
    ),
    "et": ("ei ära ärge pole* mitte", "ilma ainult vaid ega eba* *matu* *mata keela* puudu*"),
    "fa": ("نه نیست* نمی* ن(شد|کن|کرد|دار|داشت|بود|خواه|باید|توان|شو)*", "بدون هیچ* هرگز فقط مگر غیر* عدم نا* بی*"),
    "fi": ("e[nti] emme ette eivät ei(kä|kö) enkä älä älkää ettei* ellei*", "ilman vain epä* *t[oö]n *m[aä]tt* puut*"),
    "fr": (
        "pas jamais aucune? rien",
        "non sans ni plus personne nul* guère seul* uniquement sauf moins peu "
        "i[nmlr]*(bles?|nte?s?|ée?s?|te?s?|ue?s?|ides?) "
        "dés(accord|agréa|approuv|activé)* déconseill* éch[eo]* évit* interdi* manqu* empêch* refus*",
    ),
    "he": ("[וש]?(לא|אין|אינ[והםןיך]|איננ[והי]) אל", "ללא בלי מבלי בלתי אי אף רק אלא אסור מעולם לעולם נכשל*"),
    "hi": ("नहीं नही न ना मत", "बिना बगैर केवल सिर्फ* गैर* अ[सनमवज]* विफल मना"),
    "hr": ("ne ni(je|su|sam|si|smo|ste) nema* neć* nemoj*", "bez* ni ni(kad|šta|tko|ko|jed|gd)* samo osim ne* zabran*"),
    "hu": ("nem ne nincs* sem se sincs*", "nélkül* soha* senki* semmi* csak kivéve tilos *t[ae]l[ae]n* *[ae]tl[ae]n*"),
    "id": ("tidak tak bukan* jangan* belum tiada", "tanpa hanya kecuali gagal dilarang non*"),
    "is": ("ekki aldrei engin* ekkert eng(ar?|an|ir|um?) hvorki", "án aðeins bara nema varla nei ó* *laus*"),
    "it": (
        "non no",
        "senza né mai nessun* niente nulla nemmeno neanche solo soltanto tranne meno viet* evit* manca* "
        "i[nmlr]*(bil|valid|complet|corrett|attiv|esisten|sufficien|util|legal)* dis(accord|abilitat|attivat)*",
    ),
    "ja": (
        "ません(?<!しれません)(?<!ばなりません)(?<!ばいけません)(?<!すみません)(?<!訳ありません)(?<!訳ございません) "
        "な(?<!しれな)(?<!ばならな)(?<!ばいけな)(?<![少危]な)(?<!つまらな)(い|かっ|く(?!な[っるり])) "
        "ず(?<![必まは僅わ]ず)(?![っつれ])",
        "不 無 非 未 否 禁 なし なけれ(?!ば[ない]) なくな ぬ だけ のみ しか 以外 失敗 限り まい にく づら 難 避け 控え "
        "やめ るな ねえ ねー ダメ だめ 駄目 いいえ いや 防 違 以内",
    ),
    "ko": (
        "안 못 *(않|없|아니|아닙|아닌|아닐|못[하했합해한할])* 마(세요|십시오|라)? 말[고아]*",
        "[불비미무]* *만 금지* 실패* 모[르릅]*",
    ),
    "lt": ("ne nėra ne(?!s$|t$|gu$|i$)*", "be nei niek* jok* tik išskyrus draudž*"),
    "lv": ("ne nav ne(?!kā$|dēļ)*", "bez* nē tikai izņemot aizlieg*"),
    "mk": ("не нема* немој*", "без* ни* само освен не* забран*"),
    "nl": (
        "niet geen nooit niets niks niemand nergens noch",
        "zonder alleen slechts pas tenzij nee on(?!s|der|t|z)* *loos *loze mis* verbod*",
    ),
    "no": (
        "ikke ikkje ingen ingenting intet aldri",
        "uten bare kun mindre verken nei mangl* mislyk* forbud* u(?!t|n)* *løs*",
    ),
    "pl": ("nie", "bez* ani nigd* nic nikt niko* nicz* żad* tylko jedynie chyba dopiero brak* nie* zaka* zabr*"),
    "pt": (
        "não nunca jamais",
        "sem nem nada ninguém nenhum* só apenas somente exceto menos fal[ht]* evit* proib* "
        "i[nmlr]*(vel|veis|ntes?|[dt][oa]s?) des(conhec|acord|agrad|aconselh|ativad|abilitad)*",
    ),
    "ro": ("nu n-*", "fără nici* nimic nimeni doar numai decât ne* i[mn]*(bil|id|ct)* interzi* eșu* lips*"),
    "ru": (
        "не нет нельзя",
        "бе[зс]* ни ни(как|когд|кт|чт|чег|чем|ког|ком|гд|куд)* только лишь кроме едва "
        "не(?!го$|[еёйм]$|му$|скольк|котор|дел)* "
        "запре* отсутств* отказ* избе* ошибк* максимум минимум",
    ),
    "sk": (
        f"nie ne(?!bo$|j$|ž$|ho$|mu$|deľ|moc(n|$)|ch[aá]|ustál)*{_NO_ADJECTIVE}",
        f"bez* ani nik* nič* žiad* len iba až zak[aá]z* chýb* zlyh* ne*({_ADJECTIVE_ENDINGS})",
    ),
    "sl": ("ne ni nis[aemot]* nima* noč[ae]*", "brez* niti nik* nič* nihče noben* samo le razen ne* prepoved*"),
    "sr": (
        "ne ni(je|su|sam|si|smo|ste) nema* neć* nemoj* не ни(је|су|сам|си|смо|сте) нема* нећ* немој*",
        "bez* ni ni(kad|šta|ko|jed|gd)* samo osim ne* zabran* без* ни ни(кад|шта|ко|јед|гд)* само осим не* забран*",
    ),
    "sv": (
        "inte ej ingen inget inga ingenting aldrig icke",
        "utan bara endast varken nej knappast sakna* misslyck* förbjud* o(?!ch|m|ss)* *lös*",
    ),
    "sw": ("si si[ojnkw]* ha(ku|ta|wa|tu|ja|i|u|zi|ki|pana|mna)* [uma]si*", "bila tu isipokuwa kamwe"),
    "th": ("ไม่ อย่า(?!ง) มิได้", "ห้าม ไร้ ปราศจาก เท่านั้น เว้น ล้มเหลว"),
    "tr": (
        "değil* yok* *[^\\W\\d]{2}m[ae](z|d[ıi]|y[ae][cnr]|y[ıi]n|m[ıi]ş|m[ae]l|m[ae]k|s[ıi]n$)* *m[ıiuü]yor*",
        "hiç* asla hayır sadece yalnız* ancak hariç yasak* *s[ıiuü]z* *m[ae]m? *m[ae]d[ae]n *m[ae]s[ae]*",
    ),
    "uk": (
        "не немає нема ні",
        "без* ані ні[кчщхдя]* жодн* тільки лише крім окрім не(?!ї$|ю$)* заборон* відсутн* відмов* уник*",
    ),
    "ur": ("نہیں نہ مت", "بغیر صرف غیر* نا* بے*"),
    "vi": ("không chưa chẳng đừng chả", "chỉ trừ vô bất phi cấm thiếu"),
    "zh": (
        "不(?![过過仅僅但断斷少错錯同久管论論得]) 不得(?!不) 没 沒 无(?![论线数]) 無(?![論線數]) 未(?![来來]) 勿 "
        "别(?<![特分区类性级识告个差辨]别)(?![人的]) 別(?<![特分區類性級識告個差辨]別)(?![人的]) 并非 並非 而非",
        "不(?![错錯]) 无 無 莫 否 禁 只 仅 僅 才 免 难 難 缺 拒 非(?![常洲]) 除了 失败 失敗 防止 停止 最多",
    ),
}

# Each match holds one plain negation that means none, as in the words for "until", "must" and "often".
IDIOMS = {
    "cs": r"\bdokud(?: \w+)? ne",
    "de": r"\bnicht selten\b",
    "en": r"\bnot (?:too )?bad\b",
    "es": r"\bhasta que no\b",
    "it": r"\b(?:finché|a meno che) non\b|\bnon appena\b",
    "ko": r"[않없]으면(?= 안)|(?<=으면 )안",
    "pl": r"\bdopóki(?: \w+)? nie\b",
    "ru": r"\b(?:пока(?: \w+)?|чуть|едва) не\b",
    "uk": r"\b(?:[пд]оки(?: \w+)?|мало|ледь) не\b",
}
# A bound such as "no more than" may become "at most".
BOUNDS = {
    "ar": r"\bلا [يت](?:زيد|قل|تجاوز)\b",
    "cs": r"\bne (?:více|méně|později)\b",
    "de": r"\bnicht (?:mehr|weniger|später|früher|länger|größer|kleiner) als\b",
    "en": r"\bnot? (?:be |have )?(?:more|less|fewer|later|earlier|longer|shorter|greater|larger|smaller) than\b",
    "es": r"\bno (?:\w+ )?(?:más|menos) de\b",
    "fr": r"\bpas (?:plus|moins) de\b",
    "it": r"\bnon (?:\w+ )?(?:più|meno) di\b",
    "nl": r"\bniet (?:meer|minder|later|langer) dan\b",
    "pl": r"\bnie (?:więcej|mniej|później|dłużej) niż\b",
    "pt": r"\bnão (?:\w+ )?(?:mais|menos) (?:de|do que)\b",
    "ru": r"\bне (?:более|больше|менее|меньше|позднее|позже|ранее)\b",
    "uk": r"\bне (?:більше?|менше?|пізніше|раніше)\b",
    "zh": r"不(?:超[过過]|[多少晚][于於])",
}
ALIASES = {"bs": "hr", "gl": "pt", "ms": "id", "nb": "no", "nn": "no", "yue": "zh"}

# Python's \w leaves out the vowel signs of the Indic scripts and of Arabic.
_LETTER = r"[\w\u0300-\u036f\u064b-\u0652\u0900-\u0963\u0981-\u09e3]"


@dataclass(frozen=True, eq=False)
class Negations:
    """The negations of one language."""

    pattern: re.Pattern[str]
    """Finds them in lower-case text. Only the match of a plain negation has a group."""
    spaced: bool
    """Whether each match is a whole word."""
    idioms: re.Pattern[str] | None
    """Finds the plain negations that a translation may rightly do without."""


def _expand(entries: str) -> list[str]:
    groupless = re.sub(r"\((?!\?)", "(?:", entries)
    return groupless.replace("*", f"{_LETTER}*").replace("$", f"(?!{_LETTER})").split()


@cache
def negations_of(language: str | None) -> Negations | None:
    """Give a language's negations, or None if they are not known."""
    language = ALIASES.get(language or "", language)
    if language not in NEGATIONS:
        return None
    plain, implied = map(_expand, NEGATIONS[language])
    # A group at the start of an entry would keep `re` from skipping to the characters that an entry can start with.
    pattern = "|".join([*(f"{entry}()" for entry in plain), *implied])
    spaced = language not in UNSPACED_LANGUAGES
    if spaced:
        pattern = f"(?<!{_LETTER})(?:{pattern})(?!{_LETTER})"
    idioms = "|".join(table[language] for table in (IDIOMS, BOUNDS) if language in table)
    return Negations(re.compile(pattern), spaced, re.compile(idioms) if idioms else None)
