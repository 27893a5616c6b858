-- +goose Up
CREATE TABLE teams (
    id         TEXT PRIMARY KEY,
    used_bytes BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE users (
    id            TEXT PRIMARY KEY,
    team_id       TEXT NOT NULL REFERENCES teams,
    name          TEXT NOT NULL UNIQUE,
    owner         BOOLEAN NOT NULL,
    password_hash TEXT NOT NULL
);
CREATE INDEX users_by_team ON users (team_id);

-- Sessions and API tokens. Only a session expires.
CREATE TABLE credentials (
    id          TEXT PRIMARY KEY,
    secret_hash TEXT NOT NULL UNIQUE,
    user_id     TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
    label       TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    expires_at  BIGINT
);
CREATE INDEX credentials_by_user ON credentials (user_id);

-- An invitation to no team is the set-up link.
CREATE TABLE invitations (
    secret_hash TEXT PRIMARY KEY,
    team_id     TEXT REFERENCES teams,
    expires_at  BIGINT NOT NULL
);

CREATE TABLE password_attempts (
    subject    TEXT PRIMARY KEY,
    attempts   BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);
