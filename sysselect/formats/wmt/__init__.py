"""The files of the WMT evaluations: XML test sets, and the JSON Lines submissions of WMT25 and WMT26."""
