import subprocess
import sys
import tomllib
import zipfile

from turntax.assets import ROOT, STATIC
from turntax.site import parts
from turntax.site.tools import files_in


def test_the_wheel_holds_all_that_a_build_needs(tmp_path):
    command = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "-q", "-w", tmp_path, ROOT]
    subprocess.run(command, check=True)
    names = set(zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist())
    wanted = {"package.json", "package-lock.json", "requirements-browser.txt", *files_in(ROOT / "app/turntax")}
    assert {f"turntax/{name}" for name in wanted | {f"static/{name}" for name in files_in(STATIC)}} <= names


def test_the_host_gets_the_same_panel_as_the_browser():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    host_only = set(project["optional-dependencies"]["panel"]) - set(parts.browser_requirements())
    assert host_only == {"linkify-it-py<3"}  # the browser renders no Markdown


def test_the_model_and_the_build_need_no_panel():
    script = "import sys, turntax, turntax.cli, turntax.site; print({'panel', 'bokeh', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT / "app", text=True) == "set()\n"
