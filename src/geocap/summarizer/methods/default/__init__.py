"""The default method: one document as the spine, the best of it in its author's order, and a few grafts."""
