"""The namespaces in which Trados, memoQ and Phrase add their own elements and attributes to XLIFF."""

from lxml import etree

TRADOS = "{http://sdl.com/FileTypes/SdlXliff/1.0}"
MEMOQ = "{MQXliff}"
PHRASE = "{http://www.memsource.com/mxlf/2.0}"

# A copied attribute then has the prefix that its tool gives it.
etree.register_namespace("sdl", TRADOS[1:-1])
etree.register_namespace("mq", MEMOQ[1:-1])
etree.register_namespace("m", PHRASE[1:-1])
