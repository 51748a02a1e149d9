"""A file is replaced only by output of its own kind."""

from pathlib import Path

import pytest

import sysselect
from sysselect.features.exceptions import InputError
from sysselect.formats import check_output, output_kinds

SYSTEMS = ["a.txt", "b.txt"]
TEXTS = {
    "a.txt": "Das Haus {} ist klein .\n",
    "b.txt": "Haus {} ist sehr klein .\n",
    "r.txt": "Das Haus {} ist sehr klein .\n",
    "s.txt": "The house {} is very small .\n",
}
OTHERS_WORK = {
    "de.po": 'msgid "Open"\nmsgstr "Auf"\n',
    "project.xlf": "<xliff",
    "de.ts": "// German\nexport default {\n  open: 'Auf',\n}\n",
    "de.lang": "# German\nmenu.open=Auf\n\nmenu.close=Zu\n",
    "de.locale": "de:\n  open: Auf\n",
    "terms.csv": "source,target\nOpen,Auf\n",
    "human.tsv": "line\tsystem\tscore\n1\ta\t3\n",
    "all.jsonl": '{"tgt_text":{"a":"Auf"}}\n',
    "test.xml": '<?xml version="1.0"?>\n<dataset id="x"><doc><ref translator="A"/></doc></dataset>\n',
    "index.html": "<!doctype html>\n<title>Shop</title>\n",
    "photo": b"\x89PNG\0\0",
    "damaged.gz": "old",
}


def combine_to(path, **options):
    sysselect.combine_to(path, SYSTEMS, source="s.txt", language="en-de", **options)


WRITERS = {
    "out.de": combine_to,
    "out.txt.gz": combine_to,
    "out.csv": combine_to,
    "out.jsonl": combine_to,
    "out.xml": combine_to,
    "why.jsonl": lambda path: combine_to("-", explain=path),
    "report.html": lambda path: combine_to("-", report=path),
    "model.txt": lambda path: sysselect.tune(SYSTEMS, ["r.txt"], features=["length"], output=path),
    "features.tsv": lambda path: sysselect.feature_table(SYSTEMS, output=path),
    "de.arpa": lambda path: sysselect.train_lm("r.txt", output=path),
    "en-de.ibm1": lambda path: sysselect.train_ibm1("s.txt", "r.txt", output=path),
    "grammar": lambda path: sysselect.train_grammar(["trees"], output=path),
    "weights.txt": lambda path: sysselect.tune_nbest("dev.nbest", ["r.txt"], output=path),
}


@pytest.fixture(autouse=True)
def inputs(save):
    for name, text in TEXTS.items():
        save(name, "".join(map(text.format, range(30))))
    save("trees", "(S (NP (DT The) (NN house)) (VP (VBZ stands)))\n" * 3)
    save("dev.nbest", "".join(f"{n} ||| Das Haus ||| lm= -1 ||| 0\n{n} ||| Haus ||| lm= -2 ||| 0\n" for n in range(30)))


@pytest.mark.parametrize("name", WRITERS)
def test_an_output_replaces_an_empty_file_and_itself_and_nothing_else_replaces_it(save, name):
    WRITERS[name](save(name, ""))
    WRITERS[name](name)
    written = Path(name).read_bytes()
    for other in WRITERS.values():
        if other is not WRITERS[name]:
            with pytest.raises(InputError, match=r"would replace|is not written"):
                other(name)
    assert Path(name).read_bytes() == written


@pytest.mark.parametrize("name", OTHERS_WORK)
def test_no_output_replaces_other_work(save, name):
    before = Path(save(name, OTHERS_WORK[name])).read_bytes()
    for write in set(WRITERS.values()):
        with pytest.raises(InputError, match="cannot write"):
            write(name)
    assert Path(name).read_bytes() == before


@pytest.mark.parametrize("form", ["tsv", "json", "text", "nbest"])
def test_a_feature_table_is_known_in_each_form(form):
    sysselect.feature_table(SYSTEMS, output="table", form=form)
    check_output("table", [], kind=output_kinds.FEATURE_TABLE)
    with pytest.raises(InputError, match="it is a feature table"):
        combine_to("table")


@pytest.mark.parametrize(
    "text", ["E = mc²\nSo ist es.\n", "Hinweis:\nBitte lesen\n", "Name, Text\n", "1\tEinleitung\n"]
)
def test_text_replaces_text_that_looks_a_little_like_something_else(save, text):
    combine_to(save("out.hyp", text))
