-- +goose Up
CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

-- Each content that a team has, once, and the object in the blob store that has its bytes.
CREATE TABLE blobs (
    team_id    TEXT NOT NULL REFERENCES teams,
    sha256     TEXT NOT NULL,
    size_bytes BIGINT NOT NULL,
    object_key TEXT NOT NULL UNIQUE,
    PRIMARY KEY (team_id, sha256)
);

-- A blob lives for as long as any holder, such as a version, has a file with its content.
CREATE TABLE files (
    holder_id TEXT NOT NULL,
    name      TEXT NOT NULL,
    team_id   TEXT NOT NULL,
    sha256    TEXT NOT NULL,
    PRIMARY KEY (holder_id, name),
    FOREIGN KEY (team_id, sha256) REFERENCES blobs
);
CREATE INDEX files_by_blob ON files (team_id, sha256);

-- Objects that nothing refers to: those being written, and those that wait to be removed.
CREATE TABLE loose_objects (
    object_key TEXT PRIMARY KEY,
    remove_at  BIGINT NOT NULL
);

-- No object is removed while a backup runs.
CREATE TABLE backups (
    id         TEXT PRIMARY KEY,
    expires_at BIGINT NOT NULL
);

CREATE TABLE components (
    id          TEXT PRIMARY KEY,
    team_id     TEXT NOT NULL REFERENCES teams,
    name        TEXT NOT NULL,
    folded_name TEXT NOT NULL,
    newest      BIGINT NOT NULL,
    UNIQUE (team_id, name)
);
CREATE INDEX components_in_order ON components (team_id, folded_name, name);

CREATE TABLE versions (
    id           TEXT PRIMARY KEY,
    component_id TEXT NOT NULL REFERENCES components,
    number       BIGINT NOT NULL,
    alias_prefix TEXT NOT NULL UNIQUE,
    has_script   BOOLEAN NOT NULL,
    size_bytes   BIGINT NOT NULL,
    created_by   TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    UNIQUE (component_id, number)
);

-- The large parts of a version, as JSON, kept apart so that lists do not read past them.
CREATE TABLE version_contents (
    version_id TEXT PRIMARY KEY REFERENCES versions ON DELETE CASCADE,
    contents   TEXT NOT NULL,
    script     TEXT NOT NULL
);

CREATE TABLE uploads (
    id         TEXT PRIMARY KEY,
    team_id    TEXT NOT NULL REFERENCES teams,
    size_bytes BIGINT NOT NULL,
    sealed     BOOLEAN NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX uploads_by_team ON uploads (team_id);

-- object_key and sha256 are empty until the file arrives.
CREATE TABLE upload_files (
    upload_id  TEXT NOT NULL REFERENCES uploads ON DELETE CASCADE,
    position   BIGINT NOT NULL,
    path       TEXT NOT NULL,
    size_bytes BIGINT NOT NULL,
    object_key TEXT NOT NULL DEFAULT '',
    sha256     TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (upload_id, position)
);
