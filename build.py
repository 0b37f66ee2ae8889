"""Build, serve, test or benchmark turntax. Sets up what is missing; needs only Python and Node.

python build.py [--out DIR]       write the static site (dist/ by default); --url says where it will be served
python build.py serve [--port N]  build it and serve it on loopback
python build.py test [ARGS]       lint, types, layers and tests; ARGS go to pytest
python build.py bench [ARGS]      start-up and response figures beside stock `panel convert`, and a real engine
python build.py fit               refit the estimate to the published speeds, and rewrite its figures in docs/
python build.py prices            rewrite the hosted models' prices from the pinned genai-prices
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# The fit's matrices are so small that numpy's threads only slow it down.
ENV = {**os.environ, "PYTHONPATH": str(ROOT / "app"), "OPENBLAS_NUM_THREADS": "1"}
BUILD_NEEDS = (3, 11)
PANEL_NEEDS = (3, 12)


def run(*command: object, cwd: "Path | None" = ROOT) -> None:
    """Run a command in view, and exit with its status if it fails."""
    if status := subprocess.run([str(word) for word in command], cwd=cwd, env=ENV, check=False).returncode:
        sys.exit(status)


def set_up(what: str, *command: object) -> None:
    """Run a set-up step quietly. A failure is named in one line."""
    print(f"{what}...", file=sys.stderr, flush=True)
    done = subprocess.run([str(word) for word in command], cwd=ROOT, capture_output=True, text=True, check=False)
    if done.returncode:
        lines = [line for line in (done.stdout + done.stderr).splitlines() if line and "complete log" not in line]
        sys.exit(f"{what} failed: {lines[-1] if lines else done.returncode}")


def succeeds(*command: object) -> bool:
    """Whether a command exists and exits with 0."""
    words = [str(word) for word in command]
    return bool(shutil.which(words[0])) and not subprocess.run(words, cwd=ROOT, capture_output=True).returncode


def is_at_least(python: object, version: "tuple[int, int]") -> bool:
    """Whether that interpreter runs and is new enough."""
    return succeeds(python, "-c", f"import sys; sys.exit(sys.version_info < {version})")


def find_python(version: "tuple[int, int]") -> str:
    """An interpreter for .venv: one that can run Panel if there is any, so that one environment serves all commands."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    names = ["python3.13", sys.executable, "python3.12", "python3.14", "python3", "python3.11"]
    names += map(str, sorted(pyenv.glob("versions/3.1[2-9]*/bin/python"), reverse=True))
    found = next((name for least in (PANEL_NEEDS, version) for name in names if is_at_least(name, least)), None)
    return found or sys.exit(f"This needs Python {version[0]}.{version[1]} or later, and none was found.")


def once(stamp: Path, wanted: str, what: str, *command: object) -> None:
    """A set-up step, unless its stamp says that it was done for the same pins."""
    if not stamp.is_file() or stamp.read_text(encoding="utf-8") != wanted:
        set_up(what, *command)
        stamp.write_text(wanted, encoding="utf-8")


def prepare(development: bool) -> None:
    """Make .venv hold what the build needs, and for development Panel and the test tools too."""
    npm = shutil.which("npm")
    if not (npm and shutil.which("node")):
        sys.exit("This needs Node.js 20 or later with npm, and they are not on PATH.")
    version = PANEL_NEEDS if development else BUILD_NEEDS
    if not (is_at_least(PYTHON, version) and any(PYTHON.parent.glob("pip*"))):
        set_up("Making .venv", find_python(version), "-m", "venv", "--clear", VENV)
    pins = "".join(path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("requirements*.txt")))
    install = (PYTHON, "-m", "pip", "install")
    if development:
        once(
            VENV / "development.stamp", pins, "Installing Panel and the test tools", *install, "-r", "requirements.txt"
        )
        lock = (ROOT / "package-lock.json").read_text(encoding="utf-8")
        once(ROOT / "node_modules" / ".stamp", lock, "Installing the npm packages", npm, "ci", "--ignore-scripts")
    else:
        jinja = re.findall(r"^(?:Jinja2|MarkupSafe)==.*", pins, re.MULTILINE)
        once(VENV / "build.stamp", pins, "Installing Jinja", *install, *jinja)


def prepare_browser() -> None:
    """Make sure of a Chromium: one on PATH, else Playwright's, else Debian's when root."""
    check = (PYTHON, "-m", "tests.browser.chromium")
    if succeeds(*check):
        return
    print("Installing a browser...", file=sys.stderr, flush=True)
    if succeeds(PYTHON, "-m", "playwright", "install", "chromium") and succeeds(*check):
        return
    if shutil.which("apt-get") and os.geteuid() == 0:
        succeeds("apt-get", "update")
        set_up("Installing Debian's Chromium", "apt-get", "install", "-y", "--no-install-recommends", "chromium")
    if not succeeds(*check):
        sys.exit(f"No working Chromium was found. Run: {PYTHON} -m playwright install --with-deps chromium")


def main(arguments: "list[str]") -> None:
    """Run the command that the arguments name."""
    command, rest = (arguments[0], arguments[1:]) if arguments and arguments[0][:1] != "-" else ("build", arguments)
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
    elif command in ("build", "serve"):
        prepare(development=False)
        cli = "import sys; from turntax.cli import main; sys.exit(main())"
        out = ["--out", ROOT / "dist"] if command == "build" else []  # an --out among the arguments wins
        run(PYTHON, "-c", cli, command, *out, *rest, cwd=None)
    elif command == "fit":
        prepare(development=True)
        run(PYTHON, "-m", "turntax.catalog.fitting")
    elif command == "prices":
        prepare(development=True)
        run(PYTHON, "-m", "turntax.catalog.pricing")
    elif command in ("test", "bench"):
        prepare(development=True)
        prepare_browser()
        if command == "bench":
            run(PYTHON, "-m", "tests.bench", *rest)
            return
        for check in (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"]):
            run(PYTHON, "-m", *check)
        run(PYTHON.with_name("lint-imports"), "--no-cache")
        run(PYTHON, "-m", "pytest", *rest)
    else:
        print(
            f"Unknown command {command!r}. Choose serve, test, bench, fit or prices, or none to build.", file=sys.stderr
        )
        sys.exit(2)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
