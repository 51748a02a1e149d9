"""Files that hold a translation for each key, such as gettext catalogs and subtitles."""
