# Run with 'promtool test rules alerts.test.yml'. Each alert is silent at first, then fires for one series and not for its
# harmless neighbours.
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: UbswitchDown
    interval: 1m
    input_series:
      - {series: 'up{job="ubswitch", instance="a"}', values: 1 1 0x20}
      - {series: 'up{job="ubswitch", instance="restarted"}', values: 1 1 0 1x20}
      - {series: 'up{job="other", instance="c"}', values: 0x20}
    alert_rule_test:
      - {eval_time: 2m, alertname: UbswitchDown, exp_alerts: []}
      - eval_time: 3m
        alertname: UbswitchDown
        exp_alerts:
          - exp_labels: {severity: critical, job: "ubswitch", instance: "a"}
            exp_annotations:
              summary: "a does not answer scrapes"
              description: "Read its log. For a switch, 'ubswitch events' shows its last moments."

  - name: UbswitchPortDown
    interval: 1m
    input_series:
      - {series: 'ubswitch_port_up{instance="a", port="lost"}', values: 1 0x20}
      - {series: 'ubswitch_port_enabled{instance="a", port="lost"}', values: 1x20}
      - {series: 'ubswitch_port_link_ups_total{instance="a", port="lost"}', values: 1x20}
      - {series: 'ubswitch_port_up{instance="a", port="unused"}', values: 0x20}
      - {series: 'ubswitch_port_enabled{instance="a", port="unused"}', values: 1x20}
      - {series: 'ubswitch_port_link_ups_total{instance="a", port="unused"}', values: 0x20}
      - {series: 'ubswitch_port_up{instance="a", port="disabled"}', values: 1 0x20}
      - {series: 'ubswitch_port_enabled{instance="a", port="disabled"}', values: 1 0x20}
      - {series: 'ubswitch_port_link_ups_total{instance="a", port="disabled"}', values: 1x20}
    alert_rule_test:
      - {eval_time: 2m, alertname: UbswitchPortDown, exp_alerts: []}
      - eval_time: 3m
        alertname: UbswitchPortDown
        exp_alerts:
          - exp_labels: {severity: warning, instance: "a", port: "lost"}
            exp_annotations:
              summary: "Port lost of a has lost its link"
              description: "Check the peer and the path to it, or disable the port if it is not needed."

  - name: UbswitchLinkFlapping
    interval: 1m
    input_series:
      - {series: 'ubswitch_port_link_ups_total{instance="a", port="p"}', values: 1+1x20}
      - {series: 'ubswitch_port_link_ups_total{instance="a", port="once"}', values: 1 2x20}
    alert_rule_test:
      - {eval_time: 2m, alertname: UbswitchLinkFlapping, exp_alerts: []}
      - eval_time: 10m
        alertname: UbswitchLinkFlapping
        exp_alerts:
          - exp_labels: {severity: warning, instance: "a", port: "p"}
            exp_annotations:
              summary: "The link of port p of a keeps going down"
              description: "'ubswitch events' gives the cause of each time."

  - name: UbswitchDroppingFrames
    interval: 1m
    input_series:
      - {series: 'ubswitch_dropped_frames_total{instance="a", port="p", reason="no_route"}', values: 0+600x20}
      - {series: 'ubswitch_dropped_frames_total{instance="a", port="p", reason="injected"}', values: 0+600x20}
      - {series: 'ubswitch_dropped_frames_total{instance="a", port="p", reason="malformed"}', values: 0+30x20}
    alert_rule_test:
      - {eval_time: 4m, alertname: UbswitchDroppingFrames, exp_alerts: []}
      - eval_time: 10m
        alertname: UbswitchDroppingFrames
        exp_alerts:
          - exp_labels: {severity: warning, instance: "a", port: "p", reason: "no_route"}
            exp_annotations:
              summary: "Port p of a drops frames: no_route"
              description: "See 'ubswitch drops' and 'ubswitch explain no_route'."

  - name: UbswitchQueueTimedOut
    interval: 1m
    input_series:
      - {series: 'ubswitch_dropped_frames_total{instance="a", port="p", reason="queue_timeout"}', values: 0 0 0 9x20}
      - {series: 'ubswitch_dropped_frames_total{instance="a", port="old", reason="queue_timeout"}', values: 9x20}
    alert_rule_test:
      - {eval_time: 2m, alertname: UbswitchQueueTimedOut, exp_alerts: []}
      - eval_time: 4m
        alertname: UbswitchQueueTimedOut
        exp_alerts:
          - exp_labels: {severity: warning, instance: "a", port: "p", reason: "queue_timeout"}
            exp_annotations:
              summary: "A queue of port p of a went unserved and was emptied"
              description: "The next hop has stopped taking frames, or the routes form a credit loop."

  - name: UbswitchLaneStalled
    interval: 1m
    input_series:
      - {series: 'ubswitch_lane_stalled_seconds_total{instance="a", port="p", vl="2"}', values: 0+59x20}
      - {series: 'ubswitch_lane_stalled_seconds_total{instance="a", port="p", vl="0"}', values: 0+30x20}
    alert_rule_test:
      - {eval_time: 5m, alertname: UbswitchLaneStalled, exp_alerts: []}
      - eval_time: 12m
        alertname: UbswitchLaneStalled
        exp_alerts:
          - exp_labels: {severity: warning, instance: "a", port: "p", vl: "2"}
            exp_annotations:
              summary: "Lane 2 of port p of a is nearly always out of credit"
              description: "Follow the stall to its end with 'ubswitch top --lanes' on the next hop."

  - name: UbswitchKernelDrops
    interval: 1m
    input_series:
      - {series: 'ubswitch_port_socket_drops_total{instance="a", port="p"}', values: 0+5x20}
      - {series: 'ubswitch_port_socket_drops_total{instance="a", port="burst"}', values: 0 500x20}
    alert_rule_test:
      - {eval_time: 5m, alertname: UbswitchKernelDrops, exp_alerts: []}
      - eval_time: 12m
        alertname: UbswitchKernelDrops
        exp_alerts:
          - exp_labels: {severity: warning, instance: "a", port: "p"}
            exp_annotations:
              summary: "The kernel drops datagrams for port p of a"
              description: "'ubswitch doctor' checks the socket buffers. See the pipeline's load too."

  - name: UbswitchLinkLossy
    interval: 1m
    input_series:
      - {series: 'ubswitch_port_retransmits_total{instance="a", port="p"}', values: 0+6000x20}
      - {series: 'ubswitch_port_tx_frames_total{instance="a", port="p"}', values: 0+60000x20}
      - {series: 'ubswitch_port_retransmits_total{instance="a", port="busy"}', values: 0+6000x20}
      - {series: 'ubswitch_port_tx_frames_total{instance="a", port="busy"}', values: 0+6000000x20}
      - {series: 'ubswitch_port_retransmits_total{instance="a", port="idle"}', values: 0+2x20}
      - {series: 'ubswitch_port_tx_frames_total{instance="a", port="idle"}', values: 0x20}
    alert_rule_test:
      - {eval_time: 5m, alertname: UbswitchLinkLossy, exp_alerts: []}
      - eval_time: 15m
        alertname: UbswitchLinkLossy
        exp_alerts:
          - exp_labels: {severity: warning, instance: "a", port: "p"}
            exp_annotations:
              summary: "Port p of a sends many datagrams again"
              description: "The path under the link loses them, or the peer's socket overflows."

  - name: UbswitchPipelineSaturated
    interval: 1m
    input_series:
      - {series: 'ubswitch_pipeline_busy_seconds_total{instance="a", thread="0"}', values: 0+58x20}
      - {series: 'ubswitch_pipeline_busy_seconds_total{instance="a", thread="1"}', values: 0+50x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: UbswitchPipelineSaturated, exp_alerts: []}
      - eval_time: 16m
        alertname: UbswitchPipelineSaturated
        exp_alerts:
          - exp_labels: {severity: warning, instance: "a", thread: "0"}
            exp_annotations:
              summary: "Forwarding thread 0 of a has no time to spare"
              description: "Add a CPU to 'cpus', or spread the ports over more switches."

  - name: UbswitchForwardingPauses
    interval: 1m
    input_series:
      - {series: 'ubswitch_pipeline_longest_cycle_seconds{instance="a", thread="0"}', values: 0.2x20}
      - {series: 'ubswitch_pipeline_longest_cycle_seconds{instance="a", thread="1"}', values: 0.2 0.001x20}
    alert_rule_test:
      - {eval_time: 4m, alertname: UbswitchForwardingPauses, exp_alerts: []}
      - eval_time: 6m
        alertname: UbswitchForwardingPauses
        exp_alerts:
          - exp_labels: {severity: warning, instance: "a", thread: "0"}
            exp_annotations:
              summary: "Forwarding thread 0 of a keeps pausing"
              description: "Something else runs on its CPU, or the host swaps. See 'ubswitch doctor'."

  - name: UbswitchFaultsInjected
    interval: 1m
    input_series:
      - {series: 'ubswitch_port_injected_faults_total{instance="a", port="p", kind="loss"}', values: 0+5x70}
      - {series: 'ubswitch_port_injected_faults_total{instance="a", port="ended", kind="loss"}', values: 0 5x70}
    alert_rule_test:
      - {eval_time: 30m, alertname: UbswitchFaultsInjected, exp_alerts: []}
      - eval_time: 65m
        alertname: UbswitchFaultsInjected
        exp_alerts:
          - exp_labels: {severity: info, instance: "a", port: "p"}
            exp_annotations:
              summary: "Port p of a has been injecting faults for an hour"
              description: "If the test is over, end them with 'ubswitch fault clear'."

  - name: UbswitchReloadFailed
    interval: 1m
    input_series:
      - {series: 'ubswitch_reload_failed{instance="a"}', values: 0 1x10}
      - {series: 'ubswitch_reload_failed{instance="mended"}', values: 0 1 1 0x10}
    alert_rule_test:
      - {eval_time: 2m, alertname: UbswitchReloadFailed, exp_alerts: []}
      - eval_time: 7m
        alertname: UbswitchReloadFailed
        exp_alerts:
          - exp_labels: {severity: warning, instance: "a"}
            exp_annotations:
              summary: "a could not reload its config file, and may not start with it"
              description: "'ubswitch config reload' names the faults."

  - name: UbswitchCommitUndone
    interval: 1m
    input_series:
      - {series: 'ubswitch_unconfirmed_rollbacks_total{instance="a"}', values: 0 0 1x30}
    alert_rule_test:
      - eval_time: 3m
        alertname: UbswitchCommitUndone
        exp_alerts:
          - exp_labels: {severity: warning, instance: "a"}
            exp_annotations:
              summary: "a undid a commit that nobody confirmed"
              description: "See 'ubswitch config history'."
      - {eval_time: 20m, alertname: UbswitchCommitUndone, exp_alerts: []}

  - name: UbswitchEndpointStuck
    interval: 1m
    input_series:
      - {series: 'ubswitch_endpoint_polling{instance="a", endpoint="0x000101"}', values: 1 0 0 stale}
      - {series: 'ubswitch_endpoint_up{instance="a", endpoint="0x000101"}', values: 1 1 1 0x20}
      - {series: 'ubswitch_endpoint_polling{instance="a", endpoint="0x000202"}', values: 1x20}
    alert_rule_test:
      - {eval_time: 2m, alertname: UbswitchEndpointStuck, exp_alerts: []}
      - eval_time: 3m
        alertname: UbswitchEndpointStuck
        exp_alerts:
          - exp_labels: {severity: warning, instance: "a", endpoint: "0x000101"}
            exp_annotations:
              summary: "Endpoint 0x000101 on a does not serve its peers"
              description: "Its program is stopped, or does not poll. See 'ubswitch endpoint show 0x000101'."

  - name: UbswitchEndpointWorkFailing
    interval: 1m
    input_series:
      - {series: 'ubswitch_endpoint_failed_work_total{instance="a", endpoint="0x000101", syndrome="REMOTE_ABORT"}', values: 0+3x20}
      - {series: 'ubswitch_endpoint_failed_work_total{instance="a", endpoint="0x000101", syndrome="JETTY_CLOSED"}', values: 0+3x20}
    alert_rule_test:
      - {eval_time: 5m, alertname: UbswitchEndpointWorkFailing, exp_alerts: []}
      - eval_time: 12m
        alertname: UbswitchEndpointWorkFailing
        exp_alerts:
          - exp_labels: {severity: warning, instance: "a", endpoint: "0x000101", syndrome: "REMOTE_ABORT"}
            exp_annotations:
              summary: "Work of endpoint 0x000101 on a keeps failing: REMOTE_ABORT"
              description: "See 'ubswitch explain REMOTE_ABORT'."
