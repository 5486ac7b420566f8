"""The sources, rescorers and mergers that the papers' methods are put together from."""
