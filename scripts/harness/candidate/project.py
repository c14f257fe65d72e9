"""The user's code and how to build it, as flipdrop.toml or --candidate gives them."""

import difflib
import glob
import os
import re
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from harness.candidate.files import File, classify, label
from harness.program import Trouble, protect
from harness.records.fields import BadFile, Field, visible
from harness.records.toml import read_toml

FILE_NAME = "flipdrop.toml"
RESERVED_NAMES = (
    "auto", "portable", "avx2", "avx512", "neon", "reference", "ceiling", "candidate",
)

_KEYS = ("sources", "flags", "corpus", "build", "library")
_VARIANT_NAME = re.compile(r"\w[\w.+-]{0,39}", re.ASCII)


@dataclass(frozen=True)
class Settings:
    """What a project's file says. Each field but `path` has the name of its key."""

    path: Path
    sources: Sequence[str] = ()
    flags: Sequence[str] = ()
    corpus: str = ""
    build: str = ""
    library: str = ""
    variants: Mapping[str, Sequence[str]] = field(default_factory=dict)
    positions: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Project:
    folder: Path  # absolute; where paths start and compilers run
    files: Sequence[File]  # none, if a command builds it
    settings: Settings | None = None  # None for files that --candidate names
    given_positions: Path | None = None  # by --positions, for every game
    # The file of start positions for each game, where that is not given.
    positions: Mapping[str, Path] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return visible(self.settings.path) if self.settings else label(self.files)

    @property
    def corpus(self) -> Path | None:
        name = self.settings.corpus if self.settings else ""
        return self.folder / name if name else None

    @property
    def is_built_by_command(self) -> bool:
        return not self.files

    def variants(self) -> dict[str, list[str]]:
        """The flags of each build, by its name. With no variants, the one build has no name."""
        if not self.settings:
            return {"": []}
        further = self.settings.variants or {"": []}
        return {name: [*self.settings.flags, *flags] for name, flags in further.items()}

    def named_files(self) -> list[Path]:
        """What --candidate must be given to name it again."""
        if self.settings:
            return [self.folder / self.settings.path.name]
        return [file.path for file in self.files]

    @contextmanager
    def naming_faults(self, variant: str) -> Iterator[None]:
        """Has a Trouble from building a variant start with the file that asked for it."""
        try:
            yield
        except Trouble as trouble:
            if not self.settings:
                raise
            place = self.label + f", variant {variant}" * bool(variant)
            raise Trouble(f"{place}: {trouble}") from None

    def require_corpus(self) -> None:
        """A misspelt name would otherwise leave the project's findings unreplayed."""
        if self.settings and self.corpus and not self.corpus.is_dir():
            raise BadFile(
                self.settings.path,
                f"corpus: there is no folder {self.settings.corpus}. To start an empty one, "
                "make it with a file .gitkeep in it, as git keeps no empty folder",
            )


def choose_project(names: Sequence[str]) -> Project | None:
    """The code that --candidate names, or else that of a flipdrop.toml in the current folder."""
    if not names and not os.path.lexists(FILE_NAME):
        return None
    names = names or [FILE_NAME]
    if not any(name.endswith(".toml") for name in names):
        return project_of_files(names, Path.cwd())
    if len(names) > 1:
        raise Trouble("a project's file names all of its code, so give no other --candidate")
    settings = read_settings(Path(names[0]))
    project = open_project(settings, settings.path.parent.resolve())
    protect([*project.positions.values(), *(project.corpus.rglob("*") if project.corpus else ())])
    what = settings.library or label(project.files)
    variants = f", as {', '.join(settings.variants)}" * bool(settings.variants)
    print(visible(f"Read {names[0]}: testing {what}{variants}."), file=sys.stderr)
    return project


def with_positions(project: Project | None, path: Path | None) -> Project | None:
    """Applies the option --positions."""
    if path and not project:
        raise Trouble("--positions is for a game of your own, so it goes with --candidate")
    return replace(project, given_positions=path.absolute()) if project and path else project


def project_of_files(names: Sequence[str], folder: Path) -> Project:
    return Project(folder, classify(names, folder))


def open_project(settings: Settings, folder: Path) -> Project:
    names = []
    for pattern in settings.sources:
        if not (found := matching_files(pattern, folder)):
            hint = "; separate folders with /" * ("\\" in pattern)
            raise BadFile(settings.path, f"sources: '{pattern}' matches no file{hint}")
        names += found
    positions = {game: folder / name for game, name in settings.positions.items()}
    try:
        return Project(folder, classify(names, folder), settings, positions=positions)
    except Trouble as trouble:
        raise BadFile(settings.path, f"sources: {trouble}") from None


def matching_files(pattern: str, folder: Path) -> list[str]:
    if os.path.isfile(folder / pattern):  # whatever characters its name holds
        return [pattern]
    names = glob.glob(pattern, root_dir=folder, recursive=True)
    return sorted(name for name in names if not (folder / name).is_dir())


def read_settings(path: Path) -> Settings:
    top = Field(path, "", read_toml(path))
    for key in top.members():
        if key in _KEYS:
            raise BadFile(path, f"{key} belongs under a line [candidate]")
    _require_known(top, ("candidate", "variants", "positions"))
    table = _table(top, "candidate")
    _require_known(table, _KEYS)
    read = {"sources": _words, "flags": _words}
    given: dict[str, Any] = {key: read.get(key, _word)(table[key]) for key in table.members()}
    variants = _variants(_table(top, "variants")) if top.has("variants") else {}
    games = _table(top, "positions").members() if top.has("positions") else {}
    positions = {game: _word(top["positions"][game]) for game in games}
    settings = Settings(path, **given, variants=variants, positions=positions)
    _require_one_way_to_build(settings)
    return settings


def _require_one_way_to_build(settings: Settings) -> None:
    if settings.sources and (settings.build or settings.library):
        cause = "give either sources, or build and library, and not both"
    elif settings.build and not settings.library:
        cause = "build needs library: the shared library that the command makes"
    elif settings.library and not settings.build:
        cause = "library needs build: the command that makes it"
    elif settings.build and settings.flags:
        cause = "flags go with sources; put a build command's options in build"
    elif not settings.sources and not settings.build:
        cause = '[candidate] needs sources, such as ["wrap.c", "src/*.c"], or build and library'
    else:
        return
    raise BadFile(settings.path, cause)


def _variants(table: Field) -> dict[str, list[str]]:
    for name in table.members():
        if name in _KEYS:
            raise BadFile(table.path, f"{name} is under [variants]; move it up, under [candidate]")
        if name in RESERVED_NAMES or name.endswith("-single"):
            cause = "flipdrop uses that name for an implementation; choose another"
            raise BadFile(table.path, f"variants.{name}: {cause}")
        if not _VARIANT_NAME.fullmatch(name):
            cause = "a name is 1 to 40 letters, digits and _ . + -, and starts with none of . + -"
            raise BadFile(table.path, f"variants.'{name}': {cause}")
    return {name: _words(table[name]) for name in table.members()}


def _table(top: Field, name: str) -> Field:
    if not isinstance(top[name].value, dict):
        raise BadFile(top.path, f"it needs a table that starts with the line [{name}]")
    return top[name]


def _require_known(table: Field, keys: Collection[str]) -> None:
    for key in table.members():
        if key not in keys:
            meant = difflib.get_close_matches(key.lower(), keys, n=1)
            hint = f"did you mean {meant[0]}?" if meant else f"there are {', '.join(keys)}"
            raise BadFile(table.path, f"unknown key '{table[key].place}'; {hint}")


def _words(value: Field) -> list[str]:
    if not isinstance(value.value, list):
        raise BadFile(value.path, f'{value.place} must be a list of strings, as in ["a", "b"]')
    return [_word(item) for item in value.items()]


def _word(value: Field) -> str:
    if not isinstance(value.value, str) or not value.value.strip() or "\0" in value.value:
        raise BadFile(value.path, f"{value.place} must be a string in quotes, and not empty")
    return value.value
