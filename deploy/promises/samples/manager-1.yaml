version: 1
routing: fat-tree
sweep: 5s
admit: listed
nodes:
  - {name: store, cna: 0x000202, upi: 7}
