"""Runs a Python solution for runner.py: loads it once, and forks for each request.

    driver.py check FILE   fails on a syntax error; prints the interpreter, then missing modules
    driver.py run FILE

This runs under the user's own python3, which may be an old one, so it stands alone.
"""

from __future__ import annotations

import ast
import atexit
import contextlib
import importlib.util
import os
import sys
import traceback
import types
from collections.abc import Callable, Iterator

READERS = {"input", "read", "readline", "readlines"}
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
DRIVER_FRAMES = 10


def names(node: ast.AST, context: type[ast.expr_context]) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


def needed_names(statement: ast.stmt) -> set[str]:
    """Those that it takes from outside itself."""
    if isinstance(statement, DEFINITIONS):
        return names(statement, ast.Load) - names(statement, ast.Store)
    loops = [node for node in ast.walk(statement) if isinstance(node, (ast.For, ast.comprehension))]
    return names(statement, ast.Load).difference(*(names(loop.target, ast.Store) for loop in loops))


def reads_input(statement: ast.stmt) -> bool:
    called = [node.func for node in ast.walk(statement) if isinstance(node, ast.Call)]
    return any(getattr(name, "id", getattr(name, "attr", "")) in READERS for name in called)


def callers_of_solution(statements: list[ast.stmt]) -> set[str]:
    """`solution`, and the functions and classes that lead to it."""
    callers = {"solution"}
    definitions = [statement for statement in statements if isinstance(statement, DEFINITIONS)]
    while True:
        found = {d.name for d in definitions if needed_names(d) & callers}
        if found <= callers:
            return callers
        callers |= found


def without_test_calls(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Drops what calls the solution or reads input, and what needs their results."""
    unwanted = callers_of_solution(statements)
    defined: set[str] = set()
    for statement in statements:
        assigned = names(statement, ast.Store)
        if isinstance(statement, DEFINITIONS) or "solution" in assigned:
            yield statement
        elif needed_names(statement) & unwanted or reads_input(statement):
            unwanted |= assigned - defined
        else:
            unwanted -= assigned
            defined |= assigned
            yield statement


def imported_modules(tree: ast.Module) -> Iterator[str]:
    for statement in tree.body:
        if isinstance(statement, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom) and statement.module:
            yield statement.module.partition(".")[0]


def execute(code: types.CodeType, name: str) -> None:
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = code.co_filename
    exec(code, vars(module))


def load_function(tree: ast.Module, path: str) -> Callable[[], object]:
    tree.body = list(without_test_calls(tree.body))
    with contextlib.suppress(SystemExit):  # as from a leftover unittest.main()
        execute(compile(tree, path, "exec", dont_inherit=True), "solution")
    solution = sys.modules["solution"].solution

    def call() -> None:
        rows = os.pread(0, os.fstat(0).st_size, 0).splitlines()[1:]
        answer = solution([[int(cell) for cell in row.split()] for row in rows])
        with open(os.environ["FLIPDROP_ANSWER"], "w", encoding="utf-8") as file:
            print(as_text(answer), file=file)

    return call


def as_text(answer: object) -> str:
    """Whole numbers of any type, numpy's included, look like an int. "2" and True do not."""
    if hasattr(answer, "__float__") and not isinstance(answer, bool):
        text = str(answer)
        return text[:-2] if text.endswith(".0") else text
    return repr(answer)


def load_program(tree: ast.Module, path: str) -> Callable[[], object]:
    for module in imported_modules(tree):
        importlib.import_module(module)
    code = compile(tree, path, "exec", dont_inherit=True)
    return lambda: execute(code, "__main__")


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
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    if not sys.stdout.closed:
        sys.stdout.flush()
    return status


def serve(run: Callable[[], object], requests: int, replies: int) -> None:
    sys.stdout.flush()
    while os.read(requests, 1):
        child = os.fork()
        if child == 0:
            status = 1
            try:
                os.close(requests)
                os.close(replies)
                status = run_like_a_process(run)
            finally:
                os._exit(status & 0xFF)
        status = os.waitpid(child, 0)[1]
        status = os.WEXITSTATUS(status) if os.WIFEXITED(status) else -os.WTERMSIG(status)
        os.write(replies, b"%d\n" % status)


def main(action: str, path: str) -> None:
    sys.argv = [path]
    sys.path[0] = os.path.dirname(path)
    sys.excepthook = lambda _type, error, _frames: print_error(error)
    sys.setrecursionlimit(sys.getrecursionlimit() + DRIVER_FRAMES)
    with open(path, encoding="utf-8") as file:
        tree = compile(file.read(), path, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    if action == "check":
        compile(tree, path, "exec", dont_inherit=True)
        print(sys.executable)
        for module in imported_modules(tree):
            if importlib.util.find_spec(module) is None:
                print(module)
        return
    run = (load_function if "FLIPDROP_ANSWER" in os.environ else load_program)(tree, path)
    if "FLIPDROP_REQUESTS" in os.environ:
        serve(run, int(os.environ["FLIPDROP_REQUESTS"]), int(os.environ["FLIPDROP_REPLIES"]))
    else:
        run()


if __name__ == "__main__":
    main(*sys.argv[1:])
