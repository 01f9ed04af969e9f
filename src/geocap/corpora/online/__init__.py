"""Documents from the wikis and the web."""
