# Figures 3 and 4: a random 60/10/10 split of the 80 public relations.
extends: split-1.yaml
data:
  exclude: &test [P102, P105, P127, P178, P206, P2094, P26, P276, P31, P400]
  hold_out: [P1303, P1346, P135, P137, P355, P39, P403, P4552, P460, P800]
experiment:
  title: Split 4
  tests:
    random splits: {relations: *test}
