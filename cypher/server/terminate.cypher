SHOW TRANSACTIONS YIELD transactionId AS found, metaData
WHERE metaData.linkpred = $tag
TERMINATE TRANSACTIONS found YIELD message
RETURN message
