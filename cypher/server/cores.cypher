CALL dbms.queryJmx('java.lang:type=OperatingSystem') YIELD attributes
RETURN attributes.AvailableProcessors.value
