# A Prometheus config for one switch and one host's endpoints. The alert UbswitchDown relies on these job names.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: ubswitch
    static_configs:
      - targets: ["127.0.0.1:9479"] # 'metrics' in the switch's config
  - job_name: ubswitch-endpoints
    static_configs:
      - targets: ["127.0.0.1:9480"] # ubswitch endpoint export --listen 9480
