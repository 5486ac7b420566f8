"""Nearness in meaning, from vectors of posts and of tags' names, as further evidence."""
