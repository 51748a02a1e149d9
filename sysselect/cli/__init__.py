"""The command line: a thin layer over the API, which loads only when a command runs, so that help is instant."""
