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
            ["If a<b and b>c, <font color=red>then</font> x<v or v>y."],
            ["If a<b and b>c, then x<v or v>y."],
        ),
        (["桥已经", "关闭。"], ["桥已经关闭。"]),
    ],
    ids=range(7),
)
@pytest.mark.parametrize("kind", ["vtt", "srt"])
def test_each_turn_is_a_paragraph(kind, cues, turns):
    assert read(kind, *cues).text.split("\n\n") == turns


@pytest.mark.parametrize(
    "said",
    [
        # A name lasts until the next label, in a file that labels its turns.
        "Ann: It shut. / Ann>Ice formed. / Bo: Why not? / Bo>It melts. / Ann: Wait. / Ann>Stay.",
        "Ann Lee: It shut. / Ann Lee>Ice formed. / Roth, E (he): Why? / Roth, E (he)>Look.",
        # A label that may be a word, or a name, ends the turn and names nobody.
        "Ann Lee: It shut. / Ann Lee>Stay. / Bo Lind: Why? / Note: it opens. / Look.",
        "Ann Lee: It shut. / Bo Lind: Why? / [Eli] It froze. / Look. / Wait. / jo b: Hello.",
        "Hello. / Tip: Walk. / Look. / Note: It shut. / Stay here. / Tip: Wait. / Goodbye.",
        "Note: It shut. / Look. / Tip: Walk. / Stay. / Note: It froze. / Wait.",
        "Part 1: It shut. / Look. / Part 2: It froze. / Wait.",
        "WARNING: It shut. / Ice formed. / Stay here.",
        "Jan van den Berg: It shut. / Jan van den Berg>Stay. / Jean-Luc: Why? / Jean-Luc>Look.",
        # A program that labels every cue did not know who said the one without a label.
        "ann: It shut. / ann: Ice formed. / I object. / bo 2: Why? / ann: Look.",
    ],
)
def test_a_sentence_has_its_own_speaker_or_none(said):
    """In `said`, "Ann>" marks a cue that has no label and is Ann's."""
    cues = said.split(" / ")
    document = read("srt", *(cue.rpartition(">")[2] for cue in cues))
    assert document.text.split("\n\n") == [cue.replace(">", ": ") for cue in cues]


@pytest.mark.parametrize(
    ("cues", "turns"),
    [
        (["<v Ann>It shut.</v>", "I object."], ["Ann: It shut.", "I object."]),
        (
            ["ANN: It shut. BO: Why?", "It melts.", "Look."],
            ["ANN: It shut.", "BO: Why?", "BO: It melts.", "BO: Look."],
        ),
        (["(Ann Lee)\nIt shut.", "(Bo)\nWhy?"], ["Ann Lee: It shut.", "Bo: Why?"]),
        (["<v Ann>It shut.", "<v Bo>It shut."], ["Ann: It shut.", "Bo: It shut."]),
        (
            ["Ann: We will not pay", "Bo: Right.", "Ann: Eli."],
            ["Ann: We will not pay Eli.", "Bo: Right."],
        ),
        (["<v Ann>Do not", "<v Bo>Yes?", "pay them."], ["Ann: Do not pay them.", "Bo: Yes?"]),
        (
            ["<v Ann>Do not", "<v Bo>Sorry, I cannot hear you at all.", "<v Ann>Is this better?"],
            ["Ann: Do not", "Bo: Sorry, I cannot hear you at all.", "Ann: Is this better?"],
        ),
        (
            ["It was very", "very cold, and we", "went home."],
            ["It was very very cold, and we went home."],
        ),
        (
            ["[Ann Lee]: It shut.", "Stay.", "[Bo Lind]: Why?", "Look."],
            ["Ann Lee: It shut.", "Ann Lee: Stay.", "Bo Lind: Why?", "Bo Lind: Look."],
        ),
        (
            [">> Hello.", ">> [INAUDIBLE] It shut.", "- [DOOR SLAMS] Why?", "Look."],
            ["Hello.", "[INAUDIBLE] It shut.", "[DOOR SLAMS] Why?", "Look."],
        ),
    ],
    ids=range(10),
)
def test_turns_stay_whole_and_apart(cues, turns):
    assert read("vtt", *cues).text.split("\n\n") == turns


@given(st.integers(1, 4), st.integers(2, 5))
def test_rolling_captions_say_each_word_once(step, carried):
    words = SPEECH.split()
    cues = [" ".join(words[at : at + step + carried]) for at in range(0, len(words), step)]
    assert read("vtt", *cues).text.split() == words


@pytest.mark.parametrize(
    "rolling",
    [
        ["The board has agreed", "The board has agreed\nto shut the quay."],
        ["The board has", "board has agreed to", "agreed to shut the", "shut the quay."],
        ["The board has agreed to shut the quay."] * 2,
    ],
)
def test_captions_may_roll_only_in_part(rolling):
    calm = [f"Gate {n} has closed." for n in range(10, 20)]
    repeating = ["We say go now", "go now or stay."]
    said = [*calm, "The board has agreed to shut the quay.", *calm, *repeating]
    assert read("vtt", *calm, *rolling, *calm, *repeating).text.split() == " ".join(said).split()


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
