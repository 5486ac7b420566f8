# Neo4j and tagrec, reachable from this machine only. First put two secrets in a .env file:
#
#   printf 'NEO4J_PASSWORD=%s\nTAGREC_TOKEN=%s\n' $(openssl rand -hex 16) $(openssl rand -hex 16) > .env
#   docker compose up --wait
#
# tagrec is then at http://127.0.0.1:8000/ and Neo4j Browser at http://127.0.0.1:7474/browser/.
name: tagrec

services:
  neo4j:
    image: neo4j:5.26-community
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set it in .env, with 8 or more characters and no slash}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_browser_remote__content__hostname__whitelist: localhost,127.0.0.1
      # Keeps Browser from loading other companies' analytics scripts.
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline';
        base-uri 'none'; object-src 'none'; frame-ancestors 'none';
        connect-src 'self' ws://localhost:* ws://127.0.0.1:* http://localhost:* http://127.0.0.1:*
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j-data:/data
      - neo4j-logs:/logs
    healthcheck:
      # HTTP comes up after Bolt, and asking it needs no password.
      test: [CMD, wget, --quiet, --output-document=/dev/null, "http://127.0.0.1:7474/"]
      interval: 5s
      timeout: 5s
      retries: 5
      start_period: 2m
    stop_grace_period: 1m
    restart: unless-stopped

  tagrec:
    build: .
    environment:
      TAGREC_STORE: bolt://neo4j:7687
      TAGREC_TOKEN: ${TAGREC_TOKEN:?set it in .env to a long random secret}
      NEO4J_USERNAME: neo4j
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set it in .env, with 8 or more characters and no slash}
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      neo4j:
        condition: service_healthy
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:8000/api/health")
      interval: 10s
      timeout: 5s
      retries: 5
      start_period: 2m
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

volumes:
  neo4j-data:
  neo4j-logs:
