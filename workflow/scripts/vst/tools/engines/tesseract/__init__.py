"""Tesseract, with our own search for the lines that it reads."""
