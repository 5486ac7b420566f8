"""Backing up, checking and repairing a store, and changing its settings."""
