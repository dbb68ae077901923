"""`make languages`: it brings each catalogue up to date with the source, and compiles it."""
