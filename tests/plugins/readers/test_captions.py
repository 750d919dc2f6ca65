import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sumfw

SENTENCES = ["We moved the launch to June.", "Dr. Lee will send 3 < 4 parts & the plan on Friday."]
SPEECH = " ".join(SENTENCES)


def captions(kind, *cues):
    def time(second):
        return f"00:{second // 60:02}:{second % 60:02}{'.' if kind == 'vtt' else ','}000"

    blocks = [f"{n + 1}\n{time(n)} --> {time(n + 1)}\n{cue}" for n, cue in enumerate(cues)]
    return "\n\n".join(["WEBVTT", "NOTE made by hand"] * (kind == "vtt") + blocks).encode()


def read(kind, *cues):
    source = sumfw.Source(f"call.{kind}", captions(kind, *cues), kind)
    return sumfw.create("reader", kind).read(source)[0]


@given(st.sampled_from(["vtt", "srt"]), st.integers(8, 60), st.integers(1, 2))
def test_sentences_survive_any_cutting_into_cues(kind, width, rows):
    lines = textwrap.wrap(SPEECH, width)
    cues = ["\n".join(lines[at : at + rows]) for at in range(0, len(lines), rows)]
    assert [each.text for each in sumfw.Pipeline().analyse([read(kind, *cues)])] == SENTENCES


@pytest.mark.parametrize(
    ("cues", "turns"),
    [
        (["<v Ann>It is", "<v.loud Ann>shut.</v><v Bo>Why?"], ["Ann: It is shut.", "Bo: Why?"]),
        (["Ann Lee: It is", "Ann Lee: shut.", "BO: Why?"], ["Ann Lee: It is shut.", "BO: Why?"]),
        (
            ["- It is shut.\n- Why?", ">> Ice.", "-5 today."],
            ["It is shut.", "Why?", "Ice. -5 today."],
        ),
        (
            ["{\\an8}<i>Tea &amp;</i>", "[music]", "<00:00:02.500><c>[a] cake.</c>"],
            ["Tea & [a] cake."],
        ),
        (["It is", "It is\nshut for", "shut for", "shut for\nnow."], ["It is shut for now."]),
        (
            ["<v Ann>It is shut.", "Note: it may open."],
            ["Ann: It is shut.", "Ann: Note: it may open."],
        ),
        (["桥已经", "关闭。"], ["桥已经关闭。"]),
    ],
    ids=range(7),
)
@pytest.mark.parametrize("kind", ["vtt", "srt"])
def test_each_turn_is_a_paragraph(kind, cues, turns):
    assert read(kind, *cues).text.split("\n\n") == turns


def test_captions_without_stops_are_cut_into_phrases():
    document = read("vtt", *(f"and then gate {n} shut" for n in range(40)))
    assert [each.words for each in sumfw.Pipeline().analyse([document])] == [20] * 10


@pytest.mark.parametrize("kind", ["vtt", "srt"])
def test_captions_are_known_by_their_first_bytes(tmp_path, kind):
    content = (
        captions(kind, SPEECH)
        .decode()
        .replace("\n", " \r\n" if kind == "srt" else "\r\n")
        .encode("utf-16")
    )
    (tmp_path / "call.txt").write_bytes(content)
    assert sumfw.read(tmp_path / "call.txt")[0].text == SPEECH


def test_damage_is_reported(tmp_path, caplog):
    (tmp_path / "a.vtt").write_bytes(captions("vtt", "Lost.", SPEECH).replace(b"00.000", b"0o.0"))
    assert sumfw.read(tmp_path / "a.vtt")[0].text == SPEECH
    assert "passed over 1 of its captions" in caplog.text
    (tmp_path / "a.srt").write_text(SPEECH)
    with pytest.raises(sumfw.UserError, match="not WebVTT or SRT"):
        sumfw.read(tmp_path / "a.srt")
