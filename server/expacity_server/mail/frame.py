"""The first and last line of every mail that we send, in its text and its HTML alike.

Whatever stands between them in a reply is ours, however it was quoted or wrapped.
"""

OPENING = "Expacity writes to you from City Hall."
CLOSING = "Here ends this letter from City Hall."
