"""Third parties' plugins, installed for real: good, broken, slow and clashing."""

import json
import subprocess
import sys
import threading

import pytest

import sumfw
from sumfw._plugins import registry as _registry
from sumfw.cli._plugins import TEMPLATE_KINDS as KINDS
from support import STORY, cli

LONGEST = '''
import attrs
import sumfw

@attrs.frozen
class Longest:
    """Prefer long sentences."""
    power: float = 1.0

    def rank(self, context):
        return [len(s.text) ** self.power for s in context.candidates]

@sumfw.hookimpl
def sumfw_rankers():
    return {"longest": Longest}
'''
TEXT = "The dam held. Crews now drain the flooded road to the town."


@pytest.fixture
def install(tmp_path, monkeypatch):
    def write(name, source):
        info = tmp_path / f"acme_{name}-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: acme-{name}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[sumfw]\n{name} = acme_{name}\n")
        (tmp_path / f"acme_{name}.py").write_text(source)
        monkeypatch.syspath_prepend(tmp_path)
        _registry.registry.cache_clear()

    yield write
    _registry.registry.cache_clear()
    for name in [name for name in sys.modules if name.startswith("acme_")]:
        del sys.modules[name]


@pytest.mark.parametrize("selector", ["top", "updatesum", "mmr"])
def test_a_third_partys_ranker_takes_options(install, selector):
    install("one", LONGEST)
    flags = ["--ranker", "longest", "--selector", selector, "--sentences", 1, "--filter", "none"]
    assert cli("run", *flags, input=TEXT).stdout.startswith("Crews")
    assert cli("run", *flags, "--set", "ranker.power=-1", input=TEXT).stdout.startswith("The dam")


def test_a_third_partys_task_file_gives_authors_as_json_lines_does(install):
    source = """
import sumfw
from sumfw.toolkit.tasks import TaskRow

def read(path, columns):
    document = {"text": "It held.", "author": ["Ann Lee", {"name": "Bo Ray"}]}
    yield TaskRow(1, "line 1", {"documents": [document]})

@sumfw.hookimpl
def sumfw_datasets():
    return {"acme": "acme_rows:read"}
"""
    install("rows", source)
    (task,) = sumfw.read_tasks("tasks.acme")
    assert task.documents[0].author == "Ann Lee, Bo Ray"


def test_it_is_listed_shown_and_checked(install):
    install("one", LONGEST)
    assert "Prefer long sentences. [acme-one]" in cli("plugins").stdout
    assert "power = 1.0" in cli("plugins", "show", "longest").stdout
    (shown,) = json.loads(cli("plugins", "show", "longest", "--format", "json").stdout)
    assert shown["options"] == [{"name": "power", "type": "float", "default": 1, "help": ""}]
    assert cli("plugins", "check", "longest").exit_code == 0
    assert "did you mean 'longest'" in cli("plugins", "show", "longets").stderr


def test_a_failed_check_is_named(install):
    install("one", LONGEST.replace("len(s.text) **", "float('nan') *"))
    result = cli("plugins", "check", "longest")
    assert result.exit_code == 1
    assert "FAILED  finite" in result.stdout


@pytest.mark.parametrize(
    "source",
    [
        "import absent_module",
        "raise SystemExit(3)",
        "def oops(:",
        LONGEST.replace("sumfw_rankers", "sumfw_rankrs"),
        LONGEST.replace('{"longest": Longest}', "[Longest]"),
        LONGEST.replace('{"longest": Longest}', "1 / 0"),
    ],
)
def test_a_broken_plugin_is_one_warning_unless_it_is_asked_for(install, source):
    install("one", source)
    result = cli("run", STORY)
    assert (result.exit_code, result.stderr.count("acme-one")) == (0, 1)
    assert cli("--help").exit_code == 0
    asked = cli("run", STORY, "--ranker", "longest")
    assert asked.exit_code == 2
    assert "acme-one" in asked.stderr.splitlines()[-1]


def test_a_hook_that_pluggy_refuses_is_named_and_leaves_nothing_behind(install):
    install("one", LONGEST + "\n@sumfw.hookimpl\ndef sumfw_selectors(surplus): ...\n")
    result = cli("plugins")
    assert "surplus" in result.stderr
    assert "longest" not in result.stdout


def test_a_component_that_cannot_be_imported_names_its_distribution(install):
    install("one", LONGEST.replace(": Longest}", ': "acme_absent:Longest"}'))
    assert cli("plugins").exit_code == cli("run", STORY).exit_code == 0
    result = cli("run", STORY, "--ranker", "longest")
    assert result.exit_code == 1
    assert "acme-one" in result.stderr


def test_a_clash_names_both_and_blocking_one_settles_it(install, monkeypatch):
    install("one", LONGEST)
    install("two", LONGEST)
    assert cli("run", STORY).exit_code == 0
    clash = cli("run", STORY, "--ranker", "longest")
    assert clash.exit_code == 2
    assert "acme-one" in clash.stderr
    assert "acme-two" in clash.stderr
    monkeypatch.setenv("SUMFW_BLOCK", "Acme_Two")
    _registry.registry.cache_clear()
    assert cli("run", STORY, "--ranker", "longest").exit_code == 0


def test_help_does_not_wait_for_a_plugin_that_hangs(install, monkeypatch):
    monkeypatch.setattr(sys, "gate", threading.Event(), raising=False)
    install("one", "import sys; sys.gate.wait(60)")
    result = cli("--help")
    sys.gate.set()
    assert (result.exit_code, "follow" in result.stdout) == (0, True)
    assert "(distribution acme-one) is slow" in result.stderr


def test_a_run_names_a_slow_plugin(install, monkeypatch):
    install("one", f"import time; time.sleep(0.06)\n{LONGEST}")
    monkeypatch.setattr(_registry, "SLOW_SECONDS", 0.05)
    assert "(distribution acme-one) is slow" in cli("run", STORY).stderr


def test_a_crash_is_blamed_and_only_debug_shows_the_traceback(install):
    install("one", LONGEST.replace("** self.power", "/ 0"))
    result = cli("run", STORY, "--ranker", "longest")
    assert result.exit_code == 1
    assert result.stderr.startswith(
        "error: ranker 'longest' of plugin 'one' (distribution acme-one)"
    )
    debugged = cli("run", STORY, "--ranker", "longest", "--debug")
    assert isinstance(debugged.exception.__cause__, ZeroDivisionError)


@pytest.mark.parametrize("kind", KINDS)
def test_a_new_plugins_tests_pass_at_once(tmp_path, monkeypatch, kind):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")  # They need none of pytest's plugins.
    folder = tmp_path / "package"
    assert cli("plugins", "new", "my-idea", "--kind", kind, "--output", folder).exit_code == 0
    subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=folder, check=True)


@pytest.mark.parametrize("name", ["../up", "Two Words", "3d", "marginrank", "plugins"])
def test_new_refuses_a_name_that_cannot_work(tmp_path, name):
    assert cli("plugins", "new", name, "--output", tmp_path / "package").exit_code == 2
    assert not (tmp_path / "package").exists()


def test_new_overwrites_nothing(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    assert cli("plugins", "new", "idea", "--output", tmp_path).exit_code == 2
    assert (tmp_path / "README.md").read_text() == "mine"


COUNTED = LONGEST.replace(
    "    def rank(",
    "    model: str = ''\n\n    def __attrs_post_init__(self):\n        built.append(self)\n\n"
    "    def screen(self, context):\n        return sumfw.Screening()\n\n    def rank(",
) + (
    "built = []\n@sumfw.hookimpl\ndef sumfw_filters():\n    return {'longest': Longest}\n"
    "@sumfw.hookimpl\ndef sumfw_names():\n    return {'Longest': 'acme_one:Longest'}\n"
)


@pytest.mark.parametrize("command", [["run"], ["timeline"], ["follow", "s"]])
def test_a_command_builds_a_component_once(install, tmp_path, command):
    install("one", COUNTED)
    (config := tmp_path / "mine.toml").write_text('ranker = "longest"')
    assert cli(*command, STORY, "--config", config, "--set", "ranker.power=2").exit_code == 0
    assert [(type(each), each.power) for each in sys.modules["acme_one"].built] == [
        (sumfw.Longest, 2)
    ]


def test_a_story_runs_again_with_a_class_that_its_plugin_re_exports(install, tmp_path):
    (tmp_path / "acme_inner.py").write_text(LONGEST)
    outer = LONGEST[LONGEST.index("@sumfw") :].replace(": Longest}", ': "acme_one:Longest"}')
    install("one", f"import sumfw\nfrom acme_inner import Longest\n{outer}")
    assert cli("follow", "s", STORY, "--ranker", "longest").exit_code == 0
    assert sumfw.Story("s").more().pipeline["ranker"] == {"name": "longest", "power": 1}
    assert sumfw.describe("ranker", sys.modules["acme_inner"].Longest())["name"] == "longest"


def test_a_story_remembers_a_filters_model_by_its_absolute_path(install, tmp_path, monkeypatch):
    install("one", COUNTED)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "weights").mkdir()
    cli("follow", "s", STORY, "--filter", "longest", "--set", "filters.longest.model=weights")
    assert sumfw.Story.stored()[0].options["filters"][0]["model"] == str(tmp_path / "weights")
