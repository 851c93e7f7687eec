version: 1
hosts: [a, b]
switches: [s]
rate: 10gbit
links:
  - {between: [a, s]}
  - {between: [b, s], rate: 25gbit, delay: 1us}
routes:
  - {at: s, to: a, via: a}
  - {at: s, to: b, via: b, cost: 2}
settings: {lanes: 4}
tasks:
  - {from: a, to: b, size: 4KiB, op: read, priority: 2}
events:
  - {at: 1ms, slow: [b, s], rate: 1gbit}
faults:
  - {task: 0, loss: 1%}
