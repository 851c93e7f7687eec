version: 1
engine: fat-tree
sweep: 5s
admit: listed
nodes:
  - {name: store, cna: 0x000202, upi: 7}
