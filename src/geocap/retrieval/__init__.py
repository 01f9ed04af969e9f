"""From a name to one place and its documents."""
