"""Both styles for one photo: its caption, and a summary of its place."""
