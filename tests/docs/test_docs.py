import re
import runpy
import shlex
import shutil
import subprocess
import sys
from glob import glob

import pytest

import sumfw
from docs import reference
from sumfw._config import Settings
from sumfw._plugins import catalogue
from sumfw._plugins.hooks import METHODS
from sumfw._plugins.registry import registry
from support import ROOT, STORY, cli

PAGES = [ROOT / "README.md", ROOT / "examples" / "README.md", *sorted(ROOT.glob("docs/*.md"))]
CONFIGS = sorted(ROOT.glob("examples/configs/*.toml"))


def each_page(having=""):
    pages = [page for page in PAGES if having in page.read_text("utf-8")]
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def find_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def find_anchors(page):
    """Return the anchors that GitHub gives the page's headings."""
    prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))
    headings = re.findall(r"(?m)^#+ (.*)", prose)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def run_command(command):
    """Return all that a command prints. sumfw runs in this process, which saves its start-up."""
    program, *words = shlex.split(command)
    if program != "sumfw":
        return subprocess.check_output(command, shell=True, text=True)
    result = cli(*(each for word in words for each in sorted(glob(word)) or [word]))
    assert result.exit_code == 0, result.stderr
    return result.stdout + result.stderr


@pytest.fixture
def beside_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@each_page("```console")
def test_a_session_shows_what_its_commands_print(page, beside_examples):
    """White space is free, and `...` stands for any text, as does an output that is not shown."""
    sessions = "".join(find_blocks(page, "console"))
    for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", sessions):
        printed = " ".join(run_command(command).split())
        parts = [" ".join(part.split()) for part in (shown or "...").split("...")]
        assert re.fullmatch(".*".join(map(re.escape, parts)), printed), f"{command}\n{printed}"


@each_page("```python")
def test_the_python_examples_run(page, beside_examples):
    subprocess.run([sys.executable, "-c", "\n".join(find_blocks(page, "python"))], check=True)


def test_the_example_of_an_agent_runs(capsys):
    runpy.run_path(str(ROOT / "examples" / "agent_loop.py"), run_name="__main__")
    assert "Sources:" in capsys.readouterr().out


def test_every_flag_in_an_sh_block_exists():
    """These blocks are not run, since they need a network, data or time."""
    commands = {name: "/".join(reference.flags(each)) for name, each in reference.all_commands()}
    script = "".join(block for page in PAGES for block in find_blocks(page, "sh"))
    for name, arguments in re.findall(r"(?m)^sumfw (plugins \w+|\w+)(.*)", script):
        assert set(re.findall(r"--[\w-]+", arguments)) <= set(commands[name].split("/")), arguments


def test_the_links_lead_to_files_and_headings():
    dead = []
    for page in PAGES:
        links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
        for path, anchor in links:
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in find_anchors(target)):
                dead.append(f"{page.name}: {path}#{anchor}")
    assert dead == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[2:] if f"docs/{page.name}" not in readme] == []


@pytest.mark.parametrize("config", CONFIGS, ids=lambda path: path.name)
def test_the_example_configs_run(config):
    assert sumfw.summarize(STORY, config=config).words > 50


def test_the_reference_has_every_hook_option_and_flag():
    written = (ROOT / "docs" / "reference.md").read_text("utf-8")
    assert written == reference.page() + "\n", "run `make docs`"


def test_every_option_and_flag_has_help():
    components = [entry for entry in reference.BUILT_IN if entry.kind in METHODS]
    classes = [Settings, *(registry().load(entry.kind, entry.name) for entry in components)]
    helps = {
        (cls, o["name"]): o["help"] for cls in classes for o in catalogue.describe_options(cls)
    }
    for name, command in reference.all_commands():
        helps |= {(name, flag): help for flag, help in reference.flags(command).items()}
    assert [key for key, help in helps.items() if not help] == []


def test_every_method_is_explained_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in PAGES if page.name != "reference.md")
    methods = [
        e.name for e in reference.BUILT_IN if e.kind in METHODS.keys() - {"reader", "writer"}
    ]
    assert [name for name in methods if f"`{name}`" not in manual] == []
