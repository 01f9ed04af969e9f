"""Training the context ranker and the captioning network."""
