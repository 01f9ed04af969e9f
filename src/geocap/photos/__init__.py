"""Reading pictures and where they were taken."""
