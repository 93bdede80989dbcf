// One row if this command's transaction is waiting for a lock.
SHOW TRANSACTIONS YIELD status, metaData
WHERE metaData.evotrail = $thread AND status STARTS WITH 'Blocked'
RETURN true AS blocked
