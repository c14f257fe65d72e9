"""Runs a Python solution for runner.py.

    driver.py check FILE   fails on a syntax error; describes the interpreter, in JSON
    driver.py run FILE

This runs under the user's own python3, which may be an old one, so it stands alone.
"""

from __future__ import annotations

import ast
import atexit
import contextlib
import gc
import importlib.util
import json
import os
import sys
import time
import traceback
import types
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

READERS = {"input", "read", "readline", "readlines"}
TEST_LIBRARIES = {"pytest", "nose", "hypothesis", "parameterized"}
DRIVER_FRAMES = 10
# A fork takes many times longer than a small case. None is needed if the solution loads
# faster than that, and imports only these, which keep nothing from one case to the next.
FORK_SECONDS = 0.002
STATELESS_MODULES = TEST_LIBRARIES.union(
    """__future__ abc array bisect collections copy dataclasses datetime enum fractions functools
    heapq io itertools json math numpy operator os pathlib pprint queue random re string sys
    threading time timeit typing unittest""".split()
)
PROCESS_CALLS = {"_exit", "fork", "chdir", "environ", "modules", "settrace", "setprofile"}
STREAMS = [os.dup(descriptor) for descriptor in range(3)]  # a solution may close the first ones


class TestCode(BaseException):
    """Ends a top-level statement that calls the solution or reads input."""


def imported_modules(node: ast.AST) -> Iterator[str]:
    for inner in ast.walk(node):
        if isinstance(inner, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in inner.names)
        elif isinstance(inner, ast.ImportFrom) and inner.module:
            yield inner.module.partition(".")[0]


def compiled(statements: list[ast.stmt], path: str) -> types.CodeType:
    code: types.CodeType = compile(ast.Module(statements, []), path, "exec", dont_inherit=True)
    return code


def new_namespace(name: str, path: str) -> dict[str, Any]:
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = path
    return vars(module)


def run_unless_test(code: types.CodeType, namespace: dict[str, Any]) -> None:
    """Raises TestCode, even if the code catches it."""
    seen = []
    solution = namespace.get("solution")
    # A decorator's wrapper is a closure, and shares its code with other functions.
    entry = getattr(solution, "__closure__", None) or getattr(solution, "__code__", None)

    def spy(frame: types.FrameType, event: str, callee: Any) -> None:
        where = frame.f_code
        calls = event == "call" and (where is entry or where.co_name == "solution")
        reads = event == "c_call" and callee.__name__ in READERS
        if (calls or reads) and where.co_filename == code.co_filename:
            seen.append(event)
            raise TestCode

    sys.setprofile(spy)
    try:
        exec(code, namespace)
    finally:
        sys.setprofile(None)
        if seen:
            raise TestCode


def without_tests(statements: list[ast.stmt], path: str) -> Iterator[ast.stmt]:
    """Rehearses the statements. Drops the tests, and whatever then fails without them."""
    futures = [future for future in statements if "__future__" in imported_modules(future)]
    namespace = new_namespace("solution", path)
    has_dropped = False
    for statement in statements:
        is_import = isinstance(statement, (ast.Import, ast.ImportFrom))
        before = dict(namespace)
        try:
            if is_import and TEST_LIBRARIES.issuperset(imported_modules(statement)):
                raise TestCode
            code = compiled([*futures, statement], path)
            if is_import:
                exec(code, namespace)  # unwatched, which is faster
            else:
                run_unless_test(code, namespace)
        except (TestCode, SystemExit, Exception) as error:
            words = {getattr(node, "id", getattr(node, "attr", "")) for node in ast.walk(statement)}
            may_be_test = not is_import and (has_dropped or bool(words & {"open", "stdin"}))
            if isinstance(error, Exception) and not may_be_test:
                raise
            namespace.clear()
            namespace.update(before)
            has_dropped = True
        else:
            yield statement
    namespace.clear()


def load_function(code: types.CodeType) -> Callable[[], object]:
    namespace = new_namespace("solution", code.co_filename)
    exec(code, namespace)

    def call() -> None:
        rows = os.pread(STREAMS[0], os.fstat(STREAMS[0]).st_size, 0).splitlines()[1:]
        answer = namespace["solution"]([[int(cell) for cell in row.split()] for row in rows])
        with open(os.environ["FLIPDROP_ANSWER"], "wb", buffering=0) as file:
            file.write(as_text(answer).encode(errors="replace") + b"\n")

    return call


def as_text(answer: object) -> str:
    """Whole numbers of any type, numpy's included, look like an int. "2" and True do not."""
    if hasattr(answer, "__float__") and not isinstance(answer, bool):
        text = str(answer)
        return text[:-2] if text.endswith(".0") else text
    return repr(answer)


def load_program(code: types.CodeType) -> Callable[[], object]:
    return lambda: exec(code, new_namespace("__main__", code.co_filename))


def print_error(error: BaseException) -> None:
    """Begins the traceback at the solution."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename == __file__:
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)


def run_like_a_process(run: Callable[[], object]) -> int:
    """Does what the interpreter would do at its end, except for its slow tidying."""
    status = 0
    try:
        run()
    except SystemExit as stop:
        status = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    except BaseException:
        status = 1
    threading: Any = sys.modules.get("threading")
    for thread in threading.enumerate() if threading else []:
        if thread is not threading.current_thread() and not thread.daemon:
            thread.join()
    atexit._run_exitfuncs()
    if not getattr(sys.stdout, "closed", False):
        sys.stdout.flush()
    if "FLIPDROP_ANSWER" not in os.environ:
        vars(sys.modules["__main__"]).clear()  # which flushes the files that it left open
    return status & 0xFF


def run_forked(run: Callable[[], object]) -> int:
    child = os.fork()
    if child == 0:
        status = 1
        try:
            status = run_like_a_process(run)
        finally:
            os._exit(status)
    status = os.waitpid(child, 0)[1]
    return os.WEXITSTATUS(status) if os.WIFEXITED(status) else -os.WTERMSIG(status)


def renew_streams() -> None:
    vars(sys).update(stdin=None, stdout=None)
    gc.collect()  # the last run's files close their descriptors now, and not during the next
    for descriptor, copy in enumerate(STREAMS):
        os.dup2(copy, descriptor)
    stdin, stdout = open(0, closefd=False), open(1, "w", closefd=False)
    vars(sys).update(stdin=stdin, __stdin__=stdin, stdout=stdout, __stdout__=stdout)


def serve(load: Callable[[], Callable[[], object]], is_stateless: bool) -> None:
    requests, replies = (int(os.environ[f"FLIPDROP_{end}"]) for end in ("REQUESTS", "REPLIES"))
    depth, began = sys.getrecursionlimit(), time.process_time()
    run = load()
    needs_fork = not is_stateless or time.process_time() - began > FORK_SECONDS
    sys.stdout.flush()
    gc.freeze()  # so that a collection looks only at what a run has made
    while os.read(requests, 1):
        if needs_fork:
            status = run_forked(run)
        else:
            renew_streams()
            sys.setrecursionlimit(depth)
            status = run_like_a_process(lambda: load()())
        os.write(replies, b"%d\n" % status)


def main(action: str, path: str) -> None:
    sys.argv = [path]
    sys.path[0] = os.path.dirname(path)
    sys.excepthook = lambda _type, error, _frames: print_error(error)
    sys.setrecursionlimit(sys.getrecursionlimit() + DRIVER_FRAMES)
    with open(path, encoding="utf-8") as file:
        tree = compile(file.read(), path, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    modules = set(imported_modules(tree))
    if action == "check":
        compiled(tree.body, path)
        missing = sorted(name for name in modules if not importlib.util.find_spec(name))
        print(json.dumps([sys.executable, sys.path[1:], missing]))
        return
    if "FLIPDROP_ANSWER" in os.environ:
        load = partial(load_function, compiled(list(without_tests(tree.body, path)), path))
        renew_streams()
    else:
        load = partial(load_program, compiled(tree.body, path))
        for name in modules:
            with contextlib.suppress(ImportError):
                importlib.import_module(name)
    if "FLIPDROP_REQUESTS" in os.environ:
        acts_on_process = any(getattr(node, "attr", "") in PROCESS_CALLS for node in ast.walk(tree))
        serve(load, is_stateless=modules <= STATELESS_MODULES and not acts_on_process)
    else:
        load()()


if __name__ == "__main__":
    main(*sys.argv[1:])
