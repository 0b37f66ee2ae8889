import os
import signal
import subprocess
import sys

import pytest

from turntax.assets import ROOT


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_ends_a_build_without_a_traceback(tmp_path):
    npm = tmp_path / "npm"
    npm.write_text("#!/bin/sh\nkill -INT 0\n")  # as a terminal does: to the build's own group of processes
    npm.chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}", "TURNTAX_CACHE": str(tmp_path)}
    command = [sys.executable, ROOT / "build.py", "--out", tmp_path / "site"]
    done = subprocess.run(
        command,
        env=environment,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's background job ignores it
        capture_output=True,
        text=True,
        check=False,
    )
    assert "Downloading the npm packages" in done.stderr
    assert (done.returncode, "Traceback" in done.stderr) == (130, False)
    assert not (tmp_path / "site").exists()
