"""A real Dask scheduler and worker processes, on loopback."""

import json
import os
import subprocess
import sys
import time

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline, "the cluster did not get there"
        time.sleep(0.02)
    return found


class Cluster:
    def __init__(self, folder, **environment):
        self.folder, self.processes, file = folder, [], folder / "scheduler.json"
        self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", file, **environment)
        self.address = json.loads(wait_for(lambda: file.exists() and file.read_text().strip()))["address"]

    def start(self, *arguments, **environment):
        log = self.folder / f"{len(self.processes)}.log"
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        with log.open("w") as file:
            process = subprocess.Popen(
                command, cwd=self.folder, env=os.environ | environment, stdout=file, stderr=file
            )
        process.log = log
        self.processes.append(process)
        return process

    def worker(self, threads=1, *more, **environment):
        flags = ["--no-nanny", "--nthreads", str(threads), "--local-directory", self.folder, *more]
        process = self.start("worker", self.address, *flags, **environment)
        wait_for(lambda: "Registered to" in process.log.read_text())
        return process

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()
