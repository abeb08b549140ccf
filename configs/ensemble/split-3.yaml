# Figures 3 and 4: a random 60/10/10 split of the 80 public relations.
extends: split-1.yaml
data:
  exclude: &test [P1001, P1435, P17, P25, P26, P355, P403, P58, P6, P740]
  hold_out: [P102, P106, P159, P1877, P2094, P276, P410, P4552, P921, P931]
experiment:
  title: Split 3
  tests:
    random splits: {relations: *test}
