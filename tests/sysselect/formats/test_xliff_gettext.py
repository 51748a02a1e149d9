"""A PO catalog that travels as XLIFF."""

import sysselect

HEADER = "Content-Type: text/plain; charset=UTF-8, and the other fields of the header"


def document(*forms):
    units = "".join(
        f'<trans-unit id="2[{at}]"><source>%d files</source><target>{text}</target></trans-unit>'
        for at, text in enumerate(forms)
    )
    return (
        '<xliff version="1.2"><file original="a.po" source-language="en" target-language="pl"><body>'
        f'<trans-unit id="1" restype="x-gettext-domain-header"><source>{HEADER}</source><target>{HEADER}</target>'
        f'</trans-unit><group restype="x-gettext-plurals">{units}</group></body></file></xliff>'
    )


def test_a_plural_comes_from_one_engine_and_the_header_is_no_segment(save):
    whole = ["%d dokument", "%d dokumenty", "%d dokumentów"]
    files = {"a": ["%d plik", "%d pliki", "plików"], "b": ["%d plik", "%d pliki", "pliki"], "c": whole}
    assert sysselect.combine([save(f"{name}.xlf", document(*forms)) for name, forms in files.items()]).texts == whole
