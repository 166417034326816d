"""Loads the runtime into a process of the tests. Whoever runs this gives it `inside`, a path in its sandbox."""

import os
import sys

sys.path.insert(0, os.path.dirname(__file__))
try:
    from _polymut.runtime import runtime
finally:
    del sys.path[0]
runtime.attach(globals()["inside"])
