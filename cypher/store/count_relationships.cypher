RETURN {{ relationship_count() }}
