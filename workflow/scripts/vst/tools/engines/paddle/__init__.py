"""PaddleOCR, and its weights."""
