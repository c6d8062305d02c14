// Code generated from core/ by `make receiver-definition`. DO NOT EDIT.

package waxmark

// CodeBodyTooLarge: The body is over max_body_size.
const CodeBodyTooLarge Code = "body_too_large"

// CodeHeaderTooLarge: A header that the scheme reads is too long, or holds too many signatures.
const CodeHeaderTooLarge Code = "header_too_large"

// CodeMissingSignature: The signature header is absent or blank.
const CodeMissingSignature Code = "missing_signature"

// CodeMalformedSignature: The signature header holds no well-formed signature of the full length.
const CodeMalformedSignature Code = "malformed_signature"

// CodeMissingTimestamp: The scheme has a timestamp and the request has none.
const CodeMissingTimestamp Code = "missing_timestamp"

// CodeMalformedTimestamp: The timestamp is not one time in the form that the scheme uses.
const CodeMalformedTimestamp Code = "malformed_timestamp"

// CodeMissingHeader: Another signed header is absent.
const CodeMissingHeader Code = "missing_header"

// CodeSignatureMismatch: No configured secret gives any of the signatures.
const CodeSignatureMismatch Code = "signature_mismatch"

// CodeSecretExpired: Only an expired secret gives the signature.
const CodeSecretExpired Code = "secret_expired"

// CodeTimestampTooOld: The delivery is authentic, but older than the window allows.
const CodeTimestampTooOld Code = "timestamp_too_old"

// CodeTimestampInFuture: The delivery is authentic, but dated further ahead than the window allows.
const CodeTimestampInFuture Code = "timestamp_in_future"

// CodeMalformedBody: The fields that the scheme signs cannot be read from the body or the query.
const CodeMalformedBody Code = "malformed_body"

// CodeUntrustedCertificateURL: The request does not name a certificate on one of the sender's own hosts.
const CodeUntrustedCertificateURL Code = "untrusted_certificate_url"

// CodeCertificateExpired: The time is outside the certificate's dates.
const CodeCertificateExpired Code = "certificate_expired"

// CodeVerifyTokenMismatch: A handshake's token is not the verifier's, or the verifier has none.
const CodeVerifyTokenMismatch Code = "verify_token_mismatch"

// CodeUnexpectedRecipient: The delivery is authentic, but meant for another of the sender's customers.
const CodeUnexpectedRecipient Code = "unexpected_recipient"

const defaultLeaseSeconds = 60

const defaultStoreTimeoutSeconds = 5

const recordsTableName = "waxmark_events_v1"

const inboxTableName = "waxmark_inbox_v1"

const lockWaitShare = 0.8

const storeAttempts = 5

const retryShare = 0.5

const pageSize = 200

const certificateFetchTimeout = 5

const certificateMaxBytes = 65536

const certificatePollMilliseconds = 25

const ambiguousIntegerMessage = "the handler returned {value}, which could be a status or a count: raise to fail, or return nothing to succeed"

const generatorMessage = "the handler is a generator, so its body would never run: return nothing instead"

const transactionLostMessage = "the handler ended the transaction that holds the event's record, or swallowed its failure"

const transactionEndedMessage = "the handler has ended, and its transaction with it: await every query before the handler returns"

const queryRunningMessage = "the handler returned while a query was still running: await every query"

const openTransactionMessage = "a transaction is already open, and a store cannot join one: exempt the webhook's route from it, or commit first"

const cannotCreateMessage = "a Waxmark table is missing, or this role may not use it. The role needs SELECT, INSERT, UPDATE and DELETE on waxmark_events_v1 and waxmark_inbox_v1. If this one is missing, create it: {sql}"

const unsignedBodyMessage = "this scheme's signature does not cover the body: read {signed_fields}, or {unsigned_json} for values that anyone could have changed"

const needsHandlerMessage = "the inbox can run events only through a handler: give the receiver one"

const batchNeedsSplittingMessage = "this delivery is a batch: call once for each of its events, or use a Receiver"

const doneState = "done"

var messages = map[string]string{
	"no_namespace": "-",

	"rejected": "rejected a request for {namespace}: {code}",

	"findings": "; likely cause: {findings}",

	"suppressed": " ({count} earlier lines like this were not logged)",

	"store_unavailable": "the store for {namespace} failed on {event}",

	"complete_failed": "{event} for {namespace} was handled but not recorded, so it may run again",

	"release_failed": "the claim on {event} for {namespace} was not released, so it holds until its lease ends",

	"lease_expired": "the handler for {namespace} outlasted its lease, so {event} may have run twice",

	"handler_failed": "the handler for {namespace} failed on {event}",

	"handler_status": "the handler for {namespace} answered {event} with the failing status {status}",

	"commit_failed": "the transaction of {event} for {namespace} did not commit, or its result is unknown",

	"early_commit": "the handler for {namespace} committed its transaction on {event}, so a failure would repeat its work: remove the commit, or use a savepoint",

	"after_commit_failed": "an after-commit hook for {namespace} failed on {event}, and will not run again: move its work to the receiver's after step",

	"after_failed": "the after step for {namespace} failed on {event}, so drain will run it again",

	"inbox_failed": "the inbox for {namespace} could not be written for {event}",

	"entry_unreadable": "the inbox entry of {event} for {namespace} cannot be read, so it was marked failed",

	"sweep_failed": "expired records and handled inbox entries for {namespace} were not deleted",

	"batch_not_split": "a signed batch for {namespace} could not be split, so it was handled whole as {event}",

	"missing_type": "{event} for {namespace} has no type, and no handler is mapped to '*'",

	"certificate_unavailable": "the sender's certificate for {namespace} was not fetched, so it was told to retry",

	"setup_mistake": "the endpoint for {namespace} is set up wrongly",

	"table_created": "the {table} table was missing, and has been created",
}

// Postgres is that database's Dialect.
var Postgres = &postgresDialect

var postgresDialect = Dialect{"postgres", true, map[string][]string{
	"records": {"CREATE TABLE IF NOT EXISTS waxmark_events_v1 (event_key TEXT PRIMARY KEY, state TEXT NOT NULL, expires_at BIGINT)", "CREATE INDEX IF NOT EXISTS waxmark_events_v1_expiry ON waxmark_events_v1 (expires_at)"},

	"inbox": {"CREATE TABLE IF NOT EXISTS waxmark_inbox_v1 (event_key TEXT NOT NULL PRIMARY KEY, namespace TEXT NOT NULL, delivery_key TEXT, stage TEXT NOT NULL, attempts INTEGER NOT NULL, received_at BIGINT NOT NULL, due_at BIGINT, busy_until BIGINT NOT NULL, error TEXT, summary TEXT NOT NULL, entry TEXT NOT NULL)", "CREATE INDEX IF NOT EXISTS waxmark_inbox_v1_order ON waxmark_inbox_v1 (namespace, received_at, event_key)"},
}, map[string][]string{
	"begin": {"BEGIN"},

	"limit_waits": {"SELECT set_config('waxmark.lock_timeout', current_setting('lock_timeout'), true), set_config('lock_timeout', CAST(CAST($1 AS BIGINT) AS TEXT), true)", "wait"},

	"before_handler": {"SELECT set_config('lock_timeout', current_setting('waxmark.lock_timeout'), true)"},

	"restore_session": {""},

	"probe_records": {"SELECT 1 FROM waxmark_events_v1 WHERE 1 = 0"},

	"probe_inbox": {"SELECT 1 FROM waxmark_inbox_v1 WHERE 1 = 0"},

	"guard": {"DECLARE waxmark_guard CURSOR WITH HOLD FOR SELECT CAST(concat('a Waxmark handler must not commit: return, or use a savepoint ', random()) AS INTEGER)"},

	"unguard": {"CLOSE waxmark_guard"},

	"claim": {"INSERT INTO waxmark_events_v1 (event_key, state, expires_at) SELECT CAST($1 AS TEXT), CAST($2 AS TEXT), CAST(floor(date_part('epoch', statement_timestamp()) * 1000) AS BIGINT) + CAST($3 AS BIGINT) WHERE pg_try_advisory_xact_lock(hashtextextended(CAST($4 AS TEXT), 0)) ON CONFLICT (event_key) DO UPDATE SET state = excluded.state, expires_at = excluded.expires_at WHERE waxmark_events_v1.expires_at <= CAST(floor(date_part('epoch', statement_timestamp()) * 1000) AS BIGINT)", "key", "claim", "lease", "key"},

	"read_state": {"SELECT state FROM waxmark_events_v1 WHERE event_key = $1 AND (expires_at IS NULL OR expires_at > CAST(floor(date_part('epoch', statement_timestamp()) * 1000) AS BIGINT))", "key"},

	"complete": {"INSERT INTO waxmark_events_v1 (event_key, state, expires_at) VALUES ($1, 'done', CAST(floor(date_part('epoch', statement_timestamp()) * 1000) AS BIGINT) + CAST($2 AS BIGINT)) ON CONFLICT (event_key) DO UPDATE SET state = excluded.state, expires_at = excluded.expires_at", "key", "retention"},

	"confirm": {"UPDATE waxmark_events_v1 SET state = 'done', expires_at = CAST(floor(date_part('epoch', statement_timestamp()) * 1000) AS BIGINT) + CAST($1 AS BIGINT) WHERE event_key = $2 AND state = $3", "retention", "key", "claim"},

	"release": {"DELETE FROM waxmark_events_v1 WHERE event_key = $1 AND state = $2", "key", "claim"},

	"forget": {"DELETE FROM waxmark_events_v1 WHERE event_key = $1", "key"},

	"inbox_add": {"INSERT INTO waxmark_inbox_v1 (event_key, namespace, delivery_key, stage, attempts, received_at, due_at, busy_until, error, summary, entry) VALUES ($1, $2, $3, 'handler', CAST($4 AS BIGINT), CAST(floor(date_part('epoch', statement_timestamp()) * 1000) AS BIGINT), CAST(floor(date_part('epoch', statement_timestamp()) * 1000) AS BIGINT) + CAST($5 AS BIGINT), 0, $6, $7, $8) ON CONFLICT (event_key) DO UPDATE SET error = COALESCE(excluded.error, waxmark_inbox_v1.error), due_at = COALESCE(waxmark_inbox_v1.due_at, excluded.due_at)", "key", "namespace", "delivery_key", "attempts", "delay", "error", "summary", "entry"},

	"inbox_add_after": {"INSERT INTO waxmark_inbox_v1 (event_key, namespace, delivery_key, stage, attempts, received_at, due_at, busy_until, error, summary, entry) VALUES ($1, $2, NULL, 'after', 1, CAST(floor(date_part('epoch', statement_timestamp()) * 1000) AS BIGINT), CAST(floor(date_part('epoch', statement_timestamp()) * 1000) AS BIGINT) + CAST($3 AS BIGINT), CAST(floor(date_part('epoch', statement_timestamp()) * 1000) AS BIGINT) + CAST($4 AS BIGINT), NULL, $5, $6) ON CONFLICT (event_key) DO UPDATE SET stage = excluded.stage, attempts = 1, due_at = excluded.due_at, busy_until = excluded.busy_until, error = NULL, summary = excluded.summary, entry = excluded.entry", "key", "namespace", "delay", "lease", "summary", "entry"},

	"inbox_update": {"UPDATE waxmark_inbox_v1 SET attempts = CAST($1 AS BIGINT), due_at = CAST(floor(date_part('epoch', statement_timestamp()) * 1000) AS BIGINT) + CAST($2 AS BIGINT), busy_until = CAST(floor(date_part('epoch', statement_timestamp()) * 1000) AS BIGINT) + CAST($3 AS BIGINT), error = COALESCE($4, error) WHERE event_key = $5 AND stage = $6 AND attempts = CAST($7 AS BIGINT)", "attempts", "delay", "lease", "error", "key", "stage", "seen_attempts"},

	"inbox_remove": {"DELETE FROM waxmark_inbox_v1 WHERE event_key = $1 AND stage = $2", "key", "stage"},

	"inbox_discard": {"DELETE FROM waxmark_inbox_v1 WHERE event_key = $1", "key"},

	"inbox_read": {"SELECT entry FROM waxmark_inbox_v1 WHERE event_key = $1", "key"},

	"inbox_find": {"SELECT event_key, stage, attempts, received_at, due_at, busy_until, error, summary, delivery_key, CAST(floor(date_part('epoch', statement_timestamp()) * 1000) AS BIGINT) AS read_at, CASE WHEN stage = 'handler' AND 'done' IN ( (SELECT state FROM waxmark_events_v1 WHERE event_key = waxmark_inbox_v1.event_key AND (expires_at IS NULL OR expires_at > CAST(floor(date_part('epoch', statement_timestamp()) * 1000) AS BIGINT))), (SELECT state FROM waxmark_events_v1 WHERE event_key = waxmark_inbox_v1.delivery_key AND (expires_at IS NULL OR expires_at > CAST(floor(date_part('epoch', statement_timestamp()) * 1000) AS BIGINT))) ) THEN 1 ELSE 0 END AS handled FROM waxmark_inbox_v1 WHERE event_key = $1", "key"},

	"inbox_page": {"SELECT event_key, stage, attempts, received_at, due_at, busy_until, error, summary, delivery_key, CAST(floor(date_part('epoch', statement_timestamp()) * 1000) AS BIGINT) AS read_at, CASE WHEN stage = 'handler' AND 'done' IN ( (SELECT state FROM waxmark_events_v1 WHERE event_key = waxmark_inbox_v1.event_key AND (expires_at IS NULL OR expires_at > CAST(floor(date_part('epoch', statement_timestamp()) * 1000) AS BIGINT))), (SELECT state FROM waxmark_events_v1 WHERE event_key = waxmark_inbox_v1.delivery_key AND (expires_at IS NULL OR expires_at > CAST(floor(date_part('epoch', statement_timestamp()) * 1000) AS BIGINT))) ) THEN 1 ELSE 0 END AS handled FROM waxmark_inbox_v1 WHERE namespace = $1 AND received_at >= CAST($2 AS BIGINT) AND (received_at > CAST($3 AS BIGINT) OR event_key > $4) ORDER BY received_at, event_key LIMIT 200", "namespace", "after_time", "after_time", "after_key"},

	"inbox_namespaces": {"SELECT DISTINCT namespace FROM waxmark_inbox_v1 ORDER BY namespace"},

	"sweep": {"DELETE FROM waxmark_events_v1 WHERE event_key = ANY (ARRAY( SELECT event_key FROM waxmark_events_v1 WHERE expires_at <= CAST(floor(date_part('epoch', statement_timestamp()) * 1000) AS BIGINT) ORDER BY expires_at LIMIT 1000 FOR UPDATE SKIP LOCKED))"},
}}

// MySQL is that database's Dialect.
var MySQL = &mysqlDialect

var mysqlDialect = Dialect{"mysql", false, map[string][]string{
	"records": {"CREATE TABLE IF NOT EXISTS waxmark_events_v1 (event_key VARBINARY(512) PRIMARY KEY, state VARCHAR(64) NOT NULL, expires_at BIGINT, INDEX waxmark_events_v1_expiry (expires_at)) ENGINE = InnoDB"},

	"inbox": {"CREATE TABLE IF NOT EXISTS waxmark_inbox_v1 (event_key VARBINARY(512) PRIMARY KEY, namespace VARBINARY(436) NOT NULL, delivery_key VARBINARY(512), stage VARCHAR(16) NOT NULL, attempts INTEGER NOT NULL, received_at BIGINT NOT NULL, due_at BIGINT, busy_until BIGINT NOT NULL, error TEXT, summary TEXT NOT NULL, entry LONGTEXT NOT NULL, INDEX waxmark_inbox_v1_order (namespace, received_at, event_key)) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4"},
}, map[string][]string{
	"begin": {"BEGIN"},

	"limit_waits": {"SET @waxmark_row_wait = @@innodb_lock_wait_timeout, @waxmark_table_wait = @@lock_wait_timeout, @waxmark_autocommit = @@autocommit, SESSION innodb_lock_wait_timeout = GREATEST(CAST(? AS SIGNED) DIV 1000, 1), SESSION lock_wait_timeout = GREATEST(CAST(? AS SIGNED) DIV 1000, 1)", "wait", "wait"},

	"before_handler": {"SET SESSION innodb_lock_wait_timeout = @waxmark_row_wait, SESSION lock_wait_timeout = @waxmark_table_wait, SESSION autocommit = 0"},

	"restore_session": {"SET SESSION innodb_lock_wait_timeout = CAST(COALESCE(@waxmark_row_wait, @@innodb_lock_wait_timeout) AS SIGNED), SESSION lock_wait_timeout = CAST(COALESCE(@waxmark_table_wait, @@lock_wait_timeout) AS SIGNED), SESSION autocommit = IF(COALESCE(@waxmark_autocommit + 0, @@autocommit + 0), 1, 0)"},

	"probe_records": {"SELECT 1 FROM waxmark_events_v1 WHERE 1 = 0"},

	"probe_inbox": {"SELECT 1 FROM waxmark_inbox_v1 WHERE 1 = 0"},

	"guard": {"SAVEPOINT waxmark_guard"},

	"unguard": {"RELEASE SAVEPOINT waxmark_guard"},

	"claim": {"INSERT INTO waxmark_events_v1 (event_key, state, expires_at) VALUES (?, ?, (TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + CAST(? AS SIGNED)) ON DUPLICATE KEY UPDATE state = IF(expires_at <= (TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000), VALUES(state), state), expires_at = IF(expires_at <= (TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000), VALUES(expires_at), expires_at)", "key", "claim", "lease"},

	"read_state": {"SELECT state FROM waxmark_events_v1 WHERE event_key = ? AND (expires_at IS NULL OR expires_at > (TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000))", "key"},

	"complete": {"INSERT INTO waxmark_events_v1 (event_key, state, expires_at) VALUES (?, 'done', (TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + CAST(? AS SIGNED)) ON DUPLICATE KEY UPDATE state = VALUES(state), expires_at = VALUES(expires_at)", "key", "retention"},

	"confirm": {"UPDATE waxmark_events_v1 SET state = 'done', expires_at = (TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + CAST(? AS SIGNED) WHERE event_key = ? AND state = ?", "retention", "key", "claim"},

	"release": {"DELETE FROM waxmark_events_v1 WHERE event_key = ? AND state = ?", "key", "claim"},

	"forget": {"DELETE FROM waxmark_events_v1 WHERE event_key = ?", "key"},

	"inbox_add": {"INSERT INTO waxmark_inbox_v1 (event_key, namespace, delivery_key, stage, attempts, received_at, due_at, busy_until, error, summary, entry) VALUES (?, ?, ?, 'handler', CAST(? AS SIGNED), (TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000), (TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + CAST(? AS SIGNED), 0, ?, ?, ?) ON DUPLICATE KEY UPDATE error = COALESCE(VALUES(error), error), due_at = COALESCE(due_at, VALUES(due_at))", "key", "namespace", "delivery_key", "attempts", "delay", "error", "summary", "entry"},

	"inbox_add_after": {"INSERT INTO waxmark_inbox_v1 (event_key, namespace, delivery_key, stage, attempts, received_at, due_at, busy_until, error, summary, entry) VALUES (?, ?, NULL, 'after', 1, (TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000), (TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + CAST(? AS SIGNED), (TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + CAST(? AS SIGNED), NULL, ?, ?) ON DUPLICATE KEY UPDATE stage = VALUES(stage), attempts = 1, due_at = VALUES(due_at), busy_until = VALUES(busy_until), error = NULL, summary = VALUES(summary), entry = VALUES(entry)", "key", "namespace", "delay", "lease", "summary", "entry"},

	"inbox_update": {"UPDATE waxmark_inbox_v1 SET attempts = CAST(? AS SIGNED), due_at = (TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + CAST(? AS SIGNED), busy_until = (TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) + CAST(? AS SIGNED), error = COALESCE(?, error) WHERE event_key = ? AND stage = ? AND attempts = CAST(? AS SIGNED)", "attempts", "delay", "lease", "error", "key", "stage", "seen_attempts"},

	"inbox_remove": {"DELETE FROM waxmark_inbox_v1 WHERE event_key = ? AND stage = ?", "key", "stage"},

	"inbox_discard": {"DELETE FROM waxmark_inbox_v1 WHERE event_key = ?", "key"},

	"inbox_read": {"SELECT entry FROM waxmark_inbox_v1 WHERE event_key = ?", "key"},

	"inbox_find": {"SELECT event_key, stage, attempts, received_at, due_at, busy_until, error, summary, delivery_key, (TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) AS read_at, CASE WHEN stage = 'handler' AND 'done' IN ( (SELECT state FROM waxmark_events_v1 WHERE event_key = waxmark_inbox_v1.event_key AND (expires_at IS NULL OR expires_at > (TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000))), (SELECT state FROM waxmark_events_v1 WHERE event_key = waxmark_inbox_v1.delivery_key AND (expires_at IS NULL OR expires_at > (TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000))) ) THEN 1 ELSE 0 END AS handled FROM waxmark_inbox_v1 WHERE event_key = ?", "key"},

	"inbox_page": {"SELECT event_key, stage, attempts, received_at, due_at, busy_until, error, summary, delivery_key, (TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) AS read_at, CASE WHEN stage = 'handler' AND 'done' IN ( (SELECT state FROM waxmark_events_v1 WHERE event_key = waxmark_inbox_v1.event_key AND (expires_at IS NULL OR expires_at > (TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000))), (SELECT state FROM waxmark_events_v1 WHERE event_key = waxmark_inbox_v1.delivery_key AND (expires_at IS NULL OR expires_at > (TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000))) ) THEN 1 ELSE 0 END AS handled FROM waxmark_inbox_v1 WHERE namespace = ? AND received_at >= CAST(? AS SIGNED) AND (received_at > CAST(? AS SIGNED) OR event_key > ?) ORDER BY received_at, event_key LIMIT 200", "namespace", "after_time", "after_time", "after_key"},

	"inbox_namespaces": {"SELECT DISTINCT namespace FROM waxmark_inbox_v1 ORDER BY namespace"},

	"read_settings": {"SELECT @@innodb_lock_wait_timeout, @@lock_wait_timeout, @@autocommit"},

	"write_settings": {"SET SESSION innodb_lock_wait_timeout = CAST(? AS SIGNED), SESSION lock_wait_timeout = CAST(? AS SIGNED), SESSION autocommit = CAST(? AS SIGNED)", "row_wait", "table_wait", "autocommit"},

	"sweep": {"DELETE record FROM ( SELECT event_key FROM waxmark_events_v1 FORCE INDEX (waxmark_events_v1_expiry) WHERE expires_at <= (TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000) ORDER BY expires_at LIMIT 1000 FOR UPDATE SKIP LOCKED) AS expired STRAIGHT_JOIN waxmark_events_v1 AS record FORCE INDEX (PRIMARY) ON record.event_key = expired.event_key"},
}}

// SQLite is that database's Dialect.
var SQLite = &sqliteDialect

var sqliteDialect = Dialect{"sqlite", true, map[string][]string{
	"records": {"CREATE TABLE IF NOT EXISTS waxmark_events_v1 (event_key TEXT PRIMARY KEY, state TEXT NOT NULL, expires_at BIGINT)", "CREATE INDEX IF NOT EXISTS waxmark_events_v1_expiry ON waxmark_events_v1 (expires_at)"},

	"inbox": {"CREATE TABLE IF NOT EXISTS waxmark_inbox_v1 (event_key TEXT NOT NULL PRIMARY KEY, namespace TEXT NOT NULL, delivery_key TEXT, stage TEXT NOT NULL, attempts INTEGER NOT NULL, received_at BIGINT NOT NULL, due_at BIGINT, busy_until BIGINT NOT NULL, error TEXT, summary TEXT NOT NULL, entry TEXT NOT NULL)", "CREATE INDEX IF NOT EXISTS waxmark_inbox_v1_order ON waxmark_inbox_v1 (namespace, received_at, event_key)"},
}, map[string][]string{
	"begin": {"BEGIN IMMEDIATE"},

	"limit_waits": {""},

	"before_handler": {""},

	"restore_session": {""},

	"probe_records": {"SELECT 1 FROM waxmark_events_v1 WHERE 1 = 0"},

	"probe_inbox": {"SELECT 1 FROM waxmark_inbox_v1 WHERE 1 = 0"},

	"guard": {"SAVEPOINT waxmark_guard"},

	"unguard": {"RELEASE SAVEPOINT waxmark_guard"},

	"claim": {"INSERT INTO waxmark_events_v1 (event_key, state, expires_at) VALUES (?, ?, CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER) + CAST(? AS BIGINT)) ON CONFLICT (event_key) DO UPDATE SET state = excluded.state, expires_at = excluded.expires_at WHERE waxmark_events_v1.expires_at <= CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)", "key", "claim", "lease"},

	"read_state": {"SELECT state FROM waxmark_events_v1 WHERE event_key = ? AND (expires_at IS NULL OR expires_at > CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER))", "key"},

	"complete": {"INSERT INTO waxmark_events_v1 (event_key, state, expires_at) VALUES (?, 'done', CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER) + CAST(? AS BIGINT)) ON CONFLICT (event_key) DO UPDATE SET state = excluded.state, expires_at = excluded.expires_at", "key", "retention"},

	"confirm": {"UPDATE waxmark_events_v1 SET state = 'done', expires_at = CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER) + CAST(? AS BIGINT) WHERE event_key = ? AND state = ?", "retention", "key", "claim"},

	"release": {"DELETE FROM waxmark_events_v1 WHERE event_key = ? AND state = ?", "key", "claim"},

	"forget": {"DELETE FROM waxmark_events_v1 WHERE event_key = ?", "key"},

	"inbox_add": {"INSERT INTO waxmark_inbox_v1 (event_key, namespace, delivery_key, stage, attempts, received_at, due_at, busy_until, error, summary, entry) VALUES (?, ?, ?, 'handler', CAST(? AS BIGINT), CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER), CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER) + CAST(? AS BIGINT), 0, ?, ?, ?) ON CONFLICT (event_key) DO UPDATE SET error = COALESCE(excluded.error, waxmark_inbox_v1.error), due_at = COALESCE(waxmark_inbox_v1.due_at, excluded.due_at)", "key", "namespace", "delivery_key", "attempts", "delay", "error", "summary", "entry"},

	"inbox_add_after": {"INSERT INTO waxmark_inbox_v1 (event_key, namespace, delivery_key, stage, attempts, received_at, due_at, busy_until, error, summary, entry) VALUES (?, ?, NULL, 'after', 1, CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER), CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER) + CAST(? AS BIGINT), CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER) + CAST(? AS BIGINT), NULL, ?, ?) ON CONFLICT (event_key) DO UPDATE SET stage = excluded.stage, attempts = 1, due_at = excluded.due_at, busy_until = excluded.busy_until, error = NULL, summary = excluded.summary, entry = excluded.entry", "key", "namespace", "delay", "lease", "summary", "entry"},

	"inbox_update": {"UPDATE waxmark_inbox_v1 SET attempts = CAST(? AS BIGINT), due_at = CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER) + CAST(? AS BIGINT), busy_until = CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER) + CAST(? AS BIGINT), error = COALESCE(?, error) WHERE event_key = ? AND stage = ? AND attempts = CAST(? AS BIGINT)", "attempts", "delay", "lease", "error", "key", "stage", "seen_attempts"},

	"inbox_remove": {"DELETE FROM waxmark_inbox_v1 WHERE event_key = ? AND stage = ?", "key", "stage"},

	"inbox_discard": {"DELETE FROM waxmark_inbox_v1 WHERE event_key = ?", "key"},

	"inbox_read": {"SELECT entry FROM waxmark_inbox_v1 WHERE event_key = ?", "key"},

	"inbox_find": {"SELECT event_key, stage, attempts, received_at, due_at, busy_until, error, summary, delivery_key, CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER) AS read_at, CASE WHEN stage = 'handler' AND 'done' IN ( (SELECT state FROM waxmark_events_v1 WHERE event_key = waxmark_inbox_v1.event_key AND (expires_at IS NULL OR expires_at > CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER))), (SELECT state FROM waxmark_events_v1 WHERE event_key = waxmark_inbox_v1.delivery_key AND (expires_at IS NULL OR expires_at > CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER))) ) THEN 1 ELSE 0 END AS handled FROM waxmark_inbox_v1 WHERE event_key = ?", "key"},

	"inbox_page": {"SELECT event_key, stage, attempts, received_at, due_at, busy_until, error, summary, delivery_key, CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER) AS read_at, CASE WHEN stage = 'handler' AND 'done' IN ( (SELECT state FROM waxmark_events_v1 WHERE event_key = waxmark_inbox_v1.event_key AND (expires_at IS NULL OR expires_at > CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER))), (SELECT state FROM waxmark_events_v1 WHERE event_key = waxmark_inbox_v1.delivery_key AND (expires_at IS NULL OR expires_at > CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER))) ) THEN 1 ELSE 0 END AS handled FROM waxmark_inbox_v1 WHERE namespace = ? AND received_at >= CAST(? AS BIGINT) AND (received_at > CAST(? AS BIGINT) OR event_key > ?) ORDER BY received_at, event_key LIMIT 200", "namespace", "after_time", "after_time", "after_key"},

	"inbox_namespaces": {"SELECT DISTINCT namespace FROM waxmark_inbox_v1 ORDER BY namespace"},

	"sweep": {"DELETE FROM waxmark_events_v1 WHERE event_key IN ( SELECT event_key FROM waxmark_events_v1 WHERE expires_at <= CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER) ORDER BY expires_at LIMIT 1000)"},
}}
