"""A server that a drill starts, kills and starts again, always on the same loopback port."""

import os
import subprocess

from servers import accepts, free_port, wait_until


class Service:
    def __init__(self, command, log, **variables):
        """`{port}` in the command, and $PORT, are the port. All output goes to the file `log`."""
        self.port, self.log = free_port(), log
        self.url = f"http://127.0.0.1:{self.port}"
        self._command = [str(word).format(port=self.port) for word in command]
        self._environment = os.environ | {name: str(value) for name, value in variables.items()}

    def start(self):
        with self.log.open("ab") as output:
            environment = self._environment | {"PORT": str(self.port)}
            self.process = subprocess.Popen(self._command, stdout=output, stderr=output, env=environment)
        try:
            wait_until(lambda: accepts(self.port), self.process)
        except RuntimeError as error:
            self.kill()
            raise RuntimeError(self.log.read_text()) from error
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self, *_):
        self.process.terminate()
        self.process.wait()

    __enter__, __exit__ = start, stop
