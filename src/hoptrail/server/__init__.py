"""A KB over HTTP, with its page, and over MCP. It needs the `server` extra."""
