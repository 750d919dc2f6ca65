"""What a result says of its sources: failures, authors and sections."""

import datetime

import pytest

import sumfw
from sumfw.toolkit.results import StorySummary
from sumfw.toolkit.writing import keep_private, published

DAY = datetime.date(2025, 3, 4)


def test_a_timeline_has_its_day_its_counts_and_its_failures_in_json():
    mail = sumfw.Document("I object.", "a", author="Ann Lee", section="Work")
    pick = sumfw.Pick("I object.", mail, 0, 9, 1.0)
    story = StorySummary((pick,), title="Vote", documents=(mail,), section="Work")
    failure = sumfw.Failure("https://port.example/feed", "HTTP 503", DAY)
    counts = {"muted": 2, sumfw.Mark.OFF_TOPIC: 0}
    data = sumfw.Timeline("Digest", (story,), DAY, counts, (failure,)).to_dict()
    assert (data["date"], data["passed_over"]) == ("2025-03-04", {"muted": 2})
    assert data["failures"] == [
        {"source": "https://port.example/feed", "cause": "HTTP 503", "since": "2025-03-04"}
    ]
    assert data["summaries"][0]["section"] == "Work"
    assert data["summaries"][0]["sources"][0]["author"] == "Ann Lee"


@pytest.mark.parametrize(
    ("source", "cause", "shown"),
    [
        ("/home/ann/a.rss", "/home/ann/a.rss: No such file", ("a.rss", "No such file")),
        ("/home/ann lee/in", "/home/ann lee/in/a.pdf: locked", ("in", "in/a.pdf: locked")),
        ("a.opml", "points to the file /home/ann/b.rss", ("a.opml", "points to the file b.rss")),
        ("a.rss", "moved to https://b.example/c/d", ("a.rss", "moved to https://b.example/c/d")),
    ],
)
def test_a_failure_names_no_folder(source, cause, shown):
    once = published(sumfw.Summary((), failures=(sumfw.Failure(source, cause),)))
    assert once.failures == published(once).failures == (sumfw.Failure(*shown),)


def test_a_failure_holds_no_secret():
    url = "https://ann:sesame-77@dock.example/feed?token=f00dfeed42"
    name = keep_private(url)
    summary = sumfw.Summary((), failures=(sumfw.Failure(url, f"{url}: f00dfeed42 expired"),))
    assert summary.to_dict()["failures"] == [
        {"source": name, "cause": "********** expired", "since": None}
    ]
