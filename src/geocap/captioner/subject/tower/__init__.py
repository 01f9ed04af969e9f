"""The pretrained image tower: its weights, and the runtime that runs them."""
