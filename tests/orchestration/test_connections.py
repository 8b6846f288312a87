import sqlite3

import pytest
import sqlalchemy

from headtohead.orchestration.connections import reused_connections


def connect(path):
    return sqlalchemy.create_engine(f"sqlite:///{path}", poolclass=sqlalchemy.NullPool).connect()


def used_once(path):
    with connect(path) as connection:
        return connection.connection.dbapi_connection


def test_only_dagsters_own_connections_are_reused_and_all_are_closed_at_the_end(tmp_path):
    ours, theirs = tmp_path / "home/runs.db", tmp_path / "home-grown.db"
    ours.parent.mkdir()
    with reused_connections(ours.parent):
        first = used_once(ours)
        assert used_once(ours) is first
        assert used_once(theirs) is not used_once(theirs)
        with connect(ours) as busy:
            assert used_once(ours) is not busy.connection.dbapi_connection
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        first.execute("select 1")


def test_a_reused_connection_keeps_nothing_that_was_not_committed(tmp_path):
    with reused_connections(tmp_path):
        with connect(tmp_path / "runs.db") as connection:
            connection.exec_driver_sql("create table runs (id)")
            connection.exec_driver_sql("insert into runs values (1)")
        with connect(tmp_path / "runs.db") as connection:
            assert connection.exec_driver_sql("select * from runs").all() == []
