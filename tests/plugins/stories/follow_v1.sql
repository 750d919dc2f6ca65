-- A story as the first release stored it.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    update_id INTEGER NOT NULL REFERENCES updates (id) ON DELETE CASCADE,
    digest BLOB NOT NULL UNIQUE,  -- SHA-256 of the text, with each run of white space as a space.
    name TEXT NOT NULL,
    title TEXT,
    date TEXT,
    url TEXT,
    text TEXT NOT NULL
);
INSERT INTO "documents" VALUES(1,1,X'5E6792253A5105ED0861FAC16858FC4FCFEDD6827BC8A91AB3B7AECB778D395B','a','Flood','2025-03-03','https://example.org/a','The flood has killed 12 people.');
INSERT INTO "documents" VALUES(2,2,X'8DA984C207576B4B5668FC920ED88AE0DBE519CAF6C3AB714CC623B1AAD9CE04','b',NULL,'2025-03-04',NULL,'The flood has killed 40 people. The flood closed the old bridge to all traffic. Schools hit by the flood will stay shut all week.');
CREATE TABLE files (  -- A cache: the files that need not be parsed again.
    digest BLOB PRIMARY KEY
);
INSERT INTO "files" VALUES(X'D84B1FBD9128272CB2EBED42F26AA5054E643D26FBB28E0BA9E62CB9170D25AB');
INSERT INTO "files" VALUES(X'26707570BBB922C84322B32C95139156FA17823776094AC2D5B01981F873330E');
CREATE TABLE sentences (  -- A cache: each distinct sentence, where it first occurred.
    id INTEGER PRIMARY KEY,
    document_id INTEGER NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    digest BLOB NOT NULL UNIQUE,
    fingerprint BLOB NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    position INTEGER NOT NULL,
    words TEXT NOT NULL  -- A JSON list of its tokens, its stems and its terms.
);
INSERT INTO "sentences" VALUES(1,1,X'05DC0DE48D264E0D71F5D1994CC311C6',X'7F630100CD4403007BC8080069560900',0,31,0,'[["the","flood","has","killed","12","people"],["the","flood","has","kill","12","peopl"],["flood","kill","12","peopl"]]');
INSERT INTO "sentences" VALUES(2,2,X'5E6B1BC5FAC75E6441B61EC75E78C3C8',X'7F6301007BC8080069560900A4D10A00',0,31,0,'[["the","flood","has","killed","40","people"],["the","flood","has","kill","40","peopl"],["flood","kill","40","peopl"]]');
INSERT INTO "sentences" VALUES(3,2,X'044B102ABE71CDABD03941FBDC869706',X'302600007F630100C4810100D0110700E5D40D00',32,79,1,'[["the","flood","closed","the","old","bridge","to","all","traffic"],["the","flood","close","the","old","bridg","to","all","traffic"],["flood","close","old","bridg","traffic"]]');
INSERT INTO "sentences" VALUES(4,2,X'CA3A6DD3256D6401323FEAD1A8E84D77',X'7F630100412602009C830900C0690A0060720A00BBDA0E00',80,129,2,'[["schools","hit","by","the","flood","will","stay","shut","all","week"],["school","hit","by","the","flood","will","stay","shut","all","week"],["school","hit","flood","stay","shut","week"]]');
CREATE TABLE shown (
    id INTEGER PRIMARY KEY,
    update_id INTEGER NOT NULL REFERENCES updates (id) ON DELETE CASCADE,
    document_id INTEGER NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    text TEXT NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    score REAL NOT NULL,
    was TEXT
);
INSERT INTO "shown" VALUES(1,1,1,'The flood has killed 12 people.',0,31,1.0,NULL);
INSERT INTO "shown" VALUES(2,2,2,'The flood has killed 40 people.',0,31,0.593043,'The flood has killed 12 people.');
INSERT INTO "shown" VALUES(3,3,2,'The flood closed the old bridge to all traffic.',32,79,0.37903,NULL);
CREATE TABLE story (
    name TEXT NOT NULL,
    sources TEXT NOT NULL,  -- A JSON list of absolute paths and URLs.
    options TEXT NOT NULL,  -- A JSON object: the keys of the config that are not the default.
    analysis TEXT           -- What made the rows of `sentences`.
);
INSERT INTO "story" VALUES('s','["/news/flood"]','{"sentences": 1, "query": "flood"}','["0.1.0", "en", {"name": "rules"}]');
CREATE TABLE updates (
    id INTEGER PRIMARY KEY,
    time TEXT NOT NULL,                         -- ISO 8601, with the offset from UTC.
    continues INTEGER REFERENCES updates (id),  -- Set for a page of --more.
    reason TEXT,                                -- Why nothing was shown.
    pipeline TEXT NOT NULL                      -- The resolved config, as JSON.
);
INSERT INTO "updates" VALUES(1,'2026-12-25T19:07:15+00:00',NULL,NULL,'{"sentences": 1, "truncate": false, "query": "flood", "language": "en", "seed": 0, "explain": false, "filters": [{"name": "ontopic"}, {"name": "wellformed"}, {"name": "unread", "changed": 0.65, "conflict": 0.75}], "preprocessor": {"name": "rules"}, "similarity": {"name": "tf"}, "ranker": {"name": "marginrank", "alpha1": 0.95, "alpha2": 0.015, "alpha3": 0.05, "beta": 0.03, "delta": 0.3, "prior": "position", "solver": "fast", "tolerance": 1e-07, "max_products": 2000}, "selector": {"name": "coverage", "lead": 3.0, "read": 0.7, "candidates": 150, "nodes": 1000}, "scorer": {"name": "concepts"}}');
INSERT INTO "updates" VALUES(2,'2026-12-25T19:07:19+00:00',NULL,NULL,'{"sentences": 1, "truncate": false, "query": "flood", "language": "en", "seed": 0, "explain": false, "filters": [{"name": "ontopic"}, {"name": "wellformed"}, {"name": "unread", "changed": 0.65, "conflict": 0.75}], "preprocessor": {"name": "rules"}, "similarity": {"name": "tf"}, "ranker": {"name": "marginrank", "alpha1": 0.95, "alpha2": 0.015, "alpha3": 0.05, "beta": 0.03, "delta": 0.3, "prior": "position", "solver": "fast", "tolerance": 1e-07, "max_products": 2000}, "selector": {"name": "coverage", "lead": 3.0, "read": 0.7, "candidates": 150, "nodes": 1000}, "scorer": {"name": "concepts"}}');
INSERT INTO "updates" VALUES(3,'2026-12-25T19:07:22+00:00',2,NULL,'{"sentences": 1, "truncate": false, "query": "flood", "language": "en", "seed": 0, "explain": false, "filters": [{"name": "ontopic"}, {"name": "wellformed"}, {"name": "unread", "changed": 0.65, "conflict": 0.75}], "preprocessor": {"name": "rules"}, "similarity": {"name": "tf"}, "ranker": {"name": "marginrank", "alpha1": 0.95, "alpha2": 0.015, "alpha3": 0.05, "beta": 0.03, "delta": 0.3, "prior": "position", "solver": "fast", "tolerance": 1e-07, "max_products": 2000}, "selector": {"name": "coverage", "lead": 3.0, "read": 0.7, "candidates": 150, "nodes": 1000}, "scorer": {"name": "concepts"}}');
CREATE INDEX documents_by_update ON documents (update_id);
CREATE INDEX shown_by_document ON shown (document_id);
CREATE INDEX sentences_by_document ON sentences (document_id);
COMMIT;
