global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  # Any query process answers for the whole service, so one target is enough and more would count twice.
  - job_name: wye
    static_configs:
      - targets: ["query:8002"]
