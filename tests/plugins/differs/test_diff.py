import io
import json
import random
import re
import textwrap

import attrs
import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sumfw
from sumfw.toolkit.edits import fold_minor
from support import STORY, cli, shared

TERMS = """# Harbour terms

## Berths

The harbour rents berths by the month. A berth costs $120 a month.
You get a full refund within 30 days.

You may:

- Sublet your berth.
- Wash your boat on the quay.

You must not:

- Leave fuel on deck.

## Data

We may pass your address to the coastguard, with your consent.

| Plan | Price | Power |
|---|---|---|
| Dinghy | $10 | |
| Yacht | $20 | ✓ |
"""


def read(content, kind="md"):
    content = content if isinstance(content, bytes) else content.encode()
    return sumfw.create("reader", kind).read(sumfw.Source(f"a.{kind}", content, kind))[0]


def edited(*swaps, text=TERMS, **options):
    new = text
    for before, after in zip(swaps[::2], swaps[1::2], strict=True):
        assert before in new
        new = new.replace(before, after)
    return sumfw.diff(read(text), read(new), **options)


def texts(summary):
    return [pick.text for pick in summary.sentences], [pick.text for pick in summary.removed]


def written(result, format="text"):
    sumfw.create("writer", format).write(result, out := io.StringIO())
    return out.getvalue()


def test_a_removal_and_a_cut_are_reported_in_their_places():
    summary = edited("You get a full refund within 30 days.", "", ", with your consent", "")
    ((cut,), (gone,)) = summary.sentences, summary.removed
    assert (cut.under, cut.difference) == ("Harbour terms > Data", ((", with your consent", ""),))
    assert gone.under == "Harbour terms > Berths"
    assert gone.document.text[gone.start : gone.end] == "You get a full refund within 30 days."
    assert summary.tally == {"shown": 1, "more": 0, "repeat": 13}


@pytest.mark.parametrize("outlined", [(True, True), (False, True), (True, False), (False, False)])
def test_a_price_that_rises_to_the_next_plans_is_a_change(outlined):
    versions = read(TERMS), read(TERMS.replace("$20", "$50").replace("$10", "$20"))
    old, new = (
        each if keep else attrs.evolve(each, outline=())
        for each, keep in zip(versions, outlined, strict=True)
    )
    summary = sumfw.diff(old, new)
    assert not summary.removed
    edits = [("Dinghy", "$10", "$20"), ("Yacht", "$20", "$50")]
    for pick, (name, was, now) in zip(summary.sentences, edits, strict=True):
        assert name in f"{pick.under} {pick.text}"
        assert pick.difference[0][0].endswith(was)
        assert pick.difference[0][1].endswith(now)


def test_a_cell_is_named_by_its_column():
    (pick,) = edited("| $10 | |", "| | $10 |").sentences
    assert pick.difference == (("Price: $10", ""), ("", "Power: $10"))
    assert "Plan: Yacht | Price: $25 | Power: ✓\n    changed: Price: $20 -> $25" in written(
        edited("$20 |", "$25 |")
    )


def test_a_move_to_another_list_is_an_edit():
    item = "- Sublet your berth.\n"
    (pick,) = edited(item, "", "- Leave", f"{item}- Leave").sentences
    assert pick.was_under.endswith("You may:")
    assert pick.under.endswith("You must not:")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("## Berths", "## Moorings"),
        ("# Harbour terms", "# Rules of the port"),
        ("You may:", "Tenants are free to:"),
        ("| Price |", "| Cost |"),
    ],
)
def test_a_new_name_is_one_edit_and_moves_nothing(old, new):
    summary = edited(old, new)
    assert [(pick.status, pick.was_under) for pick in summary.sentences] == [("changed", None)]
    assert not summary.removed


def test_a_sentence_put_before_a_list_does_not_move_it():
    summary = edited("on.", "on. Take care.", text="# A\n\nRead on.\n\n- Wash it.\n- Dry it.\n")
    assert texts(summary) == (["Take care."], [])


def test_a_title_outside_the_text_and_a_date_line_are_compared():
    text = "---\ntitle: Old rules\n---\n\nUpdated 3 March 2025\n\nThe quay is open to all boats."
    summary = edited("Old rules", "By-laws", "3 March", "9 May", text=text)
    assert texts(summary) == (["By-laws", "Updated 9 May 2025"], [])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("See [the map](a.html) first.", "See [the map](b.html) first."),
        ("- Moor here.\n- Pay there.", "- Pay there.\n- Moor here."),
        ("## 1. Fees\n\nPay.\n\n## 2. Law\n\nObey.", "## 1. Law\n\nObey.\n\n## 2. Fees\n\nPay."),
        ("Third-party boats moor here.", "Third-\nparty   boats\nmoor here."),
        ("港口今天开放。", "港口今天\n开放。"),
    ],
)
def test_what_is_no_edit(old, new):
    assert sumfw.diff(old, new).reason == sumfw.diff(read(old), read(new)).reason == "no change"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("We dredge by the libary.", "We dredge by the library."),
        ("Keep seperate logs, and sign them", "Keep separate logs and sign them."),
        ("We send an e-mail to “you”.", 'We send an email to "you".'),
        ("You moor here. We charge you.", "You moor here; we charge you."),
        ("Posted 1 hour ago by the office.", "Posted 5 hours ago by the office."),
        ("12 votes · 3 comments", "40 votes · 9 comments"),
    ],
)
def test_a_minor_edit_stays_in_json_and_is_counted_for_people(old, new):
    old, new = (f"{each}\n\nThe quay is open." for each in (old, new))
    summary = sumfw.diff(old, new)
    assert [each["mark"] for each in summary.to_dict()["sentences"]] == ["minor"]
    assert written(summary).startswith("1 minor edit")
    assert new.split("\n")[0] in written(sumfw.diff(old, new, all=True))


@pytest.mark.parametrize(
    "swap",
    [
        "1,000/1.000", "5/-5", "$5/£5", "5/5%", "1.5/15", "5 MB/5 Mb", "June/July", "now/not",
        "employer/employee", "licensor/licensee", "lawful/unlawful", "prescribed/proscribed",
        "contact/contract", "week/weeks", "sixty/sixth", "Austria/Australia", "shell/she'll",
        "52 votes/48 votes", "30 days ago/90 days ago", "a@b.example/a.b@example", "lose/loose",
        "nitrate/nitrite", "marital/martial", "resigned/re-signed", "no refunds/no, refunds",
        "commanded/commended", "not able/notable", "man eating/man-eating", "polish/Polish",
        "async/sync", "bromite/bromate", "owner's/owners'", "staff who/staff, who", 'safe/"safe"',
        "packing or/packing, or", "causal/casual", "statue/statute", "co-op/coop", "1, 200/1,200",
        "siting/sitting", "carer/career", "refuges/refugees", "desert/dessert",
        "genus/genius", "intestate/interstate",
    ],
)  # fmt: skip
def test_what_changes_the_meaning_is_never_minor(swap):
    (pick,) = sumfw.diff(*(f"The board wrote {word} here." for word in swap.split("/"))).sentences
    assert (pick.status, pick.mark) == ("changed", None)


@pytest.mark.parametrize("swap", ["chanel/channel", "ballon/balloon"])
def test_a_slip_that_the_dictionary_lists_is_minor(swap):
    versions = (f"The board wrote {word} here." for word in swap.split("/"))
    assert [pick.mark for pick in sumfw.diff(*versions).sentences] == [sumfw.Mark.MINOR]


def test_a_figure_that_opens_an_item_is_no_list_number_or_counter():
    plan = "Basic:\n\n- 2.5 GB of space\n- 100 views"
    summary = edited("2.5", "1.5", "100", "50", text=plan)
    assert [(pick.difference, pick.mark) for pick in summary.sentences] == [
        ((("2.5", "1.5"),), None),
        ((("100", "50"),), None),
    ]


SEVERAL = (
    *("rents", "lets", "$120", "$150", "the quay.", "the quay;", "We may", "We must"),
    *("You get a full refund within 30 days.", ""),
)


def test_edits_are_ranked_and_a_limit_says_how_many_remain():
    words = [pick.difference[0][1] for pick in edited(*SEVERAL).sentences]
    assert words == ["$150", "must", "lets", ";"]
    first = edited(*SEVERAL, sentences=3)
    assert (len(first.sentences), len(first.removed)) == (2, 1)
    assert first.diagnostics["diff"]["more"] == 2
    assert first.tally["more"] == 2
    for format in ("text", "markdown", "html"):
        assert "2 more edits" in written(first, format)
    assert edited(*SEVERAL, query="coastguard").sentences[0].text.startswith("We must")
    assert "does not fit" in edited(*SEVERAL, words=2).reason


def test_a_story_lists_its_edits_by_weight_and_not_by_place():
    story = sumfw.Story()
    story.update(sumfw.Document(old := f"Last updated: 3 March 2025\n\n{TERMS}", "a"))
    new = old.replace("3 March", "9 May").replace("$120", "$150")
    text = written(story.update(sumfw.Document(new, "a")))
    assert text.index("$150") < text.index("9 May")


def test_there_is_no_limit_unless_one_is_given():
    new = " ".join(f"Berth {number} is free." for number in range(100))
    for config, count in [
        (None, 100),
        (sumfw.Pipeline(), 100),
        (sumfw.Pipeline(all=True), 100),
        (sumfw.Pipeline(words=100), 25),
        ({"words": 100}, 25),
        (sumfw.Pipeline({"words": 100}), 25),
    ]:
        assert len(sumfw.diff("", new, config=config).sentences) == count


def test_any_writer_can_fold_the_minor_edits():
    summary = edited(*SEVERAL)
    folded, minor = fold_minor(summary)
    assert (folded.sentences, folded.removed, minor) == (summary.sentences[:3], summary.removed, 1)
    assert fold_minor(whole := edited(*SEVERAL, all=True)) == (whole, 0)


def test_the_language_can_be_detected():
    old, new = (
        f"Die Gebühr wird bei einer Kündigung {word} erstattet." for word in ("voll", "nicht")
    )
    assert sumfw.diff(old, new, language="auto").sentences[0].score == 0.9


def test_unrelated_documents_are_not_paired():
    summary = sumfw.diff(read(TERMS), read(min(STORY.iterdir()).read_text()))
    assert summary.unrelated
    assert {pick.status for pick in summary.sentences} == {"new"}
    assert len(summary.removed) == 15
    assert "unrelated" in written(summary)


def test_the_command(tmp_path):
    old, new = tmp_path / "old.md", tmp_path / "new.md"
    old.write_text(TERMS, "utf-8")
    new.write_text(TERMS.replace("- Leave fuel on deck.", "- Fish."), "utf-8")
    same = cli("diff", old, old)
    assert (same.exit_code, same.stdout, same.stderr) == (0, "", "no change\n")
    assert json.loads(cli("diff", old, old, "--format", "json").stdout)["removed"] == []
    assert cli("diff", old, new).stdout == (
        f"Harbour terms\n{new}\n\n"
        "  Berths > You must not:\n  + Fish.\n  - removed: Leave fuel on deck.\n"
    )
    assert cli("diff", old, new, "--output", old).exit_code == 2


def test_the_same_terms_in_three_formats_do_not_differ():
    from markdown_it import MarkdownIt

    text = TERMS[: TERMS.index("You may")] + TERMS[TERMS.index("## Data") :]
    word = docx.Document()
    for block in text.split("\n\n"):
        if block.startswith("|"):
            rows = [line.split("|")[1:-1] for line in block.splitlines() if "---" not in line]
            for row, values in zip(word.add_table(3, 3).rows, rows, strict=True):
                for cell, value in zip(row.cells, values, strict=True):
                    cell.text = value
        elif block.startswith("#"):
            word.add_heading(block.lstrip("# "), block.count("#"))
        else:
            word.add_paragraph(block)
    word.save(saved := io.BytesIO())
    page = read(MarkdownIt().enable("table").render(text), "html")
    for other in (page, read(saved.getvalue(), "docx")):
        assert other.outline == read(text).outline
        assert sumfw.diff(read(text), other).reason == "no change"


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_a_period_with_only_removals_is_shown_beside_news(format):
    gone = edited("- Sublet your berth.\n", "")
    news = sumfw.summarize("The ferry runs again from Monday morning.")
    periods = [attrs.evolve(gone, id=f"day{n}") for n in range(4)]
    mixed = attrs.evolve(news, id="day9", removed=gone.removed)
    text = written(sumfw.Timeline("Log", (*periods, mixed)), format)
    assert len(re.findall(r"(?i)removed\W+(?:b>\W+)?Sublet", text)) == 5
    assert "You may:" in text
    assert "The ferry runs again" in text


def story():
    """The example story's distinct sentences, an article to a section."""
    sections, seen = {}, set()
    for sentence in sumfw.Pipeline().analyse(sumfw.read(STORY)):
        terms = set(sentence.terms)
        if sentence.text.endswith(".") and all(len(terms & old) < len(terms) / 3 for old in seen):
            seen.add(frozenset(terms))
            sections.setdefault(sentence.document.title, []).append(sentence.text)
    return sections


def policy():
    """The plain sentences of a real policy, under its headings."""
    lines = shared("corpora/versions-site-policy.jsonl").read_text("utf-8").splitlines()
    document = read(max((json.loads(line)["after"] for line in lines), key=len))
    sections, seen = {}, set()
    for sentence in sumfw.Pipeline().analyse([document]):
        under = document.block_at(sentence.start).under
        if re.fullmatch(r"[A-Z][\w ,]+[a-z]{3}\.", sentence.text) and sentence.text not in seen:
            seen.add(sentence.text)
            sections.setdefault(
                " ".join(re.findall(r"\w\w+", under[-1] if under else "Top")), []
            ).append(sentence.text)
    return sections


def markdown(sections):
    return read("".join(f"## {name}\n\n{' '.join(body)}\n\n" for name, body in sections.items()))


@pytest.mark.parametrize("source", [story, policy])
def test_planted_edits_come_back_exactly(source):
    sections = source()

    @settings(max_examples=25, derandomize=True, deadline=None)
    @given(st.randoms(use_true_random=True))
    def check(chance):
        old = {name: list(body) for name, body in sections.items()}
        # Each section keeps its first sentence, and gives at most one to an edit.
        names = chance.sample([name for name in old if len(old[name]) > 1], 4)
        places = [(name, chance.randrange(1, len(old[name]))) for name in names]
        gone, moved, counted, _ = (old[name][at] for name, at in places)
        old[names[2]][places[2][1]] = was = f"{counted[:-1]} for 12 weeks."
        new = {name: list(body) for name, body in chance.sample(list(old.items()), len(old))}
        new[names[0]].remove(gone)
        new[names[1]].remove(moved)
        new[names[2]][places[2][1]] = now = f"{counted[:-1]} for 40 weeks."
        new[names[3]].insert(places[3][1], moved)
        added = "Zebras graze beside the lighthouse."
        new[home := chance.choice(list(new))].append(added)
        summary = sumfw.diff(markdown(old), markdown(new))
        assert [(p.text, p.under) for p in summary.removed] == [(gone, names[0])]
        assert {(p.text, p.was, p.under, p.was_under, p.difference) for p in summary.sentences} == {
            (now, was, names[2], None, (("12", "40"),)),
            (moved, moved, names[3], names[1], ()),
            (added, None, home, None, ()),
        }

    check()


def test_rewrapping_real_policies_or_swapping_their_sections_reports_nothing():
    lines = shared("corpora/versions-site-policy.jsonl").read_text("utf-8").splitlines()
    for seed, line in enumerate(lines[::3]):
        text = json.loads(line)["after"]
        plain = read(text).text
        wrapped = "\n\n".join(textwrap.fill(block, 40 + 5 * seed) for block in plain.split("\n\n"))
        assert sumfw.diff(plain, wrapped).reason == "no change"
        top, *sections = re.split(r"(?m)^(?=## )", f"{text}\n\n")
        random.Random(seed).shuffle(sections)
        assert sumfw.diff(read(text), read("".join([top, *sections]))).reason == "no change"


PIECES = st.lists(
    st.sampled_from([*"ab1.|#-:  \n", "\n\n", "Cd ", "1. ", "- ", "not "]), max_size=30
)


@settings(derandomize=True, deadline=None)
@given(PIECES.map("".join), PIECES.map("".join), st.sampled_from([sumfw.Document, read]))
def test_any_two_texts_give_true_offsets_and_lose_no_word(old, new, reader):
    old, new = (attrs.evolve(reader(text), title=None) for text in (old, new))
    summary = sumfw.diff(old, new, all=True)
    picks = [*summary.sentences, *summary.removed]
    for pick in picks:
        assert pick.document.text[pick.start : pick.end].split() == pick.text.split()
    reported = "".join("".join(f"{pick.text}{pick.was or ''}".split()) for pick in picks)
    for one, other in ((old, new), (new, old)):
        for word in re.findall(r"Cd|not", one.text):
            assert word in "".join(other.text.split()) or word in reported
    assert sumfw.diff(old, old).reason == "no change"
    assert all(written(summary, format) for format in ("markdown", "html"))


@pytest.mark.parametrize("price", ["${}/month", "### ${}", "**${}**"])
def test_prices_on_cards_change_in_place(price):
    def cards(*prices):
        plans = zip(["Basic", "Pro"], map(price.format, prices), [50, 100], strict=True)
        return read("".join(f"## {a}\n\n{b}\n\n- {c} GB\n- Support\n\n" for a, b, c in plans))

    summary = sumfw.diff(cards(10, 20), cards(20, 50))
    found = [(pick.under, pick.was[:3], pick.text[:3]) for pick in summary.sentences]
    assert (found, summary.removed) == ([("Basic", "$10", "$20"), ("Pro", "$20", "$50")], ())


def test_a_new_release_is_not_the_one_that_fell_off_the_changelog():
    fixes = ["A crash on start.", "Slow uploads.", "The wrong colour of links."]
    releases = [f"## 1.{n}.0\n\n### Fixed\n\n- {fix}\n\n" for n, fix in enumerate(fixes)][::-1]
    summary = sumfw.diff(read("".join(releases[1:])), read("".join(releases[:2])))
    assert {pick.status for pick in summary.sentences} == {"new"}
    assert texts(summary) == ([fixes[2]], ["1.0.0", "Fixed", fixes[0]])


@pytest.mark.parametrize(
    ("old", "new", "language"),
    [
        ("Pay within ten days.", "Pay within five days.", "en"),
        ("The quay shuts in June.", "The quay shuts in July.", "en"),
        ("Le port est ouvert.", "Le port n'est pas ouvert.", "fr"),
    ],
)
def test_figures_in_words_and_negations_in_any_language_come_first(old, new, language):
    assert sumfw.diff(old, new, language=language).sentences[0].score >= 0.9


@pytest.mark.parametrize(
    ("suffix", "form"),
    [
        ("md", "# Setup\n\nRun this once.\n\n```sh\ncd /srv\n{}\n```\n"),
        (
            "html",
            "<main><h1>Setup</h1><p>Run this once.</p>"
            "<div class=highlight><pre><code><b>cd</b> /srv\n{}</code></pre></div></main>",
        ),
    ],
)
def test_an_edited_command_is_an_edit_unless_code_is_left_out(tmp_path, suffix, form):
    old, new = tmp_path / f"old.{suffix}", tmp_path / f"new.{suffix}"
    old.write_text(form.format("serve --port 80 --safe"))
    new.write_text(form.format("serve --port 8080 --safe"))
    [edit] = sumfw.diff(old, new).sentences
    assert edit.text.splitlines()[1:-1] == ["cd /srv", "serve --port 8080 --safe"]
    assert (edit.difference, edit.under) == ((("80", "8080"),), "Setup")
    assert "8080" in cli("diff", old, new).stdout
    assert "8080" not in cli("diff", old, new, "--set", "reader.code=false").stdout
    assert sumfw.summarize(new, sentences=1).text == "Run this once."


def test_a_changed_exponent_is_a_changed_figure():
    [edit] = sumfw.diff("It lifts 10⁵ tonnes of silt.", "It lifts 10⁶ tonnes of silt.").sentences
    assert edit.score == 0.95


def changes(summary):
    assert not summary.removed
    return [(pick.under, pick.was, pick.text) for pick in summary.sentences]


@pytest.mark.parametrize("reader", [read, sumfw.Document])
@pytest.mark.parametrize("price", ["${} a month.", "Only ${}, paid monthly."])
@pytest.mark.parametrize("prices", [(20, 30), (20, 10)])
def test_a_price_belongs_to_the_label_before_it(reader, price, prices):
    plans = f"Basic\n\n{price}\n\nPro\n\n{price}"
    summary = sumfw.diff(reader(plans.format(10, 20)), reader(plans.format(*prices)))
    assert changes(summary) == [
        ("Basic", price.format(10), price.format(prices[0])),
        ("Pro", price.format(20), price.format(prices[1])),
    ]


@pytest.mark.parametrize("reader", [read, sumfw.Document])
@pytest.mark.parametrize("form", ["{} {}\n\n", "{}\n\n{}\n\n", "- {} {}\n"])
def test_an_answer_belongs_to_its_question(reader, form):
    def page(*pairs):
        return reader("".join(form.format(*pair) for pair in pairs))

    cancel, sell = "Can I cancel?", "Can you sell my data?"
    old = page((cancel, "Yes."), (sell, "No."))
    swapped = sumfw.diff(old, page((cancel, "No."), (sell, "Yes.")))
    assert changes(swapped) == [(cancel, "Yes.", "No."), (sell, "No.", "Yes.")]
    assert sumfw.diff(old, page((sell, "No."), (cancel, "Yes."))).reason == "no change"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Notes\n\nThe quay is open. Dogs may swim.", "Notes\n\nDogs may swim. The quay is open."),
        ("- Wet?\n- Dry it.\n- Torn?\n- Sew it.", "- Wet?\n- Sew it.\n- Torn?\n- Dry it."),
    ],
)
def test_sentences_and_items_after_a_label_may_change_their_order(old, new):
    assert sumfw.diff(read(old), read(new)).reason == "no change"


def test_a_tick_that_moves_to_an_empty_column_is_an_edit():
    table = "| Feature | Free | Pro |\n|---|---|---|\n| SSO |✓| |"
    (pick,) = edited("|✓| |", "| |✓|", text=table).sentences
    assert pick.difference == (("Free: ✓", ""), ("", "Pro: ✓"))


def files(folder, suffix, form, *values):
    paths = [folder / f"{name}.{suffix}" for name in ("old", "new")]
    for path, value in zip(paths, values, strict=True):
        path.write_text(form.format(value), "utf-8")
    return paths


def test_a_ticked_box_is_an_edit_but_in_no_summary(tmp_path):
    old, new = files(tmp_path, "md", "- [{}] Backups are encrypted.", " ", "x")
    (pick,) = sumfw.diff(old, new).sentences
    assert (pick.difference, pick.mark) == ((("☐", "☑"),), None)
    assert sumfw.read(new)[0].text == "Backups are encrypted."


PAGE = """<nav><a href=/>Home</a></nav><main><h1>Terms</h1><p>The harbour office opens at nine and
closes at five every day. Visitors report there on arrival. Boats lie at the owner's risk.</p>%s
<p>These terms are governed by the law of England and Wales, and its courts.</p></main>%s"""


@pytest.mark.parametrize("opening", ["We share your data with:", "Read more:"])
def test_a_new_link_in_a_list_is_an_edit(tmp_path, opening):
    form = PAGE % (f"<p>{opening}</p><ul><li><a href=/a>Acme Ltd</a>{{}}</ul>", "")
    versions = files(tmp_path, "html", form, "", "<li><a href=/b>Beta Inc</a>")
    assert texts(sumfw.diff(*versions)) == (["Beta Inc"], [])


def test_an_aside_is_compared_but_in_no_summary(tmp_path):
    aside = "<aside class=note><p>Fees rise by {}% in May.</p></aside>"
    for form in (PAGE % (aside, ""), PAGE % ("", aside)):
        old, new = files(tmp_path, "html", form, 5, 9)
        assert texts(sumfw.diff(old, new)) == (["Fees rise by 9% in May."], [])
        assert "Fees" not in sumfw.read(new)[0].text


def test_files_that_differ_only_in_what_is_not_read_give_a_warning(tmp_path, caplog):
    old, new = files(tmp_path, "csv", "title,text,price\nBasic,A small berth.,{}\n", 10, 20)
    sumfw.diff(old, old)
    sumfw.diff(*files(tmp_path, "md", "| A | B | C |\n|-|-|-|\n| SSO |{}|", "x|", "|x"))
    assert not caplog.text
    assert sumfw.diff(old, new).reason == "no change"
    assert "only in what is not compared" in caplog.text
    assert cli("diff", old, new).stderr.count("only in what is not compared") == 1
