"""Documents in: files, dumps and the plain text analysis that everything above shares."""
