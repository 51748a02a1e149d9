"""The Python API, which every command calls. Its names are imported from `sysselect`; docs/api.md shows them in use.

The functions that read systems' outputs share these arguments:

    systems: The outputs as a list of strings or a path for each system's name, or paths in any format.
    references: A list of reference sets, each a list of strings or a path; or a single set.
    options: The source, the language and the other keywords of `Options`.
"""
