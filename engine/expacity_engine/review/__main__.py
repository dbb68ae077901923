"""For a process of its own: events' bodies come in, one to a line, and findings go out as JSON."""

import json
import os
import sys

from ..log import decode_all
from .assessing import assess

NICENESS = 5
"""It gets a quarter of a core that another process wants too. With less it would take minutes."""

if sys.platform != "win32":
    os.nice(NICENESS)
json.dump([*assess(decode_all(sys.stdin.read().splitlines()))], sys.stdout)
