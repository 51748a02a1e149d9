"""Presenting results: tables for the terminal, and self-contained HTML reports."""
