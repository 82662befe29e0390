SHOW TRANSACTIONS YIELD metaData
WHERE metaData.linkpredJob IS NOT NULL
RETURN metaData.linkpredJob
