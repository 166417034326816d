#!/usr/bin/env python3
"""Build the crate, a wheel and the npm packages into dist/. The last two hold this machine's binary."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
DIST = ROOT / "dist"
MATURIN = "maturin==1.17.3"
# As Node names them. The release workflow builds each.
PLATFORMS = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64"]


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, cwd=ROOT, text=True).strip()


def build_wheel(scratch: Path) -> bytes:
    """Returns the binary in it."""
    output(sys.executable, "-m", "venv", scratch / "tools")
    output(scratch / "tools/bin/pip", "install", "--quiet", "--disable-pip-version-check", MATURIN)
    output(scratch / "tools/bin/maturin", "build", "--release", "--out", DIST)
    with zipfile.ZipFile(next(DIST.glob("*.whl"))) as wheel:
        return wheel.read(next(name for name in wheel.namelist() if name.endswith("/scripts/polymut")))


def pack(scratch: Path, manifest: dict[str, Any], program: str, content: bytes) -> None:
    folder = scratch / manifest["name"]
    folder.mkdir()
    (folder / "package.json").write_text(json.dumps(manifest, indent=2))
    (folder / program).write_bytes(content)
    (folder / program).chmod(0o755)
    for file in [ROOT / "README.md", *ROOT.glob("LICENSE-*")]:
        shutil.copy(file, folder)
    output("npm", "pack", "--silent", "--pack-destination", DIST, folder)


def build_npm(scratch: Path, crate: dict[str, Any], binary: bytes) -> None:
    facts = {key: crate[key] for key in ("version", "description", "license")}
    # npm checks this against the workflow that publishes.
    if repository := os.environ.get("GITHUB_REPOSITORY"):
        facts["repository"] = {"type": "git", "url": f"git+{os.environ['GITHUB_SERVER_URL']}/{repository}.git"}
    system, cpu = output("node", "--print", "process.platform + ' ' + process.arch").split()
    pack(scratch, {"name": f"polymut-{system}-{cpu}", **facts, "os": [system], "cpu": [cpu]}, "polymut", binary)
    binaries = {f"polymut-{platform}": crate["version"] for platform in PLATFORMS}
    launcher = {"name": "polymut", **facts, "bin": {"polymut": "polymut.cjs"}, "optionalDependencies": binaries}
    pack(scratch, launcher, "polymut.cjs", (ROOT / "packaging/npm/polymut.cjs").read_bytes())


def main() -> None:
    shutil.rmtree(DIST, ignore_errors=True)
    metadata = json.loads(output("cargo", "metadata", "--no-deps", "--format-version", "1"))
    crate = metadata["packages"][0]
    with tempfile.TemporaryDirectory() as scratch:
        build_npm(Path(scratch), crate, build_wheel(Path(scratch)))
    output("cargo", "package", "--locked", "--no-verify", "--allow-dirty", "--quiet")
    shutil.copy(Path(metadata["target_directory"], f"package/polymut-{crate['version']}.crate"), DIST)
    print(*sorted(file.name for file in DIST.iterdir()), sep="\n")


if __name__ == "__main__":
    main()
