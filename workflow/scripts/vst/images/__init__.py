"""Images: decoded once, stored by content, and fitted to a model."""
