"""The paper's model, which writes the whole sentence."""
