# Neo4j and evotrail in containers. See docs/deployment.md.
services:
  neo4j:
    image: neo4j:5.26.30-community
    ports:
      - "127.0.0.1:7474:7474"
      - "127.0.0.1:7687:7687"
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to 8 or more characters, without a slash}
      NEO4J_server_memory_heap_max__size: ${EVOTRAIL_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: 1g
      # The settings below are explained in server/neo4j.conf.
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: 0.0.0.0/0,::/0
      NEO4J_db_tx__log_preallocate: "false"
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_db_checkpoint_interval_time: 5s
      NEO4J_db_checkpoint_iops_limit: "-1"
      NEO4J_internal_dbms_tx__log_fail__on__corrupted__log__files: "false"
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; img-src 'self' data:; font-src 'self' data:;
        style-src 'self' 'unsafe-inline'; connect-src 'self' ws://localhost:7687 ws://127.0.0.1:7687
    volumes:
      - graph:/data
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--spider", "http://localhost:7474"]
      interval: 3s
      retries: 60
    stop_grace_period: 60s

  evotrail:
    build:
      context: .
      dockerfile: docker/Dockerfile
    profiles: [command]
    user: ${EVOTRAIL_USER:-1000}
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set NEO4J_PASSWORD to 8 or more characters, without a slash}
    volumes:
      - ${EVOTRAIL_DATA:-.}:/data

volumes:
  graph:
