"""`flipdrop report`, mostly on the frozen samples."""

import base64
import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

SAMPLES = Path(__file__).resolve().parents[1] / "samples/version-1"
RESULTS, COMPARISON = SAMPLES / "results.json", SAMPLES / "comparison.json"
CAMPAIGN = SAMPLES / "campaign"
HOSTILE = "=<script>$\\frac$|`x`*[a](b)\x1b[2J\n\u202e한"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.charts, self.text = [], [], {}, ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        attributes = dict(attributes)
        self.links += [attributes[name] for name in ("src", "href") if name in attributes]
        if tag == "img":
            drawing = base64.b64decode(attributes["src"].partition(",")[2])
            self.charts.setdefault(attributes["alt"], []).append(labels_in(drawing))

    def handle_data(self, data):
        self.text += data


def labels_in(drawing):
    return [text.text for text in ElementTree.fromstring(drawing).findall(".//{*}text")]


def rows(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def edited(path, change, sample=RESULTS):
    record = json.loads(sample.read_text())
    change(record)
    path.write_text(json.dumps(record))
    return path


def later_run(path, commit, day, processor="Sample CPU", **playout):
    def change(record):
        record["context"].update(commit=commit, date=f"2026-04-{day}T00:00:00Z")
        record["context"].update(processor=processor)
        record["benchmarks"][0].update(playout)

    return edited(path, change)


def test_results_show_rate_spread_and_speedup(flipdrop):
    shown = rows(flipdrop("report", RESULTS).stdout)
    assert "othello8.playout 250x games/s 5.00 M ±2% 2.00 M ±2% 20.0 k ±2% -" in shown
    # The ceiling is faster, but is no backend.
    assert "blocks.solve:10-scatter 25.0x boards/s 25.0 M ±2% - 1.00 M ±2% 250 M ±2%" in shown
    assert "othello8.playout/avx2 5.00 M 10.0 M" in shown
    assert "Skipped (it lacks blocks.solve): blocks.solve:10-scatter/candidate" in shown


def test_a_wrong_answer_is_a_finding(flipdrop, tmp_path):
    wrong = [{"name": "a/b", "reason": "it differs"}]
    path = edited(tmp_path / "wrong.json", lambda record: record.update(wrong=wrong))
    assert "Wrong: a/b: it differs" in flipdrop("report", path, status=1).stdout


def test_comparison(flipdrop):
    shown = rows(flipdrop("report", COMPARISON, status=1).stdout)
    assert "othello8.playout/avx2 5.00 M 4.55 M +10.0% +8.0% to +12.0% slower" in shown
    assert "othello6.playout/portable: the input changed" in shown
    assert shown[-1].startswith("Failed: 1 different results, 1 slower, 1 slower (allowed), ")


def test_campaign_draws_its_findings(flipdrop):
    shown = rows(flipdrop("report", CAMPAIGN, status=1).stdout)
    assert "othello6.flips 1 52,000 26,000 1,412 9,000 4,500 210" in shown
    assert "1 * O X - - -" in shown and "137 137 137 ." in shown
    assert shown[-1] == "2 findings in 64,000 runs on 2 targets."


def test_summary_joins_speed_and_fuzzing_and_counts_a_path_once(flipdrop):
    text = flipdrop("report", RESULTS, CAMPAIGN, CAMPAIGN, status=1).stdout
    summary = rows(text.partition("\nSummary\n")[2])
    assert "blocks.solve:10-scatter avx2 25.0 M ±2% boards/s 25.0x 3.00 k 0 1" in summary
    assert "othello6.flips - - - 52.0 k 9.00 k 1" in summary


def test_history_goes_by_date_within_a_processor_and_a_workload(flipdrop, tmp_path):
    newest = later_run(tmp_path / "a.json", "newest", 20, samples=[100])
    other_work = later_run(tmp_path / "b.json", "between", 10, workload_version=2)
    elsewhere = later_run(tmp_path / "c.json", "elsewhere", 30, "Other CPU")
    shown = rows(flipdrop("report", newest, elsewhere, RESULTS, other_work).stdout)
    assert [line for line in shown if line.startswith("History")] == ["History: Sample CPU"]
    assert "3 runs, from commit 7ca075c01b2d to newest." in shown
    assert "othello8.playout/avx2 2 5.00 M ±2% 10.0 M ±0% +100.0%" in shown


def test_page_has_every_chart_and_stands_alone(flipdrop, tmp_path):
    later = later_run(tmp_path / "later.json", "52be90a7c3f1", 10)
    path = tmp_path / "page.html"
    flipdrop("report", RESULTS, later, COMPARISON, CAMPAIGN, "--html", path, status=1)
    page = Page(path)
    assert all(link.startswith(("#", "data:")) for link in page.links)
    text = path.read_text()
    order = ["Yes: a fault was found.", "How fast?", "<figure>", "<img", 'id="tables"']
    assert sorted(order, key=text.index) == order
    assert text.count("<table>", 0, text.rindex("<img")) == 1
    assert "playout (games)" in page.charts["othello8: items a second"][0]
    assert {"250x", "100x"} <= set(page.charts["othello8: times as fast"][0])
    threads, batch, history = page.charts["othello8.playout: games a second"]
    assert "threads" in threads and "batch length" in batch
    assert {"7ca075c", "52be90a"} <= set(history)
    assert "board size" in page.charts["blocks.solve:scatter: boards a second"][0]
    assert "slower" in page.charts["othello8: change in time"][0]
    assert {"libFuzzer", "AFL++"} <= set(page.charts["othello6.flips: coverage"][0])
    assert "othello6: runs" in page.charts
    # Two discs and the move, on 6x6 squares; then 4x4 cells.
    assert (page.tags.count("circle"), page.tags.count("rect")) == (3, 36 + 16)


def test_one_chart_is_small_and_repeatable(flipdrop):
    first, second = (flipdrop("report", RESULTS, "--svg", "-").stdout for _ in range(2))
    assert first == second and len(first) < 20_000
    assert {"othello8.playout", "250x", "25.0x"} <= set(labels_in(first))


def test_csv_has_exact_figures(flipdrop):
    text = flipdrop("report", RESULTS, COMPARISON, CAMPAIGN, "--csv", "-", status=1).stdout
    found = {(row["kind"], row["name"]): row for row in csv.DictReader(io.StringIO(text))}
    playout = found["benchmark", "othello8.playout/avx2"]
    assert [float(playout[key]) for key in ("items_per_second", "speedup")] == [5e6, 250]
    assert found["comparison", "othello8.playout/avx2"]["ratio"] == "1.1"
    assert found["fuzzing", "blocks.solve"]["runs"] == "3000"
    assert found["finding", "blocks.solve-crash-0b7e2f41"]["verdict"] == "crash"


def test_names_stay_text(flipdrop, tmp_path):
    inputs = tmp_path / os.fsdecode(b"<i>\xff")
    shutil.copytree(SAMPLES, inputs)
    for path in inputs.rglob("*.json"):
        names = r'(?<=")(?=othello[68]\.|avx2|Sample CPU|games|heap)'
        path.write_text(re.sub(names, lambda _: json.dumps(HOSTILE)[1:-1], path.read_text()))
    outputs = {kind: tmp_path / kind for kind in ("html", "markdown", "csv")}
    options = (f"--{kind}={path}" for kind, path in outputs.items())
    paths = (inputs / sample.name for sample in (RESULTS, COMPARISON, CAMPAIGN))
    shown = flipdrop("report", *paths, *options, status=1).stdout
    for text in (shown, *(path.read_text() for path in outputs.values())):
        assert "\x1b" not in text and "\u202e" not in text and "한" in text

    page = Page(outputs["html"])
    assert "script" not in page.tags and "i" not in page.tags and "=<script>$" in page.text
    drawn = [label for charts in page.charts.values() for chart in charts for label in chart]
    assert any(label.startswith("=<script>$\\frac$") for label in drawn)

    prose = re.sub(r"(?ms)^```text$.*?^```$", "", outputs["markdown"].read_text())
    assert r"=\<script\>\$\\frac\$\|\`x\`\*\[a\](b)" in prose
    assert not re.search(r"[<>`\[$]", re.sub(r"\\.", "", prose))

    cells = [cell for row in csv.reader(io.StringIO(outputs["csv"].read_text())) for cell in row]
    assert any(cell.startswith("'=<script>") for cell in cells)
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)


@pytest.mark.parametrize("content, cause", [
    (None, "No such file"),
    (b"", "empty"),
    (RESULTS.read_bytes()[:300], "cut short"),
    (b"\x89PNG\xff\x00", "not JSON"),
    (b"[" * 100_000, "not JSON"),
    (b'{"context": {}, "benchmarks": []}', "not flipdrop's"),
    (b'{"format": "flipdrop-bench", "format_version": 2}', "version 2"),
    (RESULTS.read_bytes().replace(b"208.0", b"NaN"), "benchmarks[0].samples[0]"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_bad_file_is_named_and_costs_no_other(flipdrop, tmp_path, content, cause):
    bad = tmp_path / "bad.json"
    if content is not None:
        bad.write_bytes(content)
    done = flipdrop("report", bad, COMPARISON, status=2)
    assert done.stderr.startswith(f"flipdrop: {bad}: ") and cause in done.stderr
    assert "Failed: " in done.stdout


def test_an_input_is_never_overwritten(flipdrop, tmp_path):
    path = Path(shutil.copy(RESULTS, tmp_path))
    assert "would overwrite an input" in flipdrop("report", path, "--csv", path, status=2).stderr
    assert path.read_bytes() == RESULTS.read_bytes()


def test_text_needs_no_matplotlib(build, tmp_path):
    # -S hides every package that is not Python's own.
    command = [sys.executable, "-BS", "-m", "harness", "report", RESULTS]
    command += ["--html", tmp_path / "page", "--markdown", tmp_path / "tables"]
    done = subprocess.run(
        command, cwd=build / "share/flipdrop/python", capture_output=True, text=True
    )
    assert done.returncode == 2 and "apt-get install python3-matplotlib" in done.stderr
    assert "250x" in done.stdout and "| 250x |" in (tmp_path / "tables").read_text()


def test_what_bench_writes_today_is_read(flipdrop, tmp_path):
    flipdrop("bench", "othello6.moves", "--time", 0.1, "--json", tmp_path / "now.json")
    written = json.loads((tmp_path / "now.json").read_text())["benchmarks"]
    text = flipdrop("report", "-", "--csv", "-", stdin=(tmp_path / "now.json").read_text()).stdout
    read = {row["name"]: row["items_per_second"] for row in csv.DictReader(io.StringIO(text))}
    assert written
    for row in written:
        assert float(read[row["name"]]) == pytest.approx(row["items_per_second"], rel=1e-3)
