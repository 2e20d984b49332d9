"""The kinds of file in a repository. Each converter takes bytes, fills a FileResult and returns bytes."""
