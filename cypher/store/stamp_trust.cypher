// Trust records outlive a load. Queries read the copy on the node.
UNWIND $trusts AS one
WITH one
WHERE one[0] = {{ side }}
{{ find('node', 'one[1]', side) }}
SET node._trust = CASE WHEN one[2] < 1 THEN one[2] END
