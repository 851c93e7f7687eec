# A leaf switch with one host and two uplinks, showing every key.
name: leaf1
cna: 0x010000
run-dir: /run/ubswitch/leaf1
state-dir: /var/lib/ubswitch/leaf1
metrics: 127.0.0.1:9479
cpus: [1]
spin: false
queue-timeout: 500ms
adaptive: true
log-level: info

ports:
  - name: host1
    admin: up
    listen: 192.0.2.1:9000
    peer: 192.0.2.11:9000
    npi: [1, 7/low]
    npi-in: 7/low
    npi-out: 7
    trusted: false
    sl-to-vl: {6: 3, 7: 3}
    dscp-to-vl: {46: 3}
    rate: 1gbit
    faults: {layer: frame, loss: 0.1%, duplicate: 0, reorder: 1%, corrupt: 0, delay: 2ms, seed: 7}
  - &uplink
    name: spine1
    type: udp
    listen: "[2001:db8::1]:9001"
    peer: "[2001:db8::a]:9001"
    mtu: 9000
    lanes: 4
    credits: shared
    link-timeout: 1s
    failover: 30ms
    key-file: /etc/ubswitch/spine.key
    vl-map: {2: 1}
    queue-limit: 4MiB
    priority: [3]
    weights: {0: 1, 1: 4}
    mark-from: 64KiB
    mark-all: 512KiB
    mark-root-only: true
  - <<: *uplink
    name: spine2
    listen: "[2001:db8::1]:9002"
    peer: "[2001:db8::b]:9001"
  - name: local
    type: tun
    device: ub0
    addresses: [10.2.0.1/8, "fd00:2::1/16"]

routes:
  - to: 0x010001
    via: [host1]
  - to: 10.1.0.0/16
    via: [host1]
  - to: 10.2.0.1
    via: [local]
  - to: fd00:2::1
    via: [local]
  - to: 0x020000/8
    via: [spine1]
  - to: 0x020000/8
    via: [spine2]
    cost: 2
  - to: default
    via: [spine1]
  - to: default
    via: [spine2]
    weight: 4
