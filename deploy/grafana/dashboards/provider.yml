apiVersion: 1
providers:
  - name: whist
    options: { path: /etc/grafana/provisioning/dashboards }
