# HCRP as in the comparison, from the encoder that cp.yaml trains.
extends: ../comparison/hcrp.yaml
start: pretraining-cp
experiment:
  title: CP, then HCRP
  published:
    val_wiki: {whole: [90.89, 92.9, 83.17, 86.43]}
short:
  start: pretraining-cp-short
