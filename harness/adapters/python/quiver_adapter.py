"""Connects a Python game to Quiver, the regression harness for turn-based games.

Subclass `Engine` and pass the class to `serve`. A beta build can also keep a `Journal`.
This file needs only Python 3.10, and may be copied into a project (MIT OR Apache-2.0).
"""

from __future__ import annotations

import base64
import contextlib
import dataclasses
import enum
import io
import json
import os
import sys
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, BinaryIO

__all__ = ["Engine", "Journal", "Observation", "Refused", "Step", "serve"]

_PROTOCOL = 1
_MARKER = b"@quiver "
_METHOD_FOR_CAPABILITY = {
    "save": "save",
    "files": "save_file",
    "undo": "undo",
    "suggest": "suggest",
    "picture": "picture",
    "mirror": "mirror",
    "seats": "take_seat",
}
_NO_TERMINAL = "a breakpoint was reached with no terminal. Use `quiver debug CASE`, or remove it"


class Refused(Exception):
    """Raise this when the rules say no. Any other exception means that the engine failed."""


@dataclasses.dataclass
class Observation:
    """A position. Dataclasses, enums and NumPy arrays may stand wherever JSON values do."""

    state: Any
    """Everything that matters."""
    phase: str | Sequence[str] | None = None
    """Where play stands, such as `naval-combat/search`."""
    to_act: Sequence[str] | None = None
    """Those who must decide next."""
    result: Any = None
    """Present once the game is over."""
    legal: Sequence[Any] | None = None
    """Every decision now allowed; left out unless the list is complete."""
    violations: Sequence[str] | None = None
    """The engine's own invariants that do not hold."""


class Step:
    """Collects the dice and marks of one step, and substitutes the dice that a play has stored."""

    def __init__(self, rolls: Iterable[int] = ()) -> None:
        self._supplied = iter(rolls)
        self.rolls: list[dict[str, Any]] = []
        self.marks: list[str] = []

    def roll(self, purpose: str, sides: int, drawn: int) -> int:
        """Reports a die that the game's generator drew as `drawn`, and returns the value to play.

        Always draw, so that the generator advances the same way with and without stored rolls.
        """
        supplied = next(self._supplied, drawn)
        value = supplied if 1 <= supplied <= sides else drawn
        self.rolls.append({"for": purpose, "sides": sides, "value": value})
        return value

    def mark(self, name: str) -> None:
        """Reports that a named thing happened, for coverage."""
        if name not in self.marks:
            self.marks.append(name)


class Engine(ABC):
    """One game. `serve` makes a new instance for each, then calls `start` or `load`.

    Override an optional method and Quiver is told that the engine offers it.
    """

    name: str = ""
    version: str = "unknown"
    phases: Sequence[str] = ()
    """Every phase, in order of play, so that coverage can name the missing."""
    marks: Sequence[str] = ()
    """Every mark."""
    rolls: bool = False
    """True if every die goes through `Step.roll`, so that plays can store their dice."""

    @abstractmethod
    def start(self, setup: Any, seed: int, step: Step) -> None:
        """Begins a game. The same setup and seed must always give the same game."""

    @abstractmethod
    def apply(self, decision: Any, step: Step) -> None:
        """Makes a decision, reporting dice and marks to `step`."""

    @abstractmethod
    def observe(self) -> Observation:
        """Reports the position."""

    def save(self) -> str | bytes:
        """Writes the game in its own save format, generator included."""
        raise NotImplementedError("this engine has no save")

    def load(self, save: bytes) -> None:
        """Resumes a game from what `save` wrote. Text arrives as UTF-8."""
        raise NotImplementedError("this engine has no load")

    def save_file(self, path: str) -> None:
        """Instead of `save`, for a game that writes saves by name."""
        raise NotImplementedError("this engine has no save_file")

    def load_file(self, path: str) -> None:
        """Instead of `load`, for a game that reads saves by name."""
        raise NotImplementedError("this engine has no load_file")

    def undo(self) -> None:
        """Takes back the last decision."""
        raise NotImplementedError("this engine has no undo")

    def suggest(self, seed: int) -> Any:
        """Asks the game's own bot, changing nothing. `None` stops play."""
        raise NotImplementedError("this engine has no suggest")

    def picture(self) -> str:
        """Draws the position: an SVG document, or lines for a fixed-width font."""
        raise NotImplementedError("this engine has no picture")

    def mirror(self, what: str, value: Any) -> Any:
        """Swaps the sides in a `setup`, `save`, `decision` or `observation`.

        A setup or a save may be asked of an instance that has not started.
        """
        raise NotImplementedError("this engine has no mirror")

    def take_seat(self, seat: str) -> None:
        """Makes a game just started or loaded run as one player's machine in a network game."""
        raise NotImplementedError("this engine has no take_seat")


def serve(engine: type[Engine]) -> None:
    """Speaks the protocol until the input closes. What the game prints becomes its log.

    Under `quiver debug`, requests come from the file that `QUIVER_REQUESTS` names.
    """
    debugged = bool(os.environ.get("QUIVER_REQUESTS"))
    requests, replies = _open_files() if debugged else _claim_streams()
    server = _Server(engine, os.environ.get("QUIVER_STOP") if debugged else None)
    for line in filter(bytes.strip, requests):
        try:
            reply = _encode(server.answer(json.loads(line)))
        except Refused as refusal:
            reply = _rejection("refused", str(refusal) or "no reason given")
        except Exception as error:
            if type(error).__name__ == "BdbQuit":
                if debugged:
                    return
                error = RuntimeError(_NO_TERMINAL).with_traceback(error.__traceback__)
            traceback.print_exception(error)
            reply = _rejection("error", _describe(error))
        for log in (sys.stdout, sys.stderr):
            with contextlib.suppress(AttributeError, ValueError):  # The game may have closed it.
                log.flush()
        replies.write(_MARKER + reply + b"\n")
        replies.flush()


class Journal:
    """Appends each decision to a play file, which `quiver repro` turns into a bug with a case.

    Call `decision` before applying it: the one that crashes matters most.
    """

    def __init__(self, path: str | os.PathLike[str], header: dict[str, Any]) -> None:
        """Use `start` or `load`."""
        self._path = os.path.abspath(path)
        self._write("xb", {"quiver": 1, **header})

    @classmethod
    def start(cls, path: str | os.PathLike[str], version: str, setup: Any, seed: int) -> Journal:
        """Begins the journal of a new game, played on `version`. Fails if the file exists."""
        return cls(path, {"version": version, "setup": setup, "seed": seed})

    @classmethod
    def load(cls, path: str | os.PathLike[str], version: str, save: str | bytes) -> Journal:
        """Begins the journal of a game loaded from `save`. Fails if the file exists."""
        return cls(path, {"version": version, **_save_member(save)})

    def decision(self, decision: Any) -> None:
        """Records a decision that is about to be applied."""
        self._write("ab", {"decision": decision})

    def undo(self) -> None:
        """Records that the last decision is about to be taken back."""
        self._write("ab", {"undo": True})

    def _write(self, mode: str, line: dict[str, Any]) -> None:
        encoded = _encode(line) + b"\n"
        with open(self._path, mode) as file:
            file.write(encoded)


class _Server:
    def __init__(self, engine: type[Engine], stop: str | None) -> None:
        self._engine = engine
        self._game: Engine | None = None
        self._stop = stop
        self._step = 0

    @property
    def game(self) -> Engine:
        if self._game is None:
            raise RuntimeError("no game is in progress: start or load one")
        return self._game

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        request = _present(request)
        step = Step(request.get("rolls", ()))
        match request.get("op"):
            case "hello":
                return self._hello()
            case "start" | "load":
                self._begin(request, step)
            case "apply":
                self._play(self._step + 1, self.game.apply, request.get("decision"), step)
            case "undo":
                self._play(self._step + 1, self.game.undo)
            case "save" if "file" in request:
                self.game.save_file(request["file"])
                return {}
            case "save":
                return _save_member(self.game.save())
            case "suggest":
                return _present({"decision": self.game.suggest(request.get("seed", 1))})
            case "picture":
                picture = self.game.picture()
                return {"svg" if picture.rstrip().endswith("</svg>") else "text": picture}
            case "mirror":
                return self._mirror(request)
            case unknown:
                raise ValueError(f"unknown op {unknown!r}")
        return self._observe(step)

    def _hello(self) -> dict[str, Any]:
        engine = self._engine
        can = {
            capability
            for capability, method in _METHOD_FOR_CAPABILITY.items()
            if getattr(engine, method) is not getattr(Engine, method)
        }
        if "files" in can:
            can.add("save")
        if engine.rolls:
            can.add("rolls")
        name = engine.name or engine.__name__
        hello = {"protocol": _PROTOCOL, "name": name, "version": engine.version, "can": sorted(can)}
        return hello | _present({"phases": engine.phases or None, "marks": engine.marks or None})

    def _begin(self, request: dict[str, Any], step: Step) -> None:
        self._game = None
        game = self._engine()
        if request["op"] == "start":
            self._play(0, game.start, request.get("setup", {}), request.get("seed", 1), step)
        elif "file" in request:
            self._play(0, game.load_file, request["file"])
        elif "save_base64" in request:
            self._play(0, game.load, base64.b64decode(request["save_base64"]))
        else:
            self._play(0, game.load, request["save"].encode())
        if "seat" in request:
            game.take_seat(request["seat"])
        self._game = game

    def _play(self, step: int, method: Callable[..., None], *arguments: Any) -> None:
        self._step = step
        if str(step) == self._stop:
            _stop_before(step, method, arguments)
        else:
            method(*arguments)

    def _mirror(self, request: dict[str, Any]) -> dict[str, Any]:
        for what in ("setup", "save", "decision", "observation"):
            if what in request:
                game = self._engine() if self._game is None else self._game
                return {what: game.mirror(what, request[what])}
        raise ValueError("mirror needs setup, save, decision or observation")

    def _observe(self, step: Step) -> dict[str, Any]:
        observation = self.game.observe()
        if not isinstance(observation, Observation):
            raise TypeError(f"observe must return an Observation, not {type(observation).__name__}")
        events = {"rolls": step.rolls or None, "marks": step.marks or None}
        return _present(vars(observation) | events)


def _stop_before(step: int, method: Callable[..., None], arguments: Sequence[Any]) -> None:
    waits = bool(os.environ.get("QUIVER_WAIT"))
    if waits:
        waiting = f"Process {os.getpid()} is waiting before step {step}."
        print(waiting, "Attach a debugger, then press Enter.", file=sys.stderr, flush=True)
        sys.stdin.readline()
    if sys.gettrace() or _has_own_breakpoints():
        breakpoint()
    elif not waits:
        import pdb

        # As `pdb.runcall`, which would take `quit` for the end of the step.
        debugger = pdb.Pdb()
        debugger.reset()
        sys.settrace(debugger.trace_dispatch)
        try:
            return method(*arguments)
        finally:
            sys.settrace(None)
    return method(*arguments)


def _has_own_breakpoints() -> bool:
    """Whether an editor or the user has said what `breakpoint()` does."""
    hooked = sys.breakpointhook is not sys.__breakpointhook__
    return hooked or bool(os.environ.get("PYTHONBREAKPOINT"))


def _refuse_breakpoint(*_: Any, **__: Any) -> None:
    raise RuntimeError(_NO_TERMINAL)


def _open_files() -> tuple[BinaryIO, BinaryIO]:
    """Leaves the standard streams to the debugger."""
    replies = os.environ.get("QUIVER_REPLIES") or os.dup(1)
    return open(os.environ["QUIVER_REQUESTS"], "rb"), open(replies, "wb")


def _claim_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keeps the standard streams for the protocol, out of reach of the game and its C libraries."""
    sys.stdout.flush()
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    for log in (sys.stdout, sys.stderr):
        if isinstance(log, io.TextIOWrapper):
            log.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)
    # Last, because a stream that was opened on a file seeks when it is reconfigured.
    os.dup2(2, 1)
    _unbuffer_c_output()
    if not _has_own_breakpoints():
        sys.breakpointhook = _refuse_breakpoint
    return requests, replies


def _unbuffer_c_output() -> None:
    """C holds back what it prints to a pipe, so a library's last words would miss the log."""
    with contextlib.suppress(ImportError, OSError, ValueError):  # Python may be built without C.
        import ctypes

        if sys.platform == "win32":
            c = ctypes.CDLL("ucrtbase")
            standard_stream = c["__acrt_iob_func"]
            standard_stream.restype = ctypes.c_void_p
            stdout = ctypes.c_void_p(standard_stream(1))
        else:
            c = ctypes.CDLL(None)
            stdout = ctypes.c_void_p.in_dll(c, "stdout" if hasattr(c, "stdout") else "__stdoutp")
        c.fflush(stdout)
        c.setbuf(stdout, None)


def _present(members: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in members.items() if value is not None}


def _save_member(save: str | bytes) -> dict[str, str]:
    try:
        return {"save": save if isinstance(save, str) else save.decode()}
    except UnicodeDecodeError as error:
        return {"save_base64": base64.b64encode(error.object).decode()}


def _encode(value: Any) -> bytes:
    text = json.dumps(
        value, allow_nan=False, ensure_ascii=False, separators=(",", ":"), default=_plain
    )
    return text.encode()


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, enum.Enum):
        return value.value
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, set | frozenset):
        raise TypeError("a set's order changes from run to run: report sorted(...) instead")
    raise TypeError(f"a {type(value).__name__} is not a JSON value: report a dict, list or text")


def _rejection(kind: str, message: str) -> bytes:
    return _encode({kind: message.encode(errors="backslashreplace").decode()})


def _describe(error: Exception) -> str:
    """Names the error and the last place in the game's own code that it passed through."""
    library = os.path.dirname(os.__file__)
    libraries = (__file__, os.path.join(library, "json", ""), os.path.join(library, "bdb.py"))
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(libraries)]
    place = f" at {os.path.basename(own[-1].filename)}:{own[-1].lineno}" if own else ""
    return f"{type(error).__name__}: {error}{place}"
