import mailbox
from base64 import b64encode
from email.message import EmailMessage
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sumfw

NEWS = "The café below the dam reopened on Monday."
OLD = "The old road is shut."
HEADERS = "From: Ann <ann@port.example>\nSent: Monday 3 March 2025 09:00\nTo: Bo\nSubject: Dam"


def message(text=NEWS, subject="Café", number=1, **content):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "Bo Lind <bo@port.example>", subject
    mail["To"] = "Ann <ann@port.example>"
    mail["Date"], mail["Message-ID"] = "Tue, 04 Mar 2025 23:30:00 -0800", f"<{number}@port.example>"
    mail.set_content(text, **content)
    return mail


@pytest.fixture
def read(tmp_path):
    def read(mail, name="a.eml"):
        (tmp_path / name).write_bytes(bytes(mail))
        return sumfw.read(tmp_path / name)

    return read


@pytest.mark.parametrize("name", ["a.eml", "a"])
@pytest.mark.parametrize("cte", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1"])
def test_a_message_is_decoded_without_its_attachments(read, name, cte, charset):
    mail = message(cte=cte, charset=charset)
    mail.add_alternative(f"<p>{NEWS}</p>", subtype="html")
    mail.add_attachment(OLD, filename="notes.txt")
    mail.add_attachment(message(OLD))
    sent = "2025-03-04T23:30-08:00"
    assert read(mail, name) == [sumfw.Document(NEWS, "<1@port.example>", "Café", sent)]


@pytest.mark.parametrize(
    "text",
    [
        f"{NEWS}\n\nOn Monday, Ann wrote:\n> {OLD}\n>\n>> {OLD}",
        f"Am 3. März 2025 um 09:00 schrieb Ann <\nann@port.example>:\n\n> {OLD}\n\n{NEWS}",
        f"{NEWS}\n\n-----Original Message-----\n{HEADERS}\n\n{OLD}",
        f"{NEWS}\n\n{HEADERS}\n\n{OLD}",
        f"{NEWS}\n\nFrom: Ann\nTo: Bo Lind; Cy\nRoth; Di Berg\nSubject: Dam\n\n{OLD}",
        f"{NEWS}\n-- \nBo Lind. {OLD}",
        f"{NEWS}\n\n--\nBo Lind",
        f"{NEWS}\n\nMit freundlichen Grüßen,\nBo Lind",
        f"Ann wrote:\n> {OLD}\n\n{NEWS}\n\n> {OLD}",
        f"> {OLD}\n\n{NEWS}",
        f"{NEWS}\n\n> {OLD}\n>> {OLD}",
        f"{NEWS}\n\nOn Mar 3, 2025, at 9:00 AM, cy wrote:\n\n> {OLD}",
        f"{NEWS}\n03.03.2025 09:00 пользователь Ann <\nann@port.example> написал:\n\n> {OLD}",
        f"{NEWS}\n\nDate: Mon, 3 Mar 2025 09:00:00 +0100\nSubject: Dam\nFrom: Ann\nTo: Bo\n\n{OLD}",
        f"{NEWS}\n\nBest regards,\nBo\n\nSent from my phone",
        f"{NEWS}\n\n{HEADERS}\n\nHi Bo,\n\n{OLD} It is late.\nIs it open?\n\nBest regards,\nAnn",
        f"{NEWS}\n\nAnn wrote:\n> It is shut until\n> 14 April.",
        f"{NEWS}\n\nAnn wrote:\n> 3 boats are left.",
        f"On Mon, 3 Mar 2025, Cy Roth wrote:\n\n> {OLD}\n\n{NEWS}",
        f"{NEWS}\n\n> On 3 Mar 2025, at 09:00, Ann <ann@port.example> wrote:\n> \n> {OLD}",
        f"{NEWS}\n\n{HEADERS}\n\n{HEADERS}\n\n{OLD}",
    ],
    ids=range(21),
)
def test_quotations_and_signatures_are_left_out(read, text):
    assert read(message(text, "Re: Dam"))[0].text == NEWS


@pytest.mark.parametrize(
    "html",
    [
        f'<div>Le lun. 3 mars à 09:00, Cy a écrit :<blockquote class="gmail_quote">{OLD}',
        f'<div>On Monday, Ann wrote:</div><blockquote type="cite">{OLD}</blockquote>',
        "<hr><div>{}</div><p>{}</p>".format(HEADERS.replace("\n", "<br>"), OLD),
        '<div class="gmail_signature">Bo Lind<br>Port Co. Ltd.</div>',
        f'<div style="display: none">{OLD}</div><a href="/a">View this in your browser.</a>',
        f"<div>&gt; Subject: Dam<br>&gt; From: ann@port.example<br>&gt; <br>&gt; {OLD}</div>",
    ],
    ids=range(6),
)
def test_they_are_left_out_of_html_too(read, html):
    assert read(message(f"<p>{NEWS}</p>{html}", "Re: Dam", subtype="html"))[0].text == NEWS


@pytest.mark.parametrize(
    "text",
    [
        f"{NEWS}\n\n--\n\n{OLD}",
        f"{NEWS}\n\nFrom: Riga\nTo: Oslo\nLeaves: 4 March\n\n{OLD}",
        f"{NEWS}\n\nMeanwhile,\n{OLD}",
        f"{NEWS}\n\nFrom Friday,\nthe lock is shut\nthe quay is open",
        f"{NEWS}\n\nSadly,\nLock Shut\nQuay Flooded",
        f"{NEWS}\n\nWith thanks,\nHarbour Board\nRed Cross",
        f"{NEWS}\n\nBeware of this one.\nFrom: bank@fraud.example\nSubject: Your card\n\n{OLD}",
        f"{NEWS}\n\n--\nRoad News\n{OLD}",
        f"{NEWS}\n\n{'_' * 30}\nRoad News\n\n{OLD}",
        f"{NEWS}\n\n{'_' * 30}\nRoad News\nBridge shut",
        f"{NEWS}\n\n{'_' * 30}\nFrom: Riga\nTo: Oslo\nLeaves: 4 March\n\n{OLD}",
        f"{NEWS}\n\nRain expected:\n> 50 mm",
        f"{NEWS}\n\nDate: 4 March, 10:00\nSubject: Dam\nRoom: 2",
        f"{NEWS}\n\n> 2.5 m: leave\n>= 2 m: pack\n>1m: watch",
    ],
    ids=range(14),
)
@pytest.mark.parametrize("subject", ["Dam", "Re: Dam"])
def test_what_only_looks_like_them_stays(read, text, subject):
    assert read(message(text, subject))[0].text == text


def test_a_list_under_a_word_and_a_comma_stays(read):
    html = f"<p>{NEWS}</p><p>Still,</p><ul><li>Lock shut</li><li>Quay flooded</li></ul>"
    assert read(message(html, subtype="html"))[0].text.endswith("Quay flooded")


@pytest.mark.parametrize(
    ("subtype", "form"),
    [("plain", "{}\n\n{}\n\n> {}"), ("html", "<p>{}<p>{}</p><blockquote type=cite>{}")],
)
@pytest.mark.parametrize(
    ("subject", "above", "kept"),
    [
        ("Dam", "Ann wrote:", 3),
        ("Re: Dam", "At 10:15 the inspector wrote:", 3),
        ("Re: Dam", "On 3 March at 10:15 our lawyer wrote:", 3),
        ("Re: Dam", "Ann wrote:", 1),
    ],
)
def test_a_quotation_stays_unless_it_is_earlier_mail(read, subtype, form, subject, above, kept):
    [document] = read(message(form.format(NEWS, above, OLD), subject, subtype=subtype))
    assert document.text.split("\n\n") == [NEWS, above, OLD][:kept]


def test_a_forwarded_message_is_read(read):
    text = f"{NEWS}\n-- \nBo\n\n---------- Forwarded message ---------\n{HEADERS}\n\n{OLD}"
    assert read(message(text, "Fwd: Dam"))[0].text == f"{NEWS}\n\n{OLD}"


def test_html_is_read_where_the_plain_part_is_a_stub(read):
    mail = message("Your program cannot show this message. " * 6 + "Open it in a browser.")
    mail.add_alternative(f"<h2>Town</h2><p>{NEWS}</p>", subtype="html")
    [document] = read(mail)
    assert (document.text, document.outline[-1].under) == (f"Town\n\n{NEWS}", ("Town",))


def test_flowed_lines_are_joined(read):
    mail = message("The dam he \nld.", params={"format": "flowed", "delsp": "yes"})
    assert read(mail)[0].text == "The dam held."


@pytest.mark.parametrize("name", ["a.mbox", "Inbox"])
@pytest.mark.parametrize("escape", [b">From", b"From"])
def test_an_mbox_is_read_but_for_a_damaged_message(tmp_path, read, caplog, name, escape):
    box, texts = mailbox.mbox(tmp_path / "box"), [f"{NEWS}\n\nFrom now on it is open.", "\0", OLD]
    for number, text in enumerate(texts):
        box.add(message(text, number=number))
    box.close()
    documents = read((tmp_path / "box").read_bytes().replace(b">From", escape), name)
    assert [document.text for document in documents] == texts[::2]
    assert f"{name}#2: binary" in caplog.text


def test_a_maildir_is_read_without_its_indexes_and_unfinished_mail(tmp_path, caplog):
    mailbox.Maildir(tmp_path / "in")
    names = ["cur/1.port.org:2,S", "new/2.port.ps", "tmp/3.port", "dovecot-uidlist"]
    for number, name in enumerate(names):
        (tmp_path / "in" / name).write_bytes(bytes(message(number=number)))
    assert [d.id for d in sumfw.read(tmp_path / "in")] == ["<0@port.example>", "<1@port.example>"]
    assert not caplog.messages


def test_a_bare_message_is_read_and_other_text_is_refused(read):
    [document] = read(f"Subject: Café\nDate: soon\n\n{NEWS}".encode())
    assert (document.title, document.date, document.text) == ("Café", None, NEWS)
    with pytest.raises(sumfw.UserError, match="not a mail message"):
        read(NEWS.encode())


def test_a_memo_is_not_taken_for_mail(read):
    assert read(f"{HEADERS}\n\n{NEWS}".encode(), "memo")[0].text.startswith("From: Ann")


# How a sender may set a sentence, and what a mail program may put around it.
OWN = [
    "{}",
    "From: Oslo\nTo: Bergen\nDeparts: 09:40\n\n{}",
    "The inspector wrote:\n> {}",
    "With thanks,\n- {}",
    "Thanks,\nBo\n\n{}",
    "From 10:00 on 3 March 2025 this holds.\nNote: {}",
    "--\n{}",
    "-- \nRoad News\n{}",
    "-- \nBo Lind\nP.S. {}",
    f"{'_' * 30}\n{{}}",
    f"My answers are below.\n\n{HEADERS}\n\nIs it open?\n\n{{}}",
    f"---------- Forwarded message ---------\n{HEADERS}\n\n{{}}",
    "On 3 March 2025 at 09:00, Ann <ann@port.example> wrote:\n> Is it open?\n\n{}",
]


def as_html(text):
    def line(each):
        quoted = f"<blockquote type=cite>{escape(each[2:])}</blockquote>"
        return quoted if each.startswith("> ") else f"<div>{escape(each) or '<br>'}</div>"

    return "".join(map(line, text.split("\n")))


@given(
    st.lists(st.sampled_from(OWN), min_size=1, max_size=6),
    st.sampled_from(["Dam", "Re: Dam", "Fwd: Dam"]),
    st.sampled_from(["8bit", "base64", "quoted-printable"]),
    st.sampled_from(["plain", "html", "both"]),
    st.sampled_from([b"", b"From bo@port.example Tue Mar  4 10:00:00 2025\n"]),
)
def test_every_sentence_that_the_sender_wrote_is_in_the_document(forms, subject, cte, kind, start):
    sentences = [f"Café {number} has now reopened." for number in range(len(forms))]
    text = "\n\n".join(form.format(each) for form, each in zip(forms, sentences, strict=True))
    mail = message(text, subject, cte=cte)
    if kind != "plain":
        put = mail.set_content if kind == "html" else mail.add_alternative
        put(as_html(text), subtype="html", cte=cte)
    source = sumfw.Source("a.eml", start + bytes(mail), "eml")
    [document] = sumfw.create("reader", "eml").read(source)
    assert [each for each in sentences if each not in document.text] == []


def test_a_quotation_above_the_attribution_is_the_senders_own(read):
    text = f"I found this.\n\n> {NEWS}\n\nOn Monday, Ann wrote:\n> {OLD}"
    assert read(message(text, "Re: Dam"))[0].text == f"I found this.\n\n{NEWS}"


def raw(headers, body=NEWS):
    return f"From: bo@port.example\n{headers}\n\n{body}\n".encode(errors="surrogateescape")


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        ("Content-Transfer-Encoding: BASE64 ", b64encode(NEWS.encode()).decode()),
        ("Content-Transfer-Encoding:\n quoted-printable (old)", NEWS.replace("é", "=C3=\n=A9")),
        ("Content-Type: multipart/mixed; boundary=lost", NEWS),
        ("Content-Type: multipart/mixed; boundary=a", f"--b\nContent-ID: <1>\n\n{NEWS}\n--b--"),
        ("Content-Disposition: inline; filename=note.txt", NEWS),
        ("Content-Type: text/html", f"<pre>{NEWS}</pre>"),
        ("Content-Type: text/html", f"<div class=gmail_signature>{NEWS}</div>"),
        ("Content-Type: text/html", f"<a href=/news>{NEWS}</a><p><a href=/shop>Shop now</a>"),
        ("Subject: Re: Dam\nContent-Type: text/plain; format=flowed", f"> Is it \n> so?\n{NEWS}"),
    ],
    ids=range(9),
)
def test_an_unusual_body_is_read(read, headers, body):
    assert read(raw(headers, body))[0].text == NEWS


def test_a_flowed_line_that_the_sender_opened_with_the_sign_stays(read):
    headers = "Subject: Re: Dam\nContent-Type: text/plain; format=flowed"
    assert read(raw(headers, "> Deep?\n >half a \nmetre."))[0].text == ">half a metre."


@pytest.mark.parametrize(
    ("headers", "title"),
    [
        ("Subject: Åre caf\u00e9", "Åre café"),
        ("Subject: \udce8esko\nContent-Type: text/plain; charset=iso-8859-2", "česko"),
        ("Subject: =?iso-8859-1?Q?Bo=92s_=805?= fare", "Bo’s €5 fare"),
        ("Subject: =?utf-8?Q?Caf=C3?=\n =?UTF-8?Q?=A9?=", "Café"),
        ("Subject: =?ks_c_5601-1987?B?yKu89g==?=", "홍수"),
        ("Subject: Re:=?odd?Q?Caf=C3=A9?= at =?utf-8?B?Q?=", "Re:Café at =?utf-8?B?Q?="),
    ],
    ids=range(6),
)
def test_a_subject_is_decoded_as_a_body_is(read, headers, title):
    assert read(raw(headers, "Hello."))[0].title == title


@pytest.mark.parametrize("zone", ["+0100", "+01:00", "+0100 (CET)", "CET", "GMT+1", "GMT+01:00"])
def test_the_zone_of_the_date_is_read(read, zone):
    [document] = read(raw(f"Date: Tue, 4 Mar 2025 10:00:00 {zone}"))
    assert str(document.instant) == "2025-03-04 10:00:00+01:00"


TRACKED = "https://click.port.example/c/9fJ2kQ7xLm4Tz8Rw1Vb6Nc3Y"


@pytest.mark.parametrize(
    "text",
    [
        f"The café ( {TRACKED} ) below the dam reopened on Monday.",
        f"The café\n<{TRACKED}> below the dam reopened on Monday [{TRACKED}].",
        f"The [café]({TRACKED}) below the dam reopened on Monday.",
        "The café (https://port.example/a?utm_source=x) below the dam reopened on Monday.",
        f"{NEWS} {TRACKED}\n\nUnsubscribe (https://port.example/u)",
        "\u034f\u200c\xa0" * 40 + f"\n\n{NEWS}" + "\u200c\xa0" * 40,
    ],
    ids=range(6),
)
def test_a_newsletter_loses_its_tracking_links_and_padding(read, text):
    assert read(message(text))[0].text.removesuffix("\n\nUnsubscribe") == NEWS


def test_an_address_that_the_sender_gives_and_a_joiner_in_a_word_stay(read):
    text = f"The form (https://port.example/form) is at {TRACKED}. می\u200cرود"
    assert read(message(text))[0].text == text


def test_a_mailbox_with_too_much_text_is_refused_before_it_is_parsed(read, monkeypatch):
    monkeypatch.setattr("sumfw._limits.CHARACTERS", 1000)
    start = b"From bo@port.example Tue Mar  4 10:00:00 2025\n"
    attached = message(f"{NEWS}\n\n> {OLD * 20}", "Re: Dam")
    attached.add_attachment(b"x" * 5000, "image", "png")
    quoting = raw("Subject: Re: Dam", f"{NEWS}\n> {OLD * 90}")
    assert len(read(start + bytes(attached) + start + quoting, "a.mbox")) == 2
    monkeypatch.delattr("email.message_from_bytes")
    with pytest.raises(sumfw.UserError, match="over the limit of 1,000"):
        read((start + raw("Subject: Dam")) * 30, "a.mbox")


@pytest.mark.parametrize(("above", "is_kept"), [("Ok", False), ("Hi Ann", True), ("", True)])
def test_the_text_under_outlooks_headers_stays_unless_an_answer_is_above(read, above, is_kept):
    [document] = read(message(f"{above}\n\n{HEADERS}\n\n{OLD}", "Re: Dam"))
    assert (OLD in document.text) == is_kept


@pytest.mark.parametrize(
    ("own", "earlier"),
    [
        ("It fell below zero.", f"Ann <ann@port.example> wrote:\n> {OLD}"),
        (f"{NEWS} {NEWS}", f"{HEADERS}\n\nCan you check? {OLD}"),
        (NEWS, "Ann <ann@port.example> wrote:\n> a) the road\n> b) the quay"),
    ],
)
def test_what_only_looks_like_an_answer_keeps_no_earlier_mail(read, own, earlier):
    assert read(raw("Subject: Re: Dam", f"{own}\n\n{earlier}"))[0].text == own


def test_the_senders_last_lines_are_not_taken_for_more_of_outlooks_headers(read):
    own = f"{NEWS}\n\nTo: Bergen\nDate: 4 March, 10:00"
    assert read(message(f"{own}\n\n{HEADERS}\n\n{OLD}", "Re: Dam"))[0].text == own


def test_an_answer_that_is_tagged_with_the_senders_name_keeps_its_quotation(read):
    text = f"Done.\n\nAnn wrote:\n> Is it open?\n> [Bo] {NEWS}\n>> {OLD}"
    assert read(message(text, "Re: Dam"))[0].text == f"Done.\n\nIs it open?\n[Bo] {NEWS}"


@pytest.mark.parametrize("subtype", ["plain", "html"])
@pytest.mark.parametrize(
    "form",
    [
        f"Here it is.\n\n{HEADERS}\n\nTell me of the café. [BL] {{}}",
        f"Here it is.\n\n{HEADERS}\n\n1. The café\n\nBo: {{}}",
        f"Here it is.\n\n{HEADERS}\n\nIs it open?\n\n{{}}\n\n{HEADERS}\n\n{OLD}",
        f"{'We have talked it over at length. ' * 9}\n\n{HEADERS}\n\nIs it open?\n{{}}",
        "I wrote in red.\n\nOn Monday, Ann wrote:\n> Is it open? {}",
        "The paper has it.\n\n> {}",
        f"Done.\n\n{HEADERS}\n\nIs it open? {{}}",
        f"Done.\n\n{HEADERS}\n\n- The café --> {{}}",
        "Found this.\n\n> {}",
        "My comments are below.\n\nAnn wrote:\n> Is it open? {}",
        f"Odpowiedzi poniżej.\n\n{HEADERS}\n\n{{}}",
        f"Read it.\n\n-----Original Message-----\n{HEADERS.replace('Dam', 'Café')}\n\n{{}}",
    ],
    ids=range(12),
)
def test_what_the_sender_set_among_quoted_lines_stays(read, form, subtype):
    text = form.format(NEWS)
    mail = message(as_html(text) if subtype == "html" else text, "Re: Dam", subtype=subtype)
    [document] = read(mail)
    assert NEWS in document.text
    assert OLD not in document.text


@pytest.mark.parametrize(
    ("subtype", "body"),
    [
        ("markdown", "Tea & 3 < 4 **cakes** are\n~~not~~ [ready](https://port.example).\n\nCome."),
        ("enriched", "Tea & 3 << 4 <color><param>red</param>cakes</color> are\nready.\n\nCome."),
    ],
)
def test_other_types_of_text_are_read(read, subtype, body):
    assert read(message(body, subtype=subtype))[0].text == "Tea & 3 < 4 cakes are ready.\n\nCome."


def test_a_body_that_is_not_read_is_named(read, caplog):
    read(message("{\\rtf1 Shut.}", subtype="rtf"))
    assert "not read (text/rtf)" in caplog.text


def test_a_maildirs_drafts_and_trash_are_not_read(tmp_path):
    for folder in ("Inbox", "Drafts", "[Gmail].Trash"):
        mailbox.Maildir(tmp_path / folder)
    names = ["Inbox/cur/1.Dock:2,RS", "Inbox/cur/2:2,ST", "Inbox/cur/3!2,D", "Drafts/cur/4:2,S"]
    for number, name in enumerate([*names, "[Gmail].Trash/new/5"]):
        (tmp_path / name).write_bytes(bytes(message(number=number)))
    assert [each.id for each in sumfw.read(tmp_path)] == ["<0@port.example>"]
    assert [each.id for each in sumfw.read(tmp_path / "Drafts")] == ["<3@port.example>"]


def test_an_answer_that_only_its_colour_marks_stays(read):
    earlier = f"<p>Tell me of the café. <span style='color:red'>{NEWS}</span></p>"
    html = as_html(f"Done.\n\n{HEADERS}") + earlier
    assert NEWS in read(message(html, "Re: Dam", subtype="html"))[0].text


def test_what_a_style_sheet_strikes_out_is_not_read(read):
    html = "<style>.x {text-decoration: line-through}</style><p>Due <i class=x>Monday</i> Friday."
    assert read(message(html, subtype="html"))[0].text == "Due Friday."
