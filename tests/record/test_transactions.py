import pytest

import wolfagents
from wolfagents import RecordError
from wolfagents.store.record import Store


def test_a_failed_write_takes_its_transaction_with_it(record):
    game_id = wolfagents.play(seed=1).game_id
    with pytest.raises(RecordError, match="Can't write"), record.transaction():
        record.update_game(game_id, error="undone")
        record.update_game(game_id, no_such_column=1)
    assert record.game(game_id).error is None


def test_a_reader_sees_a_transaction_only_when_it_is_whole(record):
    game_id = wolfagents.play(seed=1).game_id
    with Store() as reader:
        with record.transaction():
            record.update_game(game_id, error="later")
            assert reader.game(game_id).error is None
        assert reader.game(game_id).error == "later"
