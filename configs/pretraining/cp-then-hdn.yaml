# HDN as in the comparison, from the encoder that cp.yaml trains.
extends: ../comparison/hdn.yaml
start: pretraining-cp
experiment:
  title: CP, then HDN
  published:
    val_wiki: {whole: [95.46, 96.59, 89.34, 92.46]}
short:
  start: pretraining-cp-short
