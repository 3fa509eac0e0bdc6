CREATE TABLE games (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    created REAL NOT NULL,
    setup TEXT NOT NULL,  -- JSON; never holds a key
    winner TEXT,          -- null until the game has ended
    rounds INTEGER NOT NULL DEFAULT 0,
    error TEXT,           -- why it last stopped
    trace_id TEXT,
    root_span_id TEXT,
    parent_id TEXT REFERENCES games (id),  -- a fork names the decision that it replaces
    fork_step INTEGER,
    fork_seat TEXT
);
CREATE INDEX games_by_parent ON games (parent_id) WHERE parent_id IS NOT NULL;

CREATE TABLE events (
    game_id TEXT NOT NULL REFERENCES games (id),
    seq INTEGER NOT NULL,
    step INTEGER NOT NULL,  -- how many batches of moves came before it
    type TEXT NOT NULL,
    audience TEXT NOT NULL,
    data TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (game_id, seq)
);

CREATE TABLE decisions (
    game_id TEXT NOT NULL REFERENCES games (id),
    step INTEGER NOT NULL,
    seat TEXT NOT NULL,
    decision TEXT NOT NULL,
    PRIMARY KEY (game_id, step, seat)
);

CREATE TABLE spans (
    -- A span is written again when it ends, under a new revision, so a reader can poll for changes.
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    game_id TEXT NOT NULL REFERENCES games (id),
    parent_id TEXT,
    name TEXT NOT NULL,
    start_ns INTEGER NOT NULL,
    end_ns INTEGER,
    error TEXT,
    attributes TEXT NOT NULL,
    content BLOB  -- prompts and replies, as zlib-compressed JSON
);
CREATE INDEX spans_by_game ON spans (game_id, revision);

CREATE TABLE seat_links (
    token TEXT PRIMARY KEY,
    game_id TEXT NOT NULL REFERENCES games (id),
    seat TEXT NOT NULL,
    joined REAL
);
CREATE INDEX seat_links_by_game ON seat_links (game_id);

CREATE TABLE tournaments (
    id TEXT PRIMARY KEY,
    created REAL NOT NULL,
    plan TEXT NOT NULL
);

CREATE TABLE tournament_games (
    tournament_id TEXT NOT NULL REFERENCES tournaments (id),
    slot INTEGER NOT NULL,
    game_id TEXT NOT NULL,
    result TEXT,
    PRIMARY KEY (tournament_id, slot)
);
