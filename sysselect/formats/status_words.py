"""The words with which teams and their tools say how far a term or a translation may be trusted."""

import re
from enum import Enum, auto
from functools import lru_cache
from unicodedata import combining, normalize


class StatusKind(Enum):
    """What a status says."""

    APPROVED = auto()
    ADMITTED = auto()
    UNFINISHED = auto()
    REJECTED = auto()
    KEPT = auto()
    """The text is not to be translated."""


UNTRUSTED = frozenset({StatusKind.UNFINISHED, StatusKind.REJECTED})
"""A memory leaves out the translations with such a status."""
STATUS_COLUMNS = (
    *("status", "state", "statut", "estado", "stato", "durum"),
    *("статус", "状态", "狀態", "状態", "ステータス", "상태", "الحالة"),
)
YES = ("yes", "y", "true", "1", "x", "✓", "ja", "oui", "sí", "wahr", "vrai")
NO = ("no", "n", "false", "0", "nein", "non", "falsch", "faux")

# A Romance word also stands for its feminine.
_WORDS = {
    StatusKind.APPROVED: """
        preferred, approved, recommended, standard, standardized, standardised, legal, regulated, official, required,
        mandatory, valid, validated, verified, confirmed, reviewed, proofread, final, finalized, finished, done,
        complete, completed, translated, signed off, published, released, locked, active, current, correct, ok, yes,
        true, use, approved translation, translation approved, approved sign off,
        bevorzugt, Vorzugsbenennung, freigegeben, genehmigt, empfohlen, bestätigt, geprüft, gültig, übersetzt, fertig,
        préféré, privilégié, approuvé, recommandé, validé, traduit,
        preferido, preferente, aprobado, recomendado, validado, revisado, traducido,
        preferito, approvato, consigliato, raccomandato, tradotto,
        preferencial, aprovado, traduzido,
        voorkeur, goedgekeurd, aanbevolen, vertaald,
        preferowany, zatwierdzony, zalecany,
        onaylı, onaylandı, tercih edilen,
        предпочтительный, утверждён, утверждено, утверждённый, одобрено, рекомендуется, переведено, затверджено,
        首选, 首選, 推荐, 推薦, 批准, 已批准, 已核准, 已确认, 已翻译,
        推奨, 優先, 承認, 承認済み, 確定, 翻訳済み,
        권장, 선호, 승인, 승인됨,
        معتمد, مفضل
    """,
    StatusKind.ADMITTED: """
        admitted, allowed, accepted, acceptable, permitted, alternative, synonym, variant,
        erlaubt, zugelassen, zulässig, akzeptiert,
        admis, autorisé, accepté, toléré,
        admitido, permitido, aceptado, aceito,
        ammesso, consentito, accettato,
        toegestaan,
        dozwolony, dopuszczalny,
        допустимый, допустимо, разрешено, дозволено,
        允许, 允許, 可用, 許容, 許可, 使用可, 허용,
        مسموح, مقبول
    """,
    StatusKind.UNFINISHED: """
        draft, proposed, suggested, suggestion, candidate, provisional, new, initial, pending, todo, in progress, fuzzy,
        review, in review, under review, to review, for review, needs review, needs editing, needs translation,
        needs adaptation, needs l10n, needs review translation, needs review adaptation, needs review l10n, unfinished,
        untranslated, not translated, unapproved, unconfirmed, unverified, unreviewed, not reviewed, unprocessed,
        machine translated, mt, pretranslated,
        Entwurf, vorgeschlagen, Vorschlag, neu, ungeprüft, in Bearbeitung, in Prüfung,
        brouillon, proposé, à valider, à réviser, en attente,
        borrador, propuesto, pendiente,
        bozza, proposto,
        rascunho, pendente,
        concept, voorgesteld,
        szkic, proponowany,
        taslak,
        черновик, предложено, на проверке, чернетка,
        草稿, 待审核, 待定, 下書き, 未承認, 保留, 초안, 검토 중,
        مسودة, مقترح
    """,
    StatusKind.REJECTED: """
        forbidden, deprecated, superseded, obsolete, not recommended, prohibited, rejected, banned, do not use, avoid,
        don't use, never use, blacklist, blacklisted, blocked, disallowed, not allowed, not approved, outdated,
        non-term, wrong, incorrect, invalid, inactive, retired, deleted, rejected translation, translation rejected,
        rejected sign off,
        verboten, falsch, abgelehnt, veraltet, gesperrt, unzulässig, nicht verwenden, nicht erlaubt, vermeiden,
        nicht empfohlen,
        interdit, proscrit, rejeté, refusé, déconseillé, à éviter, ne pas utiliser,
        prohibido, rechazado, obsoleto, desaconsejado, no recomendado, no usar, no utilizar, evitar, incorrecto,
        vietato, proibito, rifiutato, sconsigliato, deprecato, non usare, da evitare, errato,
        proibido, rejeitado, não recomendado, não usar,
        verboden, afgekeurd, afgewezen, verouderd, niet gebruiken,
        zabroniony, zakazany, odrzucony, przestarzały, niezalecany,
        yasak, yasaklı, reddedildi,
        запрещён, запрещено, запрещённый, отклонено, устаревший, не рекомендуется, не использовать, заборонено,
        禁止, 禁用, 弃用, 棄用, 已弃用, 不推荐, 已拒绝,
        使用禁止, 使用不可, 非推奨, 却下, 廃止,
        금지, 사용 금지, 금칙어, 거부됨,
        ممنوع, محظور, مرفوض
    """,
    StatusKind.KEPT: """
        do not translate, don't translate, dnt, untranslatable, non-translatable, not translatable, no translate,
        keep in English, leave in English, keep as is, leave as is,
        read-only, nicht übersetzen, ne pas traduire, no traducir, non tradurre, não traduzir, niet vertalen,
        nie tłumaczyć, не переводить, 不翻译, 不翻譯, 翻訳しない, 翻訳不要, 번역 금지
    """,
}
# TBX spells `deprecated` as `deprecatedTerm-admn-sts`.
_TBX_SUFFIX = re.compile(r"(?:term)?(?:admnsts)?$")


def _letters(status: str) -> str:
    """Give a status in lower case, without its accents, spaces and punctuation."""
    return "".join(each for each in normalize("NFKD", status.casefold()) if each.isalnum() and not combining(each))


_KINDS = {_letters(word): kind for kind, words in _WORDS.items() for word in words.split(",")}


@lru_cache(maxsize=1024)
def status_kind(status: str) -> StatusKind | None:
    """Tell what a `status` says, or give None if it is not known."""
    word = _letters(status)
    masculine = re.sub("a$", "o", word).removesuffix("e")
    spellings = (word, _TBX_SUFFIX.sub("", word, count=1), masculine)
    return next((_KINDS[each] for each in spellings if each in _KINDS), None)


def status_kinds(cell: str, is_strict: bool = True) -> set[StatusKind]:
    """Tell what the statuses in a `cell` say. One that is not known raises a ValueError if the reading `is_strict`."""
    kinds = set()
    for status in re.split("[,;|]", cell):
        if kind := status_kind(status):
            kinds.add(kind)
        elif is_strict and status.strip(" \t\r\n\xa0-–—"):
            raise ValueError(
                f"the status {status.strip()!r:.40} is not known; write approved, admitted, draft or forbidden, "
                "or give the column another name in a header if it holds no statuses"
            )
    return kinds
