"""The HTTP API and the web page: a thin layer over the library. See docs/api.md."""
