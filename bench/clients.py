"""The debugger's four front ends, each driven through pipes as its users drive it."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from bench.harness import BIN, Command


class Client:
    """`run` returns the answer once a request is done, and raises if it has failed."""

    def __init__(self, command: Command, **variables: str) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        env=os.environ | variables)
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout

    def run(self, request: str) -> str:
        raise NotImplementedError

    def time(self, requests: list[str]) -> float:
        """In milliseconds."""
        start = time.perf_counter()
        for request in requests:
            self.run(request)
        return (time.perf_counter() - start) * 1000

    def send(self, text: str) -> None:
        self.input.write(text.encode())
        self.input.flush()

    def read_to(self, *starts: bytes) -> str:
        lines = []
        for line in self.output:
            lines.append(line)
            if line.startswith(starts):
                return b"".join(lines).decode()
        raise RuntimeError(f"the debugger has ended: {b''.join(lines[-5:]).decode()}")

    def get_cpu_seconds(self) -> float:
        """Of all its threads. The clock's id is that which clock_getcpuclockid gives."""
        return time.clock_gettime(~self.process.pid << 3 | 2)

    def get_peak_mib(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024

    def close(self) -> None:
        self.process.communicate()


class CommandLine(Client):
    def __init__(self, **variables: str) -> None:
        super().__init__([BIN / "msdebug", "--batch", "--no-lldbinit", "-s", "/dev/stdin"],
                         **variables)

    def run(self, request: str) -> str:
        self.send(f"{request}\n# done\n")
        return self.read_to(b"(msdebug) # done")


class Mi(Client):
    def __init__(self, command: Command = (BIN / "msdebug-mi", "-nx"), **variables: str) -> None:
        super().__init__(command, **variables)

    def run(self, request: str) -> str:
        self.send(request + "\n")
        answer = self.read_to(b"^done", b"^error", b"*stopped")
        if "^error" in answer:
            raise RuntimeError(f"{request}: {answer}")
        return answer


class Dap(Client):
    """A request is its name and its arguments as JSON, in which $thread, $frame and $locals are
    the latest such ids. A name that ends with `!` waits for a stop, and one that ends with `&`
    only until breakpoints are taken.
    """

    def __init__(self, **variables: str) -> None:
        super().__init__([BIN / "msdebug-dap"], **variables)
        self.sequence = 0
        self.ids: dict[str, int] = {}

    def run(self, request: str) -> str:
        request = re.sub(r"\$(thread|frame|locals)", lambda name: str(self.ids[name[1]]), request)
        name, _, arguments = request.partition(" ")
        self.sequence += 1
        text = json.dumps({"seq": self.sequence, "type": "request", "command": name.rstrip("!&"),
                           "arguments": json.loads(arguments or "{}")})
        self.send(f"Content-Length: {len(text)}\r\n\r\n{text}")
        awaited = {"!": "stopped", "&": "initialized"}.get(name[-1], self.sequence)
        while True:
            message = json.loads(self.output.read(int(self.read_to(b"\r\n").split()[1])))
            if message.get("success") is False:
                raise RuntimeError(f"{request}: {message}")
            self.note_ids(message.get("body") or {})
            if awaited in (message.get("event"), message.get("request_seq")):
                return str(message)

    def note_ids(self, body: dict[str, Any]) -> None:
        if body.get("threadId") and body.get("reason"):
            self.ids["thread"] = body["threadId"]
        if body.get("stackFrames"):
            self.ids["frame"] = body["stackFrames"][0]["id"]
        if body.get("scopes"):
            self.ids["locals"] = body["scopes"][0]["variablesReference"]

    def close(self) -> None:
        self.run("disconnect")
        super().close()


class Python(Client):
    """A request is a statement."""

    LOOP = "import sys\nfor line in sys.stdin: exec(line); print('# done', flush=True)"

    def __init__(self, **variables: str) -> None:
        path = subprocess.check_output([BIN / "msdebug", "-P"], text=True).strip()
        super().__init__([sys.executable, "-c", self.LOOP], PYTHONPATH=path, **variables)

    def run(self, request: str) -> str:
        self.send(request + "\n")
        return self.read_to(b"# done")
