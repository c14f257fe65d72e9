"""Tries the real build of code that is proved, in case its compiler reads it in another way."""

from collections import Counter

from harness import children
from harness.prove.claims.case import Case, Claim, Example
from harness.prove.logic import search, words
from harness.prove.logic.circuit import FALSE, every, some
from harness.prove.real import driver
from harness.prove.real.build import RealBuild
from harness.prove.real.calls import run_calls
from harness.prove.real.samples import random_examples

_BULK_SECONDS = "0.1"
_CASES_IN_A_FILE = 1000
_SEARCHES_FOR_A_BRANCH = 2
_MOST_FAILURES = 8  # in one claim: to show that no input takes a branch can be slow


class Trials:
    """Each method gives what it finds, or nothing."""

    def __init__(self, claim: Claim, build: RealBuild) -> None:
        self._claim, self._build = claim, build
        self.obstacle = build.obstacle  # why the build is not run
        self._taken: set[object] = set()
        self._failed_searches: Counter[object] = Counter()
        self._covered = 0
        self._drawn: list[list[int]] = []  # a pair's cases, which are run at the end

    def try_branches(self, case: Case) -> str:
        """With an input for each branch or comparison that goes a new way in this case."""
        examples = [] if self.obstacle else self._examples(case)
        if not examples:
            return ""
        if case.draws:
            self._drawn += (draws for draws in map(case.draws, examples) if draws is not None)
            return ""
        if self._build.environment is None:  # or else `check` runs it in bulk
            examples += random_examples(case)
        reads = [(answer, read) for answer in case.answers for read in answer.sources]
        try:
            results = run_calls(self._build, case, examples, [read for _, read in reads])
        except driver.CannotRun as cause:
            self.obstacle = str(cause)
            return ""
        except (driver.Ended, children.Hung):
            return self._first_to_end(case, examples)
        whole = [words.resize(read.word, read.buffer.width, 64) for _, read in reads]
        for example, result in zip(examples, results):
            for (answer, _), real, right in zip(reads, result, example.numbers(whole, 64)):
                if real != right:
                    last = f"{answer.name}: {real:#x} in place of {right:#x}"
                    return "\n".join([*case.show(example, answer.lane), last])
        return ""

    def try_in_bulk(self) -> str:
        if self.obstacle or self._build.environment is None:
            return ""
        target = self._claim.operation, self._claim.backend
        try:
            for start in range(0, len(self._drawn), _CASES_IN_A_FILE):
                cases = self._drawn[start : start + _CASES_IN_A_FILE]
                if finding := self._build.finding_on(*target, cases):
                    return finding
            return self._build.finding(*target, ["--time", _BULK_SECONDS])
        except driver.CannotRun as cause:
            self.obstacle = str(cause)
            return ""

    def _examples(self, case: Case) -> list[Example]:
        ways = {
            way: some(map(every, guards))
            for way, guards in case.machine.branches.items() if way not in self._taken
        }
        found, failures = search.few_trials([*ways.values()]), self._failed_searches
        for way, goal in ways.items():
            if search.is_seen_set(goal):
                self._taken.add(way)
            elif failures[way] < _SEARCHES_FOR_A_BRANCH and failures.total() < _MOST_FAILURES:
                assignment = search.find_cheaply([goal])
                failures[way] += assignment is None and goal != FALSE
                if assignment is not None:
                    self._taken.add(way)
                    found += [assignment] * (assignment not in found)
        case.machine.branches.clear()
        # Known data, such as a square, may have led somewhere new.
        is_new = len(case.machine.coverage) > self._covered
        self._covered = len(case.machine.coverage)
        return [Example(each) for each in found or [set[int]()] * is_new]

    def _first_to_end(self, case: Case, examples: list[Example]) -> str:
        for example in examples:
            try:
                run_calls(self._build, case, [example], [])
            except driver.Ended as ending:
                return "\n".join([*case.show(example, None), f"It {ending}."])
            except children.Hung:
                return "\n".join([*case.show(example, None), "It does not end."])
        return "It crashed or hung once, in a way that does not repeat."
