"""A `tilejudge worker` of a test's own."""
import os
import signal
import subprocess

from server import PROGRAM, wait_for


class Worker:
    def __init__(self, folder, url, token, *options, prefix=()):
        self.cache, self.log, self.process = folder / "cache", folder / "worker.log", None
        self.command = [str(word) for word in (*prefix, PROGRAM, "worker", "--workers", 1, *options)]
        self.environment = {key: os.environ[key] for key in os.environ if not key.lower().endswith("_proxy")}
        self.environment.update(TILEJUDGE_SERVER=url, TILEJUDGE_TOKEN=token, TILEJUDGE_CACHE=str(self.cache))
        folder.mkdir(parents=True, exist_ok=True)

    def start(self):
        with open(self.log, "a") as log:
            self.process = subprocess.Popen(self.command, env=self.environment, stdin=subprocess.DEVNULL,
                                            stderr=log)
        return self

    def wait(self):
        process, self.process = self.process, None
        return process.wait(timeout=300)

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.wait()

    def await_log(self, text):
        wait_for(lambda: text in self.log.read_text() or self.process.poll() is not None, text)
        assert text in self.log.read_text()

    def __enter__(self):
        self.start().await_log("at speed")
        return self

    def __exit__(self, *failure):
        if self.process:
            assert self.stop() == 0, self.log.read_text()
