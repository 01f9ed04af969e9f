"""True, specific captions and summaries for places."""
