"""Facts about English interface labels, which tell "Open Settings" from a name such as "Apple Pay"."""

_INTERFACE_WORDS = """
    accept add allow apply back browse buy cancel change choose clear close confirm continue copy create cut decline
    delete disable discard done edit enable enter exit find finish go help hide insert install join learn leave log
    logout manage move next open paste previous print quit read redo refresh register remove rename reply retry save
    search select send settings share show sign skip submit subscribe try undo unsubscribe view welcome yes
"""
_FUNCTION_WORDS = "about all and for from here more my not now of our out to up us with you your"
_BRANDS = """
    adobe alexa amazon android bing bluetooth chrome cisco dell dropbox facebook firefox gmail google instagram intel
    linux microsoft netflix nike nintendo photoshop reddit samsung skype sony spotify tesla twitter uber ubuntu xbox
    yahoo
"""
_PRODUCTS = """
    acrobat, app store, apple, apple arcade, apple books, apple card, apple maps, apple music, apple news, apple pay,
    apple pencil, apple store, apple wallet, apple watch, creative cloud, discord, excel, galaxy, java, kindle, mac,
    oracle, outlook, play store, prime video, python, safari, slack, steam, stripe, teams, telegram, visa,
    visual studio, wi fi, wifi, windows, windows defender, windows hello, windows server,
    windows update, word, zoom
"""
_UNTRANSLATED_NAMES = """
    acrobat azure cloud drive echo edge excel galaxy illustrator marketplace meet messenger office outlook pay play
    prime reader store surface switch teams watch windows word workspace
"""
_LOANS = {
    "de": "account, app, browser, cookies, download, downloads, feedback, login, newsletter, support, update, updates",
    "fr": "cookies, newsletter, podcast, podcasts",
    "it": "account, app, backup, browser, cookie, download, feedback, file, home, link, login, logout, newsletter, "
    "password, privacy, username",
    "nl": "account, app, browser, cookies, downloads, feedback, help, home, privacy, update, updates",
    "pt": "backup, cookies, download, downloads, feedback, link, login, newsletter",
}
_INTERNATIONAL = "black friday, blog, chat, cyber monday, e-mail, email, internet, offline, online, software"

INTERFACE_WORDS = frozenset(_INTERFACE_WORDS.split())
"""A label that starts with one of these wants translating, though other languages' dictionaries have some as loans."""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())
"""So does a label of common words that has one of these."""
BRANDS = frozenset(_BRANDS.split())
"""A label with one of these is taken for a product's name, whatever its other words."""
PRODUCTS = frozenset(name.strip() for name in _PRODUCTS.split(","))
"""These names consist of common words, so they count only as a whole label: "Apple Pie" is no product."""
UNTRANSLATED_NAMES = frozenset(_UNTRANSLATED_NAMES.split())
"""After a maker's name these stay as they are, unlike the second word of "Google Account"."""
LOANS = {language: frozenset(labels.split(", ")) for language, labels in _LOANS.items()}
"""The English labels that translators into a language often keep, though its dictionary may lack them."""
INTERNATIONAL = frozenset(_INTERNATIONAL.split(", "))
"""Translators often keep these in any language that has the Latin script."""
