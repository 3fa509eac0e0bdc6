"""Lets any MCP client take a seat: on stdio with a game of its own, or over HTTP by a link."""
