# Laid over compose.yaml, this serves HTTPS to the world with the certificate in deploy/tls.
services:
  nginx:
    ports: ["80:8080", "443:8443"]
    volumes:
      - ./nginx/https.conf:/etc/wye/site.conf:ro
      - ./tls:/etc/wye/tls:ro
      - ./acme:/etc/wye/acme:ro
