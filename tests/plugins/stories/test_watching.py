"""`follow` and `diff` on whole pages: every edit is reached, and noise is held back."""

import json
import random
import sqlite3
import zlib
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sumfw
from helpers.site import entry, opml, rss
from sumfw_plugins.stories.storage.database import MIGRATIONS, locate_file
from support import cli

PROSE = (
    "<p>The Tern kayak is built from cedar strips and weighs less than most bicycles do.</p>"
    "<p>Each hull is sealed by hand in our yard, and is paddled once before it is sent out.</p>"
)
WORDS = "amber birch cliff delta ember fjord grove heath inlet jetty kelp larch marsh north".split()  # noqa: SIM905
MAIN = [
    "<p>{}.</p>",
    "<h2>{}</h2>",
    '<span class="badge">{}</span>',
    "<button>{}</button>",
    '<input type="submit" value="{}">',
    "<select><option>{}</option></select>",
    "<pre><code>run --{}</code></pre>",
    "<figure><figcaption>{}</figcaption></figure>",
    '<ul><li><a href="/x">{}</a></li></ul>',
    "<table><tr><th>Name</th><th>State</th></tr><tr><td>Pier</td><td>{}</td></tr></table>",
    "<aside>{}</aside>",
    "<details><summary>More</summary>{}</details>",
    "<svg><text>{}</text></svg>",
]
FURNITURE = [
    '<nav><a href="/">{}</a></nav>',
    "<footer>{}</footer>",
    '<div role="navigation">{}</div>',
    '<div class="sidebar"><a href="/y">{}</a></div>',
]


def html(main, around=""):
    head = "<!doctype html><html><head><title>Tern kayak</title></head>"
    return f"{head}<body><main><h1>Tern kayak</h1>{PROSE}{main}</main>{around}</body></html>"


@pytest.fixture
def page(tmp_path):
    def write(main, around="", name="page.html"):
        (tmp_path / name).write_text(html(main, around), "utf-8")
        return tmp_path / name

    return write


def said(result):
    picks = (pick for each in result.summaries for pick in (*each.sentences, *(each.removed or ())))
    return " | ".join(pick.text for pick in picks)


def rest(story):
    pages = []
    while (more := story.more()).has_news:
        pages.append(said(more))
    return " | ".join(pages)


def read(markup):
    return sumfw.create("reader", {"name": "html", "whole": True}).read(
        sumfw.Source("page.html", markup.encode(), "html")
    )


phrases = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join)


@given(
    st.lists(st.tuples(st.sampled_from(MAIN + FURNITURE), phrases), min_size=1, max_size=8),
    st.integers(0, 7),
    st.sampled_from(["{} quokka", "quokka {}", "quokka"]),
)
def test_an_edit_of_any_visible_text_is_shown_or_reached(parts, at, edit):
    def version(parts):
        sides = (
            [form.format(text) for form, text in parts if form in s] for s in (MAIN, FURNITURE)
        )
        return read(html(*(f"<div>{'</div><div>'.join(side)}</div>" for side in sides)))

    form, text = parts[at := at % len(parts)]
    old, new = version(parts), version([*parts[:at], (form, edit.format(text)), *parts[at + 1 :]])
    story = sumfw.Story()
    story.update(old)
    update = story.update(new)
    assert "nothing new" not in (update.reason or "")
    assert ("quokka" in said(update)) == (form in MAIN)
    assert form in MAIN or (update.counts.held_edits and "quokka" in rest(story))
    assert "quokka" in said(sumfw.diff(old, new))
    assert story.update(new).reason.startswith("nothing new")


def test_a_first_look_tells_only_the_article(page):
    story = sumfw.Story(all=True)
    text = story.update(page("<button>Add this boat to my basket now.</button>", FURNITURE[1])).text
    assert "cedar" in text
    assert "basket" not in text + rest(story)


def test_an_edit_outside_the_article_is_logged_undone_and_true_to_its_offsets(page):
    story = sumfw.Story("s")
    story.update(page('<div><span class="badge">Sold out</span></div>'))
    (pick,) = story.update(path := page('<div><span class="badge">In stock</span></div>')).sentences
    assert pick.difference == (("Sold out", "In stock"),)
    assert sumfw.read(path, whole=True)[0].text[pick.start : pick.end] == "In stock"
    assert story.log().summaries[-1].sentences == (pick,)
    story.undo()
    assert story.update().sentences == (pick,)


def test_the_article_comes_before_what_stands_beside_it():
    old, new = (
        read(html(f"<button>{a}</button><p>{b}</p>"))
        for a, b in [
            ("Order 2 boats", "Delivery to any harbour on the coast takes 4 days from the order."),
            ("Order 3 boats", "Delivery to any harbour on the coast takes 9 days from the order."),
        ]
    )
    assert [pick.text[:5] for pick in sumfw.diff(old, new).sentences] == ["Deliv", "Order"]


def test_diff_counts_the_edits_in_furniture(page):
    old, new = (page("", f"<footer>{n} Quay Road</footer>", f"{n}.html") for n in (4, 9))
    assert cli("diff", old, new).stdout == "1 edit in menus and footers; --all lists them\n"
    assert "4 -> 9" in cli("diff", old, new, "--all").stdout


def test_the_label_of_a_widget_is_only_counted(page):
    story = sumfw.Story()
    story.update(page("<div><button>Show menu</button></div>"))
    update = story.update(page("<div><button>Hide menu</button></div><div>Back to top</div>"))
    assert (update.has_news, update.counts.held_edits) == (False, 2)


def test_a_page_of_one_word_is_a_status(tmp_path):
    story, path = sumfw.Story(), tmp_path / "ferry.html"
    for state in "Running", "Halted", "Running", "Halted":
        path.write_text(f"<div class='state'>{state}</div>")
        update = story.update(path)
    assert said(update) == "Halted"


def test_a_name_and_its_badge_are_read_apart():
    (document,) = read(
        "<div><span>Ferry</span><span>Running</span></div><p>re<b>open</b><b>ed</b></p>"
    )
    assert document.text == "Ferry Running\n\nreopened"


@pytest.mark.parametrize(
    ("suffix", "around", "item"),
    [("html", "<ol>{}</ol>", "<li><p>{}</p></li>"), ("md", "{}", "1. {}\n")],
)
def test_the_order_of_numbered_steps_counts_and_their_numbers_do_not(
    tmp_path, suffix, around, item
):
    story, path = sumfw.Story(), tmp_path / f"steps.{suffix}"
    moor, stop, leave, wave = "Tie up the boat.", "Stop the engine.", "Step ashore.", "Wave a flag."
    found = []
    for steps in [moor, stop, leave], [stop, leave, moor], [wave, stop, leave, moor]:
        path.write_text(around.format("".join(map(item.format, steps))))
        found.append(said(story.update(path)))
    assert found[1:] == [f"3. {moor}", f"1. {wave}"]


@pytest.mark.parametrize(
    ("suffix", "text"),
    [("html", '<ol start="7"><li>Row.<li>Rest.</ol>'), ("md", "7. Row.\n7. Rest.")],
)
def test_a_list_has_the_numbers_that_it_shows(tmp_path, suffix, text):
    (path := tmp_path / f"list.{suffix}").write_text(text)
    assert sumfw.read(path, whole=True)[0].text == "7. Row.\n\n8. Rest."


def test_a_box_that_is_ticked_is_an_edit(page):
    story = sumfw.Story()
    story.update(page('<ul><li><input type="checkbox"> Paint the hull</li></ul>'))
    assert "☑" in said(
        story.update(page('<ul><li><input type="checkbox" checked> Paint the hull</li></ul>'))
    )


def as_format_2():
    """Store the story "s" in the tables and columns that format 2 had."""
    today = locate_file("s").rename(locate_file("s").with_suffix(".today"))
    with closing(sqlite3.connect(locate_file("s"))) as db, db:
        for number in 1, 2:
            db.executescript((MIGRATIONS / f"{number}.sql").read_text("utf-8"))
        db.execute("ATTACH ? AS today", [str(today)])
        for table in "story", "updates", "documents", "shown", "identities", "locations", "stamps":
            query = "SELECT name FROM pragma_table_info(?, ?)"
            old, new = ({*db.execute(query, [table, schema])} for schema in ("main", "today"))
            names = ", ".join(name for (name,) in old & new)
            db.execute(f"INSERT INTO main.{table} ({names}) SELECT {names} FROM today.{table}")
        db.execute("PRAGMA user_version = 2")


def test_a_page_of_format_2_is_completed_even_if_it_was_read_otherwise_then(page):
    story = sumfw.Story("s")
    story.update(page("<button>Sold out</button>"))
    as_format_2()
    with closing(sqlite3.connect(locate_file("s"))) as db, db:
        db.execute("UPDATE documents SET text = replace(text, 'cedar', 'ce dar')")
    assert story.update().reason.startswith("nothing new")
    assert said(story.update(page("<button>In stock</button>"))) == "In stock"


def test_a_url_of_format_2_is_completed_though_its_server_knows_of_no_change(site):
    story = sumfw.Story("s")
    story.update(sources=site.tagged("/p", html("<button>Sold out</button>").encode()))
    as_format_2()
    assert story.update().reason.startswith("nothing new")
    site.tagged("/p", html("<button>In stock</button>").encode())
    assert said(story.update()) == "In stock"


def test_an_edited_page_of_format_2_reports_no_newly_compared_text_as_added(page):
    story = sumfw.Story("s")
    story.update(page("<button>Sold out</button>"))
    as_format_2()
    added = "A paddle made of ash now comes with every boat that leaves our yard."
    update = story.update(page(f"<p>{added}</p><button>Sold out</button>"))
    assert (said(update), update.counts.held_edits) == (added, 0)


def test_an_accent_that_is_encoded_otherwise_is_no_edit():
    assert not sumfw.diff(
        *(read(html(f"<button>Caf{e}</button>")) for e in ("é", "e\u0301"))
    ).has_news


@pytest.mark.parametrize(
    ("suffix", "form"),
    [
        ("html", html('<p>Get the plans <a href="{}">here</a> today.</p>')),
        ("md", "Get the plans [here]({}) today."),
    ],
)
def test_a_link_is_an_edit_only_if_it_moves_to_another_host(tmp_path, suffix, form):
    story, path, found = sumfw.Story(), tmp_path / f"page.{suffix}", []
    for target in "https://a.example/1", "https://www.a.example/2", "//b.example/2", "/2":
        path.write_text(form.format(target))
        found.append([pair for pick in story.update(path).sentences for pair in pick.difference])
    assert found[1:] == [
        [],
        [("link to a.example", "link to b.example")],
        [("link to b.example", "link to this site")],
    ]


@pytest.mark.parametrize(
    ("old", "new", "is_noise"),
    [
        ("Last updated: 3 March 2025 at 9:15 pm", "Last updated: 4 March 2025 at 8:02 am", True),
        ("12 votes · 3 comments", "40 votes · 9 comments", True),
        ("Points: 48", "Points: 51", True),
        ("New pier (3 comments)", "New pier (17 comments)", True),
        ("Server time: Mon 3 March 2025, 23:58", "Server time: Tue 4 March 2025, 00:03", True),
        ("2025-03-03 10:32:11 UTC", "2025-03-04 08:01:57 UTC", True),
        ("Mon 3 March 2025 23:58:11", "Tue 4 March 2025 00:03:57", True),
        ("Last checked 5 minutes ago.", "Last checked just now.", True),
        ("Ann Berg, 2 hours ago", "Ann Berg, 3 days ago", True),
        ("48 points by ann 2 hours ago | hide", "5 points by bob 1 hour ago | hide", True),
        ("Scanned 2 hours ago in Leeds", "Scanned 1 hour ago in York", False),
        ("2 engineers are looking at this outage", "9 engineers are looking at this outage", False),
        ("Checked at 10:32: $5", "Checked at 10:40: $6", False),
        ("Open until 17:00", "Open until 15:00", False),
        ("The bill passed by 52 votes.", "The bill passed by 25 votes.", False),
        ("Free plan: up to 100 views", "Free plan: up to 10 views", False),
    ],
)
def test_clocks_ages_and_counters_are_held_back_at_once(page, old, new, is_noise):
    story = sumfw.Story()
    story.update(page(f"<div>{old}</div>"))
    assert story.update(page(f"<div>{new}</div>")).has_news != is_noise


def test_a_counter_in_the_title_of_an_entry_is_held_back(tmp_path):
    story, path = sumfw.Story(), tmp_path / "feed.rss"
    for count in 2, 9:
        path.write_bytes(rss(entry("The pier is shut.", title=f"Pier [{count} replies]", guid="1")))
        update = story.update(path)
    assert (update.has_news, update.counts.held_edits) == (False, 1)


LINK = '<li><a href="/t">{0}</a></li>'
CARD = '<div><h3><a href="/t">{0}</a></h3><p>Read all about {0}.</p><span>{1} min read</span></div>'


def noisy(visit, teaser, price="$900", extra=""):
    chance = random.Random(visit)
    titles = (" ".join(chance.sample(WORDS, 5)).capitalize() for _ in range(3))
    teasers = "".join(teaser.format(title, chance.randrange(9)) for title in titles)
    return (
        f"<div>{visit % 24:02}:{visit * 7 % 60:02}</div><div>{price}</div><div>Boarding</div>"
        f"<p>{17 + visit * 3} people are looking at this boat.</p>{extra}"
        f"<p>You are visitor number {400 + visit * 9}.</p>"
        f"<p>It is now {visit % 24}:15 in the yard.</p>"
        f"<h2>From the yard</h2><ul>{teasers}</ul><div>Request {chance.getrandbits(40):x}7</div>"
    )


@pytest.mark.parametrize("teaser", [LINK, CARD, "<li>{0}</li>"])
def test_a_noisy_page_is_quiet_after_a_few_visits_and_its_price_is_shown(page, teaser):
    story = sumfw.Story("s")
    updates = [story.update(page(noisy(visit, teaser))) for visit in range(30)]
    assert [said(update) for update in updates[4:] if update.has_news] == []
    assert "clearly news" in updates[-1].reason
    assert said(story.update(page(noisy(30, teaser, price="$750")))) == "$750"
    assert "changes on most visits" in {pick.mark for pick in story.more().sentences}
    added = "The yard has moved to the east bank of the river."
    assert said(story.update(page(noisy(31, teaser, "$750", extra=f"<p>{added}</p>")))) == added


@pytest.mark.parametrize(
    "form",
    [
        "<div>{n}9 €</div>",
        "<div>Price: {n}9</div>",
        '<div><a href="/buy">Buy this boat today for ${n}9</a></div>',
        "<table><tr><th>Boat</th><th>Price</th></tr><tr><td>Tern</td><td>{n}9</td></tr></table>",
        "<dl><dt>Price</dt><dd>{n}9</dd></dl>",
        "<div>{n}9.50</div>",
        "<div>{n}900円</div>",
        "<p>Rescuers are still looking for {n} people.</p>",
        "<div>{word}</div>",
        "<ul><li>Ferry bound for {word}</li><li>Bus bound for {word}</li></ul>",
        "<aside>The ferry to {word} is suspended until further notice</aside>",
        "<div>{n} in stock</div>",
        "<div>Latest: 2.{n}.0</div>",
        "<p>The storm has sunk {n} boats in the bay since it began on Monday night.</p>",
    ],
)
def test_a_price_a_status_or_a_reported_figure_is_never_learned_away(page, form):
    story = sumfw.Story()
    for n, word in enumerate(WORDS[:8], 1):
        assert story.update(page(form.format(n=n, word=word))).has_news


def test_a_list_that_grows_on_every_visit_is_not_learned_away(page):
    story, jobs = (
        sumfw.Story(),
        [f'<li><a href="/j">Keeper of the {w} light</a></li>' for w in WORDS],
    )
    for count in range(3, 11):
        update = story.update(page(f"<ul>{''.join(jobs[count - 3 : count][::-1])}</ul>"))
    assert WORDS[9] in said(update)


def test_a_figure_that_changes_on_few_visits_is_not_learned_away(page):
    story = sumfw.Story()
    for berths in range(20, 12, -1):
        assert story.update(page(f"<div>Free berths {berths}</div>")).has_news
        story.update()


def parts(state, clock):
    return f'<div id="state">{state}<i class="at">{clock}</i></div><div>Tide {clock}</div>'


def test_selectors_are_remembered_for_their_own_source(page):
    watched, other = (page(parts("Calm", "low"), name=name) for name in ("a.html", "b.html"))
    assert (
        "cedar" not in cli("follow", "s", watched, "--select", "#state", "--ignore", ".at").stdout
    )
    cli("follow", "s", other)
    for name in "a.html", "b.html":
        page(parts("Calm", "high"), name=name)
    story = sumfw.Story("s")
    assert {pick.document.id for pick in story.update().sentences} == {str(other)}
    page(parts("Stormy", "low"), name="a.html")
    assert said(story.update(watched)) == "Stormy"
    assert "select: #state" in cli("follow", "--list").stdout
    # Another part is no edit of this one.
    assert not story.update(watched, select="", ignore="").removed
    assert sumfw.Story.stored()[0].watches == {}


def test_a_selector_that_stops_matching_is_a_failing_source(page):
    story = sumfw.Story("s")
    story.update(page(parts("Calm", "")), select="#state")
    page("<div>Redesigned</div>")
    with pytest.raises(sumfw.UserError, match="matches the selector '#state'"):
        story.update()
    assert "#state" in sumfw.Story.stored()[0].failing[0]["cause"]
    with pytest.raises(sumfw.UserError, match="'#typo'"):
        story.update(page(parts("Rough", "")), select="#typo")
    assert said(story.update()) == "Rough"


def test_diff_takes_selectors(page):
    old, new = (
        page(parts("Calm", "low"), name="a.html"),
        page(parts("Rough", "high"), name="b.html"),
    )
    text = cli("diff", old, new, "--select", "#state", "--ignore", "i").stdout
    assert ("Rough" in text, "high" in text) == (True, False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--select", "p"], "need the source"),
        (["PAGE", "--select", "p >"], "not a CSS selector"),
        (["PAGE", "--header", "hunter2"], "'Name: value'"),
        (["PAGE", "--header", "Key: hunter2\nHost: x"], "one line"),
        (["PAGE", "--header", "Key: hunter2"], "needs a URL"),
    ],
)
def test_a_bad_way_to_watch_is_refused(page, arguments, message):
    result = cli("follow", "s", *(page("") if each == "PAGE" else each for each in arguments))
    assert (result.exit_code, message in result.stderr, "hunter2" in result.stderr) == (
        2,
        True,
        False,
    )


def serve(site, path, body):
    return site.add(path, body.encode(), Content_Type="text/html")


def test_a_header_is_remembered_and_never_printed(site):
    url = serve(
        site, "/p", html("<p>You are logged in with the key k3y-0f-the-yard at present.</p>")
    )
    results = [
        cli("follow", "s", url, "--header", "Authorization: Bearer k3y-0f-the-yard", "--all")
    ]
    site.headers = None
    results += [cli("follow", "s"), cli("follow", "s", "--log", "--format", "json")]
    assert site.headers["Authorization"] == "Bearer k3y-0f-the-yard"
    results += [cli("follow", "--list"), cli("follow", "--list", "--format", "json")]
    assert "logged in" in results[0].stdout
    assert not any("k3y" in each.stdout + each.stderr for each in results)
    assert json.loads(results[-1].stdout)[0]["watches"] == {url: {"headers": ["Authorization"]}}
    cli("follow", "s", url, "--header", "")
    assert "Authorization" not in site.headers


@pytest.mark.parametrize("command", [["follow", "s"], ["digest"]])
@pytest.mark.parametrize("way", ["redirect", "refresh", "list", "article"])
def test_a_header_goes_to_no_other_server(site, way, command):
    with type(site)() as other:
        there = serve(other, "/p", html(""))
        feed = other.add("/f", rss(entry("The pier is shut.")))
        url = {
            "redirect": site.add("/a", status=302, Location=there),
            "refresh": serve(site, "/b", f'<meta http-equiv="refresh" content="0;url={there}">'),
            "list": site.add("/c", opml(feed)),
            "article": site.add("/d", rss(entry("The Tern kayak is built from cedar.", there))),
        }[way]
        result = cli(*command, url, "--header", "X-Key: 4ab", "--set", "reader.full_text=true")
        assert result.exit_code == 0
        assert (site.headers["X-Key"], other.headers["X-Key"]) == ("4ab", None)


@pytest.mark.parametrize(
    ("head", "is_followed"),
    [
        ('<meta http-equiv="Refresh" content="2; URL=/new">', True),
        ('<meta http-equiv="refresh" content="900; url=/new">', False),
        ('<meta http-equiv="refresh" content="5; url=/old">', False),
        ('<noscript><meta http-equiv="refresh" content="0; url=/new"></noscript>', False),
    ],
)
def test_a_prompt_refresh_to_another_page_is_followed(site, head, is_followed):
    serve(site, "/new", html(""))
    (document,) = sumfw.read(url := serve(site, "/old", f"{head}<p>This page has moved.</p>"))
    assert (document.id, "cedar" in document.text) == (url, is_followed)


def test_a_circle_of_refreshes_is_an_error(site):
    serve(site, "/b", '<meta http-equiv="refresh" content="0; url=/a">')
    with pytest.raises(sumfw.UserError, match="without end"):
        sumfw.read(serve(site, "/a", '<meta http-equiv="refresh" content="0; url=/b">'))


@pytest.mark.parametrize(
    ("body", "warns"),
    [
        ('<div id="root"></div>', True),
        ("<h1>Status</h1><p>Loading…</p>", True),
        ("<h1>Status</h1><noscript>Please turn on JavaScript.</noscript>", True),
        ("<h1>Status</h1><p>All is well.</p>", False),
    ],
)
def test_a_page_that_needs_scripts_gets_a_warning(tmp_path, body, warns):
    (path := tmp_path / "app.html").write_text(f'<body>{body}<script src="app.js"></script></body>')
    assert ("without scripts" in cli("follow", "s", path).stderr) == warns


def store_as_older_release(name, path):
    """Start a story whose pages lack the number of the reading, as earlier releases stored them."""
    sumfw.Story(name).update(path)
    with closing(sqlite3.connect(locate_file(name))) as db, db:
        [[packed]] = db.execute("SELECT whole FROM documents")
        fields = json.loads(zlib.decompress(packed))[:4]
        db.execute("UPDATE documents SET whole = ?", [zlib.compress(json.dumps(fields).encode())])
    return sumfw.Story(name)


def test_what_an_older_release_only_read_otherwise_is_held_back(page):
    rest_of = "<p>Operational or Outage</p><p>{}</p><p><a href=//{}.example>Get the plans</a></p>"
    old = "<h2>Care#</h2><p>Oil it twice a year.[2]</p><p>rinse --all dry --slowly</p>"
    new = "<h2>Care</h2><p>Oil it twice a year.</p><pre>rinse --all\ndry --slowly</pre>"
    story = store_as_older_release("s", page(old + rest_of.format("Operational", "a")))
    page(new + rest_of.format("Outage", "b"))
    assert sorted(said(story.update()).split(" | ")) == ["Get the plans", "Outage"]
    assert "rinse" in rest(story)


def test_a_page_that_an_older_release_read_alike_is_compared_as_ever(page):
    jobs = "<h2>Open</h2><p>Pilot</p>{}<h2>Filled</h2><p>Cook</p>{}"
    story = store_as_older_release("s", page(jobs.format("<p>Welder</p>", "")))
    page(jobs.format("<p>Welder</p>", "<!-- Built today. -->"))
    assert not story.update().has_news
    page(jobs.format("", "<p>Welder</p>"))
    assert said(story.update()) == "Welder"
