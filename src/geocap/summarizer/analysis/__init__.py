"""What the documents say, and how their sentences depend on one another."""
