"""Drives `quiver debug` through a terminal, as a person would. Usage: debuggers.py SESSION...

Run it in a project that `quiver init --language` wrote. The variable QUIVER names the program.
"""

import os
import pathlib
import pty
import re
import select
import signal
import subprocess
import sys
import time

QUIVER = os.environ["QUIVER"]
PATIENCE = 120
PLAY = "debugged.jsonl"
# Step 3 is the first wrong one. There are 18 stones before it.
LINES = ['{"quiver":1}', *(f'{{"decision":{{"take":{take}}}}}' for take in (1, 2, 7, 1))]
GDB = ["gdb", "-q", "-nx", "-iex", "set debuginfod enabled off"]
STONES_IN = {"adapter.c": "stones", "adapter.pas": "this^.Stones", "src/main.rs": "self.stones"}
REFUSED = "The engine refused step 3: take one to three"


class Terminal:
    def __init__(self, *command):
        self.unread = self.shown = ""
        self.pid, self.device = pty.fork()
        if self.pid == 0:
            os.execvpe(command[0], command, os.environ | {"TERM": "dumb", "NO_COLOR": "1"})

    def expect(self, pattern):
        deadline = time.monotonic() + PATIENCE
        while not (found := re.search(pattern, self.unread)):
            text = self.read(deadline)
            if not text:
                os.killpg(self.pid, signal.SIGKILL)
                sys.exit(f"FAILED: no {pattern!r} in what the terminal last showed:\n{self.shown}")
            self.unread += text
            self.shown += text
        self.unread = self.unread[found.end() :]
        return found

    def read(self, deadline):
        try:
            ready, _, _ = select.select([self.device], [], [], max(0, deadline - time.monotonic()))
            return os.read(self.device, 4096).decode(errors="replace") if ready else ""
        except OSError:  # Linux says so when the other end has closed.
            return ""

    def answer(self, prompt, line):
        self.expect(prompt)
        os.write(self.device, line.encode() + b"\n")

    def ends(self, last_words):
        self.expect(last_words)
        assert os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1]) == 0, self.shown


def debug(*arguments):
    terminal = Terminal(QUIVER, "debug", PLAY, *arguments)
    terminal.expect(r"Stopping before step 3: \{\"take\":7\}")
    return terminal


def pdb():
    terminal = debug()
    terminal.answer(r"adapter.py\(\d+\)apply\(\)[\s\S]*\(Pdb\) ", "p self.stones, decision")
    terminal.answer(r"\(18, \{'take': 7\}\)[\s\S]*\(Pdb\) ", "continue")
    terminal.ends(REFUSED)


def pdb_quit():
    terminal = debug()
    terminal.answer(r"\(Pdb\) ", "quit")
    terminal.ends("The session ended before step 3 was played")


def own_breakpoint():
    adapter = pathlib.Path("adapter/adapter.py")
    sound, check = adapter.read_text(), "if decision not in"
    for call in ("breakpoint()", "import pdb; pdb.set_trace()"):
        adapter.write_text(sound.replace(check, f"if self.stones == 20: {call}\n        {check}"))
        added = subprocess.run([QUIVER, "add", PLAY], capture_output=True, text=True, check=False)
        advice = r"breakpoint.*`quiver debug CASE`.*adapter.py:\d+"
        assert re.search(advice, added.stdout + added.stderr), added

        terminal = debug("--step", "3")
        for stones in (20, 18):
            terminal.answer(r"\(Pdb\) ", "p self.stones")
            terminal.expect(rf"\n{stones}\r")
            terminal.answer(r"\(Pdb\) ", "continue")
        terminal.ends(REFUSED)
    adapter.write_text(sound)


def inspector():
    terminal = debug()
    for _ in range(2):
        terminal.answer(r"(break|step) in adapter/quiver-adapter.mjs[\s\S]*debug> ", "step")
    terminal.answer(r"in adapter/adapter.mjs[\s\S]*debug> ", "exec this.stones * 100 + 7")
    terminal.answer(r"1807[\s\S]*debug> ", "cont")
    terminal.ends(REFUSED)


def inspector_exit():
    terminal = debug()
    terminal.answer(r"break in[\s\S]*debug> ", ".exit")
    terminal.ends(REFUSED)


def no_terminal():
    command = [QUIVER, "debug", PLAY]
    subprocess.run(command, input=b"", capture_output=True, timeout=PATIENCE, check=True)


def look_in_gdb(terminal):
    """From the helper's stop, goes on into the game's own function, and checks the position."""
    sources = (pathlib.Path("adapter", name) for name in STONES_IN)
    source = next(source for source in sources if source.exists())
    lines = source.read_text().splitlines()
    line = next(n for n, text in enumerate(lines, 1) if "take one to three of" in text)
    stones = STONES_IN[source.relative_to("adapter").as_posix()]
    terminal.answer(r"SIGTRAP[\s\S]*\(gdb\) ", f"break {source.name}:{line}")
    terminal.answer(r"\(gdb\) ", "continue")
    terminal.answer(r"Breakpoint 1, [\s\S]*\(gdb\) ", f"print {stones}")
    terminal.answer(r"= 18\b[\s\S]*\(gdb\) ", "continue")
    terminal.answer(r"exited normally[\s\S]*\(gdb\) ", "quit")


def gdb(program="--args"):
    terminal = debug("--", *GDB, program)
    terminal.answer(r"\(gdb\) ", "run")
    look_in_gdb(terminal)
    terminal.ends(REFUSED)


def gdb_attach():
    terminal = debug("--wait")
    process = terminal.expect(r"Process (\d+) is waiting before step 3")[1]
    other = Terminal(*GDB, "-p", process)
    other.answer(r"\(gdb\) ", "continue")
    terminal.answer("press Enter", "")
    look_in_gdb(other)
    other.ends("")
    terminal.ends(REFUSED)


def jdb():
    terminal = debug("--", "jdb", "-classpath", "adapter/classes", "Adapter")
    terminal.answer("> ", "stop in quiver.Quiver.beforeStep")
    terminal.answer("> ", "run")
    terminal.answer(r"Breakpoint hit[\s\S]*main\[1\] ", "stop in Adapter.apply")
    terminal.answer(r"main\[1\] ", "cont")
    terminal.answer(r"Adapter.apply\(\), line[\s\S]*main\[1\] ", "print stones")
    terminal.answer(r"stones = 18[\s\S]*main\[1\] ", "cont")
    terminal.ends(REFUSED)


SESSIONS = {
    "pdb": pdb,
    "pdb-quit": pdb_quit,
    "breakpoint": own_breakpoint,
    "inspector": inspector,
    "inspector-exit": inspector_exit,
    "no-terminal": no_terminal,
    "gdb": gdb,
    "gdb-rust": lambda: gdb(os.environ["CARGO_TARGET_DIR"] + "/debug/adapter"),
    "gdb-attach": gdb_attach,
    "jdb": jdb,
}

pathlib.Path(PLAY).write_text("\n".join(LINES) + "\n")
for name in sys.argv[1:]:
    SESSIONS[name]()
    print(f"{name}: ok")
