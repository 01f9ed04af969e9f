"""Every English word list, apart from the logic that uses it."""
