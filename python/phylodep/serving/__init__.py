"""`phylodep serve`: UDPipe's REST protocol, and a page."""
