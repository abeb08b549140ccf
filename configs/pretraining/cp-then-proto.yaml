# Proto as in the comparison, from the encoder that cp.yaml trains.
extends: ../comparison/proto-bert.yaml
start: pretraining-cp
experiment:
  title: CP, then Proto
  published:
    val_wiki: {whole: [88.29, 92.77, 80.5, 88.61]}
short:
  start: pretraining-cp-short
