"""The files of engine/formats call each other one way."""

import graphlib
import subprocess


def symbols(path, option):
    lines = subprocess.run(["nm", "-g", option, path], capture_output=True, text=True, check=True)
    return {line.split()[-1] for line in lines.stdout.splitlines()}


def test_no_calls_go_round(root, build):
    sources = [path.relative_to(root) for path in root.glob("engine/formats/**/*.c")]
    objects = {str(path): build / "obj" / path.with_suffix(".o") for path in sources}
    homes = {name: file for file, at in objects.items() for name in symbols(at, "--defined-only")}
    calls = {
        file: {homes[name] for name in symbols(at, "--undefined-only") if name in homes}
        for file, at in objects.items()
    }
    assert "engine/formats/table/choice.c" in calls["engine/formats/table/table.c"]
    assert len(list(graphlib.TopologicalSorter(calls).static_order())) == len(sources)
