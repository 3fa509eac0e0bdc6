"""Deletes games and tournaments, and gives their space back."""

from collections.abc import Iterable
from contextlib import ExitStack, suppress

from wolfagents.errors import RecordError
from wolfagents.store.record import Store

# A fork's early decisions were made in another game, whose spans for them must stay.
_FORKED_TURNS = """SELECT json_extract(decision, '$.span_id') AS turn FROM decisions
    WHERE turn IS NOT NULL AND game_id IN (SELECT id FROM games WHERE fork_step IS NOT NULL)"""
_LOOSE_SPANS = f"""DELETE FROM spans WHERE game_id NOT IN (SELECT id FROM games)
    AND id NOT IN ({_FORKED_TURNS}) AND coalesce(parent_id, '') NOT IN ({_FORKED_TURNS})"""
_INCREMENTAL = 2


def stored_before(store: Store, time: float) -> list[str]:
    """Ids to delete by age. A tournament is as old as its newest game, and its games go with it."""
    sql = """SELECT id FROM games
        WHERE created < ? AND id NOT IN (SELECT game_id FROM tournament_games)
        UNION ALL SELECT id FROM tournaments WHERE created < ? AND id NOT IN
        (SELECT tournament_id FROM tournament_games JOIN games ON id = game_id
        WHERE created >= ?)"""
    return [row["id"] for row in store.query(sql, time, time, time)]


def delete(store: Store, ids: Iterable[str]) -> tuple[int, int]:
    """All of them or, if one is unknown or being played, none. Counts games and tournaments."""
    games: set[str] = set()
    tournaments: set[str] = set()
    for given in ids:
        found = given.isprintable() and store.query(
            "SELECT id FROM tournaments WHERE id = ?", given.strip().lower()
        )
        if found:
            tournaments.add(found[0]["id"])
            sql = (
                "SELECT id FROM tournament_games JOIN games ON id = game_id WHERE tournament_id = ?"
            )
            games.update(row["id"] for row in store.query(sql, found[0]["id"]))
        else:
            games.add(store.game(given).id)
    unfinished = {row["id"] for row in store.query("SELECT id FROM games WHERE winner IS NULL")}
    with ExitStack() as locks:
        for each in tournaments | (games & unfinished):
            locks.enter_context(store.playing(each))
        _remove(store, games, tournaments)
    for each in games | tournaments:
        store.forget_lock(each)
    with suppress(RecordError):  # while others use the record, later games reuse the space
        _shrink(store)
    return len(games), len(tournaments)


def _remove(store: Store, games: set[str], tournaments: set[str]) -> None:
    rows, tournament_rows = [(each,) for each in games], [(each,) for each in tournaments]
    with store.transaction():
        store.write("DELETE FROM tournament_games WHERE tournament_id = ?", tournament_rows)
        store.write("DELETE FROM tournaments WHERE id = ?", tournament_rows)
        for table in ("events", "decisions", "seat_links"):
            store.write(f"DELETE FROM {table} WHERE game_id = ?", rows)
        store.write("UPDATE games SET parent_id = NULL WHERE parent_id = ?", rows)
        store.write("DELETE FROM games WHERE id = ?", rows)
        store.query(_LOOSE_SPANS)


def _shrink(store: Store) -> None:
    if store.query("PRAGMA auto_vacuum")[0][0] != _INCREMENTAL:  # a record from format 1
        store.query("PRAGMA auto_vacuum = INCREMENTAL")
        store.query("VACUUM")
    store.script("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)")
