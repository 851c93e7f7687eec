version: 1
name: sw1
cna: 0x000100
run-dir: /run/sample
state-dir: /var/lib/sample
metrics: 9479
cpus: 1-2
queue-timeout: 2s
fabric-manager: {routing: up-down}
ports:
  - {name: a, listen: 9000, peer: 9001, lanes: 4, npi: [7/low], rate: 1 Gbps, faults: {loss: 1%}}
  - {name: b, type: raw, listen: "[::1]:9002", peer: "[::1]:9003", admin: drained, queue-limit: 1M}
  - {name: c, type: aeron, stream: 5}
  - {name: d, type: tun, device: ub0, addresses: 10.1.0.1/24}
routes:
  - {to: 0x000200/16, via: [a, c], cost: 2, weight: 3}
  - {to: 10.1.0.0/24, via: d}
  - {to: default, via: b}
