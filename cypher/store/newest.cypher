// The time of the newest event, from which ages are counted.
{{ scan('node', 0) }}
{{ links('node', 'other', 'out' if not net.two_mode else none) }}
RETURN max({{ time_of('otherLink') if net.attached else 'coalesce(last(otherLink.times), otherLink.time)' }})
