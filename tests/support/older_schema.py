"""A way to make a home of today look like one of an earlier schema."""

SINCE_SCHEMA_4 = """
DROP INDEX trials_by_end;
ALTER TABLE submissions DROP COLUMN note;
ALTER TABLE uploads DROP COLUMN note;
ALTER TABLE uploads DROP COLUMN snapshot;
ALTER TABLE uploads DROP COLUMN trial;
ALTER TABLE uploads DROP COLUMN seconds;
ALTER TABLE uploads DROP COLUMN ended_at;
DROP INDEX schedule_by_match;
DROP TABLE audits;
DROP TABLE totals;
DROP TABLE totals_heads;
DROP TABLE check_times;
ALTER TABLE tournaments DROP COLUMN closed_standings;
ALTER TABLE tournaments DROP COLUMN closed_checksum;
DROP TABLE setups;
DROP TABLE terms;
DROP TABLE extensions;
DROP TABLE disqualifications;
DROP TABLE history;
DROP TABLE sessions;
ALTER TABLE invitations DROP COLUMN revoked_at;
ALTER TABLE uploads DROP COLUMN content_hash;
ALTER TABLE uploads DROP COLUMN entered_as;
ALTER TABLE uploads DROP COLUMN version;
"""


def turn_back(database, schema):
    database.executescript(f"{SINCE_SCHEMA_4} PRAGMA user_version = {schema}")
