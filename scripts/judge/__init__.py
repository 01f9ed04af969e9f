"""Training the sentence judge that the default summarizer uses."""
