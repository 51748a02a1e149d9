"""How far one file has slipped against another that should say the same."""
