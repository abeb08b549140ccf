# HDN as in the comparison, from the encoder that mtb.yaml trains.
extends: ../comparison/hdn.yaml
start: pretraining-mtb
experiment:
  title: MTB, then HDN
  published: null
short:
  start: pretraining-mtb-short
