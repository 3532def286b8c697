# promtool test rules deploy/testdata/alerts-test.yaml
rule_files: [../monitoring/alerts.yaml]
tests:
  - name: a leader and a standby, with one refused token that was renewed, and a watch that came back
    interval: 1m
    input_series:
      - {series: 'nodeaddr_build_info{instance="a"}', values: 1x40}
      - {series: 'nodeaddr_leader{instance="a"}', values: 1x40}
      - {series: 'nodeaddr_leader{instance="b"}', values: 0x40}
      - {series: 'nodeaddr_node_watch_up{instance="a"}', values: 1x10 0x2 1x26}
      - {series: 'nodeaddr_node_watch_up{instance="b"}', values: 0x40}
      - {series: 'nodeaddr_nodes{instance="a", state="settled"}', values: 5x40}
      - {series: 'nodeaddr_nodes_uninitialized{instance="a"}', values: 0x10 1x3 0x25}
      - {series: 'nodeaddr_node_writes_total{instance="a", result="conflict"}', values: 0+1x40}
      - {series: 'nodeaddr_cloud_call_duration_seconds_count{instance="a", result="unauthorized"}', values: 0x5 1x34}
      - {series: 'nodeaddr_overwrites_total{instance="a"}', values: 0x5 1x34}
    promql_expr_test:
      - {expr: 'max_over_time(ALERTS{alertstate="firing"}[40m])', eval_time: 40m, exp_samples: []}
  - name: the leader has lost its watch, and all else looks well
    interval: 1m
    input_series:
      - {series: 'nodeaddr_build_info{instance="a"}', values: 1x40}
      - {series: 'nodeaddr_leader{instance="a"}', values: 1x40}
      - {series: 'nodeaddr_node_watch_up{instance="a"}', values: 1x10 0x29}
    promql_expr_test:
      - expr: 'count by (alertname) (ALERTS{alertstate="firing"})'
        eval_time: 20m
        exp_samples: [{labels: '{alertname="NodeaddrNodeWatchLost"}', value: 1}]
  - name: everything else is wrong
    interval: 1m
    input_series:
      - {series: 'nodeaddr_leader{instance="a"}', values: 0x40}
      - {series: 'nodeaddr_nodes{instance="a", state="move_waiting"}', values: 5x40}
      - {series: 'nodeaddr_moves_waiting{instance="a", check="in-service"}', values: 5x40}
      - {series: 'nodeaddr_moves_waiting{instance="a", check="routes"}', values: 1x40}
      - {series: 'nodeaddr_nodes_uninitialized{instance="a"}', values: 1x40}
      - {series: 'nodeaddr_nodes_held{instance="a", reason="NoMatchingNetwork"}', values: 1x40}
      - {series: 'nodeaddr_last_good_sweep_age_seconds{instance="a"}', values: 0+60x40}
      - {series: 'nodeaddr_node_writes_total{instance="a", result="error"}', values: 0+1x40}
      - {series: 'nodeaddr_cloud_call_duration_seconds_count{instance="a", result="forbidden"}', values: 0+1x40}
      - {series: 'nodeaddr_overwrites_total{instance="a"}', values: 0+0.2x40}
      - {series: 'nodeaddr_config_last_reload_successful{instance="a"}', values: 0x40}
      - {series: 'nodeaddr_serving_certs_pending{instance="a"}', values: 1x40}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertstate="firing"})', eval_time: 40m, exp_samples: [{labels: "{}", value: 12}]}
