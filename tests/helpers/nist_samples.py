"""Made-up articles, topics and models, in the layouts of DUC and TAC."""

import io
import tarfile


def gigaword(name, *paragraphs):
    body = "".join(f"<P>\n{paragraph}\n</P>\n" for paragraph in paragraphs)
    return (
        f'<DOC id="{name}" type="story" >\n<HEADLINE>\nFlood at\nOrlen\n</HEADLINE>\n'
        f"<DATELINE>\nORLEN, March 3\n</DATELINE>\n<TEXT>\n{body}</TEXT>\n</DOC>\n"
    )


def aquaint(name, text):
    return (
        f"<DOC>\n<DOCNO> {name} </DOCNO>\n<DOCTYPE> NEWS STORY </DOCTYPE>\n"
        "<HEADER>\nw1001 &Cx1f; wstm-\n</HEADER>\n<BODY>\n<SLUG> BC-Flood </SLUG>\n"
        f"<HEADLINE>\nFlood at Orlen\n</HEADLINE>\n<TEXT>\n\t   {text}\n</TEXT>\n</BODY>\n"
        "<TRAILER>\nAP-NY-03-03-99 1200EST\n</TRAILER>\n</DOC>\n"
    )


TAC_TOPICS = """<?xml version="1.0" encoding="UTF-8"?>
<TACtaskdata year="2008" track="SUMMARIZATION" task="UPDATE" dataset="TEST">
<topic id = "D0801A">
  <title> Orlen flood </title>
  <narrative>
  Describe the damage to roads &amp; bridges,
  and to the café quarter.
  </narrative>
  <docsetA id = "D0801A-A">
    <doc id = "XIN_ENG_20050303.0001" />
    <doc id = "AFP_ENG_20050304.0002" />
  </docsetA>
  <docsetB id = "D0801A-B">
    <doc id = "NYT_ENG_20050410.0003" />
  </docsetB>
</topic>
</TACtaskdata>
"""
TAC_DOCS = "UpdateSumm08_test_docs_files/D0801A"
TAC = {
    "UpdateSumm08_test_topics.xml.txt": TAC_TOPICS,
    f"{TAC_DOCS}/D0801A-A/XIN_ENG_20050303.0001": gigaword(
        "XIN_ENG_20050303.0001", "The river flooded the roads\nof Orlen on Monday."
    ),
    f"{TAC_DOCS}/D0801A-A/AFP_ENG_20050304.0002": gigaword(
        "AFP_ENG_20050304.0002", "The old bridge was closed to all traffic."
    ),
    f"{TAC_DOCS}/D0801A-B/NYT_ENG_20050410.0003": gigaword(
        "NYT_ENG_20050410.0003",
        "Hale &amp; Sons have now repaired\nthe damage to the old bridge.",
        "``The café quarter is open again,'' Mayor Zoë Brandt said.",
    ),
    "UpdateSumm08_eval/ROUGE/models/D0801-A.M.100.A.A": "Orlen was flooded.\nIts bridge closed.\n",
    "UpdateSumm08_eval/ROUGE/models/D0801-A.M.100.A.C": "A river flooded the roads.\n",
    "UpdateSumm08_eval/ROUGE/models/D0801-B.M.100.A.A": "The old bridge was repaired.\n",
    "UpdateSumm08_eval/ROUGE/models/D0801-B.M.100.A.C": "The bridge is mended.\nA café is open.\n",
    "UpdateSumm08_eval/ROUGE/peers/D0801-B.M.100.A.12": "A system wrote this.\n",
    "UpdateSumm08_eval/ROUGE/peers/D0801-B.M.100.A.H": "A copy among the peers.\n",
    "UpdateSumm08_eval/BE/models/D0801-B.M.100.A.A": "bridge|old|mod\n",
    "UpdateSumm08_eval/manual/models/D0801-B.M.100.A.C": "The bridge is mended. A café is open.",
    "UpdateSumm08_eval/README.txt": "Results.\n",
}


def duc_topic(name, title, *documents):
    return (
        f"<topic>\n<num> {name} </num>\n<title> {title} </title>\n\n<narr>\nWhat was done?\n"
        + "</narr>\n\n<docs>\n{}\n</docs>\n</topic>\n".format("\n".join(documents))
    )


DUC_2007 = {
    "duc2007_topics.sgml": duc_topic("D0703A", "Floods", "APW19990101.0001"),
    "duc2007_UPDATEtopics.sgml": duc_topic("D0703A", "The Orlen flood", "APW19990303.0001"),
    "duc2007_testdocs/main/D0703A/APW19990101.0001": aquaint("APW19990101.0001", "Rivers rose."),
    "mainEval/ROUGE/models/D0703.M.250.A.B": "Rivers rose everywhere.\n",
}
for day, letter in zip(("03", "10", "17"), "ABC", strict=True):
    article = f"APW199903{day}.0001"
    DUC_2007[f"duc2007_testdocs/update/D0703A/D0703A-{letter}/{article}"] = aquaint(
        article, f"Crews worked on day {day}."
    )
    DUC_2007[f"updateEval/ROUGE/models/D0703-{letter}.M.100.A.B"] = f"Work on day {day}.\n"

SUM = '<SUM\nDOCSET="d061"\nTYPE="MULTI"\nSIZE="200"\nSELECTOR="J"\nSUMMARIZER="B">\n{}\n</SUM>\n'
DUC_2002 = {
    "docs/d061j/AP880911-0016": "<DOC>\n<DOCNO> AP880911-0016 </DOCNO>\n<HEAD>Storm Nears</HEAD>\n"
    "<TEXT>\n   A storm neared the coast. Ports\nclosed.\n</TEXT>\n</DOC>\n",
    "docs.with.sentence.breaks/d061j/AP880911-0016.S": "<DOC>\n<DOCNO> AP880911-0016 </DOCNO>\n"
    '<HEAD>\n<s docid="AP880911-0016" num="1" wdcount="2"> Storm Nears</s>\n</HEAD>\n<TEXT>\n'
    '<s docid="AP880911-0016" num="2" wdcount="5"> A storm neared the coast.</s>\n'
    '<s docid="AP880911-0016" num="3" wdcount="2"> Ports closed.</s>\n</TEXT>\n</DOC>\n',
    "extracts_abstracts/d061jb/200e": SUM.format(
        '<s docid="AP880911-\n0016" num="2" wdcount="5"> A storm neared\nthe coast.</s>\n'
        '<s docid="AP880911-0016" num="3" wdcount="2"> Ports closed. <s>'
    ),
    "extracts_abstracts/d061ji/200e": SUM.format('<s num="3" wdcount="2"> Ports closed.</s>'),
    "extracts_abstracts/d061jb/100": SUM.format(
        "A storm came near\nSt. Anne. The ports\nwere shut."
    ),
    "extracts_abstracts/d061jb/perdocs": SUM.format("A summary of one article."),
}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def tar(files):
    """A gzipped archive of `files`."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()
