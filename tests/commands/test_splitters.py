"""The CSV splitter and the JSON scanner, against Python's modules on seeded random input."""

import csv
import io
import json
import subprocess
from pathlib import Path

import pytest

FAULT = "fault"


@pytest.fixture(scope="module")
def split(root, tmp_path_factory):
    """Gives each row, or FAULT. An object is a tuple of its keys and values in pairs."""
    program = tmp_path_factory.mktemp("splitters") / "print_rows"
    engine = root / "engine"
    sources = [*engine.glob("formats/stream/*.c"), Path(__file__).with_name("print_rows.c")]
    sources += [engine / f"formats/table/{name}.c" for name in ["document", "csv", "json"]]
    flags = ["-D_GNU_SOURCE", f"-I{engine}", f"-I{engine / 'include'}"]
    subprocess.run(["cc", *flags, *sources, "-o", program], check=True)

    def parse(value):
        if not isinstance(value, list):
            return FAULT if value is None else bytes.fromhex(value).decode().replace("\v", "\n")
        parts = [parse(part) for part in value[1:]]
        return tuple(zip(parts[::2], parts[1::2])) if value[0] else parts

    def run(form, text):
        out = subprocess.run([program, form], input=text.encode(), capture_output=True, check=True)
        return [parse(json.loads(line)) for line in out.stdout.splitlines()]

    return run


def python_rows(text, delimiter, strict=False):
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    return [tuple(("", value) for value in row or [""]) for row in rows]


@pytest.mark.parametrize("delimiter", ",;\t|")
def test_written_csv_splits_as_in_python(split, chance, delimiter):
    out = io.StringIO()
    for _ in range(2000):
        quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        row = ["".join(chance.choices('ab é#",;\t|\n', k=chance.randrange(6))) for _ in range(4)]
        csv.writer(out, delimiter=delimiter, quoting=quoting, lineterminator="\n").writerow(row)
    assert split(delimiter, out.getvalue()) == python_rows(out.getvalue(), delimiter)


def test_any_text_splits_as_in_python_unless_it_breaks_the_rfc(split, chance):
    faults = 0
    for _ in range(300):
        text = "".join(chance.choices('aa "",,\n', k=24)) + "\n"
        rows = split(",", text)
        if FAULT in rows:
            faults += 1
            with pytest.raises(csv.Error):
                python_rows(text, ",", strict=True)
        else:
            assert rows == python_rows(text, ","), text
    assert 50 < faults < 250


def random_text(chance):
    return "".join(chance.choices('ab "\\/\n\t\b{}[],:#é기😀', k=chance.randrange(5)))


def random_object(chance, depth):
    count = chance.randrange(4)
    return {random_text(chance): random_value(chance, depth + 1) for _ in range(count)}


def random_value(chance, depth):
    kind = chance.randrange(6 if depth < 3 else 4)
    if kind == 4:
        return [random_value(chance, depth + 1) for _ in range(chance.randrange(3))]
    if kind == 5:
        return random_object(chance, depth)
    return chance.choice([None, True, -17, 2.5e-30]) if kind == 0 else random_text(chance)


def as_scanned(value):
    if isinstance(value, dict):
        return tuple((key, as_scanned(member)) for key, member in value.items())
    if isinstance(value, list):
        return [as_scanned(element) for element in value]
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)


@pytest.mark.parametrize("indent", [None, 0, 2, "\t"])
@pytest.mark.parametrize("in_array", [False, True])
def test_json_scans_as_in_python(split, chance, indent, in_array):
    rows = [random_object(chance, 0) for _ in range(1000)]
    style = dict(indent=indent, ensure_ascii=in_array)
    parts = [rows] if in_array else rows
    text = "\n".join(json.dumps(part, **style) for part in parts)
    assert split("json", text) == as_scanned(parts)


def test_json_that_is_cut_short_costs_one_row(split, chance):
    lines = ["{}"]
    for _ in range(1000):
        line = json.dumps({"first": 1, **random_object(chance, 0)})
        lines += [line[: chance.randrange(1, len(line))], line]
    found = split("json", "\n".join(lines))
    assert found[1::2] == [FAULT] * 1000
    assert found[::2] == [as_scanned(json.loads(line)) for line in lines[::2]]
