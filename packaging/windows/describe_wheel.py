"""Writes the files that describe the Windows wheel. Takes its version and their folder."""

import sys
import tomllib
from pathlib import Path

version, folder = sys.argv[1:]
settings = tomllib.loads(Path("pyproject.toml").read_text())
project = settings["project"]
oldest_python = settings["tool"]["scikit-build"]["wheel"]["py-api"]

metadata = ["Metadata-Version: 2.1", f"Name: {project['name']}", f"Version: {version}",
            f"Summary: {project['description']}", f"Requires-Python: {project['requires-python']}"]
for extra, needs in project["optional-dependencies"].items():
    metadata.append(f"Provides-Extra: {extra}")
    metadata += [f'Requires-Dist: {need}; extra == "{extra}"' for need in needs]

files = {
    "METADATA": metadata,
    "WHEEL": ["Wheel-Version: 1.0", "Generator: diagconv", "Root-Is-Purelib: false",
              f"Tag: {oldest_python}-abi3-win_amd64"],
    "entry_points.txt": ["[console_scripts]",
                         *(f"{name} = {call}" for name, call in project["scripts"].items())],
}
for name, lines in files.items():
    Path(folder, name).write_text("\n".join(lines) + "\n")
