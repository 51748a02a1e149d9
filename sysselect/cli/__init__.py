"""The command line: a thin layer over the API. Commands import what they need when they run, to start fast."""
