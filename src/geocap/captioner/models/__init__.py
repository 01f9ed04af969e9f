"""The models that choose a caption's references."""
