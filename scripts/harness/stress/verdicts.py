"""What can be wrong with a solution."""

from enum import Enum


class Flaw(Enum):
    WRONG_ANSWER = "wrong answer"
    CRASH = "crash"
    TIME_LIMIT = "time limit"
    MEMORY_LIMIT = "memory limit"
    OUTPUT_LIMIT = "output limit"
    PROCESS_LIMIT = "process limit"
    UNDEFINED_BEHAVIOUR = "undefined behaviour"
    COMPILE_ERROR = "compile error"


class CompileError(Exception):
    """The message holds what the compiler said."""
