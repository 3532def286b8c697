# A Prometheus rule file. With the Prometheus Operator, it is the spec of a PrometheusRule.
# If a cluster runs one nodeaddr for each site, scrape each as a job of its own.
# NodeaddrSweepStale suits a --node-status-update-frequency of up to 5m.
groups:
  - name: nodeaddr
    rules:
      - alert: NodeaddrAbsent
        expr: absent(nodeaddr_build_info)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: No nodeaddr is being scraped.
          description: If none is running, no Node's addresses are updated, and new Nodes may keep their taint. Check that the pods run and that their metrics are exposed.
          runbook: docs/operations.md

      - alert: NodeaddrNoLeader
        expr: max without (instance, pod) (nodeaddr_leader) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No nodeaddr replica is the leader.
          description: No Node's addresses are updated, and new Nodes may keep their taint. Check the logs, and nodeaddr's Lease in kube-system.
          runbook: docs/operations.md

      - alert: NodeaddrNodeWatchLost
        expr: nodeaddr_node_watch_up == 0 and nodeaddr_leader == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is the leader, but cannot watch Nodes."
          description: New Nodes may keep their taint, and no other metric counts them. The log names the cause.
          runbook: docs/operations.md

      - alert: NodeaddrNodesUninitialized
        expr: max without (instance, pod) (nodeaddr_nodes_uninitialized) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} Nodes still have the uninitialized taint."
          description: Ordinary pods cannot run on them. `nodeaddr explain NODE` says why.
          runbook: docs/operations.md

      - alert: NodeaddrNodesHeld
        expr: max without (instance, pod) (nodeaddr_nodes_held{reason!="CloudUnavailable"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} Nodes are held: {{ $labels.reason }}."
          description: nodeaddr cannot choose their addresses, so they keep the ones that they have. Each Node's Warning Event names the fix.
          runbook: docs/operations.md

      - alert: NodeaddrSweepStale
        expr: max without (instance, pod) (nodeaddr_last_good_sweep_age_seconds) > 600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The Nodes were last compared with the cloud {{ $value | humanizeDuration }} ago.
          description: Nodes do not follow changes in the cloud. The log names the failing call.
          runbook: docs/operations.md

      - alert: NodeaddrCloudRefusesAccess
        expr: sum without (instance, pod) (rate(nodeaddr_cloud_call_duration_seconds_count{result=~"unauthorized|forbidden"}[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The cloud answers {{ $labels.operation }} with {{ $labels.result }}.
          description: "`nodeaddr config check --connect` names the credential or the permission."
          runbook: docs/operations.md

      - alert: NodeaddrWritesFailing
        expr: sum without (instance, pod) (rate(nodeaddr_node_writes_total{result="error"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: nodeaddr fails to write the Nodes' {{ $labels.part }}.
          description: Check the log, nodeaddr's RBAC and admission webhooks on Nodes.
          runbook: docs/operations.md

      - alert: NodeaddrAddressesOverwritten
        expr: sum without (instance, pod) (increase(nodeaddr_overwrites_total[30m])) > 2
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Another controller keeps overwriting the Nodes' addresses.
          description: Usually the CCM's node controller is still on or, with --addresses-only, the fence is missing. The Node's Warning Event names the controller.
          runbook: docs/operations.md

      - alert: NodeaddrMovesWaiting
        expr: max without (instance, pod) (nodeaddr_nodes{state="move_waiting"}) > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} Nodes are waiting for a new InternalIP."
          description: They wait for a drain, for another check of a move, or for --moves-per-minute. If they should stay, restore the [Networking] settings. `nodeaddr plan` lists the moves.
          runbook: docs/moves.md

      - alert: NodeaddrMoveCheckFailing
        expr: max without (instance, pod) (nodeaddr_moves_waiting{check!="in-service"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} moves fail the check {{ $labels.check }}."
          description: A drain does not let them go ahead. Each Node's MoveBlocked Event names the fix.
          runbook: docs/moves.md

      - alert: NodeaddrConfigReloadFailed
        expr: nodeaddr_config_last_reload_successful == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} could not reload its settings."
          description: The last good settings are in force, but will not survive a restart. Run `nodeaddr config check --connect`.
          runbook: docs/operations.md

      - alert: NodeaddrServingCertsPending
        expr: max without (instance, pod) (nodeaddr_serving_certs_pending) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} requests for serving certificates are not approved."
          description: Logs, exec and metrics may fail on their nodes. Each request's Warning Event names the fix.
          runbook: docs/operations.md
