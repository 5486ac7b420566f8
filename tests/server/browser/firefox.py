"""Drives an installed Firefox by WebDriver BiDi. Playwright works only with a build of its own."""

import json
import shutil
import subprocess
import time
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

PATIENCE_SECONDS = 60
ENTER = "\ue007"
# It resolves no name, so it reaches nothing but the tests' own server.
PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "ui.prefersReducedMotion": 1,
}


@contextmanager
def firefox(profile):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "Install Firefox, and put it on the PATH."
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            announced = profile / "WebDriverBiDiServer.json"
            server = json.loads(
                _awaited(lambda: announced.exists() and announced.read_text(), "Firefox")
            )
            address = f"ws://{server['ws_host']}:{server['ws_port']}/session"
            with connect(
                address, proxy=None, max_size=None, open_timeout=PATIENCE_SECONDS
            ) as socket:
                yield Tab(socket)
        finally:
            process.terminate()


class Tab:
    def __init__(self, socket):
        self._socket, self._numbers, self.errors = socket, count(), []
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._id = self._call("browsingContext.create", type="tab")["context"]
        self._call(
            "browsingContext.setViewport", context=self._id, viewport={"width": 1280, "height": 800}
        )

    def go(self, url):
        self._call("browsingContext.navigate", context=self._id, url=url, wait="complete")

    def find(self, selector, text=""):
        """Waits for an element that has this text."""
        candidates = f"[...document.querySelectorAll({json.dumps(selector)})]"
        script = f"{candidates}.find(element => element.textContent.includes({json.dumps(text)}))"
        return _awaited(lambda: self._evaluate(script).get("sharedId"), f"{selector} {text}")

    def value(self, script):
        return self._evaluate(script)["value"]

    def click(self, selector, text=""):
        origin = {"type": "element", "element": {"sharedId": self.find(selector, text)}}
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": origin}
        self._act(
            "pointer", [move, *({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up"))]
        )

    def type(self, keys):
        self._act(
            "key", [{"type": f"key{way}", "value": key} for key in keys for way in ("Down", "Up")]
        )

    def _act(self, device, actions):
        sequence = {"type": device, "id": device, "actions": actions}
        self._call("input.performActions", context=self._id, actions=[sequence])

    def _evaluate(self, script):
        target = {"context": self._id}
        return self._call("script.evaluate", expression=script, target=target, awaitPromise=True)[
            "result"
        ]

    def _call(self, method, **params):
        self._socket.send(
            json.dumps({"id": next(self._numbers), "method": method, "params": params})
        )
        while (message := json.loads(self._socket.recv(PATIENCE_SECONDS)))["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]


def _awaited(look, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        assert time.monotonic() < deadline, f"{what} never appeared."
        time.sleep(0.05)
    return found
