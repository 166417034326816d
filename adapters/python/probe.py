"""Describes the interpreter that runs it, as JSON."""

# ruff: noqa: E402
import sys

del sys.path[0]  # The project's own modules must not stand in for the standard library's.

import importlib.util
import json
import os
import site
import sysconfig

libraries = site.getsitepackages()
scripts = [sysconfig.get_path("scripts")]
if site.ENABLE_USER_SITE:
    libraries.append(site.getusersitepackages())
    scripts.append(os.path.join(site.getuserbase(), "bin"))
scheme = "posix_venv" if "posix_venv" in sysconfig.get_scheme_names() else "posix_prefix"

description = {
    "executable": sys.executable,
    "version": sys.version,
    "is_supported": sys.version_info >= (3, 9),
    "home": getattr(sys, "_home", None) or os.path.dirname(os.path.realpath(sys.executable)),
    "prefix": os.path.join(os.path.realpath(os.path.dirname(sys.prefix)), os.path.basename(sys.prefix)),
    "libraries": [path for path in sys.path if path in libraries],
    "scripts": scripts,
    "has_pytest": importlib.util.find_spec("pytest") is not None,
    "library_in_prefix": os.path.relpath(sysconfig.get_path("purelib", scheme, {"base": "/"}), "/"),
}
print(json.dumps(description))
