"""The first and last line of every mail that we send, in its text and its HTML alike.

Whatever stands between them in a reply is ours, however it was quoted or wrapped.
"""

from expacity_engine.phrase import Phrase

OPENING = Phrase("Expacity writes to you from City Hall.")
CLOSING = Phrase("Here ends this letter from City Hall.")
