# Proto as in the comparison, from the encoder that mtb.yaml trains.
extends: ../comparison/proto-bert.yaml
start: pretraining-mtb
experiment:
  title: MTB, then Proto
  published: null
short:
  start: pretraining-mtb-short
