DROP INDEX {{ label | name }} IF EXISTS
