import mailbox
from email.message import EmailMessage

import pytest

import sumfw

NEWS = "The café below the dam reopened on Monday."
OLD = "The old road is shut."
HEADERS = "From: Ann <ann@port.example>\nSent: Monday 3 March 2025 09:00\nTo: Bo\nSubject: Dam"


def message(text=NEWS, subject="Café", number=1, **content):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "Bo <bo@port.example>", subject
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
        f"{NEWS}\n-- \nBo Lind. {OLD}",
        f"{NEWS}\n\n--\nBo Lind\nHarbour master",
        f"{NEWS}\n\nMit freundlichen Grüßen,\nBo von Lind",
        f"{NEWS}\n\n{'_' * 30}\nPort mailing list\nport@lists.example",
        f"> {OLD}\n\n{NEWS}",
        f"{NEWS}\n\nBest regards,\nBo Lind\nHarbour master\n\nSent from my phone",
    ],
    ids=range(10),
)
def test_quotations_and_signatures_are_left_out(read, text):
    assert read(message(text, "Re: Dam"))[0].text == NEWS


@pytest.mark.parametrize(
    "html",
    [
        f'<div class="gmail_quote">Ann wrote:<blockquote>{OLD}</blockquote></div>',
        f'<div>On Monday, Ann wrote:</div><blockquote type="cite">{OLD}</blockquote>',
        "<hr><div>{}</div><p>{}</p>".format(HEADERS.replace("\n", "<br>"), OLD),
        f'<div class="gmail_signature">{OLD}</div>',
        f'<div style="display: none">{OLD}</div><a href="/a">View this in your browser.</a>',
    ],
    ids=range(5),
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
        f"{NEWS}\n\nThanks,\nBo\nthe lock is shut today",
        f"{NEWS}\n\nThanks,\nBo\n\nPS lock shut",
        f"{NEWS}\n\n--\nBo Lind\n{OLD}",
        f"{NEWS}\n\n{'_' * 30}\nRoad News\n\n{OLD}",
        f"{NEWS}\n\n{'_' * 30}\nRoad News\nBridge shut",
        f"{NEWS}\n\n{'_' * 30}\nFrom: Riga\nTo: Oslo\nLeaves: 4 March\n\n{OLD}",
        f"{NEWS}\n\nRain expected:\n> 50 mm",
    ],
    ids=range(12),
)
def test_what_only_looks_like_them_stays(read, text):
    assert read(message(text))[0].text == text


def test_a_list_under_a_word_and_a_comma_stays(read):
    html = f"<p>{NEWS}</p><p>Still,</p><ul><li>Lock shut</li><li>Quay flooded</li></ul>"
    assert read(message(html, subtype="html"))[0].text.endswith("Quay flooded")


@pytest.mark.parametrize(
    ("subtype", "form"),
    [("plain", "{}\n\n{}\n\n> {}"), ("html", "<p>{}<p>{}</p><blockquote type=cite>{}")],
)
@pytest.mark.parametrize(
    ("subject", "above", "kept"),
    [("Dam", "The sign says:", 3), ("Re: Dam", "The sign says:", 2), ("Dam", "Ann wrote:", 1)],
)
def test_a_quotation_stays_unless_it_is_earlier_mail(read, subtype, form, subject, above, kept):
    [document] = read(message(form.format(NEWS, above, OLD), subject, subtype=subtype))
    assert document.text.split("\n\n") == [NEWS, above, OLD][:kept]


def test_a_forwarded_message_is_read(read):
    text = f"{NEWS}\n-- \nBo\n\n---------- Forwarded message ---------\n{HEADERS}\n\n{OLD}"
    assert read(message(text, "Fwd: Dam"))[0].text == f"{NEWS}\n\n{OLD}"


def test_html_is_read_where_the_plain_part_is_a_stub(read):
    mail = message("See the HTML.")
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
