import json
import os
import time
from itertools import count, islice

import pytest

import sumfw
from support import STORY, cli, shared


def task(number, **fields):
    text = f"The dam held for {number} days. Rain fell on the town. Crews rest at noon."
    return json.dumps({"id": f"t{number}", "documents": [{"text": text}], **fields})


@pytest.fixture
def tasks(tmp_path):
    def write(*lines, encoding="utf-8"):
        (tmp_path / "tasks.jsonl").write_text("\n".join(lines), encoding)
        return tmp_path / "tasks.jsonl"

    return write


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{", "not valid JSON"),
        ("[1]", "must be a JSON object"),
        ('{"documents": []}', "needs `documents`"),
        ('{"documents": [{"txet": "A."}]}', "documents[0]: "),
        ('{"documents": [{"text": "..."}]}', "no text"),
        ('{"documents": [{"text": "A.", "date": "01/02/2025"}]}', "day first or month first"),
        (task(2, histroy=[]), "did you mean 'history'?"),
        (task(2, words="ten"), "`words` cannot be"),
        (task(2, words=0), "words must be at least 1"),
        (task(2, references=[1]), "must be a string"),
    ],
)
def test_one_bad_task_loses_no_other(tasks, line, message):
    result = cli("batch", tasks(task(1), line, task(3)))
    first, bad, last = records(result)
    assert (result.exit_code, first["id"], last["id"]) == (2, "t1", "t3")
    assert "tasks.jsonl, line 2: " in bad["error"]
    assert message in bad["error"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encodings_and_empty_lines_change_nothing(tasks, encoding):
    clean = cli("batch", tasks(task(1), task(2))).stdout
    assert cli("batch", tasks("", task(1), " ", task(2), "", encoding=encoding)).stdout == clean


@pytest.mark.parametrize("words", [7, 7.0, "7"])
def test_a_whole_number_however_it_is_written(tasks, words):
    assert records(cli("batch", tasks(task(1, words=words))))[0]["pipeline"]["words"] == 7


def test_indented_json_is_one_error(tasks):
    result = cli("batch", tasks(json.dumps(json.loads(task(1)), indent=2)))
    assert (result.exit_code, result.stdout) == (2, "")
    assert "one object a line" in result.stderr


def test_processes_give_the_same_lines_and_warnings(tasks):
    path = tasks(*(task(n, query="zeppelin" if n == 3 else "rain") for n in range(12)), "{")
    alone, parallel = (cli("batch", path, "--jobs", jobs) for jobs in (1, 2))
    assert (parallel.stdout, parallel.stderr) == (alone.stdout, alone.stderr)
    assert "task t3: no new sentence matches" in alone.stderr


@pytest.mark.extras
def test_a_cluster_gives_the_same_lines(tasks):
    from distributed import LocalCluster

    path = tasks(*map(task, range(12)), "{")
    with LocalCluster(2, 1, host="127.0.0.1", dashboard_address=None) as cluster:
        result = cli("batch", path, "--scheduler", cluster.scheduler_address)
    assert result.stdout == cli("batch", path).stdout


@pytest.mark.extras
def test_a_cluster_with_no_workers_says_so_and_waits(caplog):
    from distributed import LocalCluster

    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:

        def late():
            assert "has no workers" in caplog.text
            cluster.scale(1)
            yield -3

        assert list(sumfw.map_tasks(abs, late(), scheduler=cluster.scheduler_address)) == [3]


@pytest.mark.parametrize("jobs", [1, 2])
def test_tasks_stream(jobs):
    endless = count()
    assert list(islice(sumfw.map_tasks(abs, endless, jobs=jobs), 3)) == [0, 1, 2]
    assert next(endless) < 20


def test_a_failure_abandons_the_queued_tasks_and_later_work_runs():
    with pytest.raises(ValueError, match="non-negative"):
        list(sumfw.map_tasks(time.sleep, [-1, *[3600] * 20], jobs=2))
    assert list(sumfw.map_tasks(abs, [-1, -2], jobs=2)) == [1, 2]


@pytest.mark.parametrize("share", [0, 0.001, 0.5, 0.999, 1])
def test_resume_finishes_an_output_cut_at_any_byte(tasks, tmp_path, share):
    path, output = tasks(*map(task, range(4))), tmp_path / "out.jsonl"
    cli("batch", path, "--output", output)
    whole = output.read_bytes()
    output.write_bytes(whole[: int(len(whole) * share)])
    assert cli("batch", path, "--output", output, "--resume").exit_code == 0
    assert output.read_bytes() == whole


def test_resume_leaves_another_runs_output_alone(tasks, tmp_path):
    path, output = tasks(task(1), task(2)), tmp_path / "out.jsonl"
    cli("batch", path, "--output", output, "--words", 9)
    before = output.read_bytes()
    assert "other settings" in cli("batch", path, "--output", output, "--resume").stderr
    assert (
        "another task file" in cli("batch", tasks(task(5)), "--output", output, "--resume").stderr
    )
    assert cli("batch", STORY / "absent", "--output", output).exit_code == 2
    assert output.read_bytes() == before


def test_resume_knows_tasks_by_more_than_their_ids(tasks, tmp_path):
    output = tmp_path / "out.jsonl"
    cli("batch", tasks(task(1)), "--output", output)
    result = cli("batch", tasks(task(2, id="t1")), "--output", output, "--resume")
    assert "another task file" in result.stderr


@pytest.fixture
def mended(tasks, tmp_path):
    """An output in which three tasks failed and one is to come, the mended tasks, and their own."""
    output = tmp_path / "out.jsonl"
    cli("batch", tasks(task(0), "{", task(2), task(3, words=0), "{", task(5)), "--output", output)
    path = tasks(*map(task, range(7)))
    return output, ("batch", path, "--output", output, "--resume"), cli("batch", path).stdout


@pytest.fixture
def ran(monkeypatch):
    """The ids that are summarized. The run is killed at the id `ran[0]`, if one is put there."""
    ids, run = [None], sumfw.Pipeline.run

    def noted(pipeline, task):
        if task.id == ids[0]:
            ids[0] = None
            raise KeyboardInterrupt
        ids.append(task.id)
        return run(pipeline, task)

    monkeypatch.setattr(sumfw.Pipeline, "run", noted)
    return ids


@pytest.mark.parametrize("killed_at", [None, "t1", "t3", "t4", "t6"])
def test_resume_retries_in_order_and_a_kill_loses_no_work(mended, ran, killed_at):
    output, resume, whole = mended
    ran[0] = killed_at
    if killed_at:
        assert cli(*resume).exit_code == 1
        assert [json.loads(line)["id"] for line in output.read_text().splitlines()][5] == "t5"
    assert cli(*resume).exit_code == 0
    assert ran[1:] == ["t1", "t3", "t4", "t6"]
    assert output.read_text() == whole
    assert sorted(os.listdir(output.parent)) == ["out.jsonl", "tasks.jsonl"]


def test_a_new_run_forgets_a_killed_retry(mended, ran):
    output, resume, _ = mended
    ran[0] = "t4"
    cli(*resume)
    cli(*resume[:-1], "--words", 7)
    fresh = output.read_text()
    assert (cli(*resume, "--words", 7).exit_code, output.read_text()) == (0, fresh)


def test_a_killed_run_leaves_the_earlier_output_and_is_resumed(tasks, tmp_path, ran):
    output, path = tmp_path / "out.jsonl", tasks(*map(task, range(4)))
    cli("batch", path, "--output", output, "--words", 7)
    output.chmod(0o640)
    earlier, mode, ran[:] = output.read_text(), output.stat().st_mode, ["t2"]
    assert cli("batch", path, "--output", output).exit_code == 1
    assert output.read_text() == earlier
    assert cli("batch", path, "--output", output, "--resume").exit_code == 0
    assert ran[1:] == ["t0", "t1", "t2", "t3"]
    assert (output.read_text(), output.stat().st_mode) == (cli("batch", path).stdout, mode)
    assert sorted(os.listdir(tmp_path)) == ["out.jsonl", "tasks.jsonl"]


def test_a_run_replaces_the_earlier_output_unless_more_tasks_fail(tasks, tmp_path):
    output = tmp_path / "out.jsonl"
    cli("batch", tasks(task(1), task(2), "{"), "--output", output)
    earlier = output.read_text()
    worse = cli("batch", tasks(task(1), "{", "{"), "--output", output)
    assert (worse.exit_code, output.read_text()) == (2, earlier)
    assert ".out.jsonl.new" in worse.stderr
    path = tasks(task(4), task(5), "{")
    cli("batch", path, "--output", output)
    assert output.read_text() == cli("batch", path).stdout
    assert sorted(os.listdir(tmp_path)) == ["out.jsonl", "tasks.jsonl"]


def test_a_task_that_fails_again_keeps_its_place(tasks, tmp_path):
    resume = "batch", tasks(task(1), "{", task(3)), "--output", tmp_path / "out", "--resume"
    cli(*resume)
    before, again = (tmp_path / "out").read_text(), cli(*resume)
    assert (again.exit_code, (tmp_path / "out").read_text()) == (2, before)
    assert "1 of the tasks failed" in again.stderr


def test_a_worker_that_dies_is_a_clear_error():
    with pytest.raises(sumfw.Error, match="a worker died"):
        list(sumfw.map_tasks(os._exit, [1], jobs=2))


def test_the_output_may_not_be_the_tasks(tasks):
    path = tasks(task(1))
    assert cli("batch", path, "--output", path).exit_code == 2
    assert path.read_text() == task(1)


@pytest.mark.parametrize("corpus", ["en-update", "fr", "cs", "el", "ar", "he", "hi"])
def test_marginrank_summarizes_every_task_of_real_news(corpus):
    path = shared(f"corpora/multiling-{corpus}.jsonl")
    result = cli("batch", path, "--selector", "updatesum", "--words", 100)
    assert (result.exit_code, result.stderr) == (0, "")
    assert len(records(result)) == 10
    for summary in records(result):
        assert 80 <= summary["words"] <= 100
        assert summary["diagnostics"]["ranker"]["converged"]
