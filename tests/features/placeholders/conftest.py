import pytest

from sysselect.features.placeholders import damage_to
from sysselect.features.settings import Settings


@pytest.fixture
def verdict():
    """Judge one translation, and name the damage in lower case."""

    def judge(source, text, language="de", **settings):
        settings = Settings(**{"source_language": "en", "target_language": language} | settings)
        return damage_to(source, [text], settings)[0].name.lower()

    return judge
