{# No rows: the answer then only says how the network is. #}
UNWIND [] AS answer
RETURN answer
