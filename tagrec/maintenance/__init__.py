"""Backing up, checking and repairing a store."""
