"""What differs on other people's machines, each with a stand-in."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from projects import commit, git, small_project, write

# Like apt, it installs nothing if one name is unknown.
APT = """#!/bin/sh
case $* in update*) exit 0 ;; *libclang-rt-dev* | *"$UNKNOWN"*) echo E: no; exit 100 ;; esac
echo "$*" | tee -a "$0.log"
"""


def with_tools(folder, tools):
    write(folder, tools)
    for name in tools:
        (folder / name).chmod(0o755)
    return {**os.environ, "PATH": f"{folder}:{os.environ['PATH']}"}


@pytest.mark.parametrize("unknown, status", [("nothing", 0), ("llvm", 2)])
def test_setup_installs_the_runtime_of_each_clang_that_lacks_one(root, tmp_path, unknown, status):
    write(tmp_path, {"clang-18/18/lib/linux/libclang_rt.fuzzer-x86_64.a": ""})
    variables = with_tools(tmp_path, {
        "apt-get": APT, "dpkg-query": "#!/bin/sh\nexit 1\n", "id": "#!/bin/sh\necho 0\n",
        "clang": f"#!/bin/sh\necho '{tmp_path}/clang-18/18'\n",
        "afl-clang-fast": f"#!/bin/sh\necho '{tmp_path}/clang-17/17.0.6'\n",
    })
    variables |= {"UNKNOWN": unknown, "PYTHON": "false"}
    command = ["sh", root / "scripts/setup.sh", "fuzz"]
    done = subprocess.run(command, env=variables, capture_output=True, text=True)
    installed = set((tmp_path / "apt-get.log").read_text().split())
    assert done.returncode == status and "afl++" in installed
    assert "--no-install-recommends" not in done.stdout + done.stderr
    if status:
        assert "E: no" in done.stderr and "could not be installed: llvm" in done.stderr
    else:
        assert {"libclang-rt-17-dev", "python3-tomli"} <= installed
        assert "libclang-rt-18-dev" not in installed


def test_make_refuses_another_system_in_one_line(root, tmp_path):
    variables = with_tools(tmp_path, {"uname": "#!/bin/sh\necho Darwin\n"})
    variables = {name: value for name, value in variables.items() if not name.startswith("MAKE")}
    done = subprocess.run(["make"], cwd=root, env=variables, capture_output=True, text=True)
    assert done.returncode == 2 and len((done.stdout + done.stderr).splitlines()) == 1
    assert "only on Linux, and this is Darwin" in done.stderr


def test_autocrlf_changes_no_file(root, tmp_path):
    files = {".gitattributes": (root / ".gitattributes").read_text(), "setup.sh": "a\nb\n"}
    commit(write(tmp_path / "origin", files))
    git(tmp_path, "clone", "--config", "core.autocrlf=true", "origin", "clone")
    assert (tmp_path / "clone/setup.sh").read_bytes() == b"a\nb\n"


@pytest.mark.parametrize("files, most", [
    ({"cpu.max": "50000 100000\n"}, 1),
    ({"cpu.max": "150000 100000\n"}, 2),
    ({"cpu.max": "max 100000\n"}, 1024),
    ({"cpu/cpu.cfs_quota_us": "100000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 1),
    ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 1024),
])
def test_a_quota_limits_the_processors(build, tmp_path, files, most):
    """The stand-in for /sys/fs/cgroup is mounted in a namespace of the test's own."""
    mount = 'mount --bind "$0" /sys/fs/cgroup && exec "$@"'
    within = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, write(tmp_path, files)]
    if subprocess.run([*within, "true"], capture_output=True).returncode != 0:
        pytest.skip("this system does not let a test have a mount namespace")

    def output(*command, **options):
        return subprocess.check_output([*within, *command], stdin=subprocess.DEVNULL, **options)

    in_c = json.loads(output(build / "flipdrop", "bench", "--worker", "1"))["context"]["num_cpus"]
    package = build / "share/flipdrop/python"
    in_python = int(output(sys.executable, "-B", "-m", "harness.processors", cwd=package))
    assert in_c == in_python == min(most, len(os.sched_getaffinity(0)))


def test_a_clang_that_is_newer_than_nms_plugin(flipdrop, tmp_path):
    """Such an nm lists nothing for bitcode, and exits with 0."""
    old_nm = f"""#!/bin/sh
for file; do :; done
[ "$(head -c 2 "$file")" = BC ] && echo 'LLVM gold plugin has failed' && exit 0
exec {shutil.which("nm")} "$@"
"""
    variables = with_tools(tmp_path / "tools", {"nm": old_nm}) | {"CC": "clang"}
    done = flipdrop("check", "--list", cwd=small_project(tmp_path / "engine"), env=variables)
    assert done.stdout == "pair.low\n"
