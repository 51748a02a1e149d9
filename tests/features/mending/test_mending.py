import html
import json
import random
import subprocess
import sys

import pytest

from sysselect.features.mending import Mended, mend_segment

DAMAGED = {
    "terminator": [
        ("Hi you", "ï»¿Hallo \ufeffdu\f", "Hallo du"),
        ("Hi", "Hallo\0", "Hallo"),
        (None, "\ufeffHallo.\x1a", "Hallo."),
        (None, "Hallo\0\0", "Hallo"),
    ],
    "terminal codes": [
        ("Hi", "\x1b[?25l\x1b[1G⠋ \x1b[K\x1b[1G⠙ \x1b[K\x1b[2K\x1b[1GHallo", "Hallo"),
        ("Hi", "Translating...\r\x1b[KHallo", "Hallo"),
        ("Hi you", "\x1b[?25l\x1b[2K\x1b[1GHallo \x1b[1;32mdu\x1b[0m\x1b[?25h", "Hallo du"),
    ],
    "reasoning": [
        ("Hi.", "<think>\nA greeting.\n</think>\n\nHallo.", "Hallo."),
        ("Hi.", "A greeting.</think>Hallo.", "Hallo."),
        ("Hi.", "[THINK]Easy.[/THINK] Hallo.", "Hallo."),
        ("Hi.", "<reasoning>Easy.</reasoning><answer>Hallo.</answer>", "Hallo."),
        ("Hi.", "<|channel|>analysis<|message|>Easy.<|end|><|channel|>final<|message|>Hallo.", "Hallo."),
        ("Hi.", "◁think▷Easy.◁/think▷Hallo.", "Hallo."),
        (None, "<think></think>Hallo.", "Hallo."),
    ],
    "end token": [
        ("Hi.", "Hallo.<|im_end|>\n<|endoftext|>", "Hallo."),
        ("Hi", "<s> Hallo </s>", "Hallo"),
        ("Hi", "<pad> Hallo<eos>", "Hallo"),
        ("Hi.", "你好。<｜end▁of▁sentence｜>", "你好。"),
        ("<s>Old</s> new", "<s>Alt</s> neu<|eot_id|>", "<s>Alt</s> neu"),
        (None, "Hallo.</s>", "Hallo."),
    ],
    "code fence": [("Hi.", "```text\nHallo.\n```", "Hallo."), ("Hi you", "```Hallo du```", "Hallo du")],
    "JSON wrapping": [("Hi.", '{"translation": "Gr\\u00fc\\u00df dich."}', "Grüß dich."), ("Hi", '["Hallo"]', "Hallo")],
    "mojibake": [
        ("Size", "GrÃ¶ÃŸe", "Größe"),
        ("It is", "Câ€™est", "C’est"),
        ("Hello", "Привет".encode().decode("cp1251"), "Привет"),
        (None, "こんにちは".encode().decode("latin-1"), "こんにちは"),
    ],
    "HTML entities": [
        ("The oil", "L&#39;huile &#x26; c&#233;", "L'huile & cé"),
        ("A & B", "A &amp;amp;amp; B", "A & B"),
        ('Say "a"', "Sag & quot;a&amp;quot;", 'Sag "a"'),
        ("A &amp; B", "A &amp;amp; B", "A &amp; B"),
        ("<b>Oil</b>", "&lt;b&gt;Öl&lt;/b&gt;", "<b>Öl</b>"),
        ("<b>Oil</b>", "<b>L&apos;huile</b>", "<b>L'huile</b>"),
    ],
    "backslash escapes": [
        ('Say "a"', r"Sag \"a\"", 'Sag "a"'),
        ("One\nTwo", r"Eins\nZwei", "Eins\nZwei"),
        ("One", r"Eins\n", "Eins"),
        ("One", r"Eins\\r\\n", "Eins"),
        ("Nice", r"Sch\u00f6n \ud83d\ude00", "Schön 😀"),
    ],
    "wrapping quotes": [
        ("It's late.", '"C\'est tard."', "C'est tard."),
        ("It is late.", "„Es ist spät.“", "Es ist spät."),
        ("It is late.", "「遅いです。」", "遅いです。"),
        ("Delete account", "„Konto löschen“", "Konto löschen"),
        ("Save", '"Speichern"', "Speichern"),
        ('Press "Go" now.', '"Drücke „Los“ jetzt."', "Drücke „Los“ jetzt."),
        ('"Go," he said.', '""Los", sagte er."', '"Los", sagte er.'),
    ],
    "spaces in placeholders": [
        ("{count} new", "{ count } neue", "{count} neue"),
        ("%s and %s", "%s und % s", "%s und %s"),
        ("Got %1$d", "% 1 $ d erhalten", "%1$d erhalten"),
        ("Hi %{name}", "Hola % {name}", "Hola %{name}"),
        ("<b>Hi</b>", "< b >Hallo< / b >", "<b>Hallo</b>"),
        ("![Cat](cat.png)", "! [Katze] (cat.png)", "![Katze](cat.png)"),
        ("At https://a.org/b.", "Sur https\xa0: // a.org/b.", "Sur https://a.org/b."),
        ("Mail a@b.org", "Mail a @ b.org", "Mail a@b.org"),
        ("The :field", "Das : field", "Das :field"),
        ("The :field", "Das Feld: field", "Das Feld :field"),
    ],
    "spaces in bold type": [("Be **quick**", "Sei ** schnell **", "Sei **schnell**")],
    "edge spaces": [
        (" and ", "und", " und "),
        ("Name: ", "名前:", "名前: "),
        ("By ", "작성자", "작성자 "),
        ("Done.\n", "完了。", "完了。\n"),
        ("Done.\n", "Fertig. ", "Fertig.\n"),
    ],
}


@pytest.mark.parametrize(("name", "source", "damaged", "right"), [(n, *row) for n in DAMAGED for row in DAMAGED[n]])
def test_damage_is_mended_and_named(name, source, damaged, right):
    assert mend_segment([right, damaged], source) == {1: Mended(right, (name,))}


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("\x1b[1mDone\x1b[0m\0", "\x1b[1mFertig\x1b[0m\0"),
        ("Done", "Fert\x1b[4DFertig"),
        ("Use &amp; for &", "Nutze &amp; für &"),
        ("Use &amp;amp;", "Nutze &amp;amp;"),
        ("<b>Salt and oil</b>:", "<b>Sel &amp; huile</b>&nbsp;:"),
        ('<a title="Say hi">x</a>', '<a title="Sag &quot;hi&quot;">x</a>'),
        ("Research", "R&D; a&copy=1 &#10; &#xD800;"),
        (r"Type \"a\"\n", r"Tippe \"a\"\n"),
        ("One. Two.", r"Eins.\nZwei."),
        ("Shrug", r"¯\_(ツ)_/¯ \o/ \ud83d"),
        ("«Привет.»", '"Hello."'),
        ("「こんにちは」", '"Hello."'),
        ("'Hello there.'", "„Hallo.“"),
        ('"It began well.', "„Es begann gut.“"),
        ("And so it ended.”", "„Und so endete es.“"),
        ('"Kay!" he said. "Where?"', '„"Kay!“, sagte er. „Wo?“'),
        ("— Привет.", '"Hello."'),
        ("Gazprom", "«Газпром»"),
        ("Yes or no", '"Ja" oder "Nein"'),
        ("Say yes or 'no' or so", '"Ja" oder "Nein"'),
        ("<think>Hm.</think> Hi.", "<think>Hm.</think> Hallo."),
        ("End it with </think> here", "Beende es mit </think> hier"),
        ("It ends in <eos>", "Es endet mit <eos>"),
        ("Now <s>old</s>", "Jetzt <s>alt</s>"),
        ("`make`", "`make`"),
        ('["Hello"]', '["Hallo"]'),
        ("Why Ã© shows", "Warum Ã© erscheint"),
        ("No", "«NÃO» à\xa0côté, „groß“, CAFÉ…"),
        ("%s is 50%", "Je to 50 % s daní, % sind"),
        ("{ $a }", "{ $a }"),
        ("$1 or $1,500", "Ein Dollar oder $ 1 500"),
        ("**Edit: but **she** did", "**Nachtrag: aber **sie** tat es"),
        ("Name: ", "名前："),
        (" and ", "と"),
        (" and more", ", und mehr"),
        ("Name: ", ""),
        ("Name", "Name "),
        (None, '"L&#39;huile \\"a\\""'),
        (None, "Jetzt <s>alt</s>"),
        (None, "Es endet mit <eos>"),
    ],
)
def test_what_the_source_may_justify_is_left_alone(source, text):
    assert mend_segment([text], source) == {}


def test_layers_of_damage_come_off_in_any_order():
    chance = random.Random(1)
    right = 'L\'élève dit "oui" à Zoë & Léa.'
    layers = [
        html.escape,
        lambda text: json.dumps({"text": text}),
        lambda text: text.encode().decode("latin-1"),
        lambda text: f"<think>Easy.</think>{text}",
        lambda text: f"{text}<|im_end|>",
        lambda text: f"```{text}```",
    ]
    for _ in range(200):
        text = right
        for layer in chance.sample(layers, 3):
            text = layer(text)
        assert mend_segment([text], 'The pupil says "yes" to Zoe & Lea.')[0].text == right, text


def test_mending_twice_changes_nothing_and_other_candidates_have_no_say():
    chance = random.Random(2)
    texts = [text for rows in DAMAGED.values() for row in rows for text in row if text]
    pieces = texts + [piece for text in texts for piece in text.split()] + list("\"' \n`")
    for _ in range(3000):
        source, text, other = ("".join(chance.choices(pieces, k=chance.randint(1, 3))) for _ in range(3))
        mended = mend_segment([text], source).get(0)
        assert mend_segment([text, other], source).get(0) == mended
        assert mended is None or mend_segment([mended.text], source) == {}


def test_clean_text_does_not_load_the_library_for_mojibake():
    program = (
        "import sys; from sysselect.features.mending import mend_segment;"
        "mend_segment(['« Ça va », à 20 °C', '„Größe“ ÄÖÜ'], 'Fine'); sys.exit('ftfy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
