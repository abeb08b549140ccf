# Figures 3 and 4: a random 60/10/10 split of the 80 public relations.
extends: split-1.yaml
data:
  exclude: &test [P118, P137, P1435, P156, P25, P26, P641, P674, P706, P84]
  hold_out: [P1346, P136, P276, P31, P403, P410, P413, P710, P750, P974]
experiment:
  title: Split 2
  tests:
    random splits: {relations: *test}
