"""Builds the throng binary into the wheel. GOOS and GOARCH choose the platform."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The binary is static, so it suits any Linux.
TAGS = {
    "linux amd64": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin amd64": "macosx_12_0_x86_64",
    "darwin arm64": "macosx_12_0_arm64",
    "windows amd64": "win_amd64",
    "windows arm64": "win_arm64",
}


class Binary(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not shutil.which("go"):
            raise SystemExit("Building throng-sim needs Go, from https://go.dev/dl/. A wheel installs without it.")
        source = Path(self.root).parent
        system, processor = subprocess.check_output(["go", "env", "GOOS", "GOARCH"], text=True).split()
        self.folder = tempfile.TemporaryDirectory()
        build = ["go", "build", "-trimpath", "-ldflags=-s -w", "-o", self.folder.name, "./cmd/throng"]
        subprocess.run(build, cwd=source, env=os.environ | {"CGO_ENABLED": "0"}, check=True)
        build_data["force_include"] |= {self.folder.name: "throng_sim/bin", str(source / "LICENSE"): "throng_sim/LICENSE"}
        if notices := os.environ.get("THRONG_NOTICES"):  # from scripts/release
            build_data["force_include"][notices] = "throng_sim/THIRD_PARTY_LICENSES.txt"
        build_data |= {"pure_python": False, "tag": "py3-none-" + TAGS[f"{system} {processor}"]}

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
