"""`idiom-spark serve` as a process of its own."""

import http.client
import json
import re
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import dataclass
from urllib.parse import urlencode


@dataclass
class Server:
    process: subprocess.Popen
    port: int

    @property
    def address(self):
        return f"http://127.0.0.1:{self.port}/"

    def request(self, method, path, body=None, headers=()):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body, dict(headers))
            response = connection.getresponse()
            content = response.read().decode()
            return response.status, json.loads(content) if content.startswith("{") else content

    def get(self, name, **values):
        status, answer = self.request("GET", f"/api/{name}?{urlencode(values)}")
        assert status == 200, answer
        return answer

    def post(self, name, **values):
        return self.request("POST", f"/api/{name}", json.dumps(values), {"Content-Type": "application/json"})


@contextmanager
def served(out):
    words = [sys.executable, "-m", "idiom_spark", "serve", str(out), "--port", "0"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process, int(re.search(r"http://127\.0\.0\.1:(\d+)/", process.stdout.readline())[1]))
        finally:
            process.kill()
