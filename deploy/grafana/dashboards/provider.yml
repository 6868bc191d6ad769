apiVersion: 1
providers:
  - name: whist
    options: { path: /config/grafana/dashboards }
