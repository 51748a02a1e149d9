"""What each column of a table of systems holds, as its name and its cells show."""
