PRAGMA user_version = 3;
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
, visit INTEGER, whole BLOB, author TEXT, section TEXT);
INSERT INTO "documents" VALUES(1,1,X'52E12B8FC67F3ED9F745B2D14DF282517751C89DBCAC42790F83FC8B31D52E65','/news/inbox/a.txt',NULL,NULL,NULL,'The flood has killed 12 people in the valley.
',NULL,'[]',NULL,NULL,NULL,1,NULL,'Ann Berg','Home');
CREATE TABLE identities (  -- The versions of each document. The last row is the latest.
    id INTEGER PRIMARY KEY,
    identity TEXT NOT NULL,
    document_id INTEGER NOT NULL REFERENCES documents (id) ON DELETE CASCADE
);
INSERT INTO "identities" VALUES(1,'/news/inbox/a.txt',1);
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
INSERT INTO "postings" VALUES(120149609,1);
INSERT INTO "postings" VALUES(465094779,1);
INSERT INTO "postings" VALUES(1251042175,1);
INSERT INTO "postings" VALUES(1330857165,1);
INSERT INTO "postings" VALUES(3380952327,1);
INSERT INTO "postings" VALUES(3423584104,1);
INSERT INTO "postings" VALUES(4011367253,1);
CREATE TABLE sentences (  -- A cache of analysed sentences. Of copies, the last row is the latest.
    id INTEGER PRIMARY KEY,
    document_id INTEGER NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    digest BLOB NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    position INTEGER NOT NULL,
    words TEXT NOT NULL  -- A JSON list of its tokens, its stems and its terms.
);
INSERT INTO "sentences" VALUES(1,1,X'E41FC0CC261196BE1B1864D5636B81A4',0,45,0,'[["the", "flood", "has", "killed", "12", "people", "in", "the", "valley"], ["the", "flood", "has", "kill", "12", "peopl", "in", "the", "valley"], ["flood", "kill", "12", "peopl", "valley"]]');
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
INSERT INTO "shown" VALUES(1,1,1,'The flood has killed 12 people in the valley.',0,45,1.0,NULL,0,'{"under": "", "difference": []}');
CREATE TABLE stamps (  -- A cache: what need not be read again. The last row is the latest.
    id INTEGER PRIMARY KEY,
    location TEXT,  -- Format 1 kept digests with no location.
    update_id INTEGER REFERENCES updates (id) ON DELETE CASCADE,
    digest TEXT NOT NULL,
    notes TEXT NOT NULL  -- A JSON object, kept by the readers.
);
INSERT INTO "stamps" VALUES(1,'"/news/inbox/a.txt"',1,'9b3dee95f0197f9202ec1bc82fae63d952423e15fe28b32c93efe0776cb0bfd9','{}');
CREATE TABLE story (
    name TEXT NOT NULL,
    sources TEXT NOT NULL,  -- A JSON list of absolute paths and URLs.
    options TEXT NOT NULL,  -- A JSON object: the keys of the config that are not the default.
    analysis TEXT           -- What made the rows of `sentences`.
, spellings TEXT NOT NULL DEFAULT '{}', watches TEXT NOT NULL DEFAULT '{}', visits INTEGER NOT NULL DEFAULT 0, rules TEXT NOT NULL DEFAULT '{}', notify TEXT NOT NULL DEFAULT '[]');
INSERT INTO "story" VALUES('s','["/news/inbox"]','{}','["0.2.0", "en", {"name": "rules"}]','{"/news/inbox": "inbox"}','{}',1,'{"mute": ["football"], "prefer": ["dam"], "total": 400}','["json://127.0.0.1:9/hook"]');
CREATE TABLE updates (
    id INTEGER PRIMARY KEY,
    time TEXT NOT NULL,                         -- ISO 8601, with the offset from UTC.
    continues INTEGER REFERENCES updates (id),  -- Set for a page of --more.
    reason TEXT,                                -- Why nothing was shown.
    pipeline TEXT NOT NULL                      -- The resolved config, as JSON.
, digest INTEGER, details TEXT NOT NULL DEFAULT '{}', passed_over TEXT);
INSERT INTO "updates" VALUES(1,'2026-12-29T19:19:13+00:00',NULL,NULL,'{"words": 100, "truncate": false, "language": "en", "seed": 0, "explain": false, "filters": [{"name": "ontopic"}, {"name": "unread", "changed": 0.65, "conflict": 0.75}, {"name": "wellformed", "strict": true}], "rewriters": [], "preprocessor": {"name": "rules"}, "judge": {"name": "words", "retold": 0.5}, "similarity": {"name": "tf"}, "ranker": {"name": "marginrank", "alpha1": 0.95, "alpha2": 0.015, "alpha3": 0.05, "beta": 0.03, "delta": 0.3, "prior": "position", "solver": "fast", "tolerance": 1e-07, "max_products": 2000, "step": 2.0}, "selector": {"name": "coverage", "lead": 3.0, "read": 0.7, "narrow": 0.25, "candidates": 150, "nodes": 1000}, "scorer": {"name": "rankboost"}, "orderer": {"name": "source"}, "grouper": {"name": "linkage", "threshold": 0.11, "continues": 0.17}}',NULL,'{"serial": 1, "tally": {"shown": 1, "more": 0, "retold": 0, "repeat": 0, "outdated": 0}, "compared": false, "headlines": [], "title": null, "documents": [], "outlets": [], "continuing": false}',NULL);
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
