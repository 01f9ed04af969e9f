"""Pictures, where they were taken, and their metadata."""
