-- name: hashes(positions)
select position, hash from eventlog.events where position = any (:positions::bigint[]);
