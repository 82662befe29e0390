UNWIND $groups AS groupId
{{ find('group', 'groupId', 3) }}
MATCH (group)<-[:LINKPRED_IN]-(member)
RETURN groupId, member.id, group.time
