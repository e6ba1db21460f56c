"""Figures, the page and the summary, all made from tables and the manifest."""
