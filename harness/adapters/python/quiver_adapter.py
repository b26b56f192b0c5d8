"""Connects a Python game to Quiver, the regression harness for turn-based games.

Subclass `Engine` and pass the class to `serve`. Call `ask` wherever the game would wait for the
player. A beta build can also keep a `Journal`.

This file needs only Python 3.10, and may be copied into a project (MIT OR Apache-2.0).
"""

from __future__ import annotations

import base64
import contextlib
import dataclasses
import enum
import functools
import io
import json
import marshal
import math
import os
import pathlib
import sys
import threading
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import FrameType, MemberDescriptorType
from typing import Any, BinaryIO, NoReturn

__all__ = ["Engine", "Journal", "Observation", "Refused", "Step", "ask", "refuse", "serve"]

_PROTOCOL = 1
_MARKER = b"@quiver "
_METHODS_FOR_CAPABILITY = {
    "files": ["save_file", "load_file"],
    "mirror": ["mirror"],
    "picture": ["picture"],
    "reseed": ["reseed"],
    "save": ["save", "load", "save_file", "load_file"],
    "seats": ["take_seat"],
    "suggest": ["suggest"],
    "undo": ["undo"],
}
_DEEPEST = 120
_ASKS_WHILE_LEAVING = 100
_FORGOTTEN_PROMPT = "the game read standard input, where nobody types: call ask instead"
_STUBBORN = "the game keeps asking: let what ask raises pass, or set fresh_process = true"
_NO_TERMINAL = "a breakpoint was reached with no terminal. Use `quiver debug CASE`, or remove it"


class Refused(Exception):
    """Raise this when the rules say no. Any other exception means that the engine failed."""


class _Abandoned(BaseException):
    """Unwinds a game that Quiver has finished with. `except Exception` lets it pass."""


@dataclasses.dataclass
class Observation:
    """A position. Dataclasses, enums and NumPy arrays may stand wherever JSON values do."""

    state: Any = None
    """Everything that matters; left out if Quiver reads it from saves."""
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
        self._begin(rolls, [])

    def _begin(self, faces: Iterable[int], purposes: Sequence[str]) -> None:
        self._unused = dict(enumerate(faces))
        self._unlent = dict(self._unused)
        self._purposes = purposes
        self.rolls: list[dict[str, Any]] = []
        self.marks: list[str] = []

    def roll(self, purpose: str, sides: int, drawn: int) -> int:
        """Reports a die that the game's generator drew as `drawn`, and returns the value to play.

        Always draw, so that the generator advances the same way with and without stored rolls.
        """
        if not 1 <= drawn <= sides:
            raise ValueError(
                f"the die for {purpose} drew {drawn}, but its faces must be 1 to {sides}"
            )
        supplied = self._stored_face(purpose)
        value = supplied if 1 <= supplied <= sides else drawn
        self.rolls.append({"for": purpose, "sides": sides, "value": value})
        return value

    def _stored_face(self, purpose: str) -> int:
        """The next face of this purpose or, if the play has none at all, the next in order."""
        if purpose not in self._purposes:
            return self._unlent.pop(next(iter(self._unlent), -1), 0)
        at = next((at for at in self._unused if self._purposes[at] == purpose), -1)
        self._unlent.pop(at, None)
        return self._unused.pop(at, 0)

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

    def apply(self, decision: Any, step: Step) -> None:
        """Makes a decision, reporting dice and marks to `step`."""
        raise NotImplementedError("this engine has no apply or run")

    def run(self, step: Step) -> None:
        """Instead of `apply`: the game's own loop, which calls `ask` and returns when it is over.

        It runs after `start`, `load` and `undo`. `step` is always the step being played.
        """
        raise NotImplementedError("this engine has no run")

    @abstractmethod
    def observe(self) -> Observation:
        """Reports the position."""

    def save(self) -> str | bytes:
        """Writes the game in its own save format, generator included. It may refuse."""
        raise Refused("this engine has no save")

    def load(self, save: bytes) -> None:
        """Resumes a game from what `save` wrote. Text arrives as UTF-8."""
        raise NotImplementedError("this engine has no load")

    def save_file(self, path: str) -> None:
        """Instead of `save`, for a game that writes saves by name."""
        pathlib.Path(path).write_bytes(_as_bytes(self.save()))

    def load_file(self, path: str) -> None:
        """Instead of `load`, for a game that reads saves by name."""
        self.load(pathlib.Path(path).read_bytes())

    def reseed(self, seed: int) -> None:  # noqa: B027
        """Seeds the generator of a game just loaded, if its saves do not hold the generator."""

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
    global _server
    _server = _Server(engine)
    _server.answer_all()


def ask(phase: str | None = None, choices: Iterable[Any] | None = None) -> Any:
    """Reports the position and returns the next decision. Call it anywhere in `run` or `apply`.

    `phase` and `choices` take the place of the observation's `phase` and `legal`. A decision that
    is not among the choices is refused for you.
    """
    return _playing().ask(phase, choices, sys._getframe(1))


def refuse(why: str) -> None:
    """Refuses the last decision without leaving the game's loop, which then asks again."""
    _playing().reject(Refused(why))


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
    def load(
        cls, path: str | os.PathLike[str], version: str, save: str | bytes, seed: int | None = None
    ) -> Journal:
        """Begins the journal of a game loaded from `save`. Fails if the file exists.

        Give `seed` if the game seeds its generator anew after loading.
        """
        seeded = {} if seed is None else {"quiver": 2, "seed": seed}
        return cls(path, {"version": version, **_save_member(save), **seeded})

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
    def __init__(self, engine: type[Engine]) -> None:
        self._engine = engine
        self._debugged = bool(os.environ.get("QUIVER_REQUESTS"))
        requests, self._replies = _open_files() if self._debugged else _claim_streams(self)
        self._lines: Iterator[bytes] = filter(bytes.strip, requests)
        self._stop = os.environ.get("QUIVER_STOP") if self._debugged else None
        self._game: Engine | None = None
        self._step, self._step_number = Step(), 0
        self._rejection: BaseException | None = None
        self._put_back: bytes | None = None
        self._asks_while_leaving = 0
        self._leaving = self.may_ask = False
        threading.excepthook = self._on_thread_failure

    @property
    def game(self) -> Engine:
        if self._game is None:
            raise RuntimeError("no game is in progress: start or load one")
        return self._game

    def answer_all(self) -> None:
        while line := self._put_back or next(self._lines, None):
            self._put_back, self._leaving, self._asks_while_leaving = None, False, 0
            with contextlib.suppress(_Abandoned):
                self._reply(functools.partial(self._answer, line))

    def ask(self, phase: str | None, choices: Iterable[Any] | None, caller: FrameType) -> Any:
        if self._leaving:
            self._leave_again()
        legal = None if choices is None else json.loads(_encode(list(choices), "/legal"))
        self.may_ask = False
        try:
            self._reply(lambda: self._observe(phase=phase, legal=legal))
            request = self._next_decision(legal)
        finally:
            self.may_ask = True
        if self._begin_step(request):
            _stop_in(caller, self._step_number)
        return request.get("decision")

    def reject(self, error: BaseException) -> None:
        """Makes this the next reply, whatever the game goes on to do."""
        self._rejection = self._rejection or error

    def _next_decision(self, legal: list[Any] | None) -> dict[str, Any]:
        for line in self._lines:
            try:
                request = _present(json.loads(line))
            except Exception:  # The reply says what is wrong with it.
                request = {}
            if request.get("op") in ("start", "load", "undo"):
                self._put_back = line
                break
            if request.get("op") == "apply":
                if legal is None or any(_same(request.get("decision"), one) for one in legal):
                    return request
                self.reject(Refused("that is not one of the choices"))
                self._reply(dict)
            else:
                self._reply(functools.partial(self._answer, line))
        self._leaving = True
        raise _Abandoned

    def _leave_again(self) -> NoReturn:
        self._asks_while_leaving += 1
        if self._asks_while_leaving < _ASKS_WHILE_LEAVING:
            raise _Abandoned
        if self._put_back:
            print(_STUBBORN, file=sys.stderr, flush=True)
        os._exit(1 if self._put_back else 0)

    def _on_thread_failure(self, failure: threading.ExceptHookArgs) -> None:
        if isinstance(failure.exc_value, Exception):
            self.reject(failure.exc_value)

    def _reply(self, answer: Callable[[], dict[str, Any]]) -> None:
        error: BaseException | None = None
        try:
            reply = _encode(answer())
        except Exception as raised:
            error = raised
        if error is not None and type(error).__name__ == "BdbQuit":
            self._rejection = RuntimeError(_NO_TERMINAL).with_traceback(error.__traceback__)
            if self._debugged:
                self._lines, self._leaving = iter(()), True
        error, self._rejection = self._rejection or error, None
        if self._leaving:
            raise _Abandoned
        if isinstance(error, Refused):
            reply = _rejection("refused", str(error) or "no reason given")
        elif error is not None:
            traceback.print_exception(error)
            reply = _rejection("error", _describe(error))
        for log in (sys.stdout, sys.stderr):
            with contextlib.suppress(AttributeError, ValueError):  # The game may have closed it.
                log.flush()
        self._replies.write(_MARKER + reply + b"\n")
        self._replies.flush()

    def _answer(self, line: bytes) -> dict[str, Any]:
        request = _present(json.loads(line))
        match request.get("op"):
            case "hello":
                return self._hello()
            case "start" | "load":
                self._begin_game(request)
                self._run()
            case "undo":
                self._call(request, self.game.undo)
                self._run()
            case "apply":
                self._apply(self.game, request)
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
        seen = self._observe()
        return {"result": "over"} | seen if seen and self._has_loop() else seen

    def _defines(self, method: str) -> bool:
        return getattr(self._engine, method) is not getattr(Engine, method)

    def _has_loop(self) -> bool:
        """A game with `apply` may well have a method of its own called `run`."""
        return self._defines("run") and not self._defines("apply")

    def _hello(self) -> dict[str, Any]:
        engine = self._engine
        offers = _METHODS_FOR_CAPABILITY.items()
        can = [name for name, methods in offers if any(map(self._defines, methods))]
        if engine.rolls:
            can.append("rolls")
        name = engine.name or engine.__name__
        hello = {"protocol": _PROTOCOL, "name": name, "version": engine.version, "can": sorted(can)}
        return hello | _present({"phases": engine.phases or None, "marks": engine.marks or None})

    def _begin_game(self, request: dict[str, Any]) -> None:
        self._game = None
        game = self._engine()
        if request["op"] == "start":
            setup, seed = request.get("setup", {}), request.get("seed", 1)
            self._call(request, game.start, setup, seed, self._step)
        elif "file" in request:
            self._call(request, game.load_file, request["file"])
        elif "save_base64" in request:
            self._call(request, game.load, base64.b64decode(request["save_base64"]))
        else:
            self._call(request, game.load, request["save"].encode())
        if request["op"] == "load" and "seed" in request:
            game.reseed(request["seed"])
        if "seat" in request:
            game.take_seat(request["seat"])
        self._game = game

    def _apply(self, game: Engine, request: dict[str, Any]) -> None:
        if self._has_loop():
            raise Refused("the game is over")
        self.may_ask = True
        try:
            self._call(request, game.apply, request.get("decision"), self._step)
        finally:
            self.may_ask = False

    def _run(self) -> None:
        """Runs the game's own loop, if it has one. A loop that fails takes its game with it."""
        if not self._has_loop():
            return
        self.may_ask = True
        try:
            self.game.run(self._step)
        except SystemExit as ending:
            if ending.code:
                raise
        except Exception:
            self._game = self._game if self._leaving else None
            raise
        finally:
            self.may_ask = False

    def _begin_step(self, request: dict[str, Any]) -> bool:
        """Says whether a debugger should stop before it."""
        self._step._begin(request.get("rolls", ()), request.get("rolls_for", ()))
        self._step_number = 0 if request["op"] in ("start", "load") else self._step_number + 1
        return str(self._step_number) == self._stop

    def _call(self, request: dict[str, Any], method: Callable[..., None], *arguments: Any) -> None:
        if self._begin_step(request):
            _stop_before(self._step_number, method, arguments)
        else:
            method(*arguments)

    def _mirror(self, request: dict[str, Any]) -> dict[str, Any]:
        for what in ("setup", "save", "decision", "observation"):
            if what in request:
                game = self._engine() if self._game is None else self._game
                return {what: game.mirror(what, request[what])}
        raise ValueError("mirror needs setup, save, decision or observation")

    def _observe(self, **question: Any) -> dict[str, Any]:
        if self._rejection or self._leaving:
            return {}
        observation = self.game.observe()
        if not isinstance(observation, Observation):
            raise TypeError(f"observe must return an Observation, not {type(observation).__name__}")
        events = {"rolls": self._step.rolls or None, "marks": self._step.marks or None}
        return _present(vars(observation) | events | _present(question))


_server: _Server | None = None


def _playing() -> _Server:
    if _server is None or not _server.may_ask:
        raise RuntimeError("ask and refuse belong in run or apply, under serve")
    return _server


class _NobodyTypes(io.RawIOBase):
    """Standard input, on which a prompt that was never turned into `ask` fails its step."""

    def __init__(self, server: _Server) -> None:
        self._server = server

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, _: Any) -> NoReturn:
        error = EOFError(_FORGOTTEN_PROMPT)
        self._server.reject(error)
        raise error


def _needs_pdb(step: int) -> bool:
    """Hands over to the user's own debugger, if there is one or one is awaited."""
    waits = bool(os.environ.get("QUIVER_WAIT"))
    if waits:
        waiting = f"Process {os.getpid()} is waiting before step {step}."
        print(waiting, "Attach a debugger, then press Enter.", file=sys.stderr, flush=True)
        sys.stdin.readline()
    if sys.gettrace() or _has_own_breakpoints():
        breakpoint()
        return False
    return not waits


def _stop_before(step: int, method: Callable[..., None], arguments: Sequence[Any]) -> None:
    if not _needs_pdb(step):
        return method(*arguments)
    import pdb

    # As `pdb.runcall`, which would take `quit` for the end of the step.
    debugger = pdb.Pdb()
    debugger.reset()
    sys.settrace(debugger.trace_dispatch)
    try:
        return method(*arguments)
    finally:
        sys.settrace(None)


def _stop_in(caller: FrameType, step: int) -> None:
    if _needs_pdb(step):
        import pdb

        pdb.Pdb().set_trace(caller)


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


def _claim_streams(server: _Server) -> tuple[BinaryIO, BinaryIO]:
    """Keeps the standard streams for the protocol, out of reach of the game and its C libraries."""
    sys.stdout.flush()
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    sys.stdin = io.TextIOWrapper(io.BufferedReader(_NobodyTypes(server)), encoding="utf-8")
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


def _as_bytes(save: str | bytes) -> bytes:
    return save.encode() if isinstance(save, str) else save


def _same(one: Any, other: Any) -> bool:
    """As JSON compares: in Python, `True == 1`."""
    if one != other:
        return False
    if isinstance(one, dict):
        return all(_same(member, other[name]) for name, member in one.items())
    if isinstance(one, list):
        return all(map(_same, one, other))
    return isinstance(one, bool) == isinstance(other, bool)


_ENCODER = json.JSONEncoder(allow_nan=False, ensure_ascii=False, separators=(",", ":"))


def _encode(value: Any, path: str = "") -> bytes:
    try:
        # The quick way to learn that it holds no subclass, whose own fields json would drop.
        marshal.dumps(value)
        return _ENCODER.encode(value).encode()
    except (TypeError, ValueError, RecursionError):
        return _ENCODER.encode(_plain(value, path, [])).encode()


def _plain(value: Any, path: str, holders: list[int]) -> Any:
    """Turns the game's own objects into JSON values, or says where that cannot be done."""
    if isinstance(value, enum.Enum):
        return _plain(value.value, path, holders)
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"{path} is {value}, which is not a JSON number")
    if value is None or type(value) in (str, int, float, bool):
        return value
    if id(value) in holders or len(holders) > _DEEPEST:
        raise ValueError(f"{path} holds itself, or is nested too deeply for JSON: report an id")
    holders = [*holders, id(value)]

    def members(parts: Any) -> dict[Any, Any]:
        return {name: _plain(part, f"{path}/{name}", holders) for name, part in parts}

    if isinstance(value, str | int | float):
        items: Any = value
    elif isinstance(value, dict):
        items = members(value.items())
    elif isinstance(value, list | tuple):
        items = list(members(enumerate(value)).values())
    elif dataclasses.is_dataclass(value):
        return members(_fields(value, path).items())
    elif hasattr(value, "tolist"):
        return _plain(value.tolist(), path, holders)
    elif isinstance(value, set | frozenset):
        raise TypeError(f"{path} is a set, whose order changes from run to run: report sorted(...)")
    else:
        kind = type(value).__name__
        raise TypeError(f"{path} is a {kind}, not a JSON value: report a dict, list or text")
    # A decision is the value that the game is given, so only the state gains members.
    fields = _fields(value, path) if _is_state(path) and type(value) not in (dict, list) else {}
    return members(fields.items()) | {"$items": items} if fields.keys() - {"$type"} else items


def _is_state(path: str) -> bool:
    return (path + "/").startswith("/state/")


def _fields(value: Any, path: str) -> dict[str, Any]:
    declared = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
    fields = {field.name: getattr(value, field.name) for field in declared}
    if not _is_state(path):
        return fields
    kind: Any = type(value)
    names, names_its_class = _shape(kind)
    for name in [*names, *getattr(value, "__dict__", ())]:
        is_cache = isinstance(getattr(kind, name, None), functools.cached_property)
        if hasattr(value, name) and not is_cache and not name.startswith("__"):
            fields[name] = getattr(value, name)
    return {"$type": kind.__name__} | fields if names_its_class or not fields else fields


@functools.cache
def _shape(kind: Any) -> tuple[list[str], bool]:
    """A class's slots, and whether it derives from another of the game's, as its siblings may."""
    own = [c for c in kind.__mro__ if c.__module__.partition(".")[0] not in sys.stdlib_module_names]
    slots = [name for c in own for name, it in vars(c).items() if type(it) is MemberDescriptorType]
    return slots, len(own) > 1


def _rejection(kind: str, message: str) -> bytes:
    return _encode({kind: message.encode(errors="backslashreplace").decode()})


def _describe(error: BaseException) -> str:
    """Names the error and the last place in the game's own code that it passed through."""
    library = os.path.dirname(os.__file__)
    libraries = (__file__, os.path.join(library, "json", ""), os.path.join(library, "bdb.py"))
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(libraries)]
    place = f" at {os.path.basename(own[-1].filename)}:{own[-1].lineno}" if own else ""
    return f"{type(error).__name__}: {error}{place}"
