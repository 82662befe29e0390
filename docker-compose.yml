# The same Neo4j as the local server, for those who prefer Docker. See docs/servers.md.
services:
  neo4j:
    image: neo4j:5.26.30-community
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set it to a password of at least 8 characters}
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_db_transaction_monitor_check_interval: 100ms
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_server_memory_heap_max__size: ${LINKPRED_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${LINKPRED_PAGE_CACHE:-1g}
      NEO4J_server_memory_query__cache_per__db__cache__num__entries: "3000"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - data:/data
    healthcheck:
      # HTTP is the last part to start, and its front page needs no password.
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:7474"]
      interval: 5s
      timeout: 5s
      retries: 5
      start_period: 2m
    # Time for a last checkpoint.
    stop_grace_period: 2m

volumes:
  data:
