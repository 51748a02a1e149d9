import threading
from concurrent.futures import ThreadPoolExecutor

from sysselect.features.parsing import SHIPPED_GRAMMAR, load_parser


def test_a_retrained_grammar_is_seen_in_the_same_process(grammar_of, tmp_path):
    path = tmp_path / "grammar"
    for tag in ("UH", "INTERJECTION"):
        path.write_bytes(grammar_of(f"({tag} yes)").to_bytes())
        assert list(load_parser(f"pcfg:{path}", None).tag(["yes"])) == [[("yes", tag)]]


def test_threads_share_the_first_load_and_get_the_usual_parses(english, tmp_path):
    path = tmp_path / "grammar"
    path.write_bytes(SHIPPED_GRAMMAR.read_bytes())
    batches = [[f"We saw {count} cats in {thread} towns." for count in range(20)] for thread in range(4)]
    start = threading.Barrier(len(batches))

    def load_and_parse(batch):
        start.wait()
        parser = load_parser(f"pcfg:{path}", "en")
        return parser, list(parser.parse(batch))

    with ThreadPoolExecutor(len(batches)) as threads:
        parsers, parses = zip(*threads.map(load_and_parse, batches), strict=True)
    assert len(set(parsers)) == 1
    assert list(parses) == [list(english.parse(batch)) for batch in batches]
