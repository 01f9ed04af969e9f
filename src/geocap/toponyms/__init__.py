"""The place layer that captions and summaries share."""
