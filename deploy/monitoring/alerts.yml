# Prometheus alert rules for switches and endpoints. The thresholds are a start; alerts.test.yml tests them.
groups:
  - name: ubswitch
    rules:
      - alert: UbswitchDown
        expr: up{job=~"ubswitch|ubswitch-endpoints"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer scrapes"
          description: "Read its log. For a switch, 'ubswitch events' shows its last moments."

      - alert: UbswitchPortDown
        expr: ubswitch_port_up == 0 and ubswitch_port_enabled == 1 and ubswitch_port_link_ups_total > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "Port {{ $labels.port }} of {{ $labels.instance }} has lost its link"
          description: "Check the peer and the path to it, or disable the port if it is not needed."

      - alert: UbswitchLinkFlapping
        expr: increase(ubswitch_port_link_ups_total[10m]) > 5
        labels: {severity: warning}
        annotations:
          summary: "The link of port {{ $labels.port }} of {{ $labels.instance }} keeps going down"
          description: "'ubswitch events' gives the cause of each time."

      - alert: UbswitchDroppingFrames
        expr: rate(ubswitch_dropped_frames_total{reason!="injected"}[5m]) > 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Port {{ $labels.port }} of {{ $labels.instance }} drops frames: {{ $labels.reason }}"
          description: "See 'ubswitch drops' and 'ubswitch explain {{ $labels.reason }}'."

      - alert: UbswitchQueueTimedOut
        expr: increase(ubswitch_dropped_frames_total{reason="queue_timeout"}[5m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "A queue of port {{ $labels.port }} of {{ $labels.instance }} went unserved and was emptied"
          description: "The next hop has stopped taking frames, or the routes form a credit loop."

      - alert: UbswitchLaneStalled
        expr: rate(ubswitch_lane_stalled_seconds_total[5m]) > 0.9
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Lane {{ $labels.vl }} of port {{ $labels.port }} of {{ $labels.instance }} is nearly always out of credit"
          description: "Follow the stall to its end with 'ubswitch top --lanes' on the next hop."

      - alert: UbswitchKernelDrops
        expr: rate(ubswitch_port_socket_drops_total[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The kernel drops datagrams for port {{ $labels.port }} of {{ $labels.instance }}"
          description: "'ubswitch doctor' checks the socket buffers. See the pipeline's load too."

      - alert: UbswitchLinkLossy
        expr: rate(ubswitch_port_retransmits_total[5m]) / (rate(ubswitch_port_tx_frames_total[5m]) + 10) > 0.02
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Port {{ $labels.port }} of {{ $labels.instance }} sends many datagrams again"
          description: "The path under the link loses them, or the peer's socket overflows."

      - alert: UbswitchPipelineSaturated
        expr: rate(ubswitch_pipeline_busy_seconds_total[5m]) > 0.9
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Forwarding thread {{ $labels.thread }} of {{ $labels.instance }} has no time to spare"
          description: "Add a CPU to 'cpus', or spread the ports over more switches."

      - alert: UbswitchForwardingPauses
        expr: ubswitch_pipeline_longest_cycle_seconds > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Forwarding thread {{ $labels.thread }} of {{ $labels.instance }} keeps pausing"
          description: "Something else runs on its CPU, or the host swaps. See 'ubswitch doctor'."

      - alert: UbswitchFaultsInjected
        expr: sum without (kind) (rate(ubswitch_port_injected_faults_total[5m])) > 0
        for: 1h
        labels: {severity: info}
        annotations:
          summary: "Port {{ $labels.port }} of {{ $labels.instance }} has been injecting faults for an hour"
          description: "If the test is over, end them with 'ubswitch fault clear'."

      - alert: UbswitchReloadFailed
        expr: ubswitch_reload_failed == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} could not reload its config file, and may not start with it"
          description: "'ubswitch config reload' names the faults."

      - alert: UbswitchCommitUndone
        expr: increase(ubswitch_unconfirmed_rollbacks_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} undid a commit that nobody confirmed"
          description: "See 'ubswitch config history'."

      - alert: UbswitchEndpointStuck
        expr: ubswitch_endpoint_polling == 0 or ubswitch_endpoint_up == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "Endpoint {{ $labels.endpoint }} on {{ $labels.instance }} does not serve its peers"
          description: "Its program is stopped, or does not poll. See 'ubswitch endpoint show {{ $labels.endpoint }}'."

      - alert: UbswitchEndpointWorkFailing
        expr: rate(ubswitch_endpoint_failed_work_total{syndrome!="JETTY_CLOSED"}[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Work of endpoint {{ $labels.endpoint }} on {{ $labels.instance }} keeps failing: {{ $labels.syndrome }}"
          description: "See 'ubswitch explain {{ $labels.syndrome }}'."
