PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE "documents" (
    id INTEGER PRIMARY KEY,
    update_id INTEGER NOT NULL REFERENCES updates (id) ON DELETE CASCADE,
    digest BLOB NOT NULL,  -- SHA-256 of the text, with each run of white space as a space.
    name TEXT NOT NULL,
    title TEXT,
    date TEXT,
    url TEXT,
    text TEXT NOT NULL,
    time TEXT,                           -- ISO 8601, with the offset from UTC if that is known.
    outline TEXT NOT NULL DEFAULT '[]',  -- A JSON list of blocks.
    edits INTEGER,                       -- The earlier version, if this is shown as edits to it.
    thread INTEGER,                      -- In a digest: the first document of the same story,
    language TEXT                        -- and the language that it was grouped in.
);
INSERT INTO "documents" VALUES(1,1,X'DE7692D20FE4F10C23AE7CBB1DC1480B5A85DD70D2A32C9531D2EDDE038471BD','terms','Terms',NULL,NULL,'Terms

The harbour keeps your boat safe all winter.

You get a full refund within 30 days.

A berth costs $120 a month.',NULL,'[[0, 5, "heading", []], [7, 51, "paragraph", ["Terms"]], [53, 90, "paragraph", ["Terms"]], [92, 119, "paragraph", ["Terms"]]]',NULL,NULL,NULL);
INSERT INTO "documents" VALUES(2,2,X'2831AE22B3568FC5D68155E94D1386787A592770D39C136D874A675ABA2A1D24','terms','Terms',NULL,NULL,'Terms

The harbour keeps your boat safe all winter.

A berth costs $150 a month.',NULL,'[[0, 5, "heading", []], [7, 51, "paragraph", ["Terms"]], [53, 80, "paragraph", ["Terms"]]]',1,NULL,NULL);
INSERT INTO "documents" VALUES(3,3,X'A609CB54E142FB5A40E63182924B66F7742403E06D8142EB99114A42791E528B','a','Orle flood','2025-03-03','https://post.example/a','The flood has killed 12 people in the Orle valley. The Orle valley railway is under water. Schools will stay shut all week.','21:00:00+01:00','[]',NULL,3,'en');
INSERT INTO "documents" VALUES(4,4,X'046B3107C34CE44D14459B8F163A6C67C740EA6D23D1C350E76E770502CDB080','b','Rovers win',NULL,NULL,'Rovers won the cup final on Saturday.',NULL,'[]',NULL,4,'en');
CREATE TABLE identities (  -- The versions of each document. The last row is the latest.
    id INTEGER PRIMARY KEY,
    identity TEXT NOT NULL,
    document_id INTEGER NOT NULL REFERENCES documents (id) ON DELETE CASCADE
);
INSERT INTO "identities" VALUES(1,'terms',1);
INSERT INTO "identities" VALUES(2,'terms',2);
INSERT INTO "identities" VALUES(3,'a',3);
INSERT INTO "identities" VALUES(4,'https://post.example/a
2025-03-03 21:00:00+01:00',3);
INSERT INTO "identities" VALUES(5,'b',4);
CREATE TABLE locations (  -- Each file or URL that has listed documents, or has failed.
    location TEXT PRIMARY KEY,
    shape INTEGER NOT NULL DEFAULT 0,  -- 1 for a list of documents, and 2 for a feed.
    since TEXT,                        -- The first of the runs in a row in which it has failed.
    failure TEXT                       -- A JSON object: the `cause`, and the story's `source`.
);
CREATE TABLE postings (  -- A cache: the inverted index of `sentences`.
    key INTEGER NOT NULL,
    sentence_id INTEGER NOT NULL,
    PRIMARY KEY (key, sentence_id)
) WITHOUT ROWID;
INSERT INTO "postings" VALUES(120149609,5);
INSERT INTO "postings" VALUES(275429046,8);
INSERT INTO "postings" VALUES(289485416,3);
INSERT INTO "postings" VALUES(405181692,3);
INSERT INTO "postings" VALUES(405181692,4);
INSERT INTO "postings" VALUES(455766624,7);
INSERT INTO "postings" VALUES(465094779,5);
INSERT INTO "postings" VALUES(491210408,1);
INSERT INTO "postings" VALUES(527503449,3);
INSERT INTO "postings" VALUES(527503449,4);
INSERT INTO "postings" VALUES(530851983,1);
INSERT INTO "postings" VALUES(907454789,6);
INSERT INTO "postings" VALUES(1251042175,5);
INSERT INTO "postings" VALUES(1330857165,5);
INSERT INTO "postings" VALUES(1528022126,3);
INSERT INTO "postings" VALUES(1528022126,4);
INSERT INTO "postings" VALUES(1529615448,2);
INSERT INTO "postings" VALUES(1532651968,7);
INSERT INTO "postings" VALUES(1533582490,1);
INSERT INTO "postings" VALUES(1577100463,4);
INSERT INTO "postings" VALUES(1577681820,7);
INSERT INTO "postings" VALUES(1710461874,1);
INSERT INTO "postings" VALUES(1725974677,2);
INSERT INTO "postings" VALUES(1928163361,5);
INSERT INTO "postings" VALUES(1986477479,3);
INSERT INTO "postings" VALUES(1986477479,4);
INSERT INTO "postings" VALUES(2020820340,2);
INSERT INTO "postings" VALUES(2237136750,6);
INSERT INTO "postings" VALUES(2394117977,8);
INSERT INTO "postings" VALUES(2394296326,3);
INSERT INTO "postings" VALUES(2394296326,4);
INSERT INTO "postings" VALUES(2473281379,2);
INSERT INTO "postings" VALUES(2728558077,7);
INSERT INTO "postings" VALUES(3080540388,8);
INSERT INTO "postings" VALUES(3167077120,1);
INSERT INTO "postings" VALUES(3294655151,6);
INSERT INTO "postings" VALUES(3380952327,5);
INSERT INTO "postings" VALUES(3380952327,6);
INSERT INTO "postings" VALUES(3421521931,1);
INSERT INTO "postings" VALUES(3423584104,5);
INSERT INTO "postings" VALUES(3498588407,8);
INSERT INTO "postings" VALUES(3631121226,1);
INSERT INTO "postings" VALUES(3656027753,7);
INSERT INTO "postings" VALUES(3766473888,2);
INSERT INTO "postings" VALUES(3852478864,2);
INSERT INTO "postings" VALUES(3855049480,5);
INSERT INTO "postings" VALUES(3855049480,6);
INSERT INTO "postings" VALUES(3868237040,8);
INSERT INTO "postings" VALUES(3973405894,8);
INSERT INTO "postings" VALUES(4187937467,7);
INSERT INTO "postings" VALUES(4214428890,6);
INSERT INTO "postings" VALUES(4248514160,2);
INSERT INTO "postings" VALUES(4284806545,8);
CREATE TABLE sentences (  -- A cache of analysed sentences. Of copies, the last row is the latest.
    id INTEGER PRIMARY KEY,
    document_id INTEGER NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    digest BLOB NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    position INTEGER NOT NULL,
    words TEXT NOT NULL  -- A JSON list of its tokens, its stems and its terms.
);
INSERT INTO "sentences" VALUES(1,1,X'EA5B48167C21C3A9018647B9AB8000A6',7,51,0,'[["the", "harbour", "keeps", "your", "boat", "safe", "all", "winter"], ["the", "harbour", "keep", "your", "boat", "safe", "all", "winter"], ["harbour", "keep", "boat", "safe", "winter"]]');
INSERT INTO "sentences" VALUES(2,1,X'53434215808AAD92666E915B42A54F2D',53,90,1,'[["you", "get", "a", "full", "refund", "within", "30", "days"], ["you", "get", "a", "full", "refund", "within", "30", "day"], ["get", "full", "refund", "30", "day"]]');
INSERT INTO "sentences" VALUES(3,1,X'3CB2C6CB8F0A8C7D238F56B6AFDE6F15',92,119,2,'[["a", "berth", "costs", "120", "a", "month"], ["a", "berth", "cost", "120", "a", "month"], ["berth", "cost", "120", "month"]]');
INSERT INTO "sentences" VALUES(4,2,X'6F175D3DD35CAAF4115E742E5661DC37',53,80,1,'[["a", "berth", "costs", "150", "a", "month"], ["a", "berth", "cost", "150", "a", "month"], ["berth", "cost", "150", "month"]]');
INSERT INTO "sentences" VALUES(5,3,X'497A9438F381A56D2602D2274F746B36',0,50,0,'[["the", "flood", "has", "killed", "12", "people", "in", "the", "orle", "valley"], ["the", "flood", "has", "kill", "12", "peopl", "in", "the", "orl", "valley"], ["flood", "kill", "12", "peopl", "orl", "valley"]]');
INSERT INTO "sentences" VALUES(6,3,X'D34580D06B4BA484E5071BBED0858AE0',51,90,1,'[["the", "orle", "valley", "railway", "is", "under", "water"], ["the", "orl", "valley", "railway", "is", "under", "water"], ["orl", "valley", "railway", "water"]]');
INSERT INTO "sentences" VALUES(7,3,X'7111FC771F5E6A2C839312476A7B74F1',91,123,2,'[["schools", "will", "stay", "shut", "all", "week"], ["school", "will", "stay", "shut", "all", "week"], ["school", "stay", "shut", "week"]]');
INSERT INTO "sentences" VALUES(8,4,X'A1A27572701B20453E50DD81D23828D0',0,37,0,'[["rovers", "won", "the", "cup", "final", "on", "saturday"], ["rover", "won", "the", "cup", "final", "on", "saturday"], ["rover", "won", "cup", "final", "saturday"]]');
CREATE TABLE "shown" (
    id INTEGER PRIMARY KEY,
    update_id INTEGER NOT NULL REFERENCES updates (id) ON DELETE CASCADE,
    document_id INTEGER NOT NULL REFERENCES "documents" (id) ON DELETE CASCADE,
    text TEXT NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    score REAL NOT NULL,
    was TEXT,
    removed INTEGER NOT NULL DEFAULT 0,  -- Whether it was shown as gone from its document.
    details TEXT NOT NULL DEFAULT '{}'   -- A JSON object: its other fields, such as `under`.
);
INSERT INTO "shown" VALUES(1,1,1,'The harbour keeps your boat safe all winter.',7,51,0.857143,NULL,0,'{"under": "Terms", "difference": []}');
INSERT INTO "shown" VALUES(2,1,1,'You get a full refund within 30 days.',53,90,0.428571,NULL,0,'{"under": "Terms", "difference": []}');
INSERT INTO "shown" VALUES(3,2,2,'A berth costs $150 a month.',53,80,0.95,'A berth costs $120 a month.',0,'{"under": "Terms", "difference": [["$120", "$150"]]}');
INSERT INTO "shown" VALUES(4,2,1,'You get a full refund within 30 days.',53,90,0.85,NULL,1,'{"under": "Terms", "difference": []}');
INSERT INTO "shown" VALUES(5,3,3,'The flood has killed 12 people in the Orle valley.',0,50,0.71252,NULL,0,'{"under": "", "difference": []}');
INSERT INTO "shown" VALUES(6,3,3,'The Orle valley railway is under water.',51,90,0.701505,NULL,0,'{"under": "", "difference": []}');
INSERT INTO "shown" VALUES(7,4,4,'Rovers won the cup final on Saturday.',0,37,1.0,NULL,0,'{"under": "", "difference": []}');
CREATE TABLE stamps (  -- A cache: what need not be read again. The last row is the latest.
    id INTEGER PRIMARY KEY,
    location TEXT,  -- Format 1 kept digests with no location.
    update_id INTEGER REFERENCES updates (id) ON DELETE CASCADE,
    digest TEXT NOT NULL,
    notes TEXT NOT NULL  -- A JSON object, kept by the readers.
);
CREATE TABLE story (
    name TEXT NOT NULL,
    sources TEXT NOT NULL,  -- A JSON list of absolute paths and URLs.
    options TEXT NOT NULL,  -- A JSON object: the keys of the config that are not the default.
    analysis TEXT           -- What made the rows of `sentences`.
);
INSERT INTO "story" VALUES('s','[]','{"sentences": 2, "digest": true}','["0.2.0", "en", {"name": "rules"}]');
CREATE TABLE updates (
    id INTEGER PRIMARY KEY,
    time TEXT NOT NULL,                         -- ISO 8601, with the offset from UTC.
    continues INTEGER REFERENCES updates (id),  -- Set for a page of --more.
    reason TEXT,                                -- Why nothing was shown.
    pipeline TEXT NOT NULL                      -- The resolved config, as JSON.
, digest INTEGER, details TEXT NOT NULL DEFAULT '{}');
INSERT INTO "updates" VALUES(1,'2026-12-26T10:29:10+00:00',NULL,NULL,'{"sentences": 2, "truncate": false, "language": "en", "seed": 0, "explain": false, "filters": [{"name": "ontopic"}, {"name": "unread", "changed": 0.65, "conflict": 0.75}, {"name": "wellformed", "strict": true}], "rewriters": [], "preprocessor": {"name": "rules"}, "judge": {"name": "words", "retold": 0.5}, "similarity": {"name": "tf"}, "ranker": {"name": "marginrank", "alpha1": 0.95, "alpha2": 0.015, "alpha3": 0.05, "beta": 0.03, "delta": 0.3, "prior": "position", "solver": "fast", "tolerance": 1e-07, "max_products": 2000}, "selector": {"name": "coverage", "lead": 3.0, "read": 0.7, "narrow": 0.25, "candidates": 150, "nodes": 1000}, "scorer": {"name": "rankboost"}, "orderer": {"name": "source"}, "grouper": {"name": "linkage", "threshold": 0.11, "continues": 0.17}}',NULL,'{"tally": {"shown": 2, "more": 1, "retold": 0, "repeat": 0, "outdated": 0}, "compared": false, "headlines": [], "title": null, "documents": [], "outlets": [], "continuing": false}');
INSERT INTO "updates" VALUES(2,'2026-12-26T10:29:10+00:00',NULL,NULL,'{"sentences": 2, "truncate": false, "language": "en", "seed": 0, "explain": false, "filters": [{"name": "ontopic"}, {"name": "unread", "changed": 0.65, "conflict": 0.75}, {"name": "wellformed", "strict": true}], "rewriters": [], "preprocessor": {"name": "rules"}, "judge": {"name": "words", "retold": 0.5}, "similarity": {"name": "tf"}, "ranker": {"name": "marginrank", "alpha1": 0.95, "alpha2": 0.015, "alpha3": 0.05, "beta": 0.03, "delta": 0.3, "prior": "position", "solver": "fast", "tolerance": 1e-07, "max_products": 2000}, "selector": {"name": "coverage", "lead": 3.0, "read": 0.7, "narrow": 0.25, "candidates": 150, "nodes": 1000}, "scorer": {"name": "rankboost"}, "orderer": {"name": "source"}, "grouper": {"name": "linkage", "threshold": 0.11, "continues": 0.17}}',NULL,'{"tally": {"shown": 1, "more": 0, "retold": 0, "repeat": 1, "outdated": 0}, "compared": true, "headlines": [], "title": null, "documents": [], "outlets": [], "continuing": false}');
INSERT INTO "updates" VALUES(3,'2026-12-26T10:29:10+00:00',NULL,NULL,'{"sentences": 2, "truncate": false, "language": "en", "seed": 0, "explain": false, "filters": [{"name": "ontopic"}, {"name": "unread", "changed": 0.65, "conflict": 0.75}, {"name": "wellformed", "strict": true}], "rewriters": [], "preprocessor": {"name": "rules"}, "judge": {"name": "words", "retold": 0.5}, "similarity": {"name": "tf"}, "ranker": {"name": "marginrank", "alpha1": 0.95, "alpha2": 0.015, "alpha3": 0.05, "beta": 0.03, "delta": 0.3, "prior": "position", "solver": "fast", "tolerance": 1e-07, "max_products": 2000}, "selector": {"name": "coverage", "lead": 3.0, "read": 0.7, "narrow": 0.25, "candidates": 150, "nodes": 1000}, "scorer": {"name": "rankboost"}, "orderer": {"name": "source"}, "grouper": {"name": "linkage", "threshold": 0.11, "continues": 0.17}}',3,'{"tally": {"shown": 2, "more": 1, "retold": 0, "repeat": 0, "outdated": 0}, "compared": false, "headlines": [], "title": "Orle flood", "documents": [3], "outlets": ["post.example"], "continuing": false}');
INSERT INTO "updates" VALUES(4,'2026-12-26T10:29:10+00:00',NULL,NULL,'{"sentences": 2, "truncate": false, "language": "en", "seed": 0, "explain": false, "filters": [{"name": "ontopic"}, {"name": "unread", "changed": 0.65, "conflict": 0.75}, {"name": "wellformed", "strict": true}], "rewriters": [], "preprocessor": {"name": "rules"}, "judge": {"name": "words", "retold": 0.5}, "similarity": {"name": "tf"}, "ranker": {"name": "marginrank", "alpha1": 0.95, "alpha2": 0.015, "alpha3": 0.05, "beta": 0.03, "delta": 0.3, "prior": "position", "solver": "fast", "tolerance": 1e-07, "max_products": 2000}, "selector": {"name": "coverage", "lead": 3.0, "read": 0.7, "narrow": 0.25, "candidates": 150, "nodes": 1000}, "scorer": {"name": "rankboost"}, "orderer": {"name": "source"}, "grouper": {"name": "linkage", "threshold": 0.11, "continues": 0.17}}',3,'{"tally": {"shown": 1, "more": 0, "retold": 0, "repeat": 0, "outdated": 0}, "compared": false, "headlines": [], "title": "Rovers win", "documents": [4], "outlets": [], "continuing": false}');
CREATE INDEX updates_by_first_page ON updates (continues);
CREATE INDEX documents_by_update ON documents (update_id);
CREATE INDEX documents_by_digest ON documents (digest);
CREATE INDEX documents_by_thread ON documents (thread);
CREATE INDEX stamps_by_location ON stamps (location);
CREATE INDEX stamps_by_update ON stamps (update_id);
CREATE INDEX shown_by_update ON shown (update_id);
CREATE INDEX shown_by_document ON shown (document_id);
CREATE INDEX identities_by_name ON identities (identity);
CREATE INDEX identities_by_document ON identities (document_id);
CREATE INDEX sentences_by_document ON sentences (document_id);
CREATE INDEX sentences_by_digest ON sentences (digest);
COMMIT;
