"""Runs sample functions both in the prover's interpreter and on a processor.

A sample is `void sampleN(const void *a, const void *b, const void *c, void *result)`, over
buffers of SIZE bytes.
"""

import platform
import random
import subprocess

from harness.prove.claims.case import Case
from harness.prove.front.recipe import Recipe
from harness.prove.front.translate import translate
from harness.prove.ir import faults
from harness.prove.ir.machine import Machine
from harness.prove.ir.program import Program
from harness.prove.ir.variables import Start
from harness.prove.logic import circuit, search, words

SIZE = 64
WORDS = SIZE // 8

MAIN = """
#include <stdio.h>
int main(void)
{
    static unsigned char in[3][64] __attribute__((aligned(64)));
    while (fread(in, sizeof in, 1, stdin) == 1)
        for (unsigned i = 0; i < sizeof samples / sizeof *samples; i++) {
            unsigned char out[64] __attribute__((aligned(64))) = {0};
            samples[i](in[0], in[1], in[2], out);
            fwrite(out, sizeof out, 1, stdout);
        }
}
"""


def trials(count=16):
    """Inputs whose elements, of one size or another, are often small or at a type's limits."""
    generator = random.Random(1)

    def buffer(size):
        top = 1 << 8 * size - 1
        edges = [0, 1, top - 1, top, 2 * top - 1, 8 * size - 1, 8 * size]
        kinds = [
            lambda: generator.choice(edges),
            lambda: generator.randrange(-70, 70) % (2 * top),
            lambda: generator.randrange(2 * top),
        ]
        return b"".join(
            generator.choice(kinds)().to_bytes(size, "little") for _ in range(SIZE // size)
        )

    made = [[buffer(1 << i % 4) for _ in range(3)] for i in range(count)]
    return [*made, [made[0][0]] * 3, [bytes(SIZE)] * 3, [b"\xff" * SIZE] * 3]


TRIALS = trials()
# For each bit of the inputs, its value in each trial.
COLUMNS = [
    sum((b"".join(trial)[i // 8] >> i % 8 & 1) << t for t, trial in enumerate(TRIALS))
    for i in range(3 * 8 * SIZE)
]


def in_each_trial(unknowns, result):
    """The result's words."""
    bits, ones = sum(result, ()), words.ones(len(TRIALS))
    nodes = circuit.cone(bits)
    values = dict.fromkeys(circuit.inputs_among(nodes), 0)
    values.update(
        zip((bit >> 1 for buffer in unknowns for word in buffer for bit in word), COLUMNS)
    )
    circuit.simulate(nodes, values, ones)
    columns = [circuit.value_of(bit, values, ones) for bit in bits]
    return [words.regroup([c >> t & 1 for c in columns], 1, 64) for t in range(len(TRIALS))]


class Samples:
    def __init__(self, path, prelude, bodies, flags=(), machine=platform.machine()):
        self._path, self._count, self._real = path, len(bodies), None
        self._emulator = [f"qemu-{machine}"] * (machine != platform.machine())
        self._clang = ["clang++" if path.suffix == ".cpp" else "clang", *flags]
        self._clang += [f"--target={machine}-linux-gnu"] * len(self._emulator)
        linkage = 'extern "C" ' * (path.suffix == ".cpp")
        parameters = "(const void *pa, const void *pb, const void *pc, void *result)"
        functions = (
            f"{linkage}void sample{i}{parameters} {{ {b} }}\n" for i, b in enumerate(bodies)
        )
        table = ", ".join(f"sample{i}" for i in range(len(bodies)))
        path.write_text(
            f"{prelude}\n{''.join(functions)}\n#ifdef WITH_MAIN\n"
            f"static void (*const samples[]){parameters} = {{{table}}};\n{MAIN}\n#endif\n"
        )
        language = "c++" if path.suffix == ".cpp" else "c"
        self.program = Program([translate(Recipe((*self._clang, "-O1"), language, str(path)))])

    def new_machine(self):
        circuit.clear()
        faults.junk_inputs.clear()
        return Machine(self.program, Start())

    def interpret(self, machine, index, inputs):
        """The case, and the result's words."""
        case = Case(machine, None)
        buffers = [case.input(name, each, alignment=SIZE) for name, each in zip("abc", inputs)]
        result = case.in_place("result", [0] * WORDS, alignment=SIZE)
        case.call(f"@sample{index}", *buffers, result)
        return case, [words.bits(case.read(result, i).word, 64) for i in range(WORDS)]

    def require_like_the_processor(self, index):
        """Known data and unknown data take different ways through the interpreter."""
        machine = self.new_machine()
        unknowns = [[words.unknown(64) for _ in range(WORDS)] for _ in range(3)]
        case, result = self.interpret(machine, index, unknowns)
        failure = search.find([hazard.condition for hazard in case.hazards])
        assert failure is None, [str(hazard.fault) for hazard in case.hazards]
        for trial, general, real in zip(
            TRIALS, in_each_trial(unknowns, result), self._on_the_processor(index), strict=True
        ):
            inputs = [as_words(buffer) for buffer in trial]
            case, known = self.interpret(machine, index, inputs)
            assert not case.hazards
            assert [*map(words.from_bits, known)] == general == real, inputs

    def _on_the_processor(self, index):
        if self._real is None:
            program = self._path.with_suffix(".out")
            flags = ["-w", "-DWITH_MAIN", *["-static"] * len(self._emulator)]
            subprocess.run([*self._clang, *flags, self._path, "-o", program], check=True)
            data = b"".join(buffer for trial in TRIALS for buffer in trial)
            command = [*self._emulator, program]
            self._real = subprocess.run(command, input=data, capture_output=True, check=True).stdout
        starts = range(index * SIZE, len(self._real), self._count * SIZE)
        return [as_words(self._real[start : start + SIZE]) for start in starts]


def as_words(buffer):
    return [int.from_bytes(buffer[i : i + 8], "little") for i in range(0, SIZE, 8)]
