"""Excel workbooks, which are read and written as tables."""
