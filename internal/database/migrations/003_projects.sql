-- +goose Up
-- A project holds, in files, the assets that its game owns. size_bytes counts its text and its revisions' patches.
CREATE TABLE projects (
    id          TEXT PRIMARY KEY,
    team_id     TEXT NOT NULL REFERENCES teams,
    name        TEXT NOT NULL,
    folded_name TEXT NOT NULL,
    revision    BIGINT NOT NULL,
    size_bytes  BIGINT NOT NULL,
    live_build  TEXT NOT NULL DEFAULT '',
    last_build  BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX projects_in_order ON projects (team_id, folded_name, id);

CREATE TABLE project_games (
    project_id TEXT PRIMARY KEY REFERENCES projects ON DELETE CASCADE,
    game       TEXT NOT NULL
);

-- patch leads back to the revision before. undoes and redoes name the revisions whose patches an undo and a redo apply, or are 0.
CREATE TABLE revisions (
    project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    number     BIGINT NOT NULL,
    summary    TEXT NOT NULL,
    edit_id    TEXT NOT NULL,
    undoes     BIGINT NOT NULL,
    redoes     BIGINT NOT NULL,
    created_by TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    size_bytes BIGINT NOT NULL,
    patch      TEXT NOT NULL,
    PRIMARY KEY (project_id, number)
);

-- The versions that a project's game pins now.
CREATE TABLE project_pins (
    project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    version_id TEXT NOT NULL REFERENCES versions,
    PRIMARY KEY (project_id, version_id)
);
CREATE INDEX project_pins_by_version ON project_pins (version_id);

-- A build holds its files. A draft has the number 0. published orders those that a roll back can return to, and is otherwise 0.
CREATE TABLE builds (
    id         TEXT PRIMARY KEY,
    project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    number     BIGINT NOT NULL,
    revision   BIGINT NOT NULL,
    player     TEXT NOT NULL,
    policy     TEXT NOT NULL,
    size_bytes BIGINT NOT NULL,
    published  BIGINT NOT NULL DEFAULT 0,
    created_by TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    UNIQUE (project_id, number)
);

-- What a build was made with, which may since have been deleted.
CREATE TABLE build_pins (
    build_id     TEXT NOT NULL REFERENCES builds ON DELETE CASCADE,
    component_id TEXT NOT NULL,
    name         TEXT NOT NULL,
    version      BIGINT NOT NULL,
    script_file  TEXT NOT NULL,
    script_lines BIGINT NOT NULL,
    PRIMARY KEY (build_id, name, version)
);

CREATE TABLE script_errors (
    project_id  TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    live        BOOLEAN NOT NULL,
    component   TEXT NOT NULL,
    version     BIGINT NOT NULL,
    line        BIGINT NOT NULL,
    line_column BIGINT NOT NULL,
    file        TEXT NOT NULL,
    kind        TEXT NOT NULL,
    message     TEXT NOT NULL,
    reports     BIGINT NOT NULL,
    first_at    BIGINT NOT NULL,
    last_at     BIGINT NOT NULL,
    PRIMARY KEY (project_id, live, component, version, line)
);
