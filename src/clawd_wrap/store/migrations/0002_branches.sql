-- first_format.py moves the rows of these two into the new tables, and drops them.
ALTER TABLE suites RENAME TO old_suites;

ALTER TABLE runs RENAME TO old_runs;

DROP INDEX suites_by_session;

DROP INDEX runs_by_project;

DROP INDEX runs_by_session;

-- The failing sets. The boss has columns of its own, before the rest, so that displays never read a large set.
-- `root` is from the top of a work tree, and `project` is the work tree of the last run. `packed` is compressed JSON.
CREATE TABLE suites (
    repository TEXT NOT NULL,
    branch TEXT NOT NULL,
    boss TEXT NOT NULL,
    root TEXT NOT NULL,
    project TEXT NOT NULL,
    has_manifest INTEGER NOT NULL,
    hp INTEGER NOT NULL,
    peak INTEGER NOT NULL,
    unloaded INTEGER NOT NULL,
    fought_at REAL NOT NULL,
    ran_at REAL NOT NULL,
    head TEXT,
    session TEXT,
    revision INTEGER NOT NULL,
    tips TEXT NOT NULL,
    packed BLOB NOT NULL,
    PRIMARY KEY (repository, branch, boss, root)
);

CREATE INDEX suites_by_session ON suites (session) WHERE session IS NOT NULL;

-- `packed` holds the lists of tests, which give each name by its id. `size` counts the names that the run brought.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    repository TEXT NOT NULL,
    project TEXT NOT NULL,
    boss TEXT NOT NULL,
    session TEXT,
    started_at REAL NOT NULL,
    finished_at REAL NOT NULL,
    verdict TEXT,
    event TEXT NOT NULL,
    head TEXT,
    snapshot TEXT,
    size INTEGER NOT NULL,
    body TEXT NOT NULL,
    packed BLOB NOT NULL
);

CREATE INDEX runs_by_repository ON runs (repository, started_at);

CREATE INDEX runs_by_project ON runs (project, started_at);

CREATE INDEX runs_by_session ON runs (session, id) WHERE session IS NOT NULL;

-- Each test's name, once. `digest` is of the repository and the name.
CREATE TABLE names (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest INTEGER NOT NULL UNIQUE,
    repository TEXT NOT NULL,
    last_run INTEGER NOT NULL,
    name BLOB NOT NULL
);
