# Figures 3 and 4: a random 60/10/10 split of the 80 public relations.
extends: ../ensemble-common.yaml
data:
  exclude: &test [P123, P137, P1408, P1411, P2094, P25, P26, P40, P4552, P58]
  hold_out: [P140, P155, P178, P276, P412, P460, P527, P674, P740, P921]
experiment:
  title: Split 1
  plots: [radar]
  tests:
    random splits:
      files: [fewrel/train_wiki.json, fewrel/val_wiki.json]
      relations: *test
      settings: [[5, 1], [5, 5], [5, 10], [10, 1], [10, 5], [10, 10]]
      variants: [whole, euclidean, cosine, cnn+euclidean]
short:
  experiment:
    tests:
      random splits: {instances: 300, episodes: 500}
