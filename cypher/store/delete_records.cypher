MATCH (record:{{ labels | names }} {network: $network})
DELETE record
