"""Each way of searching a circuit agrees with trying every input on a plain model of it."""

import random

import pytest

from harness.prove.logic import circuit, diagrams, search, solver, words
from harness.prove.logic.shortcuts import Forget, Merge, shortened

INPUTS = 7
ROWS = 1 << INPUTS
ALL_ROWS = (1 << ROWS) - 1

METHODS = {
    "all": lambda goal, inputs: search.find([goal]),
    "tables": lambda goal, inputs: search._decide([goal]),
    "selectors": lambda goal, inputs: search._split([goal], [bit >> 1 for bit in inputs[:3]]),
    "diagrams": lambda goal, inputs: diagrams.solve([goal], 10_000),
    "z3": lambda goal, inputs: solver.solve([goal], 10_000),
}


@pytest.fixture(autouse=True)
def empty_circuit():
    circuit.clear()


def random_gates(seed, count=120):
    """The inputs, and each bit with its truth table."""
    generator, inputs = random.Random(seed), circuit.new_inputs(INPUTS)
    made = [
        (bit, sum((row >> i & 1) << row for row in range(ROWS))) for i, bit in enumerate(inputs)
    ]
    for _ in range(count):
        (a, x), (b, y) = generator.choice(made[-12:]), generator.choice(made)
        if generator.random() < 0.4:
            a, x = a ^ 1, x ^ ALL_ROWS
        made.append(generator.choice([
            (circuit.both(a, b), x & y), (circuit.both(a, b ^ 1), x & ~y),
            (circuit.either(a, b), x | y), (circuit.differ(a, b), x ^ y),
        ]))
    return inputs, made


@pytest.mark.parametrize("method", METHODS)
def test_a_method_finds_an_input_just_when_there_is_one(method):
    impossible = 0
    for seed in range(3):
        inputs, made = random_gates(seed)
        for (a, x), (b, y) in zip(made, made[1:]):
            goal, table = circuit.both(a, b), x & y
            if goal > circuit.TRUE:
                found = METHODS[method](goal, inputs)
                row = sum((bit >> 1 in (found or ())) << i for i, bit in enumerate(inputs))
                assert table == 0 if found is None else table >> row & 1
                impossible += found is None
    assert impossible > 10


@pytest.mark.parametrize("width", [17, 40])
def test_one_input_among_very_many_is_found(width):
    word = words.unknown(width)
    needle = 0x96_C3A5_5A3D & words.ones(width)
    found = search.find([words.equal(words.add(word, 12345, width), needle, width)])
    assert words.from_bits(search.evaluate(word, found)) == needle - 12345


def test_each_solver_gives_up_at_its_budget():
    a, b = words.unknown(12), words.unknown(12)
    products = words.multiply(a, words.add(b, 1, 12), 12), words.multiply(a, b, 12)
    differs = words.equal(products[0], words.add(products[1], a, 12), 12) ^ 1
    with pytest.raises(diagrams.TooLarge):
        diagrams.solve([differs], 1000)
    with pytest.raises(solver.TooHard):
        solver.solve([differs], 10)


def test_shrinking_keeps_only_what_is_needed():
    word = words.unknown(16)
    goal = circuit.both(word[3], circuit.either(word[5], word[9]))
    assert search.shrink(goal, {bit >> 1 for bit in word}) == {word[3] >> 1, word[5] >> 1}


def test_shortcuts_never_hide_an_input():
    for seed in range(20):
        _, made = random_gates(seed, 60)
        bits = [bit for bit, _ in made]
        shortcuts = [Merge(bits[20:30]), Forget(bits[30:34]), Merge(bits[40:44])]
        for goal, (_, table) in zip(shortened(bits, shortcuts, []), made):
            assert table == 0 or search.find([goal]) is not None


def test_a_node_that_only_looks_equal_is_not_merged():
    word = words.unknown(64)
    almost = circuit.differ(word[0], words.equal(word, 0x1234_5678_9ABC_DEF0, 64))
    (goal,) = shortened([circuit.differ(almost, word[0] ^ 1) ^ 1], [Merge([word[0]])], [])
    assert search.find([goal]) is not None
    (same,) = shortened([almost], [Merge([word[0]])], [])
    assert same != word[0]
