"""The claims about a user's own code."""

import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from flipdrop import children
from flipdrop.candidate import symbols
from flipdrop.candidate.files import CPP, LIBRARY, C, File, label
from flipdrop.candidate.project import Project
from flipdrop.candidate.toolchain import link_flags, user_flags, words
from flipdrop.processors import processors
from flipdrop.program import PREFIX, Trouble
from flipdrop.prove.claims import pairs, positions
from flipdrop.prove.claims.case import Claim
from flipdrop.prove.claims.positions import Batches
from flipdrop.prove.code import FIRST_FLAGS, Code, compile_to_ir, demangled, is_foreign
from flipdrop.prove.engine import SIZES
from flipdrop.prove.ir.program import Program, shown
from flipdrop.prove.native import RUN_SECONDS
from flipdrop.prove.startup import find_start

# Two of the widest vectors and a tail; then lengths with every kind of tail, and with none.
BATCH_LENGTHS = range(1, 18)
BATCH_TRIALS = (32, 63, 128, 255, 1024, 4095)

_SINGLE = {"moves": positions.single_moves, "flips": positions.single_flips}
_BATCH = {"moves": positions.batch_moves, "flips": positions.batch_flips}
_SCOPES = {"moves": "every position", "flips": "every position and empty square"}


class Candidate:
    """One variant, compiled here with the flags that `check` takes, but always by clang."""

    def __init__(
        self, project: Project, variant: str, clang: str, allows_wide_shifts: bool
    ) -> None:
        files, flags = project.files, project.variants()[variant]
        self._variant = variant
        for file in files:
            if file.kind == LIBRARY:
                raise Trouble(f"{label([file])} is a shared library, and a proof needs C or C++")
        compiler = _compiler(clang, flags)
        with ThreadPoolExecutor(processors()) as pool:
            texts = list(pool.map(partial(_compile, compiler, flags, allows_wide_shifts), files))
        self._program = Program(texts)
        self._pairs = pairs.find_pairs(self._program)
        defined = dict(zip(files, map(_defined_names, texts)))
        if self._pairs:
            defined[files[0]].add(symbols.PAIRS)
        symbols.require_kernels(defined)
        init = f"@{symbols.INIT}" if self.defines(symbols.INIT) else ""
        libraries = [*words("LDFLAGS"), *link_flags(flags)]
        self._code = Code(texts, compiler, libraries, init, allows_wide_shifts)

    def defines(self, name: str) -> bool:
        return self._program.defines(f"@{name}")

    def claims(self) -> Iterator[Claim]:
        own = self._variant or "candidate"
        for size in SIZES:
            for rule, scope in _SCOPES.items():
                operation, single = f"othello{size}.{rule}", f"candidate_othello{size}_{rule}"
                batch = f"{single}_batch"
                if self.defines(batch):
                    batches = Batches(f"@{batch}", size, True, BATCH_LENGTHS, BATCH_TRIALS)
                    lengths = f"{scope}, in batches of 1 to {BATCH_LENGTHS[-1]}"
                    yield Claim(operation, own, batch, lengths, partial(_BATCH[rule], batches))
                if self.defines(single):
                    backend = f"{own}-single" if self.defines(batch) else own
                    cases = partial(_SINGLE[rule], f"@{single}", size)
                    yield Claim(operation, backend, single, scope, cases)
        for pair in self._pairs:
            name, cases = pair.fast_name, partial(pairs.agreement, pair)
            backend = f"{name}-{self._variant}" if self._variant else name
            yield Claim(f"pair.{pair.name}", backend, name, "all arguments", cases, pair.naive_name)

    def started(self, seconds: float = RUN_SECONDS) -> Code:
        """Raises what find_start does."""
        entries = [f"@{name}" for name in symbols.KERNELS if self.defines(name)]
        entries += [loop for pair in self._pairs for loop in (pair.naive_loop, pair.fast_loop)]
        self._code.start = find_start(self._code, self._program, entries, seconds)
        return self._code


def _compiler(clang: str, project_flags: Sequence[str]) -> list[str]:
    """CC if it is a clang. Of any other, and of the flags, only the target counts."""
    named = words("CC") or words("CXX")
    flags = " ".join([*named, *user_flags(C, project_flags), *words("CXXFLAGS")])
    targets = re.findall(r"(?:^| )(?:--target=|-target )(\S+)", flags)
    if named and not targets:
        targets = children.run([*named, "-dumpmachine"]).output.split()
    own = [word for word in named if "clang" in os.path.basename(word) and word[0] != "-"]
    foreign = [f"--target={target}" for target in targets[-1:] if is_foreign(target)]
    return [own[0].replace("clang++", "clang") if own else clang, *foreign]


def _compile(
    compiler: list[str], flags: Sequence[str], allows_wide_shifts: bool, file: File
) -> str:
    is_cpp, is_native = file.kind == CPP, len(compiler) == 1
    native = "-march=native" if os.uname().machine == "x86_64" else "-mcpu=native"
    command = [*compiler, *FIRST_FLAGS, "-pthread", "-D__vectorcall=", *[native] * is_native]
    command += ["-std=c++20"] * is_cpp
    command += user_flags(file.kind, flags)
    command += [f"-I{PREFIX / 'include'}", "-x", file.kind]
    return compile_to_ir(command, file.name, allows_wide_shifts)


def _defined_names(text: str) -> set[str]:
    return set(demangled("\n".join(map(shown, Program([text]).exported_functions()))).splitlines())
