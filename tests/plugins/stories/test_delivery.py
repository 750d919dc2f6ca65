"""Delivery, to a real SMTP server and a webhook on the loopback interface."""

import datetime
import json
import logging
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from markdown_it import MarkdownIt

import sumfw
from helpers.mail import Inbox
from sumfw.toolkit.results import StorySummary
from sumfw.toolkit.writing import public
from sumfw_plugins.stories.delivery.services import Service

DAM, ROAD, FERRY = "The old dam held all night.", "The coast road is shut.", "No ferry runs today."


def digest(*texts):
    stories = []
    for number, text in enumerate(texts):
        article = sumfw.Document(text, f"a{number}", f"Café {number}", url="https://port.example/a")
        pick = sumfw.Pick(text, article, 0, len(text), 1.0)
        stories.append(StorySummary((pick,), article.id, title=article.title, documents=(article,)))
    return sumfw.Timeline("morning", tuple(stories), datetime.date(2025, 3, 4))


def send(result, url):
    service = Service(url, "")
    assert service.send(service.compose(result))[1] is None


@pytest.fixture
def inbox():
    with Inbox() as inbox:
        yield inbox


class Hook(BaseHTTPRequestHandler):
    """It keeps the posts to each path, and refuses those for which `refuses` is true."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        is_refused = self.server.refuses(self.path, body)
        if not is_refused:
            self.server.posts.append((self.path, json.loads(body)))
        self.send_response(500 if is_refused else 200)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hook(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr("apprise.URLBase.throttle", lambda *_, **__: None)
    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        server.posts, server.refuses = [], lambda path, body: False
        server.host = f"127.0.0.1:{server.server_port}"
        server.url = f"json://{server.host}/opensesame"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def messages(hook, path=""):
    return [post["message"] for to, post in hook.posts if to.endswith(path)]


def test_mail_is_html_with_inline_styles_and_a_plain_part(inbox):
    send(digest("The <b>dam</b> held at [Orle](https://x.example)."), inbox.url)
    (mail,) = inbox.mails
    html, plain = (mail.get_body([kind]).get_content() for kind in ("html", "plain"))
    assert mail["Subject"] == "morning, 2025-03-04"
    assert "The &lt;b&gt;dam&lt;/b&gt; held at [Orle](https://x.example)." in html
    assert 'href="https://port.example/a"' in html
    assert not any(tag in html for tag in ("<style", "<details", "<script"))
    assert "Café 0" in plain


def test_a_long_mail_stays_one_mail(inbox):
    send(digest(*(f"Gate {n} is shut. " * 20 for n in range(100))), inbox.url)
    (mail,) = inbox.mails
    assert "Gate 99 is shut." in mail.get_body(["html"]).get_content()


@pytest.mark.parametrize(
    ("suffix", "expected"), [("", "The *dam* held."), ("?format=markdown", r"The \*dam\* held.")]
)
def test_a_webhook_gets_text_or_markdown(hook, suffix, expected):
    send(digest("The *dam* held."), hook.url + suffix)
    assert expected in messages(hook)[0]


def test_whatsapp_shows_no_escape(hook):
    text = "R&D says that 1 < 2, Vec<T> costs $5, and &amp; is an entity."
    send(digest(text), f"evolution://key@{hook.host}/town/5511999999999")
    assert text in hook.posts[0][1]["text"]


def test_a_service_that_shows_two_lines_gets_all_of_the_text(hook):
    send(digest(DAM, ROAD), f"kodi://{hook.host}")
    assert ROAD in hook.posts[0][1]["params"]["message"]


@pytest.mark.parametrize("word", ["gate", "ворота", "门", "🚪🚪", '"'])
def test_ntfy_gets_everything_in_messages_that_fit_its_bytes(hook, word):
    texts = [f"{f'{word} ' * 60}{number}." for number in range(40)]
    send(digest(*texts), f"ntfy://{hook.host}/town")
    assert max(len(message.encode()) for message in messages(hook)) <= 4096
    assert all(" ".join(messages(hook)).count(text) == 1 for text in texts)


@pytest.mark.parametrize("scheme", ["json", "mmost"])
def test_an_article_cannot_act_in_a_chat(hook, scheme):
    acts = "@everyone <!channel> <@123> @**all** ![a](http://x.example) <http://x.example|b>"
    send(digest(f"Tell {acts} at ann@port.example."), f"{scheme}://{hook.host}/3ccdd11347")
    (post,) = (post for _, post in hook.posts)
    message = post.get("message") or post["text"]
    html = MarkdownIt().render(message)
    assert not any(call in message for call in ("@everyone", "<!channel", "<@123", "@**all"))
    assert not any(tag in html for tag in ("<img", 'href="http://x.example'))
    assert "ann@port.example" in message


def test_a_quiet_day_sends_nothing(hook):
    story = sumfw.Story(notify=hook.url)
    story.update(DAM)
    story.update(DAM)
    story.peek(ROAD)
    assert len(hook.posts) == 1


def test_a_url_that_was_down_gets_what_it_missed_in_order_and_no_other_gets_it_twice(hook):
    story = sumfw.Story("s", notify=[f"{hook.url}/phone", f"{hook.url}/team"])
    hook.refuses = lambda path, _: path.endswith("phone")
    for text in DAM, ROAD:
        with pytest.raises(sumfw.Error, match="URL 1 of 2"):
            story.update(text)
    hook.refuses = lambda *_: False
    assert not sumfw.Story("s").update(ROAD).sentences
    story.update(FERRY)
    for path in "phone", "team":
        assert [each.partition("  - ")[2] for each in messages(hook, path)] == [DAM, ROAD, FERRY]


def test_a_long_update_goes_on_from_the_part_that_failed(hook, monkeypatch):
    monkeypatch.setattr("apprise.plugins.custom_json.NotifyJSON.body_maxlen", 40)
    story = sumfw.Story(notify=hook.url)
    hook.refuses = lambda _, body: ROAD in body
    with pytest.raises(sumfw.Error):
        story.update(f"{DAM} {ROAD} {FERRY}")
    hook.refuses = lambda *_: False
    story.update(DAM)
    assert [each.partition("- ")[2] for each in messages(hook)][-3:] == [DAM, ROAD, FERRY]
    assert "".join(messages(hook)).count(DAM) == 1


def test_news_that_arrives_nowhere_is_not_recorded(inbox):
    story, inbox.answer = sumfw.Story(notify=inbox.url), "554 No"
    with pytest.raises(sumfw.Error, match="could not deliver by E-Mail"):
        story.update(DAM)
    inbox.answer = "250 OK"
    assert (story.update(DAM).text, len(inbox.mails)) == (DAM, 1)


def test_what_was_undone_or_is_for_a_replaced_url_is_not_sent(hook, caplog):
    story = sumfw.Story("s", notify=[f"{hook.url}/phone", f"{hook.url}/team"])
    hook.refuses = lambda path, _: path.endswith("phone")
    for text in DAM, ROAD:
        with pytest.raises(sumfw.Error):
            story.update(text)
    story.undo()
    sumfw.Story("s", notify=f"{hook.url}/team").update(FERRY)
    assert "never got 1 update" in caplog.text


def test_a_failure_names_no_part_of_the_url(hook, caplog, capsys):
    hook.refuses = lambda *_: True
    with caplog.at_level(logging.DEBUG), pytest.raises(sumfw.Error, match="500") as error:
        sumfw.Story(notify=hook.url).update(DAM)
    said = f"{error.value} {caplog.text} {capsys.readouterr()} {public(hook.url)}"
    assert "opensesame" not in said


def test_a_failure_in_one_thread_names_no_part_of_another_threads_url(hook, caplog):
    both, causes = threading.Barrier(2, timeout=10), {}

    def send(plugin, **_):
        both.wait()
        plugin.logger.warning(f"No such room: {plugin.fullpath}")
        both.wait()
        return False

    def deliver(room):
        with pytest.raises(sumfw.Error) as error:
            sumfw.Story(notify=f"json://{hook.host}/{room}").update(DAM)
        causes[room] = str(error.value)

    with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor(2) as pool:
        patch.setattr("apprise.plugins.custom_json.NotifyJSON.send", send)
        [*pool.map(deliver, ["sesame", "swordfish"])]
    assert [*causes.values()] == ["could not deliver by JSON: No such room: /***"] * 2
    assert "room" not in caplog.text


@pytest.mark.parametrize("url", ["nosuch://opensesame", "opensesame", "tgram://opensesame/1"])
def test_a_bad_url_is_refused_and_not_repeated(url, caplog):
    with pytest.raises(sumfw.UserError, match="needs an Apprise URL") as error:
        sumfw.Story(notify=url)
    assert "sesame" not in f"{error.value} {caplog.text}"


def test_without_apprise_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "apprise", None)
    assert sumfw.Story().update(DAM).text == DAM
    with pytest.raises(sumfw.UserError, match=r"sumfw\[notify\]"):
        sumfw.Story(notify="json://127.0.0.1/unused")
