"""Text to words, and posts to the ids of the nodes that they touch."""
