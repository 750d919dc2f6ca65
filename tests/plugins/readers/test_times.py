import datetime

import pytest

import sumfw

EVENING = "2025-03-04T21:30:00-05:00"


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", f"date,text\n{EVENING},It held.", "21:30:00-05:00"),
        ("a.csv", "date,text\n45720.75,It held.", "18:00:00"),
        ("a.csv", "date,text\n45720,It held.", None),
        ("a.json", '{"date": 1741123800, "text": "It held."}', "21:30:00+00:00"),
        ("a.md", f"---\ndate: {EVENING}\n---\nIt held.", "21:30:00-05:00"),
        ("a.html", f'<meta name="date" content="{EVENING}"><p>It held.', "21:30:00-05:00"),
        ("a.txt", "Published: 4 March 2025, 9:30 pm EST\n\nIt held.", "21:30:00-05:00"),
        ("a.txt", "4 March 2025 at 9.30 p.m.\n\nIt held.", "21:30:00"),
        ("a.txt", "4 March 2025 21:30 local time\n\nIt held.", "21:30:00"),
        ("a.txt", "4 March 2025 25:30\n\nIt held.", None),
        ("a.txt", "Mardi 4 mars 2025 à 21:30\n\nIl tient.", "21:30:00"),
        ("2025-03-04.txt", "It held.", None),
        (
            "a.rss",
            '<rss version="2.0"><channel><item><title>It held.</title>'
            "<pubDate>Tue, 04 Mar 2025 21:30:00 EST</pubDate></item></channel></rss>",
            "21:30:00-05:00",
        ),
    ],
)
def test_the_time_keeps_its_zone_and_the_publishers_day(tmp_path, name, content, expected):
    (tmp_path / name).write_text(content, "utf-8")
    [document] = sumfw.read(tmp_path / name)
    assert document.date == datetime.date(2025, 3, 4)
    assert (document.time and document.time.isoformat()) == expected
