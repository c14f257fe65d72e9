"""A stand-in for `flipdrop bench --worker 1` that reports the times it is told to.

It is written from the protocol in docs/reference.md, so it also plays an old release.
The tests start it hundreds of times, so it imports only what is built into Python.
usage: scripted_worker.py SCRIPT_AS_A_DICT ...
"""

import posix
import sys
import time

SIGKILL, SIGSTOP = 9, 19

script = eval(sys.argv[1])
benchmarks = script["benchmarks"]
if "auto" in sys.argv:
    best = script.get("auto") or next(iter(benchmarks)).split("/")[1]
    benchmarks = {name: facts for name, facts in benchmarks.items() if name.endswith(f"/{best}")}


def reply(**keys):
    print(repr(keys).replace("'", '"').replace("\\x", "\\u00"), flush=True)  # as JSON


def log(event):
    with open(script["log"], "a") as file:
        print(posix.getpid(), script["side"], len(posix.sched_getaffinity(0)), event, file=file)


def times_started():
    with open(script["log"]) as file:
        return sum(line.split()[1::2] == [script["side"], "start"] for line in file)


log("start")
life = times_started()
luck = script.get("luck", [1])
luck = luck[life % len(luck)]
commit = "rebuilt" if life >= script.get("rebuilt_at", 1e9) else script["side"]
reply(
    format="flipdrop-worker",
    format_version=script.get("protocol", 1),
    context=dict(version="1.0.0", commit=commit, processor="p", compiler="c", flags=""),
    benchmarks=[
        dict(name=name, workload=name.split("/")[0], backend=name.split("/")[1], unit="games",
             workload_version=facts.get("version", 1))
        for name, facts in benchmarks.items()
    ],
    skipped=[dict(name=name, reason="it lacks that") for name in script.get("skipped", [])],
)
for number, request in enumerate(sys.stdin):
    verb, argument = request.split()
    log(verb)
    if verb == "prepare" and benchmarks[argument].get("pauses") == life:
        posix.system(f"kill -STOP {posix.getpid()}; sleep 1; kill -CONT {posix.getpid()}")
    if verb == "prepare":
        facts = benchmarks[argument]
        reply(input_digest=facts.get("input", "0"))
    elif facts.get("crashes"):
        print("out of cheese", file=sys.stderr, flush=True)
        posix.kill(posix.getpid(), SIGKILL)
    elif facts.get("quits"):
        sys.exit(0)
    elif facts.get("stops"):
        posix.kill(posix.getpid(), SIGSTOP)
    elif facts.get("hangs") in ("asleep", life):
        time.sleep(60)
    elif facts.get("hangs") == "busy":
        while True:
            pass
    else:
        each = facts.get("time", 1) * (1 if number % 10 else facts.get("every_tenth", 1))
        reply(time=each * luck * 4e6 * int(argument), items=4000 * int(argument),
              output_digest=facts.get("output", "0"))
sys.exit(script.get("last_status", 0))
